"""Judges the edited patches that a partial build leaves out, because their objects are in the part that it lacks.

A patch never becomes one of the target's objects, so no plan applies it, and its file still counts as not reviewed.
"""

from collections.abc import Iterator
from typing import Any

from mergeops.apps.comparison import TargetChange
from mergeops.apps.diff import diff_resources
from mergeops.apps.fields import steps_to
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.trace import Tracer
from mergeops.contracts.edit_rule import EditedSetting, IdleEdit, certain
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kustomize.rules.builds import PATCH_LISTS, Build


def unapplied_patches(target: TargetChange, tracer: Tracer, old: Build | None, new: Build) -> Iterator[EditedSetting]:
    if not target.now.omissions:
        return
    from mergeops.integrations.kubernetes.rules.fragments import stranded_monitors, violations_in_fragment

    for change in diff_resources(_patches(target, old) if old else [], _patches(target, new)):
        patch = change.after
        # A name may have gained a prefix or a suffix after the patch.
        if not patch or any(each.kind == patch.kind and patch.name in each.name for each in target.now.resources):
            continue
        known = {(each.rule, each.subject) for each in violations_in_fragment(change.before)} if change.before else ()
        violations = [each for each in violations_in_fragment(patch) if (each.rule, each.subject) not in known]
        violations += stranded_monitors(change.before, patch, target.now.resources) if change.before else ()
        for found in violations:
            cause = tracer.cause(change, steps_to(patch.body, found.field))
            yield certain(IdleEdit(found.rule, found.severity, found.message, patch.label, cause))


def _patches(target: TargetChange, build: Build) -> list[Resource]:
    """Those in the changed files that name their own object."""
    edited = (each for each in build.entries(*PATCH_LISTS) if (each.file or each.holder) in target.paths)
    documents = (each for entry in edited if not dig(entry.body, "target") for each in build.documents_of(entry))
    return as_resources(map(_without_directives, documents), target.target.namespace)


def _without_directives(value: Any) -> Any:
    """Without keys such as `$patch`, and without what they delete."""
    if isinstance(value, list):
        return [kept for each in value if (kept := _without_directives(each)) is not None]
    if not isinstance(value, dict):
        return value
    if value.get("$patch") == "delete":
        return None
    return {key: _without_directives(each) for key, each in value.items() if not str(key).startswith("$")}
