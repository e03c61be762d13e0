"""Compares "is enabled" and "does not prune" with the true and false in the evidence."""

import re
from collections.abc import Sequence

from mergeops.agent.claims import wording
from mergeops.agent.claims.claim import Claim, UnsupportedError
from mergeops.agent.claims.clauses import Clause
from mergeops.agent.claims.entries import EMPTY_KEYS, Entry
from mergeops.agent.claims.facts import Fact
from mergeops.agent.claims.keys import FILLER, contractions, key_words, meanings, share_named
from mergeops.repo.search.words import stems

OFF = re.compile(r"dis|de|in|false|off", re.IGNORECASE)
# With `skip_backup: true`, the backup is off.
NEGATIVE_KEY = frozenset(stems("disable skip suspend pause ignore exclude insecure deny no non"))
PREVENTS = re.compile(
    r"\b(?:forbid|block|prevent|den[iy]|disallow|drop|refus|manual|unset|left|leav|skip|bypass|hid|omit|suppress|ignor)",
    re.IGNORECASE,
)
OPPOSITES = {r"write?able|read-write": "not read-only", r"mutable": "not immutable", r"unprivileged": "not privileged"}
YES_OR_NO = re.compile(r"\W*(?:yes|no)[,.:]", re.IGNORECASE)


def check_switch(claim: Claim, fact: Fact, clause: Clause) -> None:
    # The subject may be in an earlier clause, as in "it is on in staging and off in production".
    subjects = (clause.around(fact), claim.text[: clause.end], claim.question)
    valued = [each for each in claim.cited if each.scalar and not each.is_remark]
    places = meanings(" ".join(claim.places.named_in(f"{claim.text} {claim.question}")))
    spellings = ((meanings(each) | contractions(each)) - places for each in subjects)
    named = next(filter(None, (_named(each, claim.cited) for each in spellings)), None)
    named = named or (valued if all(each.state is not None for each in valued) else [])
    if not named and claim.is_borrowed and not claim.computed:
        raise UnsupportedError("it cites nothing")
    for environments in claim.environments(clause) if named else ():
        if not (here := [each for each in named if not claim.places.is_elsewhere(each, environments)]):
            raise UnsupportedError(f"{named[0].location} is another environment's")
        if environments and not wording.SPEAKS_OF_DEFAULT.search(clause.text):
            here = list(filter(claim.places.belongs_to_one, here)) or here
        agreeing = [each for each in here if _agrees(fact, clause, each)]
        subjects_agreeing = {each.subject for each in agreeing}
        for each in here:
            is_other_key = share_named(each, meanings(clause.text)) == 1 and each.subject not in subjects_agreeing
            if not agreeing or is_other_key:
                raise UnsupportedError(f"the evidence says {each.quoted}")
        claim.deciding += agreeing


def check_implied(claim: Claim) -> None:
    """A clause with no "on" or "off" may still say which: "it runs privileged", or "it has no ingress"."""
    # A direct answer is surely about the switch, even if it says only half of its key.
    enough = 0.5 if YES_OR_NO.match(claim.text) else 1
    for clause in (each for each in claim.clauses if not any(fact.is_value for fact in each.facts)):
        text = YES_OR_NO.sub("", clause.text)
        for word, opposite in OPPOSITES.items():
            text = re.sub(rf"\b(?:{word})\b", opposite, text)
        here = [each for each in claim.cited if not claim.places.is_elsewhere(each, claim.environments(clause)[0])]
        said = meanings(text)
        named = [each for each in _named(said, here) if share_named(each, said | NEGATIVE_KEY) >= enough]
        if named and all(_implies(text, each, is_direct=enough < 1) == (not each.state) for each in named):
            raise UnsupportedError(f"the evidence says {named[0].quoted}")


def _named(said: frozenset[str], entries: Sequence[Entry]) -> list[Entry]:
    """The true or false entries that the words fit best."""
    shares = {each: share_named(each, said) for each in entries if each.state is not None}
    best = [each for each, share in shares.items() if share and share == max(shares.values())]
    return [each for each in best if not any(key_words(each) & said < key_words(other) & said for other in best)]


def _agrees(fact: Fact, clause: Clause, entry: Entry) -> bool:
    says_on = bool(OFF.match(fact.text)) == wording.ends_in_negation(clause.before(fact))
    negative = NEGATIVE_KEY.intersection(stems(entry.key or entry.subject))
    of_the_key = fact.text.lower() in ("true", "false") or negative & meanings(clause.around(fact))
    return entry.state == (says_on if of_the_key or not negative else not says_on)


def _implies(text: str, entry: Entry, *, is_direct: bool) -> bool | None:
    """Whether the words say that the entry is true. None if they leave it open."""
    own, tokens = meanings(entry.subject) - FILLER, text.split()
    # "It runs as root" says that `runAsNonRoot` is false.
    is_inverted = not NEGATIVE_KEY.isdisjoint(stems(entry.subject)) and NEGATIVE_KEY.isdisjoint(meanings(text))
    if f"{entry.key}`" in text:
        return None
    last = max((position for position, token in enumerate(tokens) if meanings(token) & own), default=0)
    reach = last + 3 if is_direct or re.search(r"\b(?:allowed|permitted)\b", text) else last + 1
    negations = len(wording.NEGATION.findall(text))
    if negations == 1 and wording.NEGATION.search(" ".join(tokens[:reach])):
        return is_inverted
    is_open = negations or PREVENTS.search(text) or (entry.key in EMPTY_KEYS and not is_direct)
    return None if is_open else not is_inverted
