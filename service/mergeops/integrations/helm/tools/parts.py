"""Shows as much of some values or objects as was asked for and fits. All that comes here is masked already."""

from collections.abc import Iterator, Sequence
from typing import Any

from mergeops.apps.edit.text.data import has, read
from mergeops.apps.edit.text.file_value import locate, parse_key
from mergeops.apps.fields import spell
from mergeops.apps.yaml_text import as_yaml
from mergeops.contracts.output import table
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, Resource, dig, items_at, leaves
from mergeops.integrations.helm.release_secrets import Mask

MAX_WHOLE_CHARS = 12_000
MAX_KEYS = 200
MAX_VALUE_CHARS = 120


def path_of(values: dict[str, Any], key: str | None) -> FieldPath:
    path = locate(values, parse_key(key)) if key else ()
    for length in range(len(path)):
        if not has(values, path[: length + 1]):
            known = ", ".join(str(step) for (step,), _ in items_at(read(values, path[:length])))
            raise InputError(f"There is no {key}. {spell(path[:length]) or 'The top level'} has: {known or 'nothing'}")
    return path


def whole_or_outline(text: str, value: Any) -> str:
    if len(text) <= MAX_WHOLE_CHARS or not isinstance(value, dict | list):
        return text
    return f"Too long to show whole. Ask for a `key`.\n{outline(value)}"


def outline(value: Any) -> str:
    return listing([f"{step}: {in_brief(member)}" for (step,), member in items_at(value)])


def matching_keys(values: dict[str, Any], path: FieldPath, word: str) -> str:
    found = ((spell(at), value) for at, value in leaves(read(values, path), path))
    return listing([f"{key}: {in_brief(value)}" for key, value in found if word.lower() in key.lower()])


def in_brief(value: Any) -> str:
    if value and isinstance(value, dict | list):
        return f"({len(value)} {'keys' if isinstance(value, dict) else 'items'})"
    text = " ".join(as_yaml(value).split())
    return text if len(text) <= MAX_VALUE_CHARS else f"{text[:MAX_VALUE_CHARS]}…"


def listing(lines: Sequence[str]) -> str:
    more = [f"… and {len(lines) - MAX_KEYS:,} more"] if len(lines) > MAX_KEYS else []
    return "\n".join([*lines[:MAX_KEYS], *more]) or "None."


def chosen(objects: Sequence[Resource], kind: str | None, name: str | None) -> list[Resource]:
    found = [each for each in objects if (kind or each.kind).lower() == each.kind.lower() and name in (None, each.name)]
    if objects and not found:
        raise InputError(f"It has no such object. It has: {', '.join(each.label for each in objects[:MAX_KEYS])}")
    return found


def manifests(objects: Sequence[Resource], mask: Mask) -> str:
    texts, size = [], 0
    for each in objects:
        texts.append(as_yaml(mask.object(each)))
        size += len(texts[-1])
        if size > MAX_WHOLE_CHARS and len(objects) > 1:
            return f"Too long to show whole. Ask for a `kind` and an `object_name`.\n{object_table(objects, mask)}"
    return "\n---\n".join(texts) or "No objects."


def object_table(objects: Sequence[Resource], mask: Mask) -> str:
    def row(each: Resource) -> Iterator[object]:
        images = (str(value) for path, value in leaves(each.body.get("spec")) if path[-1:] == ("image",) and value)
        yield from (mask.text(each.label), each.namespace, dig(each.body, "spec", "replicas"))
        yield mask.text(" ".join(dict.fromkeys(images)))

    return table(("object", "namespace", "replicas", "images"), (list(row(each)) for each in objects))
