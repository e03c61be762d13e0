"""Finds an edit to a manifest, a patch or an image entry that a later patch or entry overrides."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import diff_values
from mergeops.apps.documents import load
from mergeops.apps.edit.images import Image
from mergeops.apps.fields import Steps, spell, steps_to, value_at
from mergeops.apps.origin import find_origin
from mergeops.apps.source_lines import as_written
from mergeops.apps.trace import Cause, Tracer
from mergeops.contracts.edit_rule import EditedSetting, IdleEdit
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.helm.rules.edited_values import OVERRIDDEN
from mergeops.integrations.kustomize.rules.builds import PATCH_LISTS, Build
from mergeops.kube.pod_specs import containers

# A change of more lines than this is a new version of a base, whose defaults the overlays override on purpose.
MAX_EDITS = 12


class Aim(NamedTuple):
    """The rendered field that an edit is for, and what the edit would make of it."""

    resource: Resource
    steps: Steps
    value: Any


def overridden_edits(
    comparison: Comparison, target: TargetChange, tracer: Tracer, build: Build
) -> Iterator[EditedSetting]:
    for edit in tracer.edits:
        cause = tracer.first_added(edit.added) if edit.path in build.files and len(edit.added) == 1 else None
        if not cause or not cause.row.value or [cause.row.value] == [each.value for each in edit.removed]:
            continue
        if cause.row.keys == ["spec", "replicas"] and (idle := _overridden_count(target, tracer, build, cause)):
            yield EditedSetting(("line", cause.path, cause.line), partial(IdleEdit, *idle))
        elif len(edit.removed) == 1 or cause.row.keys == ["spec", "replicas"] or not target.changes:
            judge = partial(_overridden, comparison, target, tracer, build, cause)
            yield EditedSetting(("line", cause.path, cause.line), judge)


def _overridden_count(target: TargetChange, tracer: Tracer, build: Build, cause: Cause) -> IdleEdit | None:
    """A kustomization applies its `replicas` after its patches. That is certain even if the workload is remote."""
    patches = [each for each in build.entries(*PATCH_LISTS) if each.file == cause.path]
    if len(patches) != 1 or dig(patches[0].body, "target") or len(tracer.edits) > MAX_EDITS:
        return None
    holder = patches[0].holder
    counts = {
        dig(each.body, "name"): dig(each.body, "count") for each in build.entries("replicas") if each.holder == holder
    }
    for kind, name in _documents(build.tree.text(cause.path)):
        is_overridden = name in counts and str(counts[name]) != cause.row.value
        # Where the workload is rendered, the line that wins can be proved.
        if is_overridden and {kind, name} <= cause.document_names and not _made_from(target, kind, name):
            message = (
                f"`spec.replicas` of {kind}/{name} is set to {counts[name]} by `replicas` in {holder}, which wins, "
                "so this edit does nothing."
            )
            return IdleEdit(OVERRIDDEN, "medium", message, f"{kind}/{name}", cause)
    return None


def _overridden(
    comparison: Comparison, target: TargetChange, tracer: Tracer, build: Build, cause: Cause
) -> IdleEdit | None:
    is_only_edit = len(tracer.edits) == 1
    if not target.before or not target.after or len(tracer.edits) > MAX_EDITS or (is_only_edit and target.changes):
        return None
    aims = list(_entry_aims(target, build, cause) if cause.path in build.holders else _aims(comparison, target, cause))
    if not aims or not all(_is_kept(target, each) for each in aims):
        return None
    resource, steps, _ = aims[0]
    image = Image.parse(str(value_at(resource.body, steps))) if steps[-1] == "image" else Image()
    origin = find_origin(comparison.head, target.after, resource, steps, image.digest or image.tag or None)
    if not origin or not origin.is_proven or (origin.row.path, origin.row.number) == (cause.path, cause.line):
        return None
    message = (
        f"`{spell(steps)}` of {resource.label} is set again at {origin.row.path}:{origin.row.number}, which wins, "
        "so this edit does nothing."
    )
    return IdleEdit(OVERRIDDEN, "medium", message, resource.label, cause, is_already_so=all(map(_is_met, aims)))


def _is_kept(target: TargetChange, aim: Aim) -> bool:
    old, now = target.was.counterpart(aim.resource), value_at(aim.resource.body, aim.steps)
    return old is not None and now is not None and value_at(old.body, aim.steps) == now


def _is_met(aim: Aim) -> bool:
    """Whether the field has the value that the edit asks for anyway."""
    now = value_at(aim.resource.body, aim.steps)
    if aim.steps[-1] == "image" and Image.parse(str(aim.value)).tag in ("", Image.parse(str(now)).tag):
        return True
    return as_written(now) == as_written(aim.value)


def _aims(comparison: Comparison, target: TargetChange, cause: Cause) -> Iterator[Aim]:
    """For a line of a manifest, or of a patch that has the shape of one."""
    old, new = (_documents(side.tree.text(cause.path)) for side in (comparison.base, comparison.head))
    for (kind, name), document in new.items():
        fields = diff_values(old[kind, name], document) if (kind, name) in old else ()
        for field in (each for each in fields if each.steps[-1] == cause.row.line.key):
            if as_written(field.after) == cause.row.value:
                yield from (Aim(each, field.steps, field.after) for each in _made_from(target, kind, name))


def _documents(text: str) -> dict[tuple[str, str], Any]:
    with suppress(InputError):
        return {(str(dig(each, "kind")), str(dig(each, "metadata", "name"))): each for each in load(text)}
    return {}


def _made_from(target: TargetChange, kind: str | None, name: str) -> list[Resource]:
    """The rendered objects of a name, which may have gained a prefix or a suffix."""
    of_kind = [each for each in target.now.resources if kind in (None, each.kind)]
    return [each for each in of_kind if each.name == name] or [each for each in of_kind if name in each.name]


def _entry_aims(target: TargetChange, build: Build, cause: Cause) -> Iterator[Aim]:
    """For a tag in a kustomization's `images`, a count in its `replicas`, or a ConfigMap's literal."""
    key, value = cause.row.line.key, cause.row.value
    for generator in (each.body for each in build.entries("configMapGenerator") if each.holder == cause.path):
        if any(
            str(each).startswith(f"{key}=") and str(each) in cause.row.text
            for _, each in items_at(generator, "literals")
        ):
            made = _made_from(target, "ConfigMap", str(dig(generator, "name")))
            yield from (Aim(each, ("data", key), value) for each in made)
    entries = [each for each in build.entries("images", "replicas") if each.holder == cause.path]
    for entry in (each.body for each in entries if key in ("newTag", "count") and str(dig(each.body, key)) == value):
        if key == "count":
            workloads = (each for each in _made_from(target, None, str(entry["name"])) if any(containers(each)))
            yield from (Aim(each, ("spec", "replicas"), value) for each in workloads)
            continue
        name = entry.get("newName") or entry.get("name")
        for resource in target.now.resources:
            for path, container in containers(resource):
                if Image.parse(str(container.get("image"))).repository == name:
                    yield Aim(resource, steps_to(resource.body, (*path, "image")), f"{name}:{value}")
