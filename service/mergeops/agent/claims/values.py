"""Finds a number, version, host, time or name in the evidence, and objects if it is the value of something else."""

import re
from collections.abc import Sequence

from mergeops.agent.claims import derived, keys, names, times, wording
from mergeops.agent.claims.claim import Claim, UnsupportedError
from mergeops.agent.claims.clauses import Clause
from mergeops.agent.claims.entries import Entry
from mergeops.agent.claims.facts import HOST, VERSION, Fact, find_facts
from mergeops.agent.claims.quantities import QUANTITY

IS_DIFFERENCE = re.compile(rf"\W*(?!or |and |nor )(?:\w+ )?(?:{derived.COMPARATIVE})\b.*")
ENDS_NOUN = re.compile(r"[^\w\s`*-]|\b(?:in|on|for|of|with|to|at|per|each|that|are|is)\b")


def check_quantity(claim: Claim, fact: Fact, clause: Clause) -> None:
    assert fact.quantity
    roughly = bool(wording.APPROXIMATES.search(clause.before(fact)))
    results = list(derived.calculated(clause.text, claim.entries))
    if operands := next((used for each, used in results if fact.quantity.states(each, roughly=roughly)), None):
        claim.deciding += operands
    elif results and IS_DIFFERENCE.fullmatch(clause.after(fact)) and "than" in claim.text:
        raise UnsupportedError(f"the cited numbers do not differ by {fact.text}")
    elif not _is_count(claim, fact, clause):
        _check_place(claim, fact, clause)


def check_literal(claim: Claim, fact: Fact, clause: Clause) -> None:
    """A name that only says what the sentence is about needs less proof than one that is given as the answer."""
    is_value = bool(wording.INTRODUCES_VALUE.search(clause.before(fact)))
    is_asked = not is_value and fact.kind in ("name", "host") and names.has_name(claim.question, fact.text)
    is_place = any(names.has_name(" ".join([each.location, each.key, *each.above]), fact.text) for each in claim.cited)
    found = holding(fact, clause, claim.entries)
    is_environment = claim.places.is_environment(fact.text) and not replaced_by(claim, fact, clause)
    if fact.kind == "name" and (is_asked or is_place or is_environment):
        claim.deciding += found[:1] if is_value else []
    elif found:
        _check_place(claim, fact, clause)
    elif not _is_known_elsewhere(claim, fact, clause, is_asked=is_asked) and not _is_assembled(claim, fact):
        raise claim.missing(fact)


def holding(fact: Fact, clause: Clause, entries: Sequence[Entry]) -> list[Entry]:
    match fact.kind:
        case "quantity":
            return [each for each in entries if _holds_quantity(each, fact, clause.before(fact))]
        case "host":
            as_domain = bool(re.search(r"domain|zone|under|wildcard|\*\.", clause.sentence))
            return [each for each in entries if names.has_host(each.text, fact.text, as_domain=as_domain)]
        case "time":
            return [each for each in entries if times.states_time(fact.text, each.text)]
    has = names.has_version if fact.kind == "version" else names.has_name
    return [each for each in entries if has(each.value if each.is_remark else each.text, fact.text)]


def _holds_quantity(entry: Entry, fact: Fact, before: str) -> bool:
    assert fact.quantity
    may_be_version = "." in fact.text or re.search(r"(?:version|\w [A-Z]\w+|^[A-Z]\w+SQL)\W*$", before)
    if (may_be_version and names.has_version(entry.value, fact.text)) or names.has_hash(entry.value, fact.text):
        return True
    if (word := re.search(r"[A-Z]\w+ $", before)) and f"{word[0].strip()}{fact.text}".lower() in entry.text.lower():
        return True  # Route 53 is `route53`.
    # As a version, 1.3 is not 1.30.
    if re.fullmatch(r"[1-9]\d*\.\d+", fact.text) and re.search(rf"{re.escape(fact.text)}0(?!\w)", entry.value):
        return False
    # Of a schedule's numbers, only the time between two runs can follow "every".
    written = (before.endswith("every ") and times.intervals(entry.value)) or entry.quantities
    return any(fact.quantity.states(each, roughly=bool(wording.APPROXIMATES.search(before))) for each in written)


def _is_count(claim: Claim, fact: Fact, clause: Clause) -> bool:
    if not fact.quantity or fact.quantity.readings:
        return False
    noun = keys.spoken(ENDS_NOUN.split(clause.after(fact))[0]) or keys.spoken(clause.text)
    sizes = derived.counts(noun, claim.cited)
    # "3 replicas" is no count of lines where a cited key is called `replicas`.
    if any(each.key and QUANTITY.fullmatch(each.scalar) and keys.share_named(each, noun) for each in claim.cited):
        return fact.quantity.number in sizes.of_named_lists
    environments = {each for each in claim.text.split() if claim.places.is_environment(each)}
    listed = [each for each in claim.facts if each.start > fact.start and each.kind != "term"]
    return fact.quantity.number in (sizes.named or {*sizes.others, *claim.sizes, len(listed), len(environments)} - {0})


