"""Gives a commit its targets: those of another commit if they still hold, and otherwise newly found ones.

The candidates are those that this request has used, and the nearest ancestor's on disk. So nothing that a pull request
stores is read for a commit that does not contain it. On disk, a commit's id only leads to the commit whose discovery
holds for it. Opening that discovery takes the id of every file in that commit.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from mergeops.apps.catalog.discovery import Discovery, discover
from mergeops.apps.catalog.renderings import Renderings
from mergeops.apps.facts import Answer, Question, edited_between
from mergeops.apps.own_repository import origin_address, origin_name
from mergeops.apps.render import sandbox
from mergeops.apps.tree import Tree
from mergeops.core import plain_pickle, results
from mergeops.core.recent import Recent
from mergeops.core.shipped import code_digest
from mergeops.repo.commands import GitError
from mergeops.repo.history import ancestry
from mergeops.repo.snapshot import Snapshot

MAX_IN_MEMORY = 3
MAX_ANCESTORS = 200


class _Candidate(NamedTuple):
    tree: Tree
    discovery: Discovery


class _Stored(NamedTuple):
    discovery: Discovery
    programs: dict[str, object]
    """The version of each program that may have gone into it."""


# Spares a server the unpickling. Sized by the pickle.
_opened = Recent[_Stored](max_entries=8, max_size=32_000_000)


class Discoveries:
    """Shared by the catalogs that are made from one another, which have the same config and the same fetcher."""

    def __init__(self) -> None:
        self._used: list[_Candidate] = []

    def of(self, catalog: Renderings) -> Discovery:
        disk = _Disk(catalog) if results.is_on_disk() else None
        known: dict[Question, Answer] = {}
        for candidate, is_from_disk in self._candidates(disk):
            if (edited := edited_between(candidate.tree, catalog.tree)) is None:
                continue
            if candidate.discovery.holds_for(catalog, edited):
                if disk and is_from_disk:
                    disk.lead_to(candidate.tree.snapshot.commit)
                return self._use(candidate)
            known |= candidate.discovery.reads.answers_without(edited)
        discovery = discover(catalog, known)
        if disk:
            disk.write(discovery)
        return self._use(_Candidate(catalog.tree, discovery))

    def _candidates(self, disk: "_Disk | None") -> Iterator[tuple[_Candidate, bool]]:
        used = self._used
        yield from ((each, False) for each in used)
        tried = {each.tree.snapshot.commit for each in used if each.tree.is_as_committed}
        if disk and (commit := disk.nearest()) and commit not in tried and (stored := disk.read(commit)):
            yield stored, True

    def _use(self, candidate: _Candidate) -> Discovery:
        self._used = [candidate, *(each for each in self._used if each is not candidate)][:MAX_IN_MEMORY]
        return candidate.discovery


class _Disk:
    def __init__(self, catalog: Renderings) -> None:
        self._tree, fetcher = catalog.tree, catalog.fetcher
        self._context = results.digest_of(
            (
                (code_digest(), sys.version, catalog.config.model_dump_json(), bool(catalog.layout.live)),
                (origin_name(self._tree), origin_address(self._tree), fetcher.own_address, fetcher.is_on),
            )
        )

    def nearest(self) -> str | None:
        """The commit whose discovery holds for this one, or for its nearest ancestor that has any."""
        leads = (results.stored((self._context, each)) for each in ancestry(self._tree.snapshot, MAX_ANCESTORS))
        return next((each.decode() for each in leads if each), None)

    def lead_to(self, commit: str) -> None:
        if self._tree.is_as_committed and commit != self._tree.snapshot.commit:
            results.store((self._context, self._tree.snapshot.commit), commit.encode())

    def read(self, commit: str) -> _Candidate | None:
        own = self._tree.snapshot
        tree = self._tree.at(own if commit == own.commit else Snapshot(own.directory, commit, own.redactor))
        with suppress(GitError, plain_pickle.RefusedError):  # A shallow clone may lack the commit.
            if content := results.stored(self._key(tree)):
                stored = _opened.get(content, lambda: plain_pickle.loads(content, _Stored), lambda _: len(content))
                if stored.programs == sandbox.versions_of(stored.programs):
                    return _Candidate(tree, stored.discovery)
        return None

    def write(self, discovery: Discovery) -> None:
        if self._tree.is_as_committed and discovery.is_lasting:
            commit, programs = self._tree.snapshot.commit, sandbox.versions_of(sandbox.programs_asked_for)
            results.store(self._key(self._tree), plain_pickle.dumps(_Stored(discovery, programs)))
            results.store((self._context, commit), commit.encode())

    def _key(self, tree: Tree) -> object:
        return self._context, [each[:] for each in tree.files.values()], tree.submodules
