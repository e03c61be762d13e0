"""Finds a value that was written to be replaced, and is deployed as it is."""

import re
from collections.abc import Iterator

from mergeops.apps.diff import changed_fields
from mergeops.apps.fields import path_in, spell
from mergeops.contracts.rule import RuleSet, Transition, Violation

PLACEHOLDER = "harm/placeholder"
TO_REPLACE = re.compile(
    r"(?<![a-z])(replace|change|patch|fix|override)[-_]?me(?![a-z])|^(placeholder|tbd|todo|x{3,})$"
    r"|^(set|defined|replaced?|overridden|patched)[-_](by|in)[-_]\w+|^<[\w-]+>$",
    re.IGNORECASE,
)
SHELL_VARIABLE = re.compile(r"(?<![$\\])\$[A-Z][A-Z_]+\b")
# A program may expand a variable in these, and in a ConfigMap.
READ_BY_PROGRAMS = {"annotations", "args", "command", "env", "values"}


def unreplaced(step: Transition) -> Iterator[Violation]:
    """Only where a real value gives way, as when an overlay loses the patch that filled in its base's placeholder."""
    if not step.before or not step.after or step.after.kind == "Secret":
        return
    for field in changed_fields(step.before, step.after):
        if not isinstance(field.before, str) or not isinstance(field.after, str) or re.search(r"\s", field.after):
            continue
        is_read_by_program = step.after.kind == "ConfigMap" or not READ_BY_PROGRAMS.isdisjoint(field.steps)
        is_inert = not is_read_by_program and "$" not in field.before
        found = TO_REPLACE.search(field.after) or (SHELL_VARIABLE.search(field.after) if is_inert else None)
        if found and not TO_REPLACE.search(field.before):
            message = f"`{spell(field.steps)}` had a real value, and now holds the placeholder `{found[0]}`."
            path = path_in(step.after.body, field.steps)
            yield Violation(PLACEHOLDER, "medium", path, message, spell(field.steps), in_plan="warning")


RULES = RuleSet("kubernetes", {PLACEHOLDER: "A real value gives way to a placeholder."}, change=[unreplaced])
