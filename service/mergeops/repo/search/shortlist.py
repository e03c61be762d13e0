"""The first pass: one scan of every file's bytes, to weigh the terms and choose the files worth reading closely."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mergeops.core.environments import Environments
from mergeops.repo.search.priors import prior
from mergeops.repo.search.query import SearchQuery, Term
from mergeops.repo.search.words import stems
from mergeops.repo.snapshot import File, Snapshot

MAX_FILES = 80
MAX_BYTES = 1_200_000
PATH_WEIGHT = 1.5
# Names are run together in paths (`ucmerced`); a shorter term would be found inside anything.
MIN_INFIX = 5


@dataclass(frozen=True)
class CandidateFile:
    snapshot: Snapshot
    file: File
    prior: float
    in_path: list[float]
    """For each term, how fully the path holds it."""
    in_content: list[float]


def shortlist(
    scopes: Sequence[tuple[Snapshot, str]], query: SearchQuery, environments: Environments, labels: Mapping[str, str]
) -> tuple[list[CandidateFile], list[float]]:
    """The best files, and the weight of each term: the rarer, the more it says."""
    needles = [sorted(((each, form.encode()) for form, each in t.forms.items()), reverse=True) for t in query.terms]
    candidates, scanned = [], 0
    for snapshot, folder in scopes:
        for file, content in snapshot.scan(snapshot.under(folder)):
            scanned += 1
            lowered = content.lower() if content.isascii() else content.decode(errors="replace").lower().encode()
            in_content = [next((each for each, form in forms if form in lowered), 0) for forms in needles]
            place = file.path if snapshot.source else f"{labels.get(file.path, '')}/{file.path}"
            path_stems = stems(place)
            in_path = [_in_path(term, path_stems) for term in query.terms]
            if any(in_content) or any(in_path):
                weight = prior(place, lowered, query, environments)
                candidates.append(CandidateFile(snapshot, file, weight, in_path, in_content))
    weights = _term_weights(candidates, query, scanned)
    candidates.sort(key=lambda candidate: -_promise(candidate, weights))
    return _within_budget(candidates), weights


def _in_path(term: Term, path_stems: list[str]) -> float:
    return max(
        (
            strength
            for form, strength in term.forms.items()
            if form in path_stems or (len(form) >= MIN_INFIX and any(form in each for each in path_stems))
        ),
        default=0,
    )


def _term_weights(candidates: list[CandidateFile], query: SearchQuery, scanned: int) -> list[float]:
    holders: Counter[int] = Counter()
    for candidate in candidates:
        for index, term in enumerate(query.terms):
            holders[index] += max(candidate.in_content[index], candidate.in_path[index]) >= max(term.forms.values())
    return [1 + math.log((scanned + 1) / (holders[index] + 1)) * 0.5 for index in range(len(query.terms))]


def _promise(candidate: CandidateFile, weights: list[float]) -> float:
    # A long file holds most words by chance.
    brevity = 1 / (1 + 0.15 * math.log1p(candidate.file.size / 4000))
    found = zip(weights, candidate.in_path, candidate.in_content, strict=True)
    return candidate.prior * sum(w * max(PATH_WEIGHT * path, brevity * content) for w, path, content in found)


def _within_budget(candidates: list[CandidateFile]) -> list[CandidateFile]:
    chosen: list[CandidateFile] = []
    remaining = MAX_BYTES
    for candidate in candidates[:MAX_FILES]:
        if candidate.file.size <= remaining or not chosen:
            chosen.append(candidate)
            remaining -= candidate.file.size if candidate.file.size <= remaining else 0
    return chosen
