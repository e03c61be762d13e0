"""The first pass: weighs the terms, and chooses the files that are worth reading closely, from the index alone."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mergeops.core.environments import Environments
from mergeops.core.evidence import located
from mergeops.repo.search.index import Index, index_of
from mergeops.repo.search.priors import prior
from mergeops.repo.search.query import SearchQuery, Term
from mergeops.repo.snapshot import File, Snapshot, is_within

MAX_FILES = 80
MAX_BYTES = 1_200_000
# How many files of each repository are judged by their kind, before the best are chosen.
MAX_JUDGED = 300
PATH_WEIGHT = 1.5

Holders = dict[int, float]
"""How fully each file holds a term, by the file's position in the index."""


@dataclass(frozen=True)
class CandidateFile:
    snapshot: Snapshot
    file: File
    prior: float
    in_path: list[float]
    """For each term, how fully the path holds it, or the file belongs to it."""
    in_content: list[float]


def shortlist(
    scopes: Sequence[tuple[Snapshot, str]], query: SearchQuery, environments: Environments
) -> tuple[list[CandidateFile], list[float]]:
    """The best files, and the weight of each term: the rarer, the more it says."""
    matches = [_Matches(snapshot, folder, query) for snapshot, folder in scopes]
    files = sum(len(each.index.files) for each in matches)
    weights = [
        term.share * (1 + 0.5 * math.log((files + 1) / (sum(each.counts[number] for each in matches) + 1)))
        for number, term in enumerate(query.terms)
    ]
    promising = [pair for each in matches for pair in each.promising(weights, environments)]
    promising.sort(key=lambda pair: -pair[0])
    return _within_budget([candidate for _, candidate in promising]), weights


class _Matches:
    """Where the terms stand in one repository."""

    def __init__(self, snapshot: Snapshot, folder: str, query: SearchQuery) -> None:
        self.index = index = index_of(snapshot)
        self._snapshot, self._folder, self._query = snapshot, folder, query
        self._in_content = [holders_of(term, index.in_content) for term in query.terms]
        self._in_path = [_path_holders(term, index) for term in query.terms]
        self.counts = list(map(_count, query.terms, self._in_content, self._in_path))
        for term, holders in zip(query.terms, self._in_path, strict=True):
            for path, strength in () if snapshot.source else term.files.items():
                if (position := index.positions.get(path)) is not None and strength > holders.get(position, 0):
                    holders[position] = strength

    def promising(self, weights: list[float], environments: Environments) -> list[tuple[float, CandidateFile]]:
        files = self.index.files
        by_path, by_content = defaultdict[int, float](float), defaultdict[int, float](float)
        for weight, in_path, in_content in zip(weights, self._in_path, self._in_content, strict=True):
            for position, strength in in_path.items():
                # What a file shares with others says less than its path does.
                by_path[position] += weight * (PATH_WEIGHT if strength == 1 else max(strength, position in in_content))
            for position in in_content.keys() - in_path.keys():
                by_content[position] += weight * in_content[position]
        promise = {
            position: by_path[position] + by_content[position] * _brevity(files[position].file)
            for position in sorted({*by_path, *by_content})
            if is_within(files[position].file.path, self._folder)
        }
        found = []
        for position in heapq.nlargest(MAX_JUDGED, promise, key=promise.__getitem__):
            file, path = files[position].file, located(self._snapshot.source, files[position].file.path)
            weight = prior(path.replace(":", "/"), self._query, environments, is_crd=files[position].is_crd)
            held = ([each.get(position, 0) for each in place] for place in (self._in_path, self._in_content))
            found.append((weight * promise[position], CandidateFile(self._snapshot, file, weight, *held)))
        return found


def holders_of(term: Term, holding: Callable[[str], list[int]]) -> Holders:
    if term.spelling:
        parts = [set(holding(form)) for form in term.forms]
        return dict.fromkeys(set.intersection(*parts) if parts else (), 1)
    holders: Holders = {}
    for form in sorted(term.forms, key=term.forms.__getitem__):
        holders |= dict.fromkeys(holding(form), term.forms[form])
    return holders


def _path_holders(term: Term, index: Index) -> Holders:
    holders = holders_of(term, index.in_path)
    if term.spelling:
        return {position: 1 for position in holders if term.spelling.search(index.files[position].file.path)}
    return holders


def _count(term: Term, *places: Holders) -> int:
    fully = max(term.forms.values(), default=1)
    return len({position for holders in places for position, strength in holders.items() if strength >= fully})


def _brevity(file: File) -> float:
    """A long file holds most words by chance."""
    return 1 / (1 + 0.15 * math.log1p(file.size / 4000))


def _within_budget(candidates: list[CandidateFile]) -> list[CandidateFile]:
    chosen: list[CandidateFile] = []
    remaining = MAX_BYTES
    for candidate in candidates[:MAX_FILES]:
        if candidate.file.size <= remaining or not chosen:
            chosen.append(candidate)
            remaining -= candidate.file.size if candidate.file.size <= remaining else 0
    return chosen
