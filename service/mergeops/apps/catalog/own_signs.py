"""The signs of its environment that one node bears. Whether a name is a sign often depends on the other nodes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mergeops.apps.catalog import words
from mergeops.apps.catalog.declarations import text_at
from mergeops.apps.catalog.nodes import Node
from mergeops.apps.catalog.signs import Place, Sign, cluster_sign, place_of, shared_name_of, variant_of
from mergeops.apps.catalog.structure import ENVIRONMENT_FOLDERS, Role, Structure
from mergeops.apps.catalog.values_files import NOT_VALUES, SHARED_VALUES
from mergeops.apps.resources import dig
from mergeops.apps.targets import NO_ENVIRONMENT, HelmSource
from mergeops.apps.terraform.roots import Root
from mergeops.core.environments import Environments
from mergeops.systems.chart_reference import RemoteChart

ENVIRONMENT_LABELS = ("environment", "env")
# Among this many namespaces, a lone `dev` is where the developers' tools run.
MANY_NAMESPACES = 3


class OwnSigns:
    def __init__(self, nodes: Sequence[Node], structure: Structure, environments: Environments) -> None:
        self._structure, self._environments = structure, environments
        self._names = {each.declaration.name for each in nodes if each.declaration}
        self._namespaces = {each.target.namespace for each in nodes if each.target.namespace}
        self._same_source = defaultdict(list)
        for node in nodes:
            self._same_source[_source_name(node)].append(node)
        self._places: dict[str, Place] = {}
        self._firm: dict[Node, list[Sign]] = {}

    def firm(self, node: Node) -> list[Sign]:
        """Those that hold even against its owner's environment."""
        if node not in self._firm:
            self._firm[node] = [
                *self.from_label(node),
                *self._from_variables(node),
                *self._from_varying_names(node),
                *self._from_folders(node),
                *self._from_destination(node),
            ]
        return self._firm[node]

    def weak(self, node: Node) -> list[Sign]:
        """Words that its name or its namespace add to the app's name. They count where nothing else speaks."""
        charts = (each.chart for each in node.target.sources if isinstance(each, HelmSource))
        app = next((each.name for each in charts if isinstance(each, RemoteChart)), self.app_folder(node))
        suffixed = {name: words.compound(name, self._environments) for _, name in self._names_of(node) if name != app}
        trailing = [each for each in suffixed.values() if each and each.is_trailing]
        found = []
        for what, name in self._names_of(node):
            if what == "namespace" and words.is_environment(name, self._environments):
                found += [Sign(name, f"its namespace {name}")] if self._are_namespaces_environments() else []
            elif (parts := suffixed.get(name)) and parts.is_trailing:
                is_added = not app or parts.stem in (app, node.target.app, *self._names)
                is_repeated = sum(each.word == parts.word for each in trailing) > 1
                if is_added or is_repeated or self._environments.says_production(parts.word):
                    found.append(Sign(parts.word, f"its {what} {name}"))
        return found

    def last_resort(self, node: Node) -> list[Sign]:
        """Signs that all end as production, and so only give the target a better name."""
        name = node.declaration.name if node.declaration else self.app_folder(node) or ""
        parts = words.compound(name, self._environments)
        if parts and parts.is_trailing and self._environments.says_production(parts.word):
            return [Sign(parts.word, f"its name {name}")]
        if not node.declaration:
            return []
        if shared := shared_name_of(node.folder or ""):
            return [shared]
        app, twins = posixpath.basename(node.folder or ""), self._same_source[_source_name(node)]
        added = words.without_word(name, app) if app and name.startswith(app) else ""
        if len(twins) > 1 and added not in ("", name) and self._environments.is_production(added):
            return [Sign(added, f"its name {name}")]
        return []

    def from_label(self, node: Node) -> list[Sign]:
        labels = dig(node.declaration.body, "metadata", "labels") if node.declaration else None
        return [Sign(value, f"its `{key}` label") for key in ENVIRONMENT_LABELS if (value := text_at(labels, key))][:1]

    def app_folder(self, node: Node) -> str | None:
        return self._place(node.folder).app if node.folder else None

    def cluster_folder(self, node: Node) -> str | None:
        """Where its declaration lies says more than where its files do, which several clusters may share."""
        return next(filter(None, (self._place(each).cluster for each in reversed(self._folders(node)))), None)

    def is_place(self, top_folder: str) -> bool:
        """Whether a folder at the root is an environment or a cluster, or holds those."""
        is_container = top_folder in ENVIRONMENT_FOLDERS
        return is_container or self._structure.role(top_folder) in (Role.ENVIRONMENT, Role.CLUSTER)

    def release_name(self, node: Node) -> str:
        """Of a chart's release that nothing declares. A values file that names no environment names a second app."""
        variant = variant_of(node.target.home, node.target.app)
        is_values_file = node.target.home in values_files_of(node)
        if is_values_file and variant not in SHARED_VALUES and not self._is_trusted_variant(node, node.target.home):
            return f"{node.target.app}-{variant}"
        return node.target.app

    def deploys_to_several_clusters(self, node: Node) -> bool:
        siblings = node.parent.children if node.parent else []
        return len({each.destination for each in siblings} - {None}) > 1

    def _from_variables(self, node: Node) -> Iterator[Sign]:
        """From the last values file that names an environment, from a tfvars file, or from manifests' file names."""
        if node.target.environment != NO_ENVIRONMENT:
            yield Sign(node.target.environment, "the names of its files")
        for source in node.target.sources:
            if isinstance(source, Root) and source.variant:
                yield from self._of_variant(source.variant, source.var_files[-1])
        by_file = [list(self._of_values_file(node, path)) for path in reversed(values_files_of(node))]
        classified = (each for each in by_file if any(self._environments.classify(one.environment) for one in each))
        yield from next(classified, next(filter(None, by_file), []))

    def _of_variant(self, variant: str, path: str) -> Iterator[Sign]:
        in_folders = list(reversed(self._place(posixpath.dirname(path)).signs))
        name = posixpath.basename(variant)
        is_own = words.is_site(name, self._environments) or not in_folders
        if is_own and words.can_be_trusted(name, self._structure.file_names(path), self._environments):
            yield Sign(name, f"the file {path}")
        yield from in_folders

    def _of_values_file(self, node: Node, path: str) -> Iterator[Sign]:
        variant = self._variant(node, path)
        if self._is_trusted_variant(node, path) and not NOT_VALUES.search(variant):
            folder_signs = self._place(posixpath.dirname(path)).signs
            if self._environments.classify(variant) or (not folder_signs and self._is_site_file(node, path)):
                yield Sign(variant, f"the values file {path}")
        yield from reversed(self._place(posixpath.dirname(path)).signs)

    def _variant(self, node: Node, path: str) -> str:
        name = node.target.app
        stem = parts.stem if (parts := words.compound(name, self._environments)) else name
        # `web-prod.yaml` for the Application `web-prod` of the chart `web` still says `prod`.
        own = (posixpath.basename(_source_name(node)), self.app_folder(node) or "")
        variant = variant_of(path, *filter(None, own))
        if variant == name and not words.varies_by_environment(name, self._names, self._environments):
            return name if words.is_site(name, self._environments) else ""
        return words.without_word(variant, stem) if stem and stem != variant else variant

    def _is_trusted_variant(self, node: Node, path: str) -> bool:
        variant = self._variant(node, path)
        return bool(variant) and words.can_be_trusted(variant, self._structure.file_names(path), self._environments)

    def _is_site_file(self, node: Node, path: str) -> bool:
        """For a values file with a name of its own: whether it is this node's, and others of the chart have theirs."""
        if not node.declaration:
            return path == node.target.home
        others = [each for each in self._same_source[_source_name(node)] if each is not node]
        return any(path not in values_files_of(each) and values_files_of(each) for each in others)

    def _from_varying_names(self, node: Node) -> Iterator[Sign]:
        for what, name in self._names_of(node):
            peers = self._names if what == "name" else self._namespaces
            parts = words.compound(name, self._environments)
            if parts and words.varies_by_environment(name, peers, self._environments):
                yield Sign(parts.word, f"its {what} {name}")
            elif what == "namespace" and self._environments.named(name) and self._has_twin_in_other_namespace(node):
                yield Sign(name, f"its namespace {name}")

    def _has_twin_in_other_namespace(self, node: Node) -> bool:
        others = {each.target.namespace for each in self._same_source[_source_name(node)]} - {node.target.namespace}
        return any(each and self._environments.named(each) for each in others)

    def _from_folders(self, node: Node) -> Iterator[Sign]:
        """An owner that deploys to another cluster says nothing by lying in the folder of its own."""
        is_remote = bool(node.target.controller and node.target.controller.destination)
        for folder in self._folders(node):
            signs = reversed(self._place(folder).signs)
            yield from (each for each in signs if not (is_remote and each.is_of_cluster and folder != node.folder))

    def _from_destination(self, node: Node) -> Iterator[Sign]:
        if not (cluster := node.target.controller and node.target.controller.destination):
            return
        # The last part of a host may be `.dev`.
        name = re.sub(r"^\w+://|\.\w+(:\d+)?(/.*)?$", "", cluster) if "://" in cluster else cluster
        sign = cluster_sign(name, f"its cluster {cluster}", self._structure, self._environments)
        if sign.environment != name or name == cluster or self._environments.named(name):
            yield sign

    def _names_of(self, node: Node) -> list[tuple[str, str]]:
        names = (("name", node.declaration and node.declaration.name), ("namespace", node.target.namespace))
        return [(what, name) for what, name in names if name]

    def _are_namespaces_environments(self) -> bool:
        named = [each for each in self._namespaces if words.is_environment(each, self._environments)]
        return len(named) > 1 or len(self._namespaces) < MANY_NAMESPACES

    def _folders(self, node: Node) -> list[str]:
        """Its source's folder, and then its declaration's."""
        home = posixpath.dirname(node.target.home) if node.declaration else None
        return [each for each in (node.folder, home) if each]

    def _place(self, folder: str) -> Place:
        if folder not in self._places:
            self._places[folder] = place_of(folder, self._structure, self._environments)
        return self._places[folder]


def values_files_of(node: Node) -> list[str]:
    return [path for each in node.target.sources if isinstance(each, HelmSource) for path in each.value_files]


def _source_name(node: Node) -> str:
    """Its folder, or the name of its remote chart. Nodes that share this are the same software."""
    charts = (each.chart for each in node.target.sources if isinstance(each, HelmSource))
    return next((each.name for each in charts if isinstance(each, RemoteChart)), node.folder or "")
