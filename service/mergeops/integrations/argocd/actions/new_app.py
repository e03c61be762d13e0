"""What is asked about an app that is new to Argo CD, and the objects that follow from it."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from mergeops.contracts.action import Action
from mergeops.contracts.fields import Namespace, PlanData
from mergeops.integrations.argocd.client import API_VERSION, IN_CLUSTER, Application
from mergeops.kube.objects import Object
from mergeops.kube.projects import REPOSITORY_LABEL, repository_secret_name

# No wildcard, since it goes into a project, and no place for a credential. Only SSH names a user.
REPOSITORY_URL = re.compile(r"(?:(?:https?|git|oci)://|ssh://(?:[\w.-]+@)?|[\w.-]+@(?=[\w.-]+:))[\w.:/~%+-]+", re.ASCII)


Name = Namespace
GroupAndKind = Annotated[str, Field(pattern=r"^([a-z0-9.-]+/)?[A-Z][A-Za-z0-9]*$")]


def _plain_url(url: str) -> str:
    if not REPOSITORY_URL.fullmatch(url):
        raise ValueError("give an https, ssh, git or oci address with no credential, query or wildcard")
    return url


class Credentials(PlanData):
    """An entry in the team's secret manager with `username` and `password`, or `sshPrivateKey`. `store` is the
    ClusterSecretStore through which External Secrets reads it."""

    store: str
    key: str


class NewApp(Action):
    app: Name
    """The new Application's name, such as `search-staging`."""
    repository: Annotated[str, AfterValidator(_plain_url)]
    """The address of a git or Helm repository. For this repository, spell it as its other Applications do."""
    path: str | None = None
    """The folder in a git repository."""
    chart: str | None = None
    """The chart in a Helm repository."""
    target_revision: str = "HEAD"
    """A branch, tag or commit; or the chart's version."""
    value_files: list[str] = Field([], max_length=20)
    """For Helm, relative to the chart."""
    values: dict[str, Any] = Field({})
    """For Helm. Never a secret's value."""
    namespace: Namespace
    """Where it deploys to."""
    destination: Annotated[str, Field(pattern=r"^[\w.-]+$")] = "in-cluster"
    """Argo CD's name for the cluster that it deploys to."""
    create_namespace: bool = False
    auto_sync: bool = False
    """With self-heal, and without pruning."""
    project: Name | None = None
    """An existing one to join, or a new one. By default a new one, named as the app."""
    create_project: bool = True
    """False insists that `project` exists."""
    cluster_kinds: list[GroupAndKind] = Field([], max_length=20)
    """The cluster-wide kinds that a new project allows, such as `rbac.authorization.k8s.io/ClusterRole`."""
    register_repository: bool = True
    """False if Argo CD knows the repository already, or if the applier may not write its Secret."""
    credentials: Credentials | None = None
    """Only for a private repository that none of Argo CD's credential templates covers."""
    argocd_namespace: Namespace = "argocd"

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if bool(self.path) == bool(self.chart):
            raise ValueError("give exactly one of path and chart")
        if self.chart and self.target_revision == "HEAD":
            raise ValueError("give the chart's version as target_revision")
        if self.cluster_kinds and not self.create_project:
            raise ValueError("cluster_kinds is only for a new project")
        return self

    @property
    def allowed_cluster_kinds(self) -> list[str]:
        return list(dict.fromkeys([*(["Namespace"] if self.create_namespace else []), *self.cluster_kinds]))

    def application(self) -> Application:
        source = {
            # Argo CD takes a registry of charts without its scheme.
            "repoURL": self.repository.removeprefix("oci://") if self.chart else self.repository,
            "targetRevision": self.target_revision,
            "path": self.path,
            "chart": self.chart,
            "helm": _given({"valueFiles": self.value_files, "valuesObject": self.values}),
        }
        policy = {
            "automated": self.auto_sync and {"selfHeal": True},
            "syncOptions": self.create_namespace and ["CreateNamespace=true"],
        }
        spec = {
            "project": self.project or self.app,
            "source": _given(source),
            "destination": destination(self.destination, self.namespace),
            "syncPolicy": _given(policy),
        }
        return Application(_manifest("Application", self.app, self.argocd_namespace, _given(spec)))


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _manifest(kind: str, name: str, namespace: str, spec: Object, api_version: str = API_VERSION) -> Object:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec}


def destination(cluster: str, namespace: str) -> Object:
    return {**({"server": IN_CLUSTER[1]} if cluster in IN_CLUSTER else {"name": cluster}), "namespace": namespace}


def project_for(app: Application, cluster_kinds: Sequence[str]) -> Object:
    """It allows the app's source and its destination, and no cluster-wide kind but those listed."""
    spec = {"sourceRepos": [app.sources[0]["repoURL"]], "destinations": [app.body["spec"]["destination"]]}
    if kinds := [each.rpartition("/") for each in cluster_kinds]:
        spec["clusterResourceWhitelist"] = [{"group": group, "kind": kind} for group, _, kind in kinds]
    return _manifest("AppProject", app.project, app.body["metadata"]["namespace"], spec)


def repository_for(app: Application) -> Object:
    """For the app's project alone. With no credentials of its own, it takes those of a matching template."""
    source = app.sources[0]
    data = {"type": "helm" if "chart" in source else "git", "url": source["repoURL"], "project": app.project}
    if "chart" in source:
        data |= {"name": source["chart"]} | ({} if "://" in source["repoURL"] else {"enableOCI": "true"})
    name, namespace = repository_secret_name(app.project, source["repoURL"]), app.body["metadata"]["namespace"]
    metadata = {"name": name, "namespace": namespace, "labels": dict(REPOSITORY_LABEL)}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}


def external_secret_for(repository: Object, store: str, key: str) -> Object:
    """External Secrets then makes the repository's Secret, and adds the entry's fields to it."""
    metadata = repository["metadata"]
    template = {"mergePolicy": "Merge", "metadata": {"labels": metadata["labels"]}, "data": repository["stringData"]}
    spec = {
        "secretStoreRef": {"kind": "ClusterSecretStore", "name": store},
        "target": {"template": template},
        "dataFrom": [{"extract": {"key": key}}],
    }
    return _manifest("ExternalSecret", metadata["name"], metadata["namespace"], spec, "external-secrets.io/v1")
