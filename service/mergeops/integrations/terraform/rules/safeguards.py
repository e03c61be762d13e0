"""Encryption, backups, versioning, deletion protection and TLS that a change switches off or leaves out."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource, Unknown, dig
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules.addresses import is_left_behind, settings_of
from mergeops.integrations.terraform.rules.arguments import field_of, first, integer, kind_of, values
from mergeops.integrations.terraform.rules.protections import (
    ANY_KIND,
    BACKUPS,
    DELETION,
    ENCRYPTION,
    PROTECTING_KINDS,
    PROTECTIONS,
    TLS,
    VERSIONING,
    Protection,
)
from mergeops.integrations.terraform.rules.stateful import stateful

CONSEQUENCES = {
    ENCRYPTION: "the data loses its encryption at rest",
    BACKUPS: "a backup that the data could be restored from is no longer made",
    VERSIONING: "what is overwritten or deleted cannot be brought back",
    DELETION: "a guard against deleting it by mistake is gone",
    TLS: "connections may go unencrypted",
}
RETENTIONS = ("backup_retention_period", "backup_retention_days", "snapshot_retention_limit")


def switched_off(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not before or not after:
        return
    for protection in _protections(after):
        is_lost = _holds(protection, before) and _holds(protection, after) is False
        if is_lost and not _has_own_resource(protection, after, change):
            field = field_of(protection.argument, after.body, before.body)
            old, new = dig(before.body, *field), dig(after.body, *field)
            cause = f"Without `{protection.argument}`" if new is None else f"With this `{protection.argument}`"
            fix = str(not new).lower() if isinstance(new, bool) and old != new else None
            message = f"{cause}, {CONSEQUENCES[protection.rule]}."
            yield Violation(protection.rule, _severity(protection, after), field, message, protection.argument, fix)


def taken_away(change: Transition) -> Iterator[Violation]:
    before = change.before
    if not before or change.after or before.kind not in PROTECTING_KINDS or not is_left_behind(before, change):
        return
    for protection in _protections(before):
        if protection.kinds != ANY_KIND and _holds(protection, before):
            message = f"With this removed, {CONSEQUENCES[protection.rule]}."
            yield Violation(protection.rule, _severity(protection, before), (), message)


def never_on(change: Transition) -> Iterator[Violation]:
    """A new resource has nothing to lose yet, so it counts only if it expressly turns down encryption or backups."""
    if change.before or not change.after:
        return
    for protection in _protections(change.after):
        is_declined = values(change.after.body, protection.argument) and _holds(protection, change.after) is False
        if is_declined and (protection.rule == ENCRYPTION or protection.argument in RETENTIONS):
            what = "encryption at rest" if protection.rule == ENCRYPTION else "backups"
            field = field_of(protection.argument, change.after.body)
            yield Violation(protection.rule, "medium", field, f"It is created without {what}.", protection.argument)


def shorter_retention(change: Transition) -> Iterator[Violation]:
    if not change.before or not change.after:
        return
    for argument in RETENTIONS:
        old, new = (integer(first(side.body, argument)) for side in (change.before, change.after))
        if old and new and new < old:
            message = f"Backups are kept for {new} days instead of {old}, and older ones are deleted."
            yield Violation(BACKUPS, "medium" if change.is_production else "low", (argument,), message, argument)


def _protections(resource: Resource) -> list[Protection]:
    kind = kind_of(resource)
    return [found for found in PROTECTIONS if found.kinds == ANY_KIND or kind in found.kinds.split()]


def _holds(protection: Protection, resource: Resource) -> bool | None:
    """None if that is unknown."""
    found = values(resource.body, protection.argument)
    if any(isinstance(value, Unknown) for value in found):
        return None
    combine = any if protection.argument.endswith("*") else all
    return combine(map(protection.holds, found)) if found else protection.by_default


def _has_own_resource(protection: Protection, resource: Resource, change: Transition) -> bool:
    """The AWS provider has been moving a bucket's blocks out into resources such as `aws_s3_bucket_versioning`."""
    kind = f"{resource.kind}_{protection.argument.partition('.')[0]}"
    settings = (setting for setting in settings_of(resource, change) if setting.kind == kind)
    return any(
        _holds(own, setting) is not False
        for setting in settings
        for own in _protections(setting)
        if own.rule == protection.rule
    )


def _severity(protection: Protection, resource: Resource) -> Severity:
    held = stateful(resource)
    holds_no_data = protection.rule == DELETION and not held and resource.kind not in PROTECTING_KINDS
    return "medium" if holds_no_data or (held and not held.is_precious) else "high"


RULES = RuleSet(
    "terraform",
    {
        ENCRYPTION: "Encryption at rest is switched off.",
        BACKUPS: "Backups are switched off or kept for less time.",
        VERSIONING: "A bucket's versioning is switched off.",
        DELETION: "A guard against deletion is lifted.",
        TLS: "Connections that had to use TLS no longer do.",
    },
    change=[switched_off, taken_away, never_on, shorter_retention],
)
