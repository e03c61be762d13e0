"""Says which differences in a resource's body are known to mean nothing. Any other difference is a change."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from mergeops.apps import unordered_lists as known
from mergeops.apps.fields import Steps
from mergeops.core.resources import Resource, dig

CONTAINER_LISTS = ("containers", "initContainers")
VARIABLE_REFERENCE = re.compile(r"\$\(([^()]+)\)")
# Ends each key of a path that is being matched. A dot could not, as keys hold dots.
KEY_END = "\0"
WILDCARDS = {"*": f"[^{KEY_END}]*{KEY_END}", "**": f"(?:[^{KEY_END}]*{KEY_END})*"}


def is_unordered(resource: Resource, steps: Steps, *sides: Sequence[Any]) -> bool:
    """Whether the list at these steps means the same in any order, given the items that it has on each side."""
    if _matches(steps, _in_containers(resource, "env")):
        return all(_variables_are_independent(variables) for variables in sides)
    if resource.family == "workflow" and _matches(steps, known.WORKFLOW_FILTERS):
        return not any(str(pattern).startswith("!") for patterns in sides for pattern in patterns)
    if _matches(steps, _in_containers(resource, "volumeMounts")):
        return all(_are_distinct(mounts, "mountPath") for mounts in sides)
    if _matches(steps, _in_pod_spec(resource, "volumes")):
        return all(_are_distinct(volumes, "name") for volumes in sides)
    return _matches(steps, _unordered_paths(resource))


def is_null_absent(resource: Resource, steps: Steps) -> bool:
    """Whether a null at these steps is the same as no key.

    It is not in Helm values, where it deletes the chart's default, nor in a workflow, where `pull_request:` is
    a trigger. A custom resource may hold either of those.
    """
    return resource.family == "chart" or _is_read_into_go_types(resource, steps)


def is_empty_list_absent(resource: Resource, steps: Steps) -> bool:
    """Whether `[]` at these steps is the same as no key. Charts often write it in a pod's spec."""
    paths = (*_in_pod_spec(resource, "*"), *_in_containers(resource, "*"))
    return _matches(steps, paths)


def has_one_number_type(resource: Resource, steps: Steps) -> bool:
    """Whether `1` and `1.0` at these steps are the same value."""
    return resource.family == "terraform" or _is_read_into_go_types(resource, steps)


def _is_read_into_go_types(resource: Resource, steps: Steps) -> bool:
    if resource.family != "kubernetes":
        return False
    if resource.group in known.BUILT_IN_GROUPS or steps[:1] in (("metadata",), ("status",)):
        return True
    return _matches(steps, _in_pod_spec(resource, "**"))


def _unordered_paths(resource: Resource) -> tuple[str, ...]:
    if resource.family == "workflow":
        return known.WORKFLOW
    if resource.family == "terraform":
        return _terraform_paths(resource.kind.removeprefix("data."))
    if resource.family != "kubernetes":
        return ()
    return (
        *known.IN_ANY_OBJECT,
        *known.KUBERNETES.get((resource.group, resource.kind), ()),
        *_in_pod_spec(resource, *known.IN_POD_SPEC),
        *_in_containers(resource, *known.IN_CONTAINER),
        *(known.SELECTOR_EXPRESSIONS if resource.group in known.BUILT_IN_GROUPS else ()),
    )


@lru_cache(maxsize=1024)
def _terraform_paths(resource_type: str) -> tuple[str, ...]:
    paths = list(known.IN_ANY_TERRAFORM_BLOCK)
    for pattern, own_paths in known.TERRAFORM.items():
        if fnmatchcase(resource_type, pattern):
            paths += own_paths
    return tuple(paths)


def _in_pod_spec(resource: Resource, *paths: str) -> tuple[str, ...]:
    spec = known.POD_SPECS.get((resource.group, resource.kind)) if resource.family == "kubernetes" else None
    return tuple(f"{spec}.{path}" for path in paths) if spec else ()


def _in_containers(resource: Resource, *paths: str) -> tuple[str, ...]:
    return _in_pod_spec(resource, *(f"{containers}.{path}" for containers in CONTAINER_LISTS for path in paths))


def _variables_are_independent(variables: Sequence[Any]) -> bool:
    """Of two variables with one name the last wins, and `$(NAME)` sees only the variables above it."""
    names = {str(dig(each, "name")) for each in variables}
    for variable in variables:
        referred_to = VARIABLE_REFERENCE.findall(str(dig(variable, "value")))
        if any(name in names and name != dig(variable, "name") for name in referred_to):
            return False
    return _are_distinct(variables, "name")


def _are_distinct(items: Sequence[Any], key: str) -> bool:
    return len({str(dig(item, key)) for item in items}) == len(items)


def _matches(steps: Steps, paths: tuple[str, ...]) -> bool:
    if not paths:
        return False
    keys = "".join(step + KEY_END for step in steps if isinstance(step, str))
    return bool(_compiled(paths).fullmatch(keys))


@lru_cache(maxsize=1024)
def _compiled(paths: tuple[str, ...]) -> re.Pattern[str]:
    def expression(path: str) -> str:
        return "".join(WILDCARDS.get(key) or re.escape(key) + KEY_END for key in path.split("."))

    return re.compile("|".join(map(expression, paths)))
