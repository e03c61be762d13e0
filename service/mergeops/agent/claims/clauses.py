"""Splits a sentence where it turns from one value to the next, so that each value keeps the words that are about it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mergeops.agent.claims.facts import Fact

BREAK = re.compile(
    r"`[^`]*`|(?P<at>[;\n\u2014]|,? (?:and|but|while|whereas|so|because|which|though|although|versus|vs\.?) |, )"
)
# These part a clause only between two values, as in "from 2 in staging to 3 in production". The first wins.
WEAK_BREAKS = [
    re.compile(each) for each in (r",| and ", r" (?:with|against|than|not|instead|compared|to|from|over|or) ", r"[(/:]")
]


@dataclass(frozen=True)
class Clause:
    sentence: str
    start: int
    end: int
    facts: Sequence[Fact]

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]

    def before(self, fact: Fact) -> str:
        return self.sentence[self.start : fact.start]

    def after(self, fact: Fact) -> str:
        return self.sentence[fact.end : self.end]

    def around(self, fact: Fact) -> str:
        return f"{self.before(fact)} {self.after(fact)}"


def split_clauses(sentence: str, facts: Sequence[Fact], is_environment: Callable[[str], bool]) -> list[Clause]:
    """A list of environments, as in "staging and production run 2", stays in one clause."""
    cuts = {0, len(sentence)}
    for found in BREAK.finditer(sentence):
        left, right = sentence[: found.start()].rpartition(" ")[2], sentence[found.end() :].removeprefix("in ")
        is_listing = found[0].strip(", ") in ("and", "") and all(map(is_environment, (left, right.partition(" ")[0])))
        if found["at"] and not is_listing and not any(each.start < found.start() < each.end for each in facts):
            cuts.add(found.start())
    for one, other in pairwise(each for each in facts if each.is_value):
        if not any(one.end <= cut <= other.start for cut in cuts):
            weak = (each.search(sentence, one.end, other.start) for each in WEAK_BREAKS)
            cuts.update([each.start() for each in weak if each][:1])
    return [
        Clause(sentence, start, end, [each for each in facts if start <= each.start < end])
        for start, end in pairwise(sorted(cuts))
    ]


def qualifiers(clauses: Sequence[Clause], clause: Clause, find: Callable[[str], set[str]]) -> set[str]:
    """What `find` finds in a clause, or else in the neighbour that speaks for it.

    In "staging has a limit of 2 and a request of 1" that is the clause before. In "a limit of 2 and a request of 1 in
    staging" it is the one after, which shows by naming the environment behind its own value.
    """
    if own := find(clause.text):
        return own
    position = clauses.index(clause)
    earlier = next(filter(None, (find(each.text) for each in reversed(clauses[:position]))), set())
    following = next((each for each in clauses[position + 1 :] if find(each.text)), None)
    values = [each for each in following.facts if each.kind != "term"] if following else []
    return earlier | (find(following.after(values[0])) if following and values else set())
