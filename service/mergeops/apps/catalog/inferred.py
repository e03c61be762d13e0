"""Targets that no controller declares, found by the usual layouts. Someone else's pipeline deploys them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import replace

from mergeops.apps.catalog import words
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.nodes import TargetNode, inferred_node
from mergeops.apps.catalog.path_hints import Places
from mergeops.apps.catalog.values_files import ValuesFiles
from mergeops.apps.charts import fields_of, metadata
from mergeops.apps.documents import load
from mergeops.apps.facts import fact, has_text
from mergeops.apps.kustomizations import INCLUDES, kustomization_in
from mergeops.apps.targets import (
    NO_ENVIRONMENT,
    HelmSource,
    KustomizeSource,
    ManifestSource,
)
from mergeops.apps.tree import Tree, ancestors
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at


class Inference:
    """Each method is given the files that other targets have claimed, and looks only at the rest."""

    def __init__(self, layout: Layout, places: Places) -> None:
        self._layout, self._tree = layout, layout.tree
        self._places, self._environments = places, layout.structure.environments

    def kustomizations(self, claimed: Set[str]) -> list[TargetNode]:
        """Each kustomization that no other includes."""
        free = [path for path in self._layout.kustomizations if path not in claimed]
        included = set[str]().union(*(self._includes[path] for path in free))
        return self._kustomization_nodes(path for path in free if posixpath.dirname(path) not in included)

    def included_environments(self, nodes: Sequence[TargetNode]) -> list[TargetNode]:
        """An environment's kustomization is a target even if another environment builds on it, or a list holds it."""
        roots = {each.folder for each in nodes}
        inferred = {each.folder for each in nodes if each.target.inferred_from}
        borrowed, at_home = set[str](), set[str]()
        for path, included in self._includes.items():
            folder = posixpath.dirname(path)
            ours, theirs = self._environment_of(folder), {each: self._environment_of(each) for each in included}
            is_list = not ours and folder in inferred and len(set(theirs.values()) - {None}) > 1
            borrowed |= {each for each, other in theirs.items() if other and (is_list or ours not in (None, other))}
            at_home |= {each for each, other in theirs.items() if other == ours or not (ours or is_list)}
        paths = (kustomization_in(self._tree, each) for each in sorted(borrowed - at_home - roots))
        return self._kustomization_nodes(filter(None, paths))

    def charts(self, claimed: Set[str]) -> list[TargetNode]:
        """A chart with each of its values files, and alone if none is production's. Then values files with no chart."""
        values = ValuesFiles(self._layout, self._places, self._chart_names, claimed)
        nodes = []
        for folder, name in self._chart_names.items():
            shared, releases = values.of_chart(folder)
            nodes += [
                inferred_node(HelmSource(folder, name, (*shared, *own)), own[0], folder, name) for own in releases
            ]
            declaration = posixpath.join(folder, "Chart.yaml")
            is_placed = releases and self._places.environment_of(folder)
            if declaration not in claimed and not values.has_production_file(folder) and not is_placed:
                bare = inferred_node(HelmSource(folder, name, shared), declaration, folder, name)
                nodes.append(TargetNode(replace(bare.target, is_guessed=bool(releases)), folder))
        for path, release in values.without_chart():
            nodes.append(inferred_node(HelmSource(None, release, (path,)), path, posixpath.dirname(path)))
        return nodes

    def manifests(self, claimed: Set[str]) -> list[TargetNode]:
        """Each folder of manifests. One that lies beside a kustomization without being in it is not deployed."""
        layout = self._layout
        managed = {posixpath.dirname(path) for path in layout.kustomizations}
        groups = defaultdict(list)
        for path in layout.manifests:
            folder = posixpath.dirname(path)
            # A kustomization at the root does not speak for every folder of the repository.
            is_managed = folder in managed or any(each in managed for each in ancestors(path) if each)
            if path in claimed or is_managed or layout.is_not_deployed(path):
                continue
            if not layout.is_template(path) or _parses(self._tree, path):
                groups[folder, self._environment_in_name(path)].append(path)
        return [
            inferred_node(ManifestSource(tuple(paths)), f"{folder}/", folder, environment=environment)
            for (folder, environment), paths in groups.items()
        ]

    def _kustomization_nodes(self, paths: Iterable[str]) -> list[TargetNode]:
        nodes = []
        for path in paths:
            folder, content = posixpath.dirname(path), fields_of(self._tree, path, ("kind", "namespace"))
            if content.get("kind") != "Component" and not self._layout.is_not_deployed(path):
                namespace = str(content.get("namespace") or "") or None
                nodes.append(inferred_node(KustomizeSource((folder,)), path, folder, namespace=namespace))
        return nodes

    def _environment_of(self, folder: str) -> str | None:
        """Such as `production` for `web/prod`."""
        environment = self._places.environment_of(folder) if folder in self._tree.folders else None
        return environment and (self._environments.named(environment) or environment)

    @cached_property
    def _includes(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {path: set() for path in self._layout.kustomizations}
        for path, included in found.items():
            content = fields_of(self._tree, path, INCLUDES)
            for _, entry in (each for key in INCLUDES for each in items_at(content, key)):
                with suppress(InputError):
                    included.add(self._tree.resolve(posixpath.join(posixpath.dirname(path), str(entry))))
        return found

    @cached_property
    def _chart_names(self) -> dict[str, str]:
        """The name of each chart that is neither a library nor a part of another, by its folder."""
        layout, charts = self._layout, {}
        for folder in sorted(layout.charts):
            name, kind, wrapped = _chart_in(self._tree, folder)
            parent, holder = posixpath.split(posixpath.dirname(folder))
            is_subchart = holder == "charts" and parent in layout.charts
            if not is_subchart and kind != "library" and not layout.is_not_deployed(f"{folder}/"):
                # A chart that is named after its environment, and wraps one other, is that one's app.
                charts[folder] = wrapped[0] if len(wrapped) == 1 and words.is_site(name, self._environments) else name
        return charts

    def _environment_in_name(self, path: str) -> str:
        """Of `prod.yaml` or `api-dev.yaml`, but not of a file that is named after the object in it."""
        folder = posixpath.dirname(path)
        stem, *peers = (posixpath.basename(each).rpartition(".")[0] for each in (path, *self._tree.folders[folder]))
        if varying := words.variation(stem, peers, self._environments):
            return varying.word
        if not (parts := words.compound(stem, self._environments)):
            return stem if self._environments.named(stem) else NO_ENVIRONMENT
        is_objects_name = has_text(self._tree, path, re.compile(re.escape(f"name: {stem}".encode())))
        return parts.word if parts.is_trailing and not is_objects_name else NO_ENVIRONMENT


@fact
def _chart_in(tree: Tree, folder: str) -> tuple[str, object, list[str]]:
    """Its name, its type, and the names of its dependencies."""
    declared = metadata(tree, posixpath.join(folder, "Chart.yaml"))
    wrapped = [str(dig(each, "name")) for _, each in items_at(declared, "dependencies")]
    return str(declared.get("name") or posixpath.basename(folder)), declared.get("type"), wrapped


@fact
def _parses(tree: Tree, path: str) -> bool:
    try:
        return bool(load(tree.text(path)))
    except InputError:
        return False
