"""All that a search has to say about a question."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mergeops.core.environments import Environments
from mergeops.repo.history import Commit
from mergeops.repo.search.commits import commits_about
from mergeops.repo.search.focus import Focus
from mergeops.repo.search.index import index_of
from mergeops.repo.search.passages import Passage, search
from mergeops.repo.search.query import SearchQuery, parse_query
from mergeops.repo.search.shortlist import holders_of
from mergeops.repo.search.words import stem, words
from mergeops.repo.snapshot import Snapshot

MAX_MISSING = 8


@dataclass(frozen=True)
class Findings:
    passages: list[Passage] = field(default_factory=list)
    commits: list[Commit] = field(default_factory=list)
    """Of the first repository that was searched, for a question about the past."""
    missing_words: list[str] = field(default_factory=list)
    """Those of the question that no file or path has, in any form."""

    @property
    def notes(self) -> list[str]:
        notes = [f"No file has these words: {', '.join(self.missing_words)}."] if self.missing_words else []
        for each in self.passages:
            if others := list(dict.fromkeys(each.repeated_in)):
                more = f" and {len(others) - 3} more" if len(others) > 3 else ""
                notes.append(f"Nearly the same as {each.path}:{each.best_line} is in {', '.join(others[:3])}{more}.")
        return notes


def find(scopes: Sequence[tuple[Snapshot, str]], question: str, environments: Environments, focus: Focus) -> Findings:
    passages = search(scopes, question, environments, focus=focus)
    query = parse_query(question, environments, focus)
    commits = commits_about(scopes[0][0], query, passages) if query.asks_history else []
    return Findings(passages, commits, _missing_words([snapshot for snapshot, _ in scopes], question, query))


def _missing_words(snapshots: Sequence[Snapshot], question: str, query: SearchQuery) -> list[str]:
    lookups = [lookup for index in map(index_of, snapshots) for lookup in (index.in_content, index.in_path)]
    missing = [term for term in query.terms if not term.files and not any(holders_of(term, each) for each in lookups)]
    names = [term.word for term in missing if term.spelling]
    # A word that the question only suggests is not the asker's, and one inside a missing name says nothing more.
    stems = {term.word for term in missing} - {stem(word) for name in names for word in words(name)}
    return list(dict.fromkeys([*names, *(word for word in words(question) if stem(word) in stems)]))[:MAX_MISSING]
