"""Names a field in a way that survives a reorder: `spec.containers[name=api].image`."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from mergeops.core.resources import FieldPath, dig

# Kubernetes' own merge keys where they are not `name`, then what usually identifies an item elsewhere.
MERGE_KEYS = {
    "volumeMounts": ("mountPath",),
    "volumeDevices": ("devicePath",),
    "ports": ("containerPort", "port"),
    "hostAliases": ("ip",),
    "topologySpreadConstraints": ("topologyKey",),
}
USUAL_KEYS = ("name", "alert", "record", "job_name", "host", "path", "key", "secretKey", "id", "sid", "Sid")
PLAIN_KEY = re.compile(r"[\w$@/-]+")


class Selector(NamedTuple):
    key: str
    value: object


Step = str | int | Selector
Steps = tuple[Step, ...]


def merge_key(list_name: object, *lists: Sequence[Any]) -> str | None:
    """A key that every item has, with a value of its own in each list."""
    for key in (*MERGE_KEYS.get(str(list_name), ()), *USUAL_KEYS):
        values = [[dig(item, key) for item in items] for items in lists]
        if all(map(_can_name_items, values)):
            return key
    return None


def _can_name_items(values: list[Any]) -> bool:
    # The exact type is asked for: a sensitive Terraform value is a subclass of `str`, and must stay out of paths.
    return all(type(value) in (str, int) for value in values) and len(set(values)) == len(values)


def steps_to(body: Any, path: FieldPath) -> Steps:
    steps: list[Step] = []
    for step in path:
        key = merge_key(steps[-1] if steps else "", body) if isinstance(body, list) else None
        body = dig(body, step)
        steps.append(Selector(key, body[key]) if key and body else step)
    return tuple(steps)


def path_in(body: Any, steps: Steps) -> FieldPath:
    """The steps as indexes into this body, as far as it has them."""
    path: list[str | int] = []
    for step in steps:
        if isinstance(step, Selector):
            items = enumerate(body if isinstance(body, list) else ())
            step = next((index for index, item in items if dig(item, step.key) == step.value), -1)
        if step not in (body if isinstance(body, dict) else range(len(body)) if isinstance(body, list) else ()):
            break
        path.append(step)
        body = body[step]
    return tuple(path)


def value_at(body: Any, steps: Steps) -> Any:
    path = path_in(body, steps)
    return dig(body, *path) if len(path) == len(steps) else None


def spell(steps: Steps) -> str:
    def part(step: Step) -> str:
        if isinstance(step, Selector):
            return f"[{step.key}={step.value}]"
        return f".{step}" if isinstance(step, str) and PLAIN_KEY.fullmatch(step) else f"[{json.dumps(step)}]"

    return "".join(map(part, steps)).removeprefix(".")
