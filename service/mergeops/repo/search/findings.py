"""All that a search has to say about a question."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from mergeops.core.environments import Environments
from mergeops.core.resources import SourceLine
from mergeops.repo.history import Commit
from mergeops.repo.search.commits import commits_about
from mergeops.repo.search.focus import Focus
from mergeops.repo.search.index import index_of
from mergeops.repo.search.intent import ASKS_DIFFERENCE
from mergeops.repo.search.passages import Passage, passages_around, search
from mergeops.repo.search.query import SearchQuery, parse_query
from mergeops.repo.search.shortlist import holders_of
from mergeops.repo.search.spelling import corrected, corrections
from mergeops.repo.search.variables import sets, variable_in
from mergeops.repo.search.words import stem, words
from mergeops.repo.snapshot import Snapshot

MAX_PASSAGES = 5
MAX_MISSING = 8
MAX_SIDES = 3
# Only the variables of the first few passages are looked up.
MAX_FOLLOWED = 3


@dataclass(frozen=True)
class Findings:
    passages: list[Passage] = field(default_factory=list)
    commits: list[Commit] = field(default_factory=list)
    """Of the first repository that was searched, for a question about the past."""
    missing_words: list[str] = field(default_factory=list)
    """Those of the question that no file or path has, in any form."""
    corrections: dict[str, str] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        notes = [f"No file has these words: {', '.join(self.missing_words)}."] if self.missing_words else []
        notes += [f"No file has {typed}, so I searched for {meant}." for typed, meant in self.corrections.items()]
        for each in self.passages:
            if others := list(dict.fromkeys(each.repeated_in)):
                more = f" and {len(others) - 3} more" if len(others) > 3 else ""
                notes.append(f"Nearly the same as {each.path}:{each.best_line} is in {', '.join(others[:3])}{more}.")
        return notes


@dataclass(frozen=True)
class Finder:
    scopes: Sequence[tuple[Snapshot, str]]
    environments: Environments
    focus_of: Callable[[str], Focus]

    def find(self, question: str, leads: Sequence[SourceLine] = ()) -> Findings:
        """`leads` are lines of the first repository that are known to bear on the question. They come first."""
        snapshots = [snapshot for snapshot, _ in self.scopes]
        fixes = corrections(question, snapshots)
        question = corrected(question, fixes)
        query = parse_query(question, self.environments, self.focus_of(question))
        rankings = [self._passages(each) for each in _for_each_side(question, query.focus)]
        passages = passages_around(snapshots[0], leads)
        for each in (each for row in zip_longest(*rankings) for each in row if each):
            if len(passages) < MAX_PASSAGES and not any(kept.holds_best_of(each) for kept in passages):
                passages.append(each)
        commits = commits_about(snapshots[0], query, passages) if query.asks_history else []
        return Findings(passages, commits, _missing_words(snapshots, question, query), fixes)

    def _passages(self, question: str) -> list[Passage]:
        """Where a hit only names a variable, the line that sets the variable follows it."""
        focus = self.focus_of(question)
        query = parse_query(question, self.environments, focus)
        passages = search(self.scopes, question, self.environments, MAX_PASSAGES, focus)
        for rank, passage in enumerate(passages[:MAX_FOLLOWED]):
            if name := variable_in(passage, query):
                where = " ".join([name, *(each.words for each in focus.places)])
                found = search(self.scopes, where, self.environments, MAX_PASSAGES, self.focus_of(where))
                setting = [each for each in found if sets(each, name)][:1]
                return [*passages[: rank + 1], *setting, *passages[rank + 1 :]]
        return passages


def _for_each_side(question: str, focus: Focus) -> Iterator[str]:
    """A question that compares environments or apps is asked of each alone, or a file that lists both would win."""
    compares_apps = len(focus.places) < 2 and ASKS_DIFFERENCE.search(question.lower())
    sides = list(dict.fromkeys(each.words for each in (focus.apps if compares_apps else focus.places)))
    if not 1 < len(sides) <= MAX_SIDES:
        yield question
        return
    for side in sides:
        others = "|".join(re.escape(each) for each in sides if each != side)
        yield re.sub(rf"(?<![\w-])({others})(?![\w-])", " ", question)


def _missing_words(snapshots: Sequence[Snapshot], question: str, query: SearchQuery) -> list[str]:
    lookups = [lookup for index in map(index_of, snapshots) for lookup in (index.in_content, index.in_path)]
    missing = [term for term in query.terms if not term.files and not any(holders_of(term, each) for each in lookups)]
    names = [term.word for term in missing if term.spelling]
    # A word that the question only suggests is not the asker's, and one inside a missing name says nothing more.
    stems = {term.word for term in missing} - {stem(word) for name in names for word in words(name)}
    return list(dict.fromkeys([*names, *(word for word in words(question) if stem(word) in stems)]))[:MAX_MISSING]
