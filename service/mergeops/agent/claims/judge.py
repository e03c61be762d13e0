"""Decides whether the evidence bears out one statement."""

import re

from mergeops.agent.claims import keys, names, switches, values, wording
from mergeops.agent.claims.claim import Claim, UnsupportedError
from mergeops.agent.claims.clauses import Clause
from mergeops.agent.claims.facts import Fact

# A sentence with no citation may bring in this many words that neither the evidence nor the conversation has.
MAX_NEW_WORDS = 2


def judge(claim: Claim) -> None:
    """Fills in the claim's deciding entries, or raises UnsupportedError."""
    for clause in claim.clauses:
        for fact in clause.facts:
            if not _is_only_mentioned(claim, fact, clause):
                _check_fact(claim, fact, clause)
    if not claim.is_advice:
        _check_plain_words(claim)
        _check_subject(claim)


def _is_only_mentioned(claim: Claim, fact: Fact, clause: Clause) -> bool:
    """A proposal may name a command or a new value. An answer may suppose something, or deny what the question did."""
    before = clause.before(fact)
    if claim.is_advice and "```" in claim.text:
        return True
    is_proposed = claim.is_advice and (wording.has_proposal(claim.text, clause.end) or wording.SUPPOSES.search(before))
    if is_proposed and (not fact.is_value or fact.in_snippet or fact.kind == "switch"):
        return True
    if claim.is_advice and fact.kind != "host" and wording.SUGGESTS.search(before):
        return True
    if fact.text == "one" and (claim.is_advice or (claim.is_borrowed and wording.CAVEAT.search(claim.text))):
        return True
    if fact.kind == "switch" and wording.SUPPOSES.search(before):
        return True
    if not fact.is_value:
        return bool(wording.NEGATION.search(clause.text)) and not wording.INTRODUCES_VALUE.search(before)
    if fact.kind == "switch" or not wording.ends_in_negation(before):
        return False
    # In "production keeps 90 days, not 14", the 14 may well be another environment's.
    if found := values.holding(fact, clause, claim.cited):
        return all(claim.places.is_elsewhere(each, claim.environments(clause)[0]) for each in found)
    return names.has_name(claim.question, fact.text)


def _check_fact(claim: Claim, fact: Fact, clause: Clause) -> None:
    match fact.kind:
        case "switch":
            switches.check_switch(claim, fact, clause)
        case "term":
            _check_term(claim, fact, clause)
        case "quantity":
            values.check_quantity(claim, fact, clause)
        case _:
            values.check_literal(claim, fact, clause)


def _check_term(claim: Claim, fact: Fact, clause: Clause) -> None:
    """It may be plain English, so it fails only in place of a cited value, or beside one that is spelled like it."""
    if names.has_term(claim.evidence, fact.text) or claim.places.is_environment(fact.text):
        return
    replaced = values.replaced_by(claim, fact, clause) if re.search("[a-z][A-Z]", fact.text) else []
    for entry in (*replaced, *names.near_misses(fact.text, claim.cited)):
        if not names.has_term(claim.text, entry.scalar):
            raise UnsupportedError(f"the evidence says {entry.quoted}, and not {fact.text}")


def _check_plain_words(claim: Claim) -> None:
    if wrong := names.other_alternative(claim.text, claim.entries):
        raise UnsupportedError(f"the evidence says {wrong[1].quoted}, and not {wrong[0]}")
    if all(each.kind != "switch" for each in claim.facts):
        switches.check_implied(claim)


def _check_subject(claim: Claim) -> None:
    """A sentence with no value to look up, or with no citation, must at least be about what the evidence is about."""
    said, known = keys.meanings(claim.text), f"{claim.evidence}\n{claim.question}\n{claim.earlier}"
    new_terms = [each for each in claim.facts if each.kind == "term" and not names.has_term(known, each.text)]
    if not claim.is_borrowed:
        is_related = any(each.is_value for each in claim.facts) or said & keys.meanings(claim.evidence)
        if new_terms and not is_related:
            raise claim.missing(new_terms[0])
    elif not wording.CAVEAT.search(claim.text):
        new_words = said - keys.meanings(known) - keys.meanings(wording.CONNECTING_WORDS)
        is_new = len(new_words) > MAX_NEW_WORDS or (len(new_words) * 2 >= len(said) > 0 and not claim.deciding)
        if new_terms or is_new:
            raise UnsupportedError("it cites nothing")
