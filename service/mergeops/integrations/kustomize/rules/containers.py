"""Finds a patch that adds a container where it was meant to change one, because the names differ."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mergeops.apps.comparison import TargetChange
from mergeops.apps.documents import load
from mergeops.apps.edit.images import Image
from mergeops.apps.fields import steps_to
from mergeops.apps.key_lines import with_key_renamed
from mergeops.apps.trace import Tracer
from mergeops.contracts.edit_rule import EditedSetting, IdleEdit, certain
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, leaves
from mergeops.core.spelling import mistyped
from mergeops.integrations.kustomize.rules.builds import PATCH_LISTS, Build
from mergeops.kube.pod_specs import CONTAINER_LISTS, containers

ADDED_CONTAINER = "effect/added-container"


def added_containers(target: TargetChange, tracer: Tracer, build: Build) -> Iterator[EditedSetting]:
    for change in (each for each in target.changes if each.after):
        now = list(containers(change.resource))
        earlier = [each.get("name") for _, each in containers(change.before)] if change.before else []
        # Where a base renames a container, the one that the patch now adds has the old name.
        if len(now) <= len(earlier) or len(now) < 2:
            continue
        for path, container in now:
            name = str(container.get("name"))
            siblings = [each for where, each in now if where[:-1] == path[:-1] and each is not container]
            meant = _meant(container, siblings)
            if not meant or not _is_only_in_patches(build, name, meant):
                continue
            new_name = meant if name in earlier else name
            culprit = next(where for where, each in now if str(each.get("name")) == new_name)
            cause = tracer.cause(change, steps_to(change.resource.body, (*culprit, "name")), is_important=True)
            message = (
                f"A patch is for the container `{name}`, which {change.resource.label} does not have, so it adds one "
                f"and leaves `{meant}` as it is."
            )
            suggestion = with_key_renamed(cause.row, name, meant) if cause.row.line.key == "name" else None
            yield certain(IdleEdit(ADDED_CONTAINER, "medium", message, change.resource.label, cause, suggestion))


def _meant(container: dict[str, Any], siblings: list[dict[str, Any]]) -> str | None:
    """None if it looks like a sidecar that was added on purpose."""
    names = [str(each.get("name")) for each in siblings]
    if found := mistyped(str(container.get("name")), names):
        return found
    if not container.get("image"):
        return next((str(each.get("name")) for each in siblings if each.get("image")), None)
    if container.keys() & {"command", "args", "ports"}:
        return None
    repository = Image.parse(str(container["image"])).repository
    twins = (each for each in siblings if Image.parse(str(each.get("image"))).repository == repository)
    return next((str(each.get("name")) for each in twins), None)


def _is_only_in_patches(build: Build, name: str, meant: str) -> bool:
    """Whether a patch names the container without the other one, which comes from a manifest."""
    patched = [_container_names(build.documents_of(each)) for each in build.entries(*PATCH_LISTS)]
    if not any(name in each and meant not in each for each in patched):
        return False
    declared = []
    for _, text in build.texts():
        with suppress(InputError):
            declared += [_container_names([each]) for each in load(text)] if meant in text else []
    holders = [each for each in declared if meant in each]
    return bool(holders) and not any(name in each for each in holders)


def _container_names(documents: Any) -> set[str]:
    return {
        str(value)
        for document in documents
        if dig(document, "kind")
        for path, value in leaves(document)
        if len(path) > 2 and path[-1] == "name" and path[-3] in CONTAINER_LISTS
    }
