"""Finds durations that a controller cannot use. Most read them as Go does, with no unit above `h`."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Violation, failure
from mergeops.core.resources import Resource, leaves

# By the end of the API group: the fields that hold one.
DURATIONS = {
    "cert-manager.io": "duration renewBefore",
    "cluster.x-k8s.io": "nodeDrainTimeout nodeStartupTimeout",
    "external-secrets.io": "refreshInterval refreshTime",
    "karpenter.sh": "consolidateAfter expireAfter terminationGracePeriod",
    "secrets.hashicorp.com": "refreshAfter",
    "tekton.dev": "timeout",
    "toolkit.fluxcd.io": "interval retryInterval timeout",
    "velero.io": "backupSyncPeriod csiSnapshotTimeout itemOperationTimeout ttl validationFrequency",
}
# These hold other programs' settings.
FOREIGN_SECTIONS = {"metadata", "values", "substitute", "data", "params", "provider"}
AMOUNT = re.compile(r"(\d{1,9}) ?([A-Za-z]{0,9})")
GO_UNITS = ("ns", "us", "ms", "s", "m", "h")
# For the first letter of a unit: how many of which of Go's units it is.
IN_GO = {"d": (24, "h"), "w": (24 * 7, "h"), "y": (24 * 365, "h"), "h": (1, "h"), "s": (1, "s")}
HOURS_MINUTES_SECONDS = re.compile(r"(?:(\d{1,9})h)?(?:(\d{1,9})m)?(?:(\d{1,9})s)?")
DEFAULT_CERTIFICATE_DURATION = "2160h"


def unreadable_durations(resource: Resource) -> Iterator[Violation]:
    keys = next((keys.split() for group, keys in DURATIONS.items() if resource.group.endswith(group)), [])
    for path, _ in leaves(resource.body) if keys else ():
        if path and path[-1] in keys and FOREIGN_SECTIONS.isdisjoint(path):
            yield from _unreadable(body(resource).at(*path), resource)


def _unreadable(node: Node, resource: Resource) -> Iterator[Violation]:
    amount = AMOUNT.fullmatch(node.text)
    if not amount or amount[2] in GO_UNITS or node.text == "0":
        return
    unit = amount[2].lower()
    factor, go_unit = (1, "m") if unit.startswith("min") else IN_GO.get(unit[:1], (0, ""))
    meant = f"{int(amount[1]) * factor}{go_unit}" if factor else None
    message = (
        f"`{node.key}` is `{node.text}`, but must be in the units `h`, `m` or `s`. "
        f"Its controller cannot read {resource.label}."
    )
    hint = f" Did you mean `{meant}`?" if meant else ""
    yield Violation("invalid/value", "high", node.path, message + hint, f"{node.key}:{node.text}", meant, "failure")


def renewals_beyond_lifetime(resource: Resource) -> Iterator[Violation]:
    if (resource.group, resource.kind) != ("cert-manager.io", "Certificate"):
        return
    spec = body(resource).at("spec")
    renewal, lifetime = spec.at("renewBefore"), spec.at("duration").text or DEFAULT_CERTIFICATE_DURATION
    if 0 < _seconds(lifetime) <= _seconds(renewal.text):
        message = (
            f"`renewBefore` is `{renewal.text}`, but must be less than the certificate's duration of `{lifetime}`. "
            f"cert-manager rejects {resource.label}."
        )
        yield failure("invalid/value", renewal.path, message)


def _seconds(duration: str) -> int:
    """0 for one that is written in any other way."""
    found = HOURS_MINUTES_SECONDS.fullmatch(duration)
    hours, minutes, seconds = map(int, found.groups("0")) if found else (0, 0, 0)
    return hours * 3600 + minutes * 60 + seconds


RULES = RuleSet("kubernetes", state=[unreadable_durations, renewals_beyond_lifetime])
