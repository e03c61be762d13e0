"""Finds the commits that a question about the past may mean: by their subjects, and by the lines that they wrote."""

import heapq
import math
import re
from collections.abc import Sequence
from contextlib import suppress

from mergeops.core.recent import Recent
from mergeops.repo import history
from mergeops.repo.commands import GitError, git
from mergeops.repo.search.passages import Passage
from mergeops.repo.search.query import SearchQuery, Term
from mergeops.repo.search.words import stems
from mergeops.repo.snapshot import Snapshot

MAX_SEARCHED = 10_000
MAX_BLAMED = 2
MAX_FOUND = 5
TIMEOUT_SECONDS = 10
# The share of the question's weight that a commit must have.
ENOUGH = 0.5
# What an app or an environment is worth, if a commit changed one of the best files without naming it.
IN_FILE = 0.8
# What the oldest commit loses beside the newest.
AGEING = 0.3
BLAMED = re.compile(r"([0-9a-f]{40,64}) ")

_subjects = Recent[dict[str, str]](max_entries=8, max_size=8 * MAX_SEARCHED)


def commits_about(snapshot: Snapshot, query: SearchQuery, passages: Sequence[Passage]) -> list[history.Commit]:
    """Best first. A clone that lacks its history, or is too slow to walk, gives what was found so far."""
    best = [each for each in passages if each.snapshot is snapshot][:MAX_BLAMED]
    found: list[str] = []
    with suppress(GitError):
        subjects = _subjects.get((snapshot.directory, snapshot.commit), lambda: _read_subjects(snapshot), len)
        span = f"{next(reversed(subjects))}..{snapshot.commit}" if len(subjects) == MAX_SEARCHED else snapshot.commit
        found = _by_subject(subjects, query.terms, _changing(snapshot, span, best))
        for rank, passage in enumerate(best):
            found[2 * rank : 2 * rank] = _blamed(snapshot, span, passage)
        found[1:1] = _bringing_in(snapshot, span, best, query)
    shas = list(dict.fromkeys(found))[:MAX_FOUND]
    described = history.describe(snapshot, shas) if shas else {}
    return [described[sha] for sha in shas if sha in described]


def _read_subjects(snapshot: Snapshot) -> dict[str, str]:
    """Newest first, each with its author."""
    options = (f"--max-count={MAX_SEARCHED}", "--no-merges", "--format=%H %aN %s")
    log = git(snapshot.directory, "log", *options, snapshot.commit, timeout=TIMEOUT_SECONDS)
    return {sha: subject for sha, _, subject in (row.partition(" ") for row in log.split("\n") if row)}


def _changing(snapshot: Snapshot, span: str, passages: Sequence[Passage]) -> set[str]:
    if not (paths := [each.path for each in passages]):
        return set()
    return set(git(snapshot.directory, "rev-list", "--no-merges", span, "--", *paths, timeout=TIMEOUT_SECONDS).split())


def _blamed(snapshot: Snapshot, span: str, passage: Passage) -> list[str]:
    """A line that is older than the span, or than a shallow clone, has a `^` and is left out."""
    lines = f"-L{passage.best_line},{passage.best_line}"
    options = ("-l", "-s", "--no-textconv", lines, span, "--", passage.path)
    found = BLAMED.match(git(snapshot.directory, "blame", *options, timeout=TIMEOUT_SECONDS))
    return [found[1]] if found else []


def _bringing_in(snapshot: Snapshot, span: str, passages: Sequence[Passage], query: SearchQuery) -> list[str]:
    """The commit that first wrote a value that is asked about, such as `1.4.2`, even if it was replaced since."""
    if not (passages and query.values):
        return []
    # As a whole word, or a secret could be guessed digit by digit.
    whole = rf"(^|[^[:alnum:].])v?{re.escape(query.values[-1].removeprefix('v'))}([^[:alnum:].]|$)"
    options = ("--no-merges", "--no-textconv", "--format=%H", "--pickaxe-regex", f"-S{whole}", span)
    paths = [each.path for each in passages]
    return git(snapshot.directory, "log", *options, "--", *paths, timeout=TIMEOUT_SECONDS).split()[-1:]


def _by_subject(subjects: dict[str, str], terms: Sequence[Term], changing: set[str]) -> list[str]:
    scores, most = dict.fromkeys(subjects, 0.0), 0.0
    lowered = [(sha, subject.lower()) for sha, subject in subjects.items()]
    for term in terms:
        likely = {sha for form in term.forms for sha, subject in lowered if form in subject}
        holders = {sha: strength for sha in likely if (strength := _strength(term, subjects[sha]))}
        weight = term.share * math.log(1 + len(subjects) / (len(holders) + 1)) if holders else term.share
        most += weight
        for sha, strength in (
            dict.fromkeys(changing & scores.keys() if term.is_subject else (), IN_FILE) | holders
        ).items():
            scores[sha] += weight * strength
    ages = {sha: age / len(subjects) for age, sha in enumerate(subjects)}
    best = heapq.nlargest(MAX_FOUND, scores, key=lambda sha: (scores[sha] * (1 - AGEING * ages[sha]), sha in changing))
    return [sha for sha in best if scores[sha] >= ENOUGH * most and (most or sha in changing)]


def _strength(term: Term, subject: str) -> float:
    if term.spelling:
        return bool(term.spelling.search(subject))
    return max((term.forms.get(each, 0) for each in stems(subject)), default=0)
