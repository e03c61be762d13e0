"""Ranked search: the best passages for a question."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mergeops.core.environments import Environments
from mergeops.core.recent import Recent
from mergeops.repo.search.outline import OutlineLine, key_path, outline
from mergeops.repo.search.query import parse_query
from mergeops.repo.search.scoring import LineScorer
from mergeops.repo.search.shortlist import CandidateFile, shortlist
from mergeops.repo.snapshot import File, Snapshot, decode, split_lines

MAX_PASSAGE_LINES = 40
LINES_BEFORE = 15
# Each further passage of a file counts for less, so that one long file does not fill the list.
SAME_FILE_DECAY = 0.95
BYTES_PER_OUTLINE_LINE = 150

_outlines = Recent[list[OutlineLine]](max_entries=1000, max_size=4_000_000)


@dataclass(frozen=True)
class Passage:
    snapshot: Snapshot
    path: str
    start_line: int
    end_line: int
    best_line: int
    key_path: str
    score: float


def search(
    scopes: Sequence[tuple[Snapshot, str]],
    question: str,
    environments: Environments,
    limit: int = 5,
    labels: Mapping[str, str] | None = None,
) -> list[Passage]:
    """Searches a folder of each snapshot; the empty string is its root.

    `labels` adds words to the paths of the main repository's files.
    """
    query = parse_query(question, environments)
    if not query.terms or limit < 1:
        return []
    candidates, weights = shortlist(scopes, query, environments, labels or {})
    scorer = LineScorer(query, weights, environments)
    best: list[Passage] = []
    for snapshot in dict.fromkeys(snapshot for snapshot, _ in scopes):
        chosen = {each.file: each for each in candidates if each.snapshot is snapshot}
        for file, content in snapshot.scan(list(chosen)):
            to_beat = best[-1].score if len(best) == limit else 0
            if scorer.ceiling(chosen[file]) >= to_beat:
                found = _passages(chosen[file], _outline(file, content), scorer, limit)
                best = heapq.nlargest(limit, [*best, *found], key=lambda passage: passage.score)
    return best


def _outline(file: File, content: bytes) -> list[OutlineLine]:
    return _outlines.get(
        file,
        lambda: outline(file.path, split_lines(decode(content))),
        size_of=lambda lines: file.size + BYTES_PER_OUTLINE_LINE * len(lines),
    )


def _passages(candidate: CandidateFile, lines: list[OutlineLine], scorer: LineScorer, limit: int) -> Iterator[Passage]:
    scored = sorted(scorer.scores(candidate, lines), key=lambda each: (-each[0], each[1]))
    taken: list[range] = []
    for score, index in scored:
        if len(taken) == limit:
            return
        if any(index in window for window in taken):
            continue
        floor = max((window.stop for window in taken if window.stop <= index), default=0)
        roof = min((window.start for window in taken if window.start > index), default=len(lines))
        start = max(floor, min(index - LINES_BEFORE, roof - MAX_PASSAGE_LINES))
        end = min(roof, start + MAX_PASSAGE_LINES)
        decayed = score * SAME_FILE_DECAY ** len(taken)
        place = candidate.snapshot.redactor.text(key_path(lines[index]))
        yield Passage(candidate.snapshot, candidate.file.path, start + 1, end, index + 1, place, decayed)
        taken.append(range(start, end))
