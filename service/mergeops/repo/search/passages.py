"""Ranked search: the best passages for a question."""

import heapq
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from mergeops.core.environments import Environments
from mergeops.core.evidence import located
from mergeops.core.recent import Recent
from mergeops.core.resources import SourceLine
from mergeops.repo.search.focus import NO_FOCUS, Focus
from mergeops.repo.search.line_sets import OutlinedFile
from mergeops.repo.search.outline import is_prose, key_path, outline
from mergeops.repo.search.query import SearchQuery, parse_query
from mergeops.repo.search.scoring import LineScorer
from mergeops.repo.search.shortlist import CandidateFile, shortlist
from mergeops.repo.snapshot import File, Snapshot, decode, split_lines

MAX_PASSAGE_LINES = 40
LINES_BEFORE = 15
# Each further passage of a file counts for less, so that one long file does not fill the list.
SAME_FILE_DECAY = 0.95
# A hit repeats another if its best line is the same, and this share of the lines around it.
ALIKE = 0.8
ALIKE_LINES = 5
MAX_WITH_SAME_LINE = 2
MAX_REPEATS = 20
MAX_LEADS = 2
DOCUMENTS = 2
BYTES_PER_OUTLINE_LINE = 400

_outlines = Recent[OutlinedFile](max_entries=5000, max_size=48_000_000)


@dataclass(frozen=True)
class Passage:
    snapshot: Snapshot
    path: str
    start_line: int
    end_line: int
    best_line: int
    key_path: str
    score: float
    repeated_in: list[str] = field(default_factory=list)
    """The other files whose hits were left out for being nearly the same."""

    def holds(self, snapshot: Snapshot, path: str, line: int) -> bool:
        return snapshot is self.snapshot and path == self.path and self.start_line <= line <= self.end_line

    def holds_best_of(self, other: "Passage") -> bool:
        return self.holds(other.snapshot, other.path, other.best_line)


def search(
    scopes: Sequence[tuple[Snapshot, str]],
    question: str,
    environments: Environments,
    limit: int = 5,
    focus: Focus = NO_FOCUS,
) -> list[Passage]:
    """Searches a folder of each snapshot; the empty string is its root."""
    query = parse_query(question, environments, focus)
    candidates, weights = shortlist(scopes, query, environments)
    scorer = LineScorer(query, weights, environments)
    kept = _distinct(_best_first(candidates, scorer), limit, query)
    if query.asks_how:
        # However well the settings match, only a document says how or why.
        documents = _best_first([each for each in candidates if is_prose(each.file.path)], scorer)
        missing = [each for each in islice(documents, min(DOCUMENTS, limit // 2)) if each not in kept]
        kept = [*kept[: limit - len(missing)], *missing]
    return [replace(each, key_path=_shown_key_path(each)) for each in kept[:limit]]


def passages_around(snapshot: Snapshot, leads: Sequence[SourceLine]) -> list[Passage]:
    found: list[Passage] = []
    for path, line in leads:
        if len(found) < MAX_LEADS and not any(each.holds(snapshot, path, line) for each in found):
            lines = snapshot.lines(path)
            start = max(0, min(line - 1 - LINES_BEFORE, len(lines) - MAX_PASSAGE_LINES))
            end, place = min(len(lines), start + MAX_PASSAGE_LINES), key_path(outline(path, lines[:line])[-1])
            found.append(Passage(snapshot, path, start + 1, end, line, place, math.inf))
    return found


def _distinct(ranked: Iterator[Passage], limit: int, query: SearchQuery) -> list[Passage]:
    kept: list[Passage] = []
    for passage in islice(ranked, limit + MAX_REPEATS):
        alike = [each for each in kept if _has_same_line(passage, each)]
        # Where the question is what uses something, each further hit is a part of the answer.
        is_one_too_many = len(alike) >= MAX_WITH_SAME_LINE and not query.asks_uses
        if original := next((each for each in alike if is_one_too_many or _repeats(passage, each)), None):
            original.repeated_in.append(located(passage.snapshot.source, passage.path))
        else:
            kept.append(passage)
        if len(kept) >= limit:
            break
    return kept


def _best_first(candidates: list[CandidateFile], scorer: LineScorer) -> Iterator[Passage]:
    """A file is outlined only once its ceiling is above every passage that is still waiting."""
    contents = _contents(candidates)
    streams = [_passages(each, contents, scorer) for each in candidates]
    heap: list[tuple[float, int, Passage | None]]
    heap = sorted((-scorer.ceiling(each), number, None) for number, each in enumerate(candidates))
    while heap:
        _, number, passage = heapq.heappop(heap)
        if passage:
            yield passage
        if following := next(streams[number], None):
            heapq.heappush(heap, (-following.score, number, following))


def _contents(candidates: list[CandidateFile]) -> dict[File, bytes]:
    """Of the files that are not outlined yet. One call of git for all is quicker than one for each."""
    unread = [each for each in candidates if not _outlines.find(each.file)]
    return {
        file: content
        for snapshot in dict.fromkeys(each.snapshot for each in unread)
        for file, content in snapshot.scan([each.file for each in unread if each.snapshot is snapshot])
    }


def _outlined(candidate: CandidateFile, contents: dict[File, bytes]) -> OutlinedFile:
    file = candidate.file

    def read() -> OutlinedFile:
        content = contents[file] if file in contents else candidate.snapshot.content(file.path)
        return OutlinedFile(file.path, split_lines(decode(content)))

    return _outlines.get(file, read, size_of=lambda each: 2 * file.size + BYTES_PER_OUTLINE_LINE * len(each.lines))


def _passages(candidate: CandidateFile, contents: dict[File, bytes], scorer: LineScorer) -> Iterator[Passage]:
    file, snapshot = _outlined(candidate, contents), candidate.snapshot
    taken: list[range] = []
    for score, index in scorer.ranked(candidate, file):
        if any(index in window for window in taken):
            continue
        floor = max((window.stop for window in taken if window.stop <= index), default=0)
        roof = min((window.start for window in taken if window.start > index), default=len(file.lines))
        start = max(floor, min(index - LINES_BEFORE, roof - MAX_PASSAGE_LINES))
        end = min(roof, start + MAX_PASSAGE_LINES)
        decayed = score * SAME_FILE_DECAY ** len(taken)
        place = key_path(file.lines[index])
        yield Passage(snapshot, candidate.file.path, start + 1, end, index + 1, place, decayed)
        taken.append(range(start, end))


def _has_same_line(passage: Passage, other: Passage) -> bool:
    if passage.key_path != other.key_path or (passage.snapshot, passage.path) == (other.snapshot, other.path):
        return False
    return _surroundings(passage, 0) == _surroundings(other, 0)


def _repeats(passage: Passage, other: Passage) -> bool:
    ours, theirs = _surroundings(passage, ALIKE_LINES), _surroundings(other, ALIKE_LINES)
    return len(ours & theirs) >= ALIKE * max(len(ours), len(theirs))


def _surroundings(passage: Passage, distance: int) -> set[str]:
    """As they may be shown, or a hit would tell that two secrets are the same."""
    lines, best = passage.snapshot.lines(passage.path), passage.best_line - 1
    return {each.strip() for each in lines[max(0, best - distance) : best + distance + 1]}


def _shown_key_path(passage: Passage) -> str:
    """It holds the names of list items, which are values, and so may be secret."""
    lines = passage.snapshot.lines(passage.path)
    if all(name in "".join(lines) for name in re.findall(r"\[(.*?)\]", passage.key_path)):
        return passage.snapshot.redactor.text(passage.key_path)
    return key_path(outline(passage.path, lines)[passage.best_line - 1])
