"""The least that the App must be allowed, and how a real App differs from that. No I/O."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from mergeops.github.app import PERMISSIONS

LEVELS = ("none", "read", "write", "admin")
# Those that `webhooks.job_for` acts on. GitHub sends each only to an App that may read what is beside it.
EVENTS = {
    "issue_comment": "issues",
    "issues": "issues",
    "merge_group": "merge_queues",
    "pull_request": "pull_requests",
    "push": "contents",
}


def least_permissions() -> dict[str, str]:
    """Enough to be sent every event, and to ask for every kind of token."""
    wanted = [
        *((name, "read") for name in EVENTS.values()),
        *(one for each in PERMISSIONS.values() for one in each.items()),
    ]
    # The highest level comes last, and so stays.
    return dict(sorted(wanted, key=lambda each: (each[0], LEVELS.index(each[1]))))


@dataclass(frozen=True)
class Difference:
    missing: list[str]
    surplus: list[str]


def compare_permissions(granted: Mapping[str, str]) -> Difference:
    needed = least_permissions()
    return Difference(_beyond(needed, granted), _beyond(granted, needed))


def compare_events(subscribed: Collection[str]) -> Difference:
    return Difference(sorted(EVENTS.keys() - set(subscribed)), sorted(set(subscribed) - EVENTS.keys()))


def _beyond(these: Mapping[str, str], those: Mapping[str, str]) -> list[str]:
    return [
        f"{name} ({level})"
        for name, level in sorted(these.items())
        if LEVELS.index(level) > LEVELS.index(those.get(name, "none"))
    ]
