"""Says whether a value stands under the key that a sentence names, or under another."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from mergeops.agent.claims.clauses import Clause, qualifiers
from mergeops.agent.claims.entries import Entry
from mergeops.repo.search.vocabulary import EQUIVALENTS, STOP_WORDS
from mergeops.repo.search.words import stem, stems, words

SAME_AS = {each: group[0] for group in map(stems, EQUIVALENTS.splitlines()) for each in group}
# What people say for a key's word.
PARAPHRASES = {
    r"up to|at most|no more than|cap(s|ped)?|ceiling|upper|burst\w*|(may|can) use": "max limit",
    r"at least|no fewer than|down to|floor|lower bound": "min request",
    r"reserv\w+|guarantee\w*|asks? for": "request",
    r"pods?|copies": "replicas",
    r"every": "interval period schedule",
    r"tracks?|follows?|branch": "target revision branch",
    r"times? out": "timeout",
    r"keeps?|kept|retain\w*": "retention",
}
# Words of a key that a sentence need not say in order to name it.
FILLER = frozenset(stems("number name enable allow is seconds minutes days ms percentage variable default run"))
# A value that is under one of these alone is not the value of another.
RESOURCE_BOUNDS = frozenset(stems("limit request"))
RESOURCES = frozenset(stems("memory cpu"))
OPPOSITES = [
    frozenset(stems(each)) for each in ("minimum maximum", "memory cpu", "liveness readiness startup", "ingress egress")
]


@lru_cache(maxsize=8192)
def meanings(text: str) -> frozenset[str]:
    """The words of a text that carry meaning, in one spelling for each."""
    found = (stem(word) for word in words(text) if word not in STOP_WORDS and not word[0].isdigit())
    return frozenset(SAME_AS.get(each, each) for each in found)


def spoken(text: str) -> frozenset[str]:
    implied = (word for phrase, word in PARAPHRASES.items() if re.search(rf"\b(?:{phrase})\b", text, re.IGNORECASE))
    return meanings(" ".join([text, *implied]))


def contractions(text: str) -> frozenset[str]:
    """How a key may shorten them: "L2 announcements" to `l2announcements`, and "pod disruption budget" to `pdb`."""
    said = words(text)
    joined = map("".join, pairwise(said))
    initials = ("".join(word[0] for word in said[start : start + 3]) for start in range(len(said) - 2))
    return meanings(" ".join([*joined, *initials]))


def key_words(entry: Entry) -> frozenset[str]:
    return meanings(entry.key).union(*map(meanings, entry.above))


def share_named(entry: Entry, said: frozenset[str]) -> float:
    """How much of the entry's own key is said, from 0 to 1."""
    own = meanings(entry.subject) - FILLER
    return len(own & said) / len(own) if own else 0


def is_opposite(entry: Entry, clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Whether the sentence speaks of a limit where the entry is a request, or the like."""
    has, said = key_words(entry), spoken(clause.text)
    pairs = [(has & group, said & group) for group in OPPOSITES]
    if has & RESOURCES:
        # In "it requests 1 CPU and 2Gi", the second clause has no verb of its own.
        lead = clause.before(clause.facts[0])
        neighbours = [clause] if meanings(lead) - RESOURCES else clauses
        bounds = qualifiers(neighbours, clause, lambda text: set(spoken(text) & RESOURCE_BOUNDS))
        pairs.append((has & RESOURCE_BOUNDS, frozenset(bounds)))
    return any(written and named and not written & named for written, named in pairs)


def is_meant_instead(entry: Entry, rival: Entry, said: frozenset[str], context: Sequence[frozenset[str]]) -> bool:
    """Whether the words that tell two cited entries apart point to the rival.

    The clause decides. If it does not and the keys are alike, the wider `context` does, nearest first. If nothing
    does, the plainer of the two is meant: "replicas" is `replicas` rather than `worker.replicas`.
    """
    has = key_words(entry) | meanings("" if entry.key or entry.is_remark else entry.text)
    in_path = meanings(entry.location)
    own, theirs = has - key_words(rival) - in_path, key_words(rival) - has - in_path - FILLER
    if entry.key != rival.key and not (meanings(entry.subject) & meanings(rival.subject)) - FILLER:
        return not own & said and bool(theirs & said) and share_named(rival, said) > 0.5
    for nearest in (said, *context):
        if (own | theirs) & nearest:
            return not own & nearest
    # One word is too little to choose `port` over `targetPort`.
    is_named = len(meanings(rival.subject) & said) > 1 or (len(own) > 1 and share_named(rival, said) == 1)
    return bool(context and rival.key and own and not theirs) and (entry.subject == rival.subject or is_named)


def is_better_twin(entry: Entry, other: Entry, said: frozenset[str]) -> bool:
    """Whether an uncited line has the same key in another block, of which the clause says all the same and more."""
    if (other.location, other.subject) != (entry.location, entry.subject) or other.value == entry.value:
        return False
    said_of_keys = said - meanings(entry.location)
    is_named = not other.is_remark and share_named(other, said) == 1
    return is_named and key_words(entry) & said_of_keys < key_words(other) & said_of_keys
