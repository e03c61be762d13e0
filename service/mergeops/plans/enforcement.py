"""Turns the violations that rules find into a plan's refusals, risks and warnings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from mergeops.contracts.action import Level
from mergeops.contracts.rule import Violation

# It reaches over at most three words, and ends with its clause.
NEGATED = re.compile(
    r"(?:\b(?:not|no|never|dont|below|under|less than|avoid)|n['\u2019]t)\s+(?:\S*[^\s,.;:!?]\s+){0,3}$"
    r"|\bwithout\s+(?:(?:an?|any|the)\s+|\w+ing\s+(?:\w+\s+){0,2})?$",
    re.IGNORECASE,
)
NUMBER = r"\d{1,4}(?:\.\d{1,4})?(?!\d)"
NUMBERS = rf"{NUMBER}(?: ?%? ?(?:[/:,-]|,? ?(?:and|then)) ?{NUMBER}){{0,20}}"
# As in `80%`, `weight=80`, `steps 20, 50, 80` and `20/80`. A port, a rate or a count is no percentage.
PERCENTAGES = re.compile(
    rf"(?<![\w.])(?:{NUMBERS}\s*(?:%|per ?cent)|(?:\w*weights?|steps?|percent\w*)\W+(?:(?:of|to|at)\s+)?{NUMBERS}"
    rf"|{NUMBER}(?:\s*[/:]\s*{NUMBER})+)",
    re.IGNORECASE,
)
TCP = re.compile(r"\b(?:IngressRoute)?TCP(?:Route)?s?\b", re.IGNORECASE)


@dataclass
class Enforcement:
    refusals: list[str] = field(default_factory=list)
    risks: list[tuple[Level, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def enforce(violations: Iterable[Violation], request: str) -> Enforcement:
    result = Enforcement()
    for each in {each.message: each for each in violations}.values():
        if each.in_plan in ("failure", "denial"):
            result.refusals.append(each.message)
        elif each.in_plan == "warning":
            result.warnings.append(each.message)
        elif each.in_plan == "approval" and not each.approval_words:
            result.risks.append(("high", f"{each.message} That is allowed, as it returns to an earlier state."))
        elif each.in_plan == "approval" and any(asks_for(words, request) for words in each.approval_words):
            result.risks.append(("high", f"{each.message} That needs explicit approval."))
        elif each.in_plan == "approval":
            missing = f'That must be asked for, and the request does not say "{each.approval_words[0]}".'
            result.refusals.append(f"{each.message} {missing}")
    return result


def asks_for(words: str, request: str) -> bool:
    """Whether a request says these words, such as `80%` or `TCP`, in any usual spelling and not negated."""
    if words.endswith("%"):
        said = [each for each in PERCENTAGES.finditer(request) if words[:-1] in re.findall(NUMBER, each[0])]
    else:
        pattern = TCP if words == "TCP" else re.compile(rf"\b{re.escape(words)}\b", re.IGNORECASE)
        said = list(pattern.finditer(request))
    return any(not NEGATED.search(request, max(0, each.start() - 200), each.start()) for each in said)
