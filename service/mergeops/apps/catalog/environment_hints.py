"""What one node's names, paths and files hint about its environment, whatever its owner's is."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mergeops.apps.catalog import words
from mergeops.apps.catalog.declarations import text_at
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.catalog.path_hints import Hint, Places, shared_name_of, variant_of
from mergeops.apps.catalog.values_files import NOT_VALUES, SHARED_VALUES
from mergeops.apps.hcl.file_names import GENERIC_STEMS
from mergeops.apps.targets import NO_ENVIRONMENT, STAND_IN, HelmSource, TerraformRoot
from mergeops.core.resources import dig

ENVIRONMENT_LABELS = ("environment", "env")
# Among this many namespaces, a lone `dev` is where the developers' tools run.
MANY_NAMESPACES = 3


class Peers:
    def __init__(self, nodes: Sequence[TargetNode]) -> None:
        self.names = {each.declared_name for each in nodes if each.declared_name}
        self.namespaces = {each.target.namespace for each in nodes if each.target.namespace}
        self._by_software = defaultdict(list)
        for node in nodes:
            self._by_software[node.software].append(node)

    def twins_of(self, node: TargetNode) -> Iterator[TargetNode]:
        """The other nodes that deploy the same folder or remote chart."""
        return (each for each in self._by_software[node.software] if each is not node)


class FileHints:
    def __init__(self, peers: Peers, places: Places) -> None:
        self._peers, self._places = peers, places
        self._environments, self._folders = places.structure.environments, places.structure.folders

    def of(self, node: TargetNode) -> Iterator[Hint]:
        if node.target.environment != NO_ENVIRONMENT:
            yield Hint(node.target.environment, "the names of its files")
        for source in node.target.sources:
            if isinstance(source, TerraformRoot) and source.variant:
                yield from self._of_tfvars(posixpath.basename(source.variant), source.var_files[-1])
        by_file = [list(self._of_values_file(node, path)) for path in reversed(node.values_files)]
        # A later file such as `values-large.yaml` only adds to the environment's own, unless it is a site's.
        telling = (each for each in by_file if any(self._is_telling(node, one) for one in each))
        yield from next(telling, next(filter(None, by_file), []))

    def release_name(self, node: TargetNode) -> str:
        """Of a chart's release that nothing declares. A values file that names no environment names a second app."""
        app, home = node.target.app, node.target.home
        variant = variant_of(home, app)
        if home in node.values_files and variant not in SHARED_VALUES and not self._is_trusted(node, home):
            return f"{app}-{variant}"
        return app

    def _is_telling(self, node: TargetNode, hint: Hint) -> bool:
        if self._environments.classify(hint.environment):
            return True
        names = [each for each in (node.target.app, node.target.namespace, node.destination) if each]
        is_repeated = any(words.without_word(name, hint.environment) != name for name in names)
        return is_repeated and not any(words.environment_word(name, self._environments) for name in names)

    def _of_tfvars(self, name: str, path: str) -> Iterator[Hint]:
        in_folders = self._places.of_file(path).hints[::-1]
        if (parts := words.compound(name, self._environments)) and parts.stem in GENERIC_STEMS:
            name = parts.word
        is_own = words.is_site(name, self._environments) or not in_folders
        if is_own and words.can_be_trusted(name, self._folders.file_names(path), self._environments):
            yield Hint(name, f"the file {path}")
        yield from in_folders

    def _of_values_file(self, node: TargetNode, path: str) -> Iterator[Hint]:
        variant, in_folders = self._variant(node, path), self._places.of_file(path).hints[::-1]
        is_site = self._environments.classify(variant) or (not in_folders and self._is_site_file(node, path))
        if is_site and self._is_trusted(node, path) and not NOT_VALUES.search(variant):
            yield Hint(variant, f"the values file {path}")
        yield from in_folders

    def _variant(self, node: TargetNode, path: str) -> str:
        """What the file's name adds to the names of the chart and of the app."""
        name = node.target.app
        own_names = (posixpath.basename(node.software), self._places.of(node.folder).app)
        variant = variant_of(path, *filter(None, own_names))
        if variant == name and not words.variation(name, self._peers.names, self._environments):
            return name if words.is_site(name, self._environments) else ""
        stem = parts.stem if (parts := words.compound(name, self._environments)) else name
        return words.without_word(variant, stem) if stem and stem != variant else variant

    def _is_trusted(self, node: TargetNode, path: str) -> bool:
        variant = self._variant(node, path)
        return bool(variant) and words.can_be_trusted(variant, self._folders.file_names(path), self._environments)

    def _is_site_file(self, node: TargetNode, path: str) -> bool:
        """For a values file with a name of its own: whether it is this node's, and others of the chart have theirs."""
        if not node.declaration:
            has_chart = any(isinstance(each, HelmSource) and each.chart for each in node.target.sources)
            return has_chart and path == node.target.home
        return any(each.values_files and path not in each.values_files for each in self._peers.twins_of(node))


