"""Reads numbers with their units, in digits or in words, and says whether two are the same amount."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

Reading = tuple[str, float]
"""A dimension, and an amount in its base unit. A plain number's dimension is empty."""

DAY = 86_400
# `m` is minutes or thousandths of a core, and people say GB for GiB, so a unit may have several readings.
UNITS: dict[str, list[Reading]] = {
    r"ms|millis(?:econds?)?": [("time", 0.001)],
    r"s|secs?|seconds?": [("time", 1)],
    r"(?-i:m)": [("time", 60), ("", 0.001)],
    r"mins?|minutes?": [("time", 60)],
    r"h|hrs?|hours?": [("time", 3600)],
    r"d|days?": [("time", DAY)],
    r"w|weeks?": [("time", 7 * DAY)],
    r"months?": [("time", days * DAY) for days in (30, 31, 365 / 12)],
    r"y|years?": [("time", 365 * DAY)],
    r"bytes?": [("size", 1)],
    r"kib?|kibibytes?": [("size", 2**10)],
    r"mib?|mebibytes?": [("size", 2**20)],
    r"gib?|gibibytes?": [("size", 2**30)],
    r"tib?|tebibytes?": [("size", 2**40)],
    r"kb?|kilobytes?": [("size", 1e3), ("size", 2**10), ("", 1e3)],
    r"mb?|megabytes?": [("size", 1e6), ("size", 2**20), ("", 1e6)],
    r"gb?|gigabytes?|gigs?": [("size", 1e9), ("size", 2**30)],
    r"tb?|terabytes?": [("size", 1e12), ("size", 2**40)],
    r"%|percent(?:age)?|per cent": [("percent", 1), ("", 0.01)],
    r"milli-?(?:cores?|cpus?)": [("", 0.001)],
    r"(?:(?:full|whole) )?(?:cores?|v?cpus?)": [("", 1)],
    r"million": [("", 1e6)],
}
# What a number with no unit may be counted in.
UNSTATED_UNITS = {"time": (0.001, 1, 60, DAY), "size": (1, 2**20, 2**30), "percent": (1,), "": (1,)}
ROUGHLY = 0.1

ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SPELLED: dict[str, float] = {
    **{word: n for n, word in enumerate(f"{ONES} seventeen eighteen nineteen".split())},
    **{word: 10 * n for n, word in enumerate(TENS.split(), 2)},
    "single": 1,
}
MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000, "half": 0.5, "quarter": 0.25, "tenth": 0.1}

UNIT = rf"(?:{'|'.join(UNITS)})(?![a-z])"
_WORD = rf"(?:{'|'.join(SPELLED)}|dozen|hundred|thousand)\b"
_FRACTION = rf"(?:(?:one|two|three)[ -])?(?:half|quarter|tenth)s?(?: of)?(?: an?)?(?=[ -]{UNIT})"
# The "a" of "for a week", but not that of "twice a week".
_ONE = (
    r"(?:(?<=for )|(?<=after )|(?<=within )|(?<= is ))an?"
    r"(?= (?:minute|hour|day|week|month|year)(?: *[.,;]| on | in |$))"
)
_IN_WORDS = rf"{_ONE}|{_FRACTION}|{_WORD}(?:(?:[ -]|(?<=hundred) and ){_WORD})*(?: and a half)?"
_IN_DIGITS = r"\d{1,3}(?:[,_]\d{3})+(?!\d)|\d+(?:\.\d+)?"
# "One in ten", or "one trace in a thousand is kept", but not "one replica in two zones".
_WHOLE = rf"(?:in|out of) (?:a |every )?(?:{_IN_DIGITS}|{_IN_WORDS})"
_SHARE = rf"(?:one|1) (?:{_WHOLE}|[a-z]+ {_WHOLE}(?= *[.,;](?!\d)| is | gets ))"
QUANTITY = re.compile(
    rf"(?<![\w.])(?<![a-z]-)(?P<number>{_SHARE}|{_IN_DIGITS}|{_IN_WORDS})"
    rf"(?:(?:[ -](?=\w\w|%))?(?P<unit>{UNIT})(?P<rest>(?:\d+[hms]| (?:and )?\d+ (?:minutes|seconds))*)|[x\u00d7])?"
    r"(?!\w|\.\w)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Quantity:
    number: float
    readings: tuple[Reading, ...] = ()
    """Empty if it has no unit."""

    @property
    def amounts(self) -> tuple[Reading, ...]:
        return self.readings or (("", self.number),)

    def in_unit(self, unit: str) -> "Quantity":
        """It stays as it is if it has a unit already, or if the word is no unit."""
        readings = next((each for name, each in UNITS.items() if re.fullmatch(name, unit, re.IGNORECASE)), [])
        scaled = tuple((dimension, self.number * factor) for dimension, factor in readings)
        return Quantity(self.number, self.readings or scaled)

    def is_comparable(self, other: "Quantity") -> bool:
        return not other.readings or bool(dict(self.amounts).keys() & dict(other.readings).keys())

    def states(self, written: "Quantity", *, roughly: bool = False) -> bool:
        """Whether this, said in a sentence, is a true reading of what a file has."""
        if not (self.readings and written.readings) and self.number == written.number:
            return True
        meant = written.readings or [
            (dimension, written.number * unit) for dimension, units in UNSTATED_UNITS.items() for unit in units
        ]
        return any(
            dimension == other and math.isclose(amount, actual, rel_tol=ROUGHLY if roughly else 1e-9)
            for dimension, amount in self.amounts
            for other, actual in meant
        )


def quantities_in(text: str) -> Iterator[Quantity]:
    for found in QUANTITY.finditer(text):
        yield parse_quantity(found)
        # In a file, `80,443` is more likely a list.
        if re.fullmatch(r"\d+(,\d+)+", found["number"]):
            yield from (Quantity(float(each)) for each in found["number"].split(","))


def parse_quantity(found: re.Match[str]) -> Quantity:
    quantity = Quantity(_number(found["number"].lower())).in_unit(found["unit"] or "")
    if not found["rest"]:
        return quantity
    parts = [Quantity(float(number)).in_unit(unit) for number, unit in re.findall(r"(\d+) ?([a-z]+)", found["rest"])]
    seconds = sum(dict(each.readings).get("time", 0) for each in (quantity, *parts))
    return Quantity(quantity.number, (("time", seconds),))


def _number(text: str) -> float:
    if share := re.search(r" (?:in|out of) (?:a |every )?(.+)", text):
        return 1 / (_number(share[1]) or 1)
    if text[0].isdigit():
        return float(text.replace(",", ""))
    if text in ("a", "an"):
        return 1
    whole, half, _ = text.partition(" and a half")
    thousands, rest = 0.0, 0.0
    for word in (each.removesuffix("s") for each in re.findall(r"\w+", whole)):
        rest = (rest or 1) * MULTIPLES[word] if word in MULTIPLES else rest + SPELLED.get(word, 0)
        if word == "thousand":
            thousands, rest = rest, 0
    return thousands + rest + (0.5 if half else 0)
