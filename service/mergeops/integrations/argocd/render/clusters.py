"""The clusters that Argo CD knows, as far as git and the config tell.

A cluster's Secret holds credentials. Only its name, address, project, labels and annotations are taken from it.
"""

import posixpath
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.written_declarations import written_matching
from mergeops.apps.charts import fields_of
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.targets import STAND_IN
from mergeops.core.caching import cached_property
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.render.templates import go_text

SECRET_TYPE = "argocd.argoproj.io/secret-type"
MAY_BE_CLUSTER = re.compile(rb"argocd\.argoproj\.io/secret-type[\"']?: *[\"']?cluster")
LOCAL_SERVER = "https://kubernetes.default.svc"
# kubectl copies the whole Secret into this annotation.
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
LOGIN = re.compile(r"(?<=://)[^/]*@")
NOT_LITERAL = re.compile(r"^ENC\[|\{\{|\$\{|<path:")
# Where each kind describes the Secret that it stands for.
SECRET_TEMPLATES = {
    "Secret": (),
    "SealedSecret": ("spec", "template"),
    "ExternalSecret": ("spec", "target", "template"),
}


@dataclass(frozen=True)
class Cluster:
    """A value that is not known is a text with `STAND_IN` in it."""

    name: str
    server: str
    project: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    annotations: Mapping[str, str] = field(default_factory=dict)
    files: frozenset[str] = field(default=frozenset(), compare=False)
    """Those that describe it."""
    origin: Literal["registered", "named", "guessed", "stand-in"] = "registered"
    """`named` by a merge or a live Application, or `guessed` from a folder, it is only assumed to match a selector."""

    @property
    def is_exact(self) -> bool:
        facts = (self.name, self.server, self.project, *self.labels.values(), *self.annotations.values())
        return self.origin == "registered" and not any(STAND_IN in each for each in facts)


IN_CLUSTER = Cluster("in-cluster", LOCAL_SERVER)


def unknown_server(name: str) -> str:
    return LOCAL_SERVER if name == IN_CLUSTER.name else f"https://{name}.{STAND_IN}.invalid"


def unknown_value(key: str) -> str:
    """What stands for a label or an annotation."""
    return f"{STAND_IN}-for-{re.sub(r'[^a-z0-9]+', '-', key.rpartition('/')[2].lower())}"


def cluster_in(body: Any) -> Cluster | None:
    """The cluster that a Secret registers, or the Secret that an ExternalSecret or a SealedSecret will write."""
    if (place := SECRET_TEMPLATES.get(str(dig(body, "kind")))) is None:
        return None
    secret = dig(body, *place)
    # An ExternalSecret with no template passes on its own labels and annotations.
    described = body if secret is None and body["kind"] == "ExternalSecret" else secret
    if dig(described, "metadata", "labels", SECRET_TYPE) != "cluster":
        return None
    data = {key: _data_at(secret, key, is_encoded=not place) for key in ("name", "server", "project")}
    known = {key: value for key, value in data.items() if value and not NOT_LITERAL.search(value)}
    name = known.get("name") or f"{STAND_IN}-{dig(body, 'metadata', 'name')}"
    has_project = data["project"] or dig(body, "spec", "encryptedData", "project")
    return Cluster(
        name,
        LOGIN.sub("", known.get("server") or unknown_server(name)),
        known.get("project") or (unknown_value("project") if has_project else ""),
        _texts(dig(described, "metadata", "labels")),
        _texts(dig(described, "metadata", "annotations")),
    )


def _data_at(secret: Any, key: str, *, is_encoded: bool) -> str | None:
    written = text_at(secret, "data", key)
    if written and is_encoded and not NOT_LITERAL.search(written):
        try:
            written = b64decode(written).decode()
        except ValueError:
            written = None
    return text_at(secret, "stringData", key) or written


def _texts(pairs: Any) -> dict[str, str]:
    texts = {str(key): go_text(value) for (key,), value in items_at(pairs) if key != LAST_APPLIED}
    return {key: unknown_value(key) if NOT_LITERAL.search(text) else text for key, text in texts.items()}


class KnownClusters:
    """Of one commit."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def seen_by(self, application_set: Declaration) -> list[Cluster]:
        """Of two with one name, a Secret that is deployed with the set wins, then the nearest file, then the config."""
        namespace = text_at(application_set.body, "metadata", "namespace")
        written = [each for each in self._written if self._is_in_namespace(*each, namespace)]
        written.sort(key=lambda each: len(posixpath.commonprefix([each[0].home, application_set.home])))
        found = [*self._configured(), *(cluster for _, cluster in written), *self._deployed_with(application_set)]
        return sorted({each.name: each for each in found}.values(), key=lambda each: each.name)

    def _configured(self) -> Iterable[Cluster]:
        for name, each in self._layout.config.argocd_clusters.items():
            labels = {SECRET_TYPE: "cluster", **each.labels}
            yield Cluster(name, each.server or unknown_server(name), each.project, labels, each.annotations)

    def _deployed_with(self, declaration: Declaration) -> Iterator[Cluster]:
        if declaration.owner:
            yield from self._deployed_with(declaration.owner)
        for cluster in filter(None, map(cluster_in, declaration.beside)):
            files = (each.home for each, written in self._written if written.name == cluster.name)
            yield replace(cluster, files=frozenset(files))

    @cached_property
    def _written(self) -> list[tuple[Declaration, Cluster]]:
        found = ((each, cluster_in(each.body)) for each in written_matching(self._layout, MAY_BE_CLUSTER))
        return [(each, replace(cluster, files=each.files)) for each, cluster in found if cluster]

    def _is_in_namespace(self, secret: Declaration, cluster: Cluster, namespace: str | None) -> bool:
        """Each Argo CD reads its own namespace. Each also has its own local cluster, so that one needs a sign."""
        tree = self._layout.tree
        listing = kustomization_in(tree, posixpath.dirname(secret.home))
        own = (listing and text_at(fields_of(tree, listing, ("namespace",)), "namespace")) or text_at(
            secret.body, "metadata", "namespace"
        )
        if own and namespace:
            return own == namespace
        return bool(own) or not listing or cluster.server != LOCAL_SERVER
