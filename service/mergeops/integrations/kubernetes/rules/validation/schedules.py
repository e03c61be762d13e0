"""A CronJob's schedule and time zone, as the API server reads them."""

import re
from typing import Any

from mergeops.integrations.kubernetes.rules.validation.checks import Format

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
# Each field's lowest and highest number, and the names that stand for its numbers. Sunday is 0, and never 7.
FIELDS = ((0, 59, ()), (0, 23, ()), (1, 31, ()), (1, 12, MONTHS), (0, 6, DAYS))
SHORTHAND = r"@(yearly|annually|monthly|weekly|daily|midnight|hourly|every [+-]?(0|([0-9.]+([nuµm]?s|m|h))+))"
ZONE_PREFIX = r"^(CRON_)?TZ=\S* +"
MAX_SCHEDULE_CHARS = 1000


def _is_schedule(value: Any) -> bool:
    text = re.sub(ZONE_PREFIX, "", str(value)[:MAX_SCHEDULE_CHARS])
    if text.startswith("@"):
        return bool(re.fullmatch(SHORTHAND, text))
    parts = text.lower().split()
    return len(parts) == len(FIELDS) and all(
        _is_range(each, *field) for part, field in zip(parts, FIELDS, strict=True) for each in part.split(",") if each
    )


def _is_range(text: str, lowest: int, highest: int, names: tuple[str, ...]) -> bool:
    span, has_step, step = text.partition("/")
    if has_step and not re.fullmatch(r"\+?0*[1-9][0-9]*", step):
        return False
    ends = span.split("-")
    if ends[0] in ("*", "?"):
        return True
    if len(ends) > 2 or not all(end in names or re.fullmatch(r"\+?[0-9]+", end) for end in ends):
        return False
    numbers = [lowest + names.index(end) if end in names else int(end) for end in ends]
    return lowest <= numbers[0] <= numbers[-1] <= highest


def is_time_zone(value: Any) -> bool:
    from zoneinfo import ZoneInfo

    try:
        return bool(re.fullmatch(r"[\w+-]{1,30}(/[\w+-]{1,30}){0,2}", str(value)) and ZoneInfo(str(value)))
    except (LookupError, ValueError, OSError):
        return False


SCHEDULE = Format(
    "five cron fields: minute (0-59), hour (0-23), day (1-31), month (1-12) and weekday (0-6)", _is_schedule
)
WITHOUT_ZONE = Format("free of `TZ`, since the zone belongs in `timeZone`", lambda value: "TZ" not in str(value))
TIME_ZONE = Format("a time zone, such as `Europe/London`", is_time_zone)
