"""Finds the object that a Kustomization or its HelmReleases name, in that Kustomization's own cluster.

It looks at what is deployed together with the Kustomization or its owners, then at what their sibling Kustomizations
deploy, and last at the files that are nearest by path. Where two could be meant, it finds neither.
"""

import json
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.facts import fact
from mergeops.apps.inputs import wrapping_kustomization
from mergeops.apps.kustomizations import closure_of
from mergeops.apps.tree import Tree
from mergeops.core.resources import dig
from mergeops.integrations.flux.render.artifacts import Repository, artifact_of
from mergeops.integrations.flux.render.build import render_flux
from mergeops.integrations.flux.render.folders import folder_source
from mergeops.integrations.flux.render.referents import Referent, pick, referents_in
from mergeops.integrations.flux.render.source import FluxSource
from mergeops.integrations.flux.render.substitution import variables_of
from mergeops.integrations.flux.render.written_objects import Holder, WrittenObjects
from mergeops.remote.fetcher import OFFLINE

SHARED_FOLDERS = frozenset({"base", "common", "shared"})


@dataclass(frozen=True)
class _Sibling:
    source: FluxSource
    inputs: frozenset[str]
    changes_objects: bool


class Siblings:
    def __init__(self, layout: Layout, repository: Repository) -> None:
        self._layout, self._tree, self._repository = layout, layout.tree, repository
        self._by_spec: dict[tuple[str, str], _Sibling | None] = {}
        self._built: dict[FluxSource, list[Referent]] = {}
        self._beside: dict[int, tuple[Sequence[dict[str, Any]], list[Referent]]] = {}

    def referents_beside(self, declaration: Declaration) -> list[Referent]:
        """Worked out once for all the declarations that share a list. Keeping the list keeps its id from reuse."""
        beside = declaration.beside
        if id(beside) not in self._beside:
            self._beside[id(beside)] = beside, [each for body in beside for each in referents_in(body)]
        return self._beside[id(beside)][1]

    def reads(self, kustomization: Declaration, path: str) -> bool:
        sibling = self._sibling(kustomization)
        return bool(sibling and path in sibling.inputs)

    def deployed_by(
        self, kustomization: Declaration, holders: Sequence[Holder], kind: str, name: str
    ) -> tuple[list[Referent], frozenset[str]]:
        """The objects of a kind and name that a Kustomization deploys, and the files that go into them."""
        sibling = self._sibling(kustomization)
        own = [each for each in holders if sibling and each.path in sibling.inputs]
        if not sibling or not own:
            return [], frozenset()
        files = frozenset(each.path for each in own)
        if not sibling.changes_objects:
            return [each.referent for each in own if each.referent], files
        if sibling.source not in self._built:
            resources = render_flux(self._tree, sibling.source, None, OFFLINE).resources
            objects = (each.body for each in resources if each.family == "kubernetes")
            self._built[sibling.source] = [each for body in objects for each in referents_in(body)]
        referents = [each for each in self._built[sibling.source] if (each.kind, each.name) == (kind, name)]
        return referents, files | kustomization.files | sibling.inputs.difference(self._layout.manifests)

    def _sibling(self, kustomization: Declaration) -> _Sibling | None:
        key = kustomization.home, json.dumps(kustomization.body.get("spec"))
        if key not in self._by_spec:
            self._by_spec[key] = self._read(kustomization)
        return self._by_spec[key]

    def _read(self, kustomization: Declaration) -> _Sibling | None:
        """What it refers to is not looked up in turn, so there can be no loop. Such variables stay as written."""
        spec = kustomization.body.get("spec")
        artifact = artifact_of(dig(spec, "sourceRef"), None, lambda *_: None, self._repository)
        source = folder_source(self._tree, kustomization, artifact)
        if not source:
            return None
        source = replace(source, variables=variables_of(dig(spec, "postBuild"), lambda *_: None))
        return _as_sibling(self._tree, source)


@fact
def _as_sibling(tree: Tree, source: FluxSource) -> _Sibling:
    closure = closure_of(tree, wrapping_kustomization(source))
    sets_namespace = any(text_at(each, "namespace") for each in closure.kustomizations.values())
    changes_objects = closure.transforms or sets_namespace or source.overrides != "{}" or bool(source.variables)
    return _Sibling(source, frozenset(closure.inputs), changes_objects)


