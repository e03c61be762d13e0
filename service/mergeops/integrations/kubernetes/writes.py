"""Sorts rendered objects into those that a deployer keeps up to date, and the hooks that it creates anew."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

from mergeops.apps.live.prediction import WriteMethod
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.unstable import GENERATED
from mergeops.contracts.writes import Write
from mergeops.core.resources import FieldPath, Resource, ResourceIdentity
from mergeops.integrations.kubernetes.expectations import is_checkable
from mergeops.integrations.kubernetes.objects import HOOK_ANNOTATIONS, annotation
from mergeops.kube.objects import Object


def writing(resources: Iterable[Resource], method_for: Callable[[Resource], WriteMethod]) -> list[Write]:
    return [Write(each, method_for(each)) for each in resources if is_checkable(each)]


def hooks_for(resources: Iterable[Resource], events: Collection[str]) -> list[Resource]:
    """The hooks that run at one of these events."""

    def events_of(resource: Resource) -> set[str]:
        return {each.strip() for key in HOOK_ANNOTATIONS for each in annotation(resource.body, key).split(",")}

    return [each for each in resources if each.family == "kubernetes" and not events_of(each).isdisjoint(events)]


def bodies_of(resources: Iterable[Resource]) -> dict[ResourceIdentity, Object]:
    return {each.identity: each.body for each in resources}


def what_is_missing(rendered: Rendered) -> str | None:
    """Why a deployer may write more than, or something other than, what was rendered."""
    if rendered.error:
        return f"It does not render. {rendered.error}"
    return next((gap.reason for gap in rendered.gaps), None)


def with_unknown_values(resource: Resource, is_unknown: Callable[[FieldPath, str], bool]) -> Resource:
    """Marks the texts that only stand in for what will be written, so that they are not taken for a change."""

    def marked(value: Any, path: FieldPath) -> Any:
        if isinstance(value, dict):
            return {key: marked(each, (*path, key)) for key, each in value.items()}
        if isinstance(value, list):
            return [marked(each, (*path, index)) for index, each in enumerate(value)]
        return GENERATED if isinstance(value, str) and is_unknown(path, value) else value

    return replace(resource, body=marked(resource.body, ()))
