"""Reads dates, times of day and cron schedules, so that "03:00" is found in `0 3 * * *`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mergeops.agent.claims.quantities import Quantity

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")

MINUTES_A_DAY = 24 * 60

_MONTH = rf"(?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|(?:{_DAY} {_MONTH}|{_MONTH} {_DAY})(?:,? \d{{4}})?|{_MONTH} \d{{4}})", re.IGNORECASE
)
COMPACT_DATE = re.compile(r"(20\d\d)(\d\d)(\d\d)")
CLOCK = re.compile(
    r"(?<![\d.])(?<!\d:)(?:\d\d?(?::\d\d)? ?[ap]\.?m\b|\d\d?:\d\d(?::\d\d)?(?!\d|\.\d+\.))|\b(?:midnight|noon)\b",
    re.IGNORECASE,
)
_FIELD = r"[\d*?][\d*/,-]*"
CRON = re.compile(
    rf"(?<![\w*/])(?=[\d/, -]*\*){_FIELD}(?: {_FIELD}){{3}} (?:{_FIELD}|[a-z]{{3}}\b[a-z,-]*)", re.IGNORECASE
)


def states_time(said: str, text: str) -> bool:
    if CRON.fullmatch(said):
        return any(said.lower() == each.lower() for each in CRON.findall(text))
    if DATE.fullmatch(said):
        return any(
            _date(said).items() <= _date(each).items() for each in DATE.findall(COMPACT_DATE.sub(r" \1-\2-\3", text))
        )
    text = re.sub(r"(?<=\d:)(\d)\b", r"0\1", text)  # A file may have `8:0`.
    scheduled = (
        (hour, minute)
        for minutes, hours, *_ in map(str.split, CRON.findall(text.replace("@daily", "0 0 * * *")))
        for hour in _values(hours, 24)
        for minute in _values(minutes, 60)
    )
    return _clock(said) in (*map(_clock, CLOCK.findall(text)), *scheduled)


def schedule_in_words(text: str) -> Iterator[str]:
    """How often each cron schedule in the text fires, and on which days."""
    for minutes, hours, day, _month, weekday in map(str.split, CRON.findall(text.lower())):
        for number, name in enumerate(WEEKDAYS):
            weekday = weekday.replace(name[:3], str(number))
        days = [WEEKDAYS[each % 7] for each in _values(weekday, 8)] if weekday[0].isdigit() else []
        yield from days
        if minutes.isdigit() and hours == "*":
            yield "hourly"
        elif minutes.isdigit() and hours.isdigit():
            yield "monthly" if day.isdigit() else "weekly" if len(days) == 1 else "daily"


def intervals(text: str) -> list[Quantity]:
    """The gaps between the runs of each cron schedule in the text, and the length of a window like `07:00-09:00`."""
    gaps = {(_minute(end) - _minute(start)) % MINUTES_A_DAY for start, end in pairwise(CLOCK.findall(text))}
    for minutes, hours, *_ in map(str.split, CRON.findall(text)):
        runs = sorted(hour * 60 + minute for hour in _values(hours, 24) for minute in _values(minutes, 60))
        gaps |= {(later - run) % MINUTES_A_DAY or MINUTES_A_DAY for run, later in pairwise([*runs, *runs[:1]])}
    return [Quantity(gap, (("time", gap * 60),)) for gap in gaps]


def _minute(clock: str) -> int:
    hour, minute = _clock(clock)
    return hour * 60 + minute


def _values(field: str, size: int) -> Iterator[int]:
    for first, last, step in re.findall(r"(\*|\d+)(?:-(\d+))?(?:/([1-9]\d*))?", field):
        end = last or (size - 1 if first == "*" or step else first)
        yield from range(0 if first == "*" else int(first), min(int(end) + 1, size), int(step or 1))


def _clock(text: str) -> tuple[int, int]:
    text = text.lower().replace("midnight", "0").replace("noon", "12")
    hour, minute, *_ = (*map(int, re.findall(r"\d+", text)), 0)
    return (hour % 12 + 12 * ("p" in text) if "m" in text else hour), minute


def _date(text: str) -> dict[str, int]:
    numbers = [int(each) for each in re.findall(r"\d+", text)]
    if month := next((n for n, name in enumerate(MONTHS, 1) if name in text.lower()), None):
        return {"month": month} | {"year" if each > 31 else "day": each for each in numbers}
    return dict(zip(("year", "month", "day"), numbers, strict=True))
