"""The objects that put an app under Argo CD, and how such objects are told from others."""

from collections.abc import Sequence

from mergeops.integrations.argocd.client import API_VERSION, IN_CLUSTER, Application
from mergeops.kube.cluster import Object
from mergeops.kube.projects import REPOSITORY_LABEL, repository_secret_name


def manifest(kind: str, name: str, namespace: str, spec: Object, api_version: str = API_VERSION) -> Object:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec}


def destination(cluster: str, namespace: str) -> Object:
    return {**({"server": IN_CLUSTER[1]} if cluster in IN_CLUSTER else {"name": cluster}), "namespace": namespace}


def project_for(app: Application, cluster_kinds: Sequence[str]) -> Object:
    """It allows the app's source and its destination, and no cluster-wide kind but those listed."""
    spec = {"sourceRepos": [app.sources[0]["repoURL"]], "destinations": [app.body["spec"]["destination"]]}
    if kinds := [each.rpartition("/") for each in cluster_kinds]:
        spec["clusterResourceWhitelist"] = [{"group": group, "kind": kind} for group, _, kind in kinds]
    return manifest("AppProject", app.project, app.body["metadata"]["namespace"], spec)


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
    return manifest("ExternalSecret", metadata["name"], metadata["namespace"], spec, "external-secrets.io/v1")
