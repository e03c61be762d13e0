"""One statement of an answer, with the evidence that it may rest on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from mergeops.agent.claims import keys
from mergeops.agent.claims.clauses import Clause, qualifiers, split_clauses
from mergeops.agent.claims.entries import Entry
from mergeops.agent.claims.environments import Places
from mergeops.agent.claims.facts import Fact, find_facts
from mergeops.core.caching import cached_property


class UnsupportedError(Exception):
    """Its message tells the model what to correct."""


@dataclass
class Claim:
    text: str
    cited: Sequence[Entry]
    places: Places
    is_advice: bool
    is_borrowed: bool
    """The statement cites nothing itself, and `cited` is what the rest of the answer cites."""
    uncited: Sequence[Entry]
    """The other lines of the cited files."""
    computed: Sequence[Entry]
    question: str
    earlier: str
    """What the answer has said before."""
    is_known_name: Callable[[str], bool]
    """Whether the repository has a file of this name, or the rest of the answer cites it."""
    sizes: frozenset[int]
    """How many places the statement cites, and how many items it introduces."""
    deciding: list[Entry] = field(default_factory=list)
    """The entries that have borne out its facts so far."""

    @cached_property
    def facts(self) -> list[Fact]:
        return find_facts(self.text)

    @cached_property
    def clauses(self) -> list[Clause]:
        return split_clauses(self.text, self.facts, self.places.is_environment)

    @cached_property
    def entries(self) -> list[Entry]:
        """Tools print many numbers, so a computed line counts only if it has a word in common with the statement."""
        said = keys.spoken(f"{self.text} {self.question}")
        related = (each for each in self.computed if said & (keys.meanings(each.text) | keys.key_words(each)))
        return [*self.cited, *related]

    @cached_property
    def evidence(self) -> str:
        entries = (*self.cited, *self.computed)
        return "\n".join(dict.fromkeys(part for each in entries for part in (each.text, each.location, *each.above)))

    def environments(self, clause: Clause) -> list[set[str]]:
        """The clause must hold in some environment of each set. "Staging and production run 2" gives two sets."""
        places = self.places
        pairs = re.findall(r"(?=\b([\w-]+)`?(?:,| and|, and)(?: in)? `?([\w-]+))", clause.text)
        listed = [places.named_in(each) for pair in pairs if all(map(places.is_environment, pair)) for each in pair]
        is_one_value = len({each.text for each in self.facts if each.is_value}) == 1 or " both " in f" {clause.text} "
        is_contrast = re.search(r"respectively|differ|between", self.text)
        if listed and is_one_value and " and " in clause.text and not is_contrast:
            return listed
        named = qualifiers(self.clauses, clause, places.named_in) or places.named_in(self.text)
        return [named or places.named_in(f"{self.question}\n{self.earlier}")]

    def spoken(self, text: str) -> frozenset[str]:
        """The words that may name a key. The domain of a cited host names none: `db.svc.local` is about no service."""
        for host in (each.text for each in self.facts if each.kind == "host"):
            if any(host in each.value for each in self.cited):
                text = text.replace(host, host.partition(".")[0])
        return keys.spoken(text)

    def missing(self, fact: Fact) -> UnsupportedError:
        where = "it cites nothing for {}" if self.is_borrowed else "{} is not in what it cites"
        return UnsupportedError(where.format(fact.text))