def _is_known_elsewhere(claim: Claim, fact: Fact, clause: Clause, *, is_asked: bool) -> bool:
    if fact.kind == "name":
        return not replaced_by(claim, fact, clause) and claim.is_known_name(fact.text)
    return is_asked and any(names.has_host(each.text, fact.text) for each in claim.uncited)


def replaced_by(claim: Claim, fact: Fact, clause: Clause) -> list[Entry]:
    """The cited entries as whose value the clause gives the fact, while it leaves their real value out."""
    said, is_value = keys.spoken(clause.around(fact)), wording.INTRODUCES_VALUE.search(clause.before(fact))
    unsaid = (each for each in claim.cited if each.key and each.scalar and not names.has_term(claim.text, each.scalar))
    return [each for each in unsaid if is_value and keys.share_named(each, said) == 1]


def _is_assembled(claim: Claim, fact: Fact) -> bool:
    if fact.kind not in ("name", "host"):
        return False
    parts = names.parts_of(fact.text, claim.evidence)
    if fact.kind == "name" and len(parts) == 1:
        parts = fact.text.removeprefix("var.").removeprefix("local.").removeprefix("Values.").split(".")
    claim.deciding += [each for each in claim.cited if any(names.has_name(each.value, part) for part in parts)]
    return all((names.has_host if HOST.fullmatch(part) else names.has_name)(claim.evidence, part) for part in parts)


def _check_place(claim: Claim, fact: Fact, clause: Clause) -> None:
    if not (found := holding(fact, clause, claim.entries)):
        raise claim.missing(fact)
    for named in claim.environments(clause):
        here = [each for each in claim.entries if not claim.places.is_elsewhere(each, named)]
        if not (candidates := [each for each in found if each in here]):
            raise UnsupportedError(f"{fact.text} is from {found[0].location}, which is another environment's")
        comparable = [each for each in here if each not in found and _is_comparable(fact, each)]
        given = _given_in(clause.text, comparable)
        rivals = [each for each in comparable if each not in given and not names.has_name(clause.text, each.scalar)]
        objections = {each: _objection(claim, fact, clause, each, rivals, named) for each in candidates}
        if not (sound := [each for each, objection in objections.items() if not objection]):
            raise UnsupportedError(objections[candidates[0]])
        claim.deciding.append(max(sound, key=lambda each: len(keys.key_words(each) & keys.spoken(clause.text))))


def _is_comparable(fact: Fact, entry: Entry) -> bool:
    """Whether the entry holds the same sort of value as the fact."""
    if not entry.scalar or entry.is_remark:
        return False
    if QUANTITY.fullmatch(entry.scalar):
        if fact.kind == "version" or (fact.quantity and not fact.quantity.readings and "." in fact.text):
            return "." in entry.scalar
        is_bare = fact.quantity and not fact.quantity.readings and entry.scalar.isdigit()
        return bool(is_bare or (fact.quantity and fact.quantity.is_comparable(entry.quantities[0])))
    if VERSION.fullmatch(entry.scalar):
        return fact.kind == "version" or (fact.kind == "quantity" and "." in fact.text)
    if HOST.fullmatch(entry.scalar):
        return fact.kind == "host"
    if times.CRON.fullmatch(entry.scalar):
        return fact.kind == "time"
    return fact.kind == "name" and entry.state is None


def _objection(
    claim: Claim, fact: Fact, clause: Clause, entry: Entry, rivals: list[Entry], environments: set[str]
) -> str | None:
    """Why an entry that holds the fact is not the one that the clause speaks of."""
    places = claim.places
    if fact.quantity and keys.is_opposite(entry, clause, claim.clauses):
        return f"{fact.text} is the value of {entry.path}"
    if environments and not places.belongs_to_one(entry) and not wording.SPEAKS_OF_DEFAULT.search(clause.text):
        for rival in rivals:
            if places.belongs_to_one(rival) and rival.location != entry.location and rival.path == entry.path:
                return f"{fact.text} is overridden by {rival.quoted}"
    if not fact.is_value and not wording.INTRODUCES_VALUE.search(clause.before(fact)):
        return None
    said = claim.spoken(clause.text if fact.quantity else clause.around(fact))
    context = [claim.spoken(each) for each in (claim.text[: clause.end], f"{claim.question}\n{claim.earlier}")]
    # The wider context may well speak of a rival whose value the answer gives too, or of all in a range.
    given = rivals if " between " in claim.text else _given_in(f"{claim.earlier}\n{claim.text}", rivals)
    meant = (each for each in rivals if keys.is_meant_instead(entry, each, said, [] if each in given else context))
    twins = (each for each in claim.uncited if fact.quantity and keys.is_better_twin(entry, each, said))
    other = next(meant, None) or next(twins, None)
    return f"{fact.text} is the value of {entry.path}, and not of {other.path}" if other else None


def _given_in(text: str, entries: Sequence[Entry]) -> list[Entry]:
    values = (each for each in find_facts(text) if each.is_value)
    return [entry for each in values for entry in holding(each, Clause(text, each.start, each.end, []), entries)]
