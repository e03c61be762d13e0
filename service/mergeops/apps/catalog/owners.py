"""Follows owners down to all that they deploy.

A target may render to further Applications or Kustomizations. Each of those becomes its child, and is followed in
turn. Only the targets whose files hold such a declaration are rendered for this.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from mergeops.apps.catalog.bulk_templates import without_bulk_templates
from mergeops.apps.catalog.configured import added_nodes
from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.finder import Finder, finders_by_files
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.catalog.renderings import Renderings
from mergeops.apps.catalog.written_declarations import WrittenDeclarations
from mergeops.apps.inputs import transforms_objects, wrapping_kustomization
from mergeops.apps.render.rendered import fingerprint_of
from mergeops.apps.targets import (
    HelmSource,
    KubernetesSource,
    KustomizeSource,
    ManifestSource,
    OpaqueSource,
    Source,
    Target,
)
from mergeops.registry import integrations
from mergeops.repo.config import RepoConfig

# An app of apps of apps is three deep.
MAX_DEPTH = 10
BLANK = re.compile(r"(?:^|[-_./])\.ya?ml$|(?:^|/)[-_]values\.ya?ml$")
TOO_DEEP = OpaqueSource(f"Its owners are nested more than {MAX_DEPTH} deep, so what it declares was not followed.")


class Owners:
    def __init__(self, catalog: Renderings, written: WrittenDeclarations) -> None:
        self._catalog, self._tree, self._written = catalog, catalog.tree, written
        self._finders: dict[str, Finder] = {}

    def listed_nodes(self, config: RepoConfig) -> list[TargetNode]:
        """A node for each target that the config lists, or that a tool's own files declare."""
        declared = (node for each in finders_by_files(self._catalog.layout) for node in each.declared())
        return [*added_nodes(self._tree, config.apps), *declared]

    def written_nodes(self) -> list[TargetNode]:
        """A node for each declaration in the repository, as if it were applied by hand."""
        return self.nodes(self._written.standalone, None)

    def may_declare(self, node: TargetNode) -> bool:
        return not self._written.declaring_files.isdisjoint(self.deployed_files(node))

    def deployed_files(self, node: TargetNode) -> set[str]:
        """Its inputs, without the declarations that merely lie in its chart's folder."""
        inputs = self._catalog.deployed_inputs(node.target)
        readers = (each for each in node.target.sources if not isinstance(each, OpaqueSource) or each.folder)
        if all(isinstance(each, HelmSource) for each in readers):
            return inputs - self._written.homes
        return inputs

    def follow(self, roots: Sequence[TargetNode]) -> None:
        """Give each root its descendants. All the nodes of one depth are rendered in parallel."""
        level = [(root, {_instance(root)}) for root in roots]
        for depth in range(MAX_DEPTH + 1):
            level = [(node, seen) for node, seen in level if self.may_declare(node)]
            self._catalog.render_owners(self._as_owner(node) for node, _ in level)
            deeper = []
            for node, seen in level:
                if depth == MAX_DEPTH:
                    node.target = replace(node.target, sources=(*node.target.sources, TOO_DEEP))
                    continue
                for child in self._children(node):
                    # An owner that deploys itself, or one that two owners deploy alike, is there once.
                    if _instance(child) not in seen and not _is_own_ancestor(child):
                        seen.add(_instance(child))
                        node.children.append(child)
                        deeper.append((child, seen))
            level = deeper

    def as_it_deploys_itself(self, root: TargetNode) -> TargetNode:
        """A root that manages itself may also patch itself, and then the patched version is the one in force."""
        if root.declaration and root.target.home in self.deployed_files(root):
            itself = next(filter(_is_own_ancestor, self._children(root)), None)
            if itself:
                return TargetNode(
                    replace(itself.target, key=root.target.key, parent=None), itself.folder, itself.declaration
                )
        return root

    def _as_owner(self, node: TargetNode) -> Target:
        """As much of its target as may bear on what it declares."""
        return node.target if self._written.may_read_config_maps else without_bulk_templates(self._tree, node.target)

    def _children(self, node: TargetNode) -> list[TargetNode]:
        rendered, files = self._catalog.rendered_as_owner(self._as_owner(node)), self.deployed_files(node)
        objects = [each.body for each in (*rendered.resources, *rendered.shadowed) if each.family == "kubernetes"]
        if not objects and (rendered.error or rendered.omissions):
            # What is written is the best guess at what a failed rendering would have declared.
            whole = (each for each in self._written.standalone if each.home in files)
            return self.nodes([replace(each, owner=node.declaration) for each in whole], node)
        written = [each for each in self._written.deploying if each.home in files]
        homes = {each.home for each in written}
        is_transformed = any(map(self._transforms, node.target.sources))
        # A file that holds one declaration is no part of another. Every other input may be.
        shared = (files - homes - self._written.templates) | node.target.defined_by if is_transformed else set()
        declaring, declarations = sorted(files & self._written.declaring_files), []
        # A chart may generate thousands from the same files, and they share one set of those.
        with_shared = cache(lambda found: frozenset({*found, *shared}))
        for body in objects:
            declaration = Declaration(body, "", frozenset(), objects, node.declaration)
            if declaration.deploys:
                found = self._homes(declaration, written, declaring)
                declarations.append(replace(declaration, home=found[0], files=with_shared(tuple(found))))
        children = self.nodes(declarations, node)
        return (
            list(map(self._unless_blank, children)) if node.target.inferred_from and not node.values_files else children
        )

    def _unless_blank(self, child: TargetNode) -> TargetNode:
        """A chart whose values come from elsewhere gives, with its bare defaults, paths such as `values-.yaml`."""
        blank = next((path for path in child.values_files if BLANK.search(path) and path not in self._tree.files), None)
        if blank:
            reason = (
                f"A value from outside this repository completes the path {blank}. List it under `apps` in the config."
            )
            unknown = OpaqueSource(reason, digest=fingerprint_of(child.declaration and child.declaration.body))
            child.target, child.folder = replace(child.target, sources=(unknown,)), None
        return child

    def _homes(self, declaration: Declaration, written: list[Declaration], candidates: list[str]) -> list[str]:
        """The files that a rendered declaration may come from, the likeliest first."""
        name, same_kind = declaration.name, [each for each in written if each.kind == declaration.kind]
        named = [each for each in same_kind if each.name == name]
        named = named or [each for each in same_kind if each.name and each.name in name]
        if named:
            # A patch names it too, but says less.
            named.sort(key=lambda each: (-_agreement(each.body, declaration.body), each.home))
            return list(dict.fromkeys(each.home for each in named))
        suspects = (each for each in candidates if name in each)
        by_name = [each for each in suspects if posixpath.basename(each).rpartition(".")[0] == name]
        return by_name or candidates

    def _transforms(self, source: Source) -> bool:
        if not isinstance(source, KustomizeSource):
            return isinstance(source, KubernetesSource) and not isinstance(source, ManifestSource)
        wrapper = wrapping_kustomization(source)
        return bool(wrapper.keys() - {"resources", "namespace"}) or transforms_objects(self._tree, source)

    def nodes(self, declarations: Sequence[Declaration], parent: TargetNode | None) -> list[TargetNode]:
        nodes: list[TargetNode] = []
        for finder, own in self._by_finder(declarations):
            nodes += finder.deployed_by(own)
        for node in nodes:
            node.parent = parent
            above = parent.target.key if parent else (_written_in(node, declarations),)
            node.target = replace(node.target, key=(*above, *node.target.key), parent=above if parent else None)
        return mark_collisions(nodes)

    def learn_from(self, declarations: Sequence[Declaration]) -> None:
        for finder, own in self._by_finder(declarations):
            finder.learn_from(own)

    def _by_finder(self, declarations: Sequence[Declaration]) -> Iterator[tuple[Finder, list[Declaration]]]:
        for system in integrations():
            if system.finder and (own := [each for each in declarations if each.group_and_kind in system.owners]):
                if system.name not in self._finders:
                    self._finders[system.name] = system.load(system.finder)(self._catalog.layout)
                yield self._finders[system.name], own


