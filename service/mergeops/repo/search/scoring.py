"""The second pass: scores each line by where the question's terms stand in relation to it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator

from mergeops.core.environments import Environments
from mergeops.repo.search.outline import OutlineLine, key_path
from mergeops.repo.search.priors import environment_fit
from mergeops.repo.search.query import SearchQuery
from mergeops.repo.search.shortlist import CandidateFile
from mergeops.repo.search.words import stems

# What a term is worth in each place. A line gets the best place of each term, not the sum.
# `ceiling` counts on no place in a line being worth more than its key.
KEY = 1.0
PATH = 1.0
SCOPE = 0.85
VALUE = 0.65
COMMENT = 0.6
NEARBY = 0.4
NEARBY_LINES = 4
# For a key that says nothing but what was asked: `retention`, rather than `retentionSize`.
EXACT_KEY = 0.25
# For each word in the folders or enclosing keys that the question did not mention.
UNASKED_WORD = 0.015
ROUNDING = 1e-9

Found = dict[int, float]
"""How fully a text holds each term, by the term's index."""


class LineScorer:
    def __init__(self, query: SearchQuery, weights: list[float], environments: Environments) -> None:
        self._query, self._weights, self._environments = query, weights, environments
        self._terms_of: dict[str, Found] = defaultdict(dict)
        for index, term in enumerate(query.terms):
            for form, strength in term.forms.items():
                self._terms_of[form][index] = strength
        self._any_form = re.compile("|".join(map(re.escape, self._terms_of)))
        self._seen: dict[str, Found] = {}

    def ceiling(self, candidate: CandidateFile) -> float:
        """No line of the file scores more, so most files need not be read closely."""
        found = zip(self._weights, candidate.in_path, candidate.in_content, strict=True)
        most = sum(w * (max(PATH * path, KEY * own) if path else (KEY + EXACT_KEY) * own) for w, path, own in found)
        return most * self._path_fit(candidate) * candidate.prior + ROUNDING

    def scores(self, candidate: CandidateFile, lines: list[OutlineLine]) -> Iterator[tuple[float, int]]:
        """The score and index of each line that holds a term, or whose name or parent does."""
        in_path = {index: PATH * strength for index, strength in enumerate(candidate.in_path) if strength}
        path_fit = self._path_fit(candidate)
        own = list(map(self._own, lines))
        scopes: dict[int, Found] = {}
        for index, line in enumerate(lines):
            if not own[index] and (line.is_prose or not self._is_introduced(line)):
                continue
            around = own[max(0, index - NEARBY_LINES) : index + NEARBY_LINES + 1]
            local = _merged(
                (own[index], 1),
                (self._scope(line.parent, scopes), SCOPE),
                (self._find(line.comment), COMMENT),
                *((each, NEARBY) for each in around if each),
            )
            score = self._total(_merged((local, 1), (in_path, 1)))
            score += EXACT_KEY * self._key_fit(line, in_path)
            yield score * path_fit * candidate.prior * self._line_fit(line), index

    def _path_fit(self, candidate: CandidateFile) -> float:
        return 1 - UNASKED_WORD * min(self._unasked(candidate.file.path), 15)

    def _own(self, line: OutlineLine) -> Found:
        in_key, in_value = self._find(line.key), self._find(line.value)
        return _merged((in_key, KEY), (in_value, VALUE)) if in_key or in_value else {}

    def _is_introduced(self, line: OutlineLine) -> bool:
        return bool(self._find(line.comment) or (line.parent and self._find(line.parent.key + line.parent.names)))

    def _total(self, found: Found) -> float:
        # A plain sum depends on the order of a set, and would settle ties differently in each process.
        return math.fsum(self._weights[index] * strength for index, strength in found.items())

    def _key_fit(self, line: OutlineLine, in_path: Found) -> float:
        beyond_path = {index: each for index, each in self._find(line.key).items() if index not in in_path}
        return self._total(beyond_path) / (1 + self._unasked(line.key)) if beyond_path else 0

    def _line_fit(self, line: OutlineLine) -> float:
        if line.is_prose:
            return 1 if self._query.asks_how else 0.85
        place = key_path(line)
        fit = 1 - UNASKED_WORD * min(self._unasked(place), 10)
        if "{{" in line.value or line.value.startswith(("var.", "local.")):
            fit *= 0.9
        return fit * environment_fit(place, self._query, self._environments)

    def _scope(self, innermost: OutlineLine | None, known: dict[int, Found]) -> Found:
        unknown = []
        while innermost and id(innermost) not in known:
            unknown.append(innermost)
            innermost = innermost.parent
        found = known[id(innermost)] if innermost else {}
        for line in reversed(unknown):
            found = known[id(line)] = _merged(
                (found, 1), (self._find(line.key), 1), (self._find(line.names), 1), (self._find(line.comment), 0.5)
            )
        return found

    def _find(self, text: str) -> Found:
        if text not in self._seen:
            # Most text holds no term, which is much quicker to see than its words are to split.
            held = self._any_form.search(text.lower()) and self._terms_of.keys() & stems(text)
            self._seen[text] = _merged(*((self._terms_of[form], 1) for form in held)) if held else {}
        return self._seen[text]

    def _unasked(self, text: str) -> int:
        return len(set(stems(text)) - self._terms_of.keys())


def _merged(*places: tuple[Found, float]) -> Found:
    best: Found = {}
    for found, worth in places:
        for index, strength in found.items():
            if strength * worth > best.get(index, 0):
                best[index] = strength * worth
    return best
