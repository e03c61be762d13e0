"""The second pass: ranks a file's lines by where the question's terms stand in relation to them.

The lines are split by each term in turn, into sets that score alike. The set that could still score most is split
first, so most lines are never looked at one by one.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from mergeops.core.environments import Environments
from mergeops.repo.search.line_sets import Lines, OutlinedFile, around, numbers_in, stem_set
from mergeops.repo.search.outline import OutlineLine, is_prose, key_path
from mergeops.repo.search.priors import environment_fit
from mergeops.repo.search.query import SearchQuery
from mergeops.repo.search.shortlist import CandidateFile

# What a term is worth in each place. A line gets the best place of each term, not the sum.
KEY = 1.0
PATH = 1.0
SCOPE = 0.85
VALUE = 0.65
COMMENT = 0.6
NEARBY = 0.4
NEARBY_LINES = 4
# A sentence runs over several lines, so in a document a word nearby is nearly as good as one in the line.
NEARBY_IN_PROSE = 0.85
# For a key that says nothing but what was asked: `retention`, rather than `retentionSize`.
EXACT_KEY = 0.25
# For each word in the folders or enclosing keys that the question did not mention.
UNASKED_WORD = 0.015
# For a line of the right app and environment that has nothing to do with the rest of the question.
OFF_TOPIC = 0.75
ROUNDING = 1e-9


@dataclass
class _Standing:
    """Where one term stands in one file."""

    worths: list[tuple[float, Lines]]
    """Highest first. Each line is in exactly one."""
    marked: Lines
    """The lines that hold it, or whose comment or parent does."""


class LineScorer:
    def __init__(self, query: SearchQuery, weights: list[float], environments: Environments) -> None:
        self._query, self._weights, self._environments = query, weights, environments
        self._asked = {form for term in query.terms for form in term.forms}
        self._has_topic = not all(term.is_subject for term in query.terms)

    def ceiling(self, candidate: CandidateFile) -> float:
        """No line of the file scores more, so most files need not be read closely."""
        found = zip(self._weights, candidate.in_path, candidate.in_content, strict=True)
        most = sum(w * (max(PATH * path, KEY * own) if path else (KEY + EXACT_KEY) * own) for w, path, own in found)
        return most * self._file_fit(candidate) + ROUNDING

    def ranked(self, candidate: CandidateFile, file: OutlinedFile) -> Iterator[tuple[float, int]]:
        """The score and number of each line that a term marks, best first."""
        standings = [self._standing(number, candidate, file) for number in range(len(self._weights))]
        marked = on_topic = 0
        for term, each in zip(self._query.terms, standings, strict=True):
            marked |= each.marked
            on_topic |= 0 if term.is_subject else file.all & ~sum(lines for worth, lines in each.worths if not worth)
        # A file that only its path speaks for, such as `versions/web.txt`, is shown from its start.
        marked |= file.all & any(
            held == 1 and not term.is_subject for term, held in zip(self._query.terms, candidate.in_path, strict=True)
        )
        on_topic = on_topic if self._has_topic else marked
        fit = self._file_fit(candidate)
        starts = [(fit, marked & on_topic), (fit * OFF_TOPIC, marked & ~on_topic)]
        scored: list[tuple[float, int]] = []
        for total, factor, lines in _alike(starts, [each.worths for each in standings]):
            while scored and -scored[0][0] > total * factor:
                score, number = heapq.heappop(scored)
                yield -score, number
            for number in numbers_in(lines):
                line = file.lines[number]
                score = (total - self._inexactness(line, candidate)) * factor * self._line_fit(line)
                heapq.heappush(scored, (-score, number))
        yield from ((-score, number) for score, number in sorted(scored))

    def _standing(self, number: int, candidate: CandidateFile, file: OutlinedFile) -> _Standing:
        term, in_path = self._query.terms[number], candidate.in_path[number]
        places, marked = defaultdict[float, Lines](int), 0
        if in_path:
            is_shared = in_path < 1 and any(term.files is each.files for each in self._query.focus.apps)
            places[PATH * in_path] = ~file.in_blocks_called(self._query.focus.other_apps) if is_shared else file.all
        nearby = NEARBY_IN_PROSE if is_prose(candidate.file.path) else NEARBY
        forms = list(term.forms.items())[: 1 if term.spelling else None] if candidate.in_content[number] else []
        for form, strength in forms:
            found = file.with_name(form, term.spelling) if term.spelling else file.with_stem(form)
            marked |= found.in_key | found.in_value | found.in_comment | found.introduced
            for worth, lines in (
                (KEY if in_path or term.spelling else KEY + EXACT_KEY, found.in_key),
                (SCOPE, found.in_scope),
                (VALUE, found.in_value),
                (COMMENT, found.in_comment),
                (SCOPE / 2, found.in_scope_comment),
                (nearby * KEY, around(found.in_key, NEARBY_LINES)),
                (nearby * VALUE, around(found.in_value, NEARBY_LINES)),
            ):
                places[worth * strength] |= lines
        worths, rest = [], file.all
        for worth, lines in (*sorted(places.items(), reverse=True), (0, rest)):
            if lines & rest:
                worths.append((worth * self._weights[number], lines & rest))
                rest &= ~lines
        return _Standing(worths, marked)

    def _inexactness(self, line: OutlineLine, candidate: CandidateFile) -> float:
        """How much of `EXACT_KEY` a line loses again, because its key says more than was asked."""
        in_key = stem_set(line.key)
        if not (unasked := len(in_key - self._asked)) or unasked == len(in_key):
            return 0
        held = sum(
            weight * max(term.forms.get(each, 0) for each in in_key)
            for term, weight, in_path in zip(self._query.terms, self._weights, candidate.in_path, strict=True)
            if not in_path and not term.spelling
        )
        return EXACT_KEY * held * unasked / (1 + unasked)

    def _file_fit(self, candidate: CandidateFile) -> float:
        return candidate.prior * (1 - UNASKED_WORD * min(self._unasked(candidate.file.path), 15))

    def _line_fit(self, line: OutlineLine) -> float:
        if line.is_prose:
            return 1 if self._query.asks_how else 0.85
        place = key_path(line)
        fit = 1 - UNASKED_WORD * min(self._unasked(place), 10)
        if "{{" in line.value or line.value.startswith(("var.", "local.")):
            fit *= 0.9
        return fit * environment_fit(place, self._query, self._environments)

    def _unasked(self, text: str) -> int:
        return len(stem_set(text) - self._asked)


def _alike(
    starts: list[tuple[float, Lines]], terms: list[list[tuple[float, Lines]]]
) -> Iterator[tuple[float, float, Lines]]:
    """Splits sets of lines, each with a factor, until every term is worth the same in all the lines of a set.

    It yields each set's total worth, factor and lines, in the order of total times factor.
    """
    best = [worths[0][0] if worths else 0 for worths in terms]
    still_to_gain = [*accumulate(reversed(best), initial=0.0)][::-1]
    heap = sorted((-still_to_gain[0] * factor, 0, 0.0, factor, lines) for factor, lines in starts if lines)
    while heap:
        _, done, total, factor, lines = heapq.heappop(heap)
        if done == len(terms):
            yield total, factor, lines
            continue
        for worth, holding in terms[done]:
            if part := lines & holding:
                most = (total + worth + still_to_gain[done + 1]) * factor
                heapq.heappush(heap, (-most, done + 1, total + worth, factor, part))