def mark_collisions(nodes: Sequence[TargetNode]) -> list[TargetNode]:
    """Nodes with the same chain of owners are all kept, each with an error. One that merely repeats another is not."""
    distinct = list({(each.target.key, each.target): each for each in nodes}.values())
    uses, numbered = Counter(each.target.key for each in distinct), Counter[object]()
    for node in distinct:
        key = node.target.key
        if uses[key] > 1:
            numbered[key] += 1
            conflict = f"{key[-1]} is declared {uses[key]} times by {key[-2]}, and only one of them can exist."
            suffix = f" #{numbered[key]}" if numbered[key] > 1 else ""
            node.target = replace(node.target, key=(*key[:-1], key[-1] + suffix), conflict=conflict)
    return distinct


def _written_in(node: TargetNode, declarations: Sequence[Declaration]) -> str:
    """The file of a root's declaration. A generated Application's home may be its generator's file instead."""
    if not (node.target.controller and node.target.controller.generated_by):
        return node.target.home
    sets = (each for each in declarations if each.reference == node.target.key[0])
    return next(each.home for each in sets if each.home in node.target.defined_by)


def _instance(node: TargetNode) -> tuple[object, ...]:
    """Equal for two nodes of one root that put the same objects in the same place."""
    return node.target.key[-1], node.target.sources, node.target.namespace, node.destination


def _is_own_ancestor(node: TargetNode) -> bool:
    ours = node.declaration
    return any(
        ours and each.declaration and (each.declaration.kind, each.declaration.name) == (ours.kind, ours.name)
        for each in node.ancestors()
        if each.folder == node.folder and each.target.home == node.target.home
    )


def _agreement(written: Any, rendered: Any) -> int:
    """How many of a written object's values its rendering has too."""
    if isinstance(written, dict) and isinstance(rendered, dict):
        return sum(_agreement(value, rendered.get(key)) for key, value in written.items())
    return int(written == rendered)
