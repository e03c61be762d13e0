"""Finds the object that a Kustomization or its HelmReleases name, in that Kustomization's own cluster.

It looks at what is deployed together with the Kustomization or its owners, then at what their sibling Kustomizations
deploy, and last at the files that are nearest by path. Where two could be meant, it finds neither.
"""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mergeops.apps.catalog.declarations import Declaration
from mergeops.integrations.flux.render.referents import Referent, pick
from mergeops.integrations.flux.render.siblings import Siblings
from mergeops.integrations.flux.render.written import Holder, WrittenObjects

SHARED_FOLDERS = frozenset({"base", "common", "shared"})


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