class EnvironmentHints:
    def __init__(self, peers: Peers, places: Places) -> None:
        self._peers, self._places, self._environments = peers, places, places.structure.environments
        self.files = FileHints(peers, places)
        self._firm: dict[TargetNode, list[Hint]] = {}
        self._named_namespaces = {each for each in peers.namespaces if words.is_environment(each, self._environments)}

    def firm(self, node: TargetNode) -> list[Hint]:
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

    def weak(self, node: TargetNode) -> list[Hint]:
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
                found.append(Hint(parts.word, f"its {what} {names[what]}"))
        if (namespace := node.target.namespace) and self._is_environments_namespace(namespace):
            found.append(Hint(namespace, f"its namespace {namespace}"))
        return found

    def last_resort(self, node: TargetNode) -> list[Hint]:
        """Hints that all end as production, and so only give the target a better name."""
        name = node.declared_name or self._places.of(node.folder).app or ""
        parts = words.compound(name, self._environments)
        if parts and parts.is_trailing and self._environments.says_production(parts.word):
            return [Hint(parts.word, f"its name {name}")]
        if not node.declaration:
            return []
        if shared := shared_name_of(node.folder or ""):
            return [shared]
        app = posixpath.basename(node.folder or "")
        added = words.without_word(name, app) if app and name.startswith(app) else ""
        if any(self._peers.twins_of(node)) and added not in ("", name) and self._environments.is_production(added):
            return [Hint(added, f"its name {name}")]
        return []

    def from_label(self, node: TargetNode) -> list[Hint]:
        labels = dig(node.declaration.body, "metadata", "labels") if node.declaration else None
        return [Hint(value, f"its `{key}` label") for key in ENVIRONMENT_LABELS if (value := text_at(labels, key))][:1]

    def _from_varying_names(self, node: TargetNode) -> Iterator[Hint]:
        for what, name in _names_of(node).items():
            peers = self._peers.names if what == "name" else self._peers.namespaces
            if parts := words.variation(name, peers, self._environments):
                yield Hint(parts.word, f"its {what} {name}")
        namespace, named = node.target.namespace, self._environments.named
        if namespace and named(namespace):
            others = (each.target.namespace for each in self._peers.twins_of(node))
            if any(each and each != namespace and named(each) for each in others):
                yield Hint(namespace, f"its namespace {namespace}")

    def _from_folders(self, node: TargetNode) -> Iterator[Hint]:
        yield from reversed(self._places.of(node.folder).hints)
        if node.declaration:
            # An owner that deploys to another cluster says nothing by lying in the folder of its own.
            hints = reversed(self._places.of_file(node.target.home).hints)
            yield from (each for each in hints if not (each.is_of_cluster and node.own_destination))

    def _from_destination(self, node: TargetNode) -> Iterator[Hint]:
        if node.cluster_environment:
            yield Hint(node.cluster_environment, "its cluster", is_of_cluster=True)
        if cluster := node.own_destination:
            # The last part of a host may be `.dev`.
            name = re.sub(r"^\w+://|\.\w+(:\d+)?(/.*)?$", "", cluster) if "://" in cluster else cluster
            hint = self._places.cluster_hint(name, f"its cluster {cluster}")
            if (name == cluster and not name.startswith(STAND_IN)) or self._environments.classify(hint.environment):
                yield hint

    def _is_environments_namespace(self, namespace: str) -> bool:
        named = self._named_namespaces
        return namespace in named and (len(named) > 1 or len(self._peers.namespaces) < MANY_NAMESPACES)


def _names_of(node: TargetNode) -> dict[str, str]:
    names = {"name": node.declared_name, "namespace": node.target.namespace}
    return {what: name for what, name in names.items() if name}
