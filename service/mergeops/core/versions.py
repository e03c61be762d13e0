"""Helm's version ranges, and Kubernetes' versions."""

import operator
import re
from collections.abc import Collection, Iterable

Version = tuple[int, ...]
RELEASE = re.compile(r"v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})(?:\+.*)?")
CONDITION = re.compile(r"(>=|<=|!=|[<>=^~]?)\s*v?([\dxX*][\w.*+-]*)")
COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "!=": operator.ne}


def newest_matching(wanted: str, available: Collection[str]) -> str | None:
    """A pre-release is chosen only by its exact name."""
    if wanted in available:
        return wanted
    releases = {tuple(map(int, found.groups())): each for each in available if (found := RELEASE.fullmatch(each))}
    choices = [CONDITION.findall(each.replace(" - ", " <=")) or [("", "none")] for each in (wanted or "*").split("||")]
    if " - " in wanted:
        choices = [[(sign or ">=", bound) for sign, bound in choice] for choice in choices]
    matching = (each for each in releases if any(all(_meets(each, *one) for one in choice) for choice in choices))
    return releases.get(max(matching, default=()))


def newest_first(versions: Iterable[str]) -> list[str]:
    def rank(version: str) -> tuple[list[int], bool, list[int]]:
        release, _, candidate = version.partition("+")[0].partition("-")
        numbers, later = ([int(each) for each in re.findall(r"\d{1,9}", part)] for part in (release, candidate))
        return numbers, not candidate, later

    return sorted(versions, key=rank, reverse=True)


def is_older(version: str, than: str) -> bool:
    """False unless both are plain releases, such as `v1.2.3`."""
    first, second = RELEASE.fullmatch(version), RELEASE.fullmatch(than)
    return bool(first and second and [*map(int, first.groups())] < [*map(int, second.groups())])


def minor_of(kubernetes_version: str) -> int | None:
    """30 for `1.30`, and for a cluster's `v1.30.4-eks-a737599`."""
    found = re.fullmatch(r"v?1\.([0-9]{1,3})(?:[.+-]\S*)?", kubernetes_version.strip())
    return int(found[1]) if found else None


def _meets(version: Version, sign: str, text: str) -> bool:
    if not sign and not re.fullmatch(r"[\dxX*.]+", text):
        return False
    bound = tuple(int(part) for part in re.split(r"[-+]", text)[0].split(".") if part.isdigit())
    if sign in COMPARISONS:
        return bool(COMPARISONS[sign](version[: len(bound)], bound))
    # `^` fixes everything up to the first number that is not zero; `~` fixes the minor version.
    first_nonzero = next((index for index, part in enumerate(bound) if part), len(bound))
    fixed = bound[: {"^": first_nonzero + 1, "~": 2}.get(sign, 3)]
    return version[: len(fixed)] == fixed and version >= bound
