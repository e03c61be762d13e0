"""Finds encryption, backups and deletion protection that are turned off.

Every operator spells these its own way, so they are recognised by the words in a setting's name.
"""

import re
from collections.abc import Iterable, Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource, leaves
from mergeops.core.severity import Severity
from mergeops.integrations.kubernetes.rules.lifecycle import APP_DELETION_MARKS, KEEP_MARKS, find_mark
from mergeops.integrations.kubernetes.rules.removals import contents_of

SWITCH = r"(?:enabled?)?(?:{})(?:enabled?)?"
SAFEGUARDS = {
    "loss/encryption": (
        re.compile(SWITCH.format(r"(?:storage|disk|atrest|transit|node)?encrypt(?:ed|ion)?(?:atrest)?")),
        "data is no longer encrypted",
    ),
    "loss/backups": (
        re.compile(SWITCH.format(r"(?:automated)?backups?(?:configuration|retentionperiod)?|pointintimerecovery")),
        "lost data cannot be restored",
    ),
    "loss/deletion-protection": (
        re.compile(SWITCH.format(r"(?:deletion|delete|termination)protection")),
        "one mistake can delete the data",
    ),
}
SCHEDULE_KINDS = {"ScheduledBackup", "ReplicationSource", "RecurringJob", "BackupConfiguration", "SnapshotSchedule"}


def lost_settings(step: Transition) -> Iterator[Violation]:
    if not step.before or not step.after or step.after.kind == "CustomResourceDefinition":
        return
    if step.after.kind == "StorageClass" or contents_of(step.after):
        old, new = body(step.before), body(step.after)
        yield from switched_off((Node(value, path) for path, value in leaves(old.value)), new, if_unset="high")
        backup = ("spec", "backup")
        # An operator may move its backups to a plugin.
        if old.at(*backup) and not new.at(*backup) and not new.at("spec", "plugins"):
            yield Violation("loss/backups", "high", backup, "Backups are removed, so lost data cannot be restored.")


def switched_off(old_settings: Iterable[Node], new: Node, if_unset: Severity) -> Iterator[Violation]:
    for old in old_settings:
        is_on = old.is_true or (old.text.isdecimal() and old.text != "0")
        # An index may mean another item after the change.
        if not is_on or not old.path or not all(isinstance(step, str) for step in old.path):
            continue
        name = ".".join(map(str, old.path[-2:] if old.key == "enabled" else old.path[-1:]))
        now = new.at(*old.path)
        for rule, (pattern, effect) in SAFEGUARDS.items():
            if pattern.fullmatch(re.sub(r"[._-]", "", name).lower()) and now.text.lower() in ("", "false", "0"):
                severity = "high" if now.text else if_unset
                message = f"`{name}` is {'turned off' if now.text else 'removed'}, so {effect}."
                yield Violation(rule, severity, now.path, message, ".".join(map(str, old.path)))


def stopped_backups(step: Transition) -> Iterator[Violation]:
    if not step.before or not _schedules_backups(step.before) or _pause(step.before):
        return
    if step.after and (pause := _pause(step.after)):
        yield Violation(
            "loss/backups", "high", pause.path, "Backups are suspended, so new data cannot be restored.", fix="false"
        )
    known = {resource.identity for resource in step.all_before}
    is_replaced = any(_schedules_backups(new) and new.identity not in known for new in step.all_after)
    if not step.after and step.all_after and not is_replaced:
        yield Violation("loss/backups", "high", (), f"{step.before.label} is removed, so its backups stop.")


def _schedules_backups(resource: Resource) -> bool:
    if resource.kind == "CronJob":
        return "backup" in resource.name
    return resource.kind in SCHEDULE_KINDS or (
        resource.kind == "Schedule" and resource.group in ("velero.io", "k8up.io")
    )


def _pause(schedule: Resource) -> Node | None:
    return next((node for key in ("suspend", "paused") if (node := body(schedule).at("spec", key)).is_true), None)


def lost_prune_protection(step: Transition) -> Iterator[Violation]:
    if not step.before or not step.after or not contents_of(step.after):
        return
    for marks in (KEEP_MARKS, APP_DELETION_MARKS):
        if (mark := find_mark(step.before, marks)) and not find_mark(step.after, marks):
            message = f"`{mark.key}` no longer protects the object, so a prune or an uninstall deletes its data."
            yield Violation("loss/deletion-protection", "high", mark.path, message, mark.key)
            return


RULES = RuleSet(
    "kubernetes",
    {
        "loss/encryption": "Encryption is turned off.",
        "loss/backups": "Backups are turned off, suspended or removed.",
        "loss/deletion-protection": "Protection against deletion or pruning is taken away.",
    },
    change=[lost_settings, stopped_backups, lost_prune_protection],
)
