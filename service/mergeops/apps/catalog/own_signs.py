"""The signs of its environment that one node bears, whatever its owner's is."""

import posixpath
import re
from collections.abc import Iterator

from mergeops.apps.catalog import words
from mergeops.apps.catalog.declarations import text_at
from mergeops.apps.catalog.file_signs import FileSigns
from mergeops.apps.catalog.nodes import Node
from mergeops.apps.catalog.peers import Peers
from mergeops.apps.catalog.signs import Places, Sign, shared_name_of
from mergeops.core.resources import dig

ENVIRONMENT_LABELS = ("environment", "env")
# Among this many namespaces, a lone `dev` is where the developers' tools run.
MANY_NAMESPACES = 3


class OwnSigns:
    def __init__(self, peers: Peers, places: Places) -> None:
        self._peers, self._places, self._environments = peers, places, places.structure.environments
        self.files = FileSigns(peers, places)
        self._firm: dict[Node, list[Sign]] = {}

    def firm(self, node: Node) -> list[Sign]:
        """Those that hold even against its owner's environment."""
        if node not in self._firm:
            self._firm[node] = [
                *self.from_label(node),
                *self.files.of(node),
                *self._from_varying_names(node),
                *self._from_folders(node),
                *self._from_destination(node),
            ]
        return self._firm[node]

    def weak(self, node: Node) -> list[Sign]:
        """Words that its name or its namespace add to the app's name. They count where nothing else speaks."""
        app = self._places.of(node.folder).app if node.software == node.folder else node.software
        names = _names_of(node)
        compounds = {what: words.compound(name, self._environments) for what, name in names.items() if name != app}
        suffixes = {what: each for what, each in compounds.items() if each and each.is_trailing}
        is_in_both = len(suffixes) > 1 and len({each.word for each in suffixes.values()}) == 1
        found = []
        for what, parts in suffixes.items():
            is_added = not app or parts.stem in (app, node.target.app, *self._peers.names)
            if is_added or is_in_both or self._environments.says_production(parts.word):
                found.append(Sign(parts.word, f"its {what} {names[what]}"))
        if (namespace := node.target.namespace) and self._is_environments_namespace(namespace):
            found.append(Sign(namespace, f"its namespace {namespace}"))
        return found

    def last_resort(self, node: Node) -> list[Sign]:
        """Signs that all end as production, and so only give the target a better name."""
        name = node.declaration.name if node.declaration else self._places.of(node.folder).app or ""
        parts = words.compound(name, self._environments)
        if parts and parts.is_trailing and self._environments.says_production(parts.word):
            return [Sign(parts.word, f"its name {name}")]
        if not node.declaration:
            return []
        if shared := shared_name_of(node.folder or ""):
            return [shared]
        app = posixpath.basename(node.folder or "")
        added = words.without_word(name, app) if app and name.startswith(app) else ""
        if self._peers.twins_of(node) and added not in ("", name) and self._environments.is_production(added):
            return [Sign(added, f"its name {name}")]
        return []

    def from_label(self, node: Node) -> list[Sign]:
        labels = dig(node.declaration.body, "metadata", "labels") if node.declaration else None
        return [Sign(value, f"its `{key}` label") for key in ENVIRONMENT_LABELS if (value := text_at(labels, key))][:1]

    def _from_varying_names(self, node: Node) -> Iterator[Sign]:
        for what, name in _names_of(node).items():
            peers = self._peers.names if what == "name" else self._peers.namespaces
            if parts := words.variation(name, peers, self._environments):
                yield Sign(parts.word, f"its {what} {name}")
        namespace, named = node.target.namespace, self._environments.named
        others = {each.target.namespace for each in self._peers.twins_of(node)} - {namespace}
        if namespace and named(namespace) and any(each and named(each) for each in others):
            yield Sign(namespace, f"its namespace {namespace}")

    def _from_folders(self, node: Node) -> Iterator[Sign]:
        yield from reversed(self._places.of(node.folder).signs)
        if node.declaration:
            # An owner that deploys to another cluster says nothing by lying in the folder of its own.
            signs = reversed(self._places.of_file(node.target.home).signs)
            yield from (each for each in signs if not (each.is_of_cluster and node.own_destination))

    def _from_destination(self, node: Node) -> Iterator[Sign]:
        if cluster := node.own_destination:
            # The last part of a host may be `.dev`.
            name = re.sub(r"^\w+://|\.\w+(:\d+)?(/.*)?$", "", cluster) if "://" in cluster else cluster
            sign = self._places.cluster_sign(name, f"its cluster {cluster}")
            if name == cluster or self._environments.classify(sign.environment):
                yield sign

    def _is_environments_namespace(self, namespace: str) -> bool:
        named = {each for each in self._peers.namespaces if words.is_environment(each, self._environments)}
        return namespace in named and (len(named) > 1 or len(self._peers.namespaces) < MANY_NAMESPACES)


def _names_of(node: Node) -> dict[str, str]:
    names = {"name": node.declaration.name if node.declaration else None, "namespace": node.target.namespace}
    return {what: name for what, name in names.items() if name}
