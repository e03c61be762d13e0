"""Terraform's version constraints, such as `~> 5.1` or `>= 1.2, < 2.0`."""

import re
from collections.abc import Collection

from mergeops.core.versions import COMPARISONS, RELEASE

CONDITION = re.compile(r"\s*(~>|>=|<=|!=|[<>=]?)\s*v?(\d{1,9}(?:\.\d{1,9}){0,2})([-+][\w.+-]+)?\s*")


def newest_allowed(constraint: str, available: Collection[str]) -> str | None:
    """A pre-release is chosen only by its exact name."""
    exact = constraint.strip().removeprefix("=").strip().removeprefix("v")
    if named := next((each for each in available if each.removeprefix("v") == exact), None):
        return named
    conditions = [CONDITION.fullmatch(each) for each in constraint.split(",")] if constraint.strip() else []
    releases = {tuple(map(int, found.groups())): each for each in available if (found := RELEASE.fullmatch(each))}
    allowed = (each for each in releases if all(condition and _meets(each, condition) for condition in conditions))
    return releases.get(max(allowed, default=()))


def _meets(version: tuple[int, ...], condition: re.Match[str]) -> bool:
    sign, written = condition[1], tuple(map(int, condition[2].split(".")))
    bound = (*written, 0, 0)[:3]
    if sign == "~>":
        # Only the last number that is written may grow.
        return version >= bound and version[: len(written) - 1] == written[:-1]
    return bool(COMPARISONS[sign](version, bound)) if sign in COMPARISONS else version == bound and not condition[3]
