"""Finds cron schedules for a day that no calendar has."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.kubernetes.rules.sections import own_sections, setting_name

NEVER_FIRES = "harm/schedule-never-fires"

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
RANGE = re.compile(r"(\d{1,2})(?:-(\d{1,2}))?")


def impossible_schedules(step: Transition) -> Iterator[Violation]:
    earlier = _schedules(step.before)
    for name, schedule in _schedules(step.after).items():
        if _never_fires(schedule.text) and not (name in earlier and _never_fires(earlier[name].text)):
            # The 31st of February is a known way to write a job that is only ever started by hand.
            is_idiom = name not in earlier and _numbers(schedule.text.split()[3]) == {2}
            severity: Severity = "low" if is_idiom else "medium"
            message = f"The schedule `{schedule.text}` is for a day that its month does not have, so it never fires."
            yield Violation(NEVER_FIRES, severity, schedule.path, message, name, in_plan="warning")


def _schedules(resource: Resource | None) -> dict[str, Node]:
    return {
        setting_name(section, key): section.node.at(key)
        for section in (own_sections(resource) if resource else ())
        for key in section.node.value
        if str(key).lower().endswith(("schedule", "cron"))
        if section.node.at(key).text and not section.node.at("suspend").is_true
    }


def _never_fires(schedule: str) -> bool:
    fields = schedule.split()
    # With a day of the week as well, either of the two days is enough.
    if len(fields) != 5 or fields[4] not in ("*", "?"):
        return False
    days, months = _numbers(fields[2]), _numbers(fields[3])
    if not days or not months or not months <= set(range(1, 13)):
        return False
    return min(days) > max(LONGEST_MONTHS[month - 1] for month in months)


def _numbers(field: str) -> set[int]:
    """Empty for a field that is more than a list of numbers, names and ranges."""
    for number, name in enumerate(MONTHS, 1):
        field = field.lower().replace(name, str(number))
    ranges = [RANGE.fullmatch(each) for each in field.split(",")]
    if not all(ranges):
        return set()
    return {number for each in ranges if each for number in range(int(each[1]), int(each[2] or each[1]) + 1)}


RULES = RuleSet(
    "kubernetes", {NEVER_FIRES: "A cron schedule is for a day that does not exist."}, change=[impossible_schedules]
)
