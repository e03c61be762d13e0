"""Finds values that cost a release its data, its safeguards or, in production, its replicas."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.helm.rules.sections import off_switch, sections_by_name
from mergeops.integrations.kubernetes.rules import safeguards
from mergeops.integrations.kubernetes.rules.pod_parts import Part
from mergeops.integrations.kubernetes.rules.scaling import scaled_to_zero
from mergeops.integrations.kubernetes.rules.sections import sections, setting_name
from mergeops.integrations.kubernetes.rules.storage import shrunk

PERSISTENCE = re.compile(r"persistence|persistentVolume(?:Claim)?|pvc|dataStorage|volumeClaimTemplates?", re.IGNORECASE)
SIZES = [("size",), ("spec", "resources", "requests", "storage")]
CLAIM_TYPES = ("", "pvc", "persistentvolumeclaim", "statefulset", "sts")


def lost_volumes(step: Transition) -> Iterator[Violation]:
    old, new = _volumes(step.before), _volumes(step.after)
    for name, volume in old.items():
        if name in new:
            yield from _changed_volume(name, volume.node, new[name].node)
        elif step.after:
            yield _dropped_volume(volume, step.after)
    if not step.after and (owned := [volume.label for volume in old.values() if not _outlives_release(volume.node)]):
        yield Violation("loss/removed", "high", (), f"Removing the release may delete the data of {', '.join(owned)}.")


def _volumes(values: Resource | None) -> dict[str, Part]:
    return {section.name: section for section in sections(values) if _is_volume(section.node)}


def _is_volume(node: Node) -> bool:
    """A section such as `persistence`, or one of several named volumes inside it."""
    if node.at("type").text.lower() not in CLAIM_TYPES:
        return False
    is_claim = bool(node.at("existingClaim")) or any(node.at(*size) for size in SIZES)
    is_named = any(PERSISTENCE.fullmatch(str(step)) for step in node.path[-2:])
    return is_named and (is_claim or (node.at("enabled").is_true and bool(PERSISTENCE.fullmatch(node.key))))


def _outlives_release(volume: Node) -> bool:
    is_kept = volume.at("annotations", "helm.sh/resource-policy").text == "keep" or volume.at("retain").is_true
    return is_kept or bool(volume.at("existingClaim"))


def _dropped_volume(volume: Part, after: Resource) -> Violation:
    now = body(after).at(*volume.node.path)
    message = f"{volume.label} no longer asks for its volume, so the release loses the data on it."
    if (switch := off_switch(after, now.path)) is not None:
        return Violation("loss/persistence", "high", switch.path, message, volume.name)
    if now.at("type").text.lower() not in CLAIM_TYPES:
        return Violation("loss/persistence", "high", now.at("type").path, message, volume.name)
    # While some of the section remains, the chart's default may still be a volume.
    severity: Severity = "medium" if now or _outlives_release(volume.node) else "high"
    return Violation("loss/persistence", severity, now.path, message, volume.name)


def _changed_volume(name: str, old: Node, new: Node) -> Iterator[Violation]:
    for size in SIZES:
        yield from shrunk(old.at(*size), new.at(*size), name)
    if (claim := new.at("existingClaim")).text != old.at("existingClaim").text:
        message = f"`{name}` moves to another claim, and leaves its data behind."
        yield Violation("loss/persistence", "medium", claim.path, message, name)
    for path in (("storageClass",), ("storageClassName",), ("spec", "storageClassName")):
        if old.at(*path) and new.at(*path) and old.at(*path).text != new.at(*path).text:
            message = f"The storage class of `{name}` cannot be changed unless its volume is deleted first."
            yield Violation("loss/immutable-field", "high", new.at(*path).path, message, name)


def disabled_default_volumes(step: Transition) -> Iterator[Violation]:
    """Turning off what was left to the chart suggests that the chart had it on."""
    known = _volumes(step.before)
    for section in sections(step.after) if step.before else ():
        for setting in section.node:
            name, switch = setting_name(section, setting.key), setting.at("enabled")
            was_unset = name not in known and not body(step.before).at(*switch.path).text
            if PERSISTENCE.fullmatch(setting.key) and switch.is_false and was_unset:
                message = f"`{name}` is turned off, so if the chart had a volume by default, its data is lost."
                yield Violation("loss/persistence", "medium", switch.path, message, name)


def lost_safeguards(step: Transition) -> Iterator[Violation]:
    if step.after:
        settings = (setting for section in sections(step.before) for setting in section.node)
        yield from safeguards.switched_off(settings, body(step.after), if_unset="medium")


def stopped_workloads(step: Transition) -> Iterator[Violation]:
    if not step.is_production or not step.before:
        return
    old = sections_by_name(step.before)
    for section in sections(step.after):
        is_autoscaled = any(section.node.at(key, "enabled").is_true for key in ("autoscaling", "keda"))
        if not is_autoscaled and off_switch(step.before, section.node.path) is None:
            for key in ("replicas", "replicaCount"):
                before = old[section.name].node.at(key) if section.name in old else Node(None)
                yield from scaled_to_zero(before, section.node.at(key), setting_name(section, key))


RULES = RuleSet(
    "values",
    change=[lost_volumes, disabled_default_volumes, lost_safeguards, stopped_workloads],
)
