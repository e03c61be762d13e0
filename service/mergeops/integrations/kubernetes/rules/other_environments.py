"""Finds a value that was copied from another environment of the same app, and still names that environment."""

import re
from collections.abc import Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import FieldChange, ResourceChange
from mergeops.apps.fields import spell
from mergeops.apps.targets import Target
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import PlacedViolation, RuleSet, warning
from mergeops.core.environments import Environments

OTHER_ENVIRONMENT = "harm/other-environment"
USUAL = Environments()
# A promotion rightly carries these along, whatever they are called.
VERSION_KEYS = re.compile(r"image|tag|version|revision|branch|ref$|description", re.IGNORECASE)


def copied_values(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    if not target.before or not target.after:
        return
    for change in (each for each in target.changes if each.before and each.after):
        for field in (each for each in change.fields if _new_value(each)):
            words = _words(_new_value(field)) - _words(str(change.before and change.before.body))
            if words and (found := _copied_from(comparison.base, target.after, words, change, field, tracer)):
                yield found


def _new_value(field: FieldChange) -> str:
    """The field's text, or the one item that its list gains. It is empty for prose and for versions."""
    are_lists = isinstance(field.before, list) and isinstance(field.after, list)
    match [each for each in field.after if each not in field.before] if are_lists else [field.after]:
        case [str(text)] if len(text.split()) == 1 and not VERSION_KEYS.search(str(field.steps[-1])):
            return text
    return ""


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text.lower()))


def _names(environment: str, words: set[str]) -> bool:
    """`dev` names `development` and `idfdev` alike."""
    name, kind = environment.lower(), USUAL.classify(environment)
    usual = (word for word in words if USUAL.named(word))
    return name in words or any(USUAL.named(word) == kind or name.endswith(word) for word in usual)


def _copied_from(
    base: Catalog, target: Target, words: set[str], change: ResourceChange, field: FieldChange, tracer: Tracer
) -> PlacedViolation | None:
    others = [each for each in base.targets if each.app == target.app and _names(each.environment, words)]
    if not others or _names(target.environment, _words(_new_value(field))):
        return None
    cause = tracer.cause(change, field.steps)
    written = cause.row.value
    own = base.existing_inputs(base.by_key[target.key]) | target.defined_by if target.key in base.by_key else set()
    for other in others if cause.side == "head" and written and _names(others[0].environment, _words(written)) else ():
        files = sorted((base.existing_inputs(other) | other.defined_by) - own)
        if source := next((each for each in files if written.encode() in base.tree.content(each)), None):
            message = (
                f"`{spell(field.steps)}` in {target.environment} now names {other.environment}, and is the same as in "
                f"{source}. If it was copied from there, this app will use what belongs to {other.environment}."
            )
            return PlacedViolation(warning(OTHER_ENVIRONMENT, (), message, "medium"), change.resource, cause)
    return None


RULES = RuleSet(
    "kubernetes", {OTHER_ENVIRONMENT: "A value is copied from another environment, and still names that environment."}
)