@dataclass(frozen=True)
class Found:
    referent: Referent
    files: frozenset[str]


class Lookup:
    def __init__(self, kustomization: Declaration, written: WrittenObjects, siblings: Siblings) -> None:
        self._written, self._siblings = written, siblings
        self._chain = [kustomization]
        while (owner := self._chain[-1].owner) and owner not in self._chain:
            self._chain.append(owner)
        self._cluster = next(filter(None, (cluster_of(each.home) for each in self._chain)), None)
        self.files: set[str] = set()
        """The files that hold what was found."""

    def find(self, kind: str, name: str, namespace: str | None) -> Referent | None:
        return pick(self.candidates(kind, name, namespace), kind, name, namespace)

    def candidates(self, kind: str, name: str, namespace: str | None) -> list[Referent]:
        """At most one in each namespace."""
        for level in self._levels(kind, name):
            if possible := [each for each in level if each.referent.may_be_in(namespace)]:
                self.files.update(*(each.files for each in possible))
                return unambiguous([each.referent for each in possible])
        return []

    def _levels(self, kind: str, name: str) -> Iterator[list[Found]]:
        holders = self._written.holders(kind, name)
        ours = [each for each in holders if not self._is_of_another_cluster(each.path)]
        near = nearest(ours, self._chain[0].home)
        for declaration in self._chain:
            referents = self._siblings.referents_beside(declaration)
            files = frozenset(each.path for each in near)
            yield [Found(each, files) for each in referents if (each.kind, each.name) == (kind, name)]
        if not holders:
            return
        deployed = (self._siblings.deployed_by(each, holders, kind, name) for each in self._sibling_kustomizations())
        yield [Found(referent, files) for referents, files in deployed for referent in referents]
        # Only a build tells what a patch or a generator makes of an object.
        if all(each.referent for each in ours):
            unclaimed = [each for each in near if not self._is_deployed_to_another_cluster(each.path)]
            yield [Found(each.referent, frozenset({each.path})) for each in unclaimed if each.referent]

    def _sibling_kustomizations(self) -> list[Declaration]:
        root = self._chain[-1]
        written = [
            each
            for each in self._written.kustomizations
            if (cluster_of(each.home) or posixpath.dirname(each.home))
            == (self._cluster or posixpath.dirname(root.home))
        ]
        beside = [
            Declaration(body, each.home, each.files)
            for each in self._chain
            for body in each.beside
            if body["apiVersion"].startswith("kustomize.toolkit.fluxcd.io/")
        ]
        rendered_names = {each.name for each in beside}
        return [*beside, *(each for each in written if each.name not in rendered_names)]

    def _is_deployed_to_another_cluster(self, path: str) -> bool:
        not_others = {None, self._cluster, *SHARED_FOLDERS}
        others = (each for each in self._written.kustomizations if cluster_of(each.home) not in not_others)
        return bool(self._cluster) and any(self._siblings.reads(each, path) for each in others)

    def _is_of_another_cluster(self, path: str) -> bool:
        folders = set(path.split("/")[:-1])
        if not self._cluster or self._cluster in folders:
            return False
        others = {cluster_of(path), *(cluster_of(each.home) for each in self._written.kustomizations)}
        return not folders.isdisjoint(others - SHARED_FOLDERS)


def cluster_of(path: str) -> str | None:
    return next((name for parent, name in pairwise(path.split("/")[:-1]) if parent == "clusters"), None)


def nearest(holders: Sequence[Holder], home: str) -> list[Holder]:
    """In each namespace, those that share the most folders with a file."""

    def closeness(holder: Holder) -> int:
        return len(posixpath.commonpath([f"/{holder.path}", f"/{home}"]))

    def namespace(holder: Holder) -> str | None:
        return holder.referent.namespace if holder.referent else None

    return [
        each
        for each in holders
        if all(closeness(each) >= closeness(other) for other in holders if namespace(other) == namespace(each))
    ]


def unambiguous(referents: Sequence[Referent]) -> list[Referent]:
    distinct = list(dict.fromkeys(referents))
    namespaces = [each.namespace for each in distinct]
    return [each for each in distinct if namespaces.count(each.namespace) == 1]
