"""Puts a HelmRelease's values together from `valuesFrom` and `values`, as helm-controller does."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from mergeops.apps.documents import load_mapping, overlay
from mergeops.apps.render.rendered import fingerprint_of
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, Resource, dig, items_at
from mergeops.integrations.flux.render.artifacts import Find

KEY = re.compile(r"((?:\\.|[^\\.=,\[])+)((?:\[[0-9]+\])*)([.=])", re.DOTALL)
VALUE = re.compile(r"\{(?P<items>(?:\\.|[^\\}])*)\},?|(?!\{)(?P<scalar>(?:\\.|[^\\,])*),?", re.DOTALL)
ITEM = re.compile(r"((?:\\.|[^\\,])*),", re.DOTALL)
ESCAPE = re.compile(r"\\(.)", re.DOTALL)
INTEGER = re.compile(r"0|[-+][0-9]{1,18}|[1-9][0-9]{0,17}")
CONSTANTS = {"true": True, "false": False, "null": None}
MAX_INDEX = 65536


@dataclass(frozen=True)
class UnseenValues:
    """An entry of `valuesFrom` whose content is secret, encrypted or not in git."""

    holder: str
    is_in_git: bool
    is_one_value: bool
    digest: str
    """Of the entry, of its content if that is in git, and of the values that it may override."""


@dataclass
class Values:
    merged: dict[str, Any] = field(default_factory=dict)
    unseen: list[UnseenValues] = field(default_factory=list)
    layers: list[dict[str, Any]] = field(default_factory=list)
    """The whole mappings that were merged, in their order. An entry with a `targetPath` is not among them."""


def values_of(release: Resource, find: Find, *, with_placeholders: bool = True) -> Values:
    """An unseen value with a `targetPath` becomes `${NAME.KEY}`, as charts often require such a value to be set."""
    inline = dig(release.body, "spec", "values")
    inline = _unshared(inline) if isinstance(inline, dict) else {}
    values = Values()
    for _, reference in items_at(release.body, "spec", "valuesFrom"):
        try:
            text = _text(reference, release.namespace, find, values, with_placeholders)
            if text is not None:
                values.merged = _with_entry(values.merged, inline, reference, text)
                values.layers += [] if dig(reference, "targetPath") else [load_mapping(text)]
        except InputError as error:
            holder = f"{dig(reference, 'kind')} {dig(reference, 'name')}"
            raise InputError(f"{release.label} cannot take values from {holder}: {error}.") from error
    values.merged = overlay(values.merged, inline)
    values.layers.append(inline)
    return values


def values_key(reference: Any) -> str:
    return str(dig(reference, "valuesKey") or "values.yaml")


def _text(reference: Any, namespace: str | None, find: Find, values: Values, with_placeholders: bool) -> str | None:
    kind, name, key = str(dig(reference, "kind")), str(dig(reference, "name")), values_key(reference)
    holder = find(kind, name, namespace) if kind in ("ConfigMap", "Secret") else None
    if holder and key in holder.data:
        return holder.data[key]
    if holder and key not in holder.hidden:
        if dig(reference, "optional"):
            return None
        raise InputError(f"it has no key {key}")

    hidden = holder.hidden[key] if holder else {}
    is_one_value = bool(dig(reference, "targetPath"))
    if is_one_value:
        overridable = None
    elif hidden.get("paths") is None:
        overridable = values.merged
    else:
        overridable = {repr(path): dig(values.merged, *path) for path in hidden["paths"]}
    digest = fingerprint_of(reference, hidden, overridable)
    values.unseen.append(UnseenValues(f"{kind} {name}", bool(holder), is_one_value, digest))
    return f"${{{name}.{key}}}" if is_one_value and with_placeholders else None


def _with_entry(merged: dict[str, Any], inline: dict[str, Any], reference: Any, text: str) -> dict[str, Any]:
    target_path = dig(reference, "targetPath")
    if not target_path:
        return overlay(merged, _unshared(load_mapping(text)))
    # Flux lays the inline values over the result once more at the end. A `targetPath` beats them only where it writes
    # into a mapping that the result shares with them: a nested one that no earlier entry has.
    # `overlay` shares the same ones.
    merged = overlay(merged, inline)
    for path, value in settings_at(str(target_path), text, is_literal=bool(dig(reference, "literal"))):
        set_in_place(merged, path, value)
    return merged


def _unshared(values: dict[str, Any]) -> dict[str, Any]:
    """A copy that may be changed, in which a YAML anchor and its aliases are separate values."""
    return dict(json.loads(json.dumps(values)))


def settings_at(target_path: str, text: str, *, is_literal: bool) -> list[tuple[FieldPath, Any]]:
    """There may be several, because a comma in the value starts another setting."""
    is_quoted = text[:1] in ("'", '"') and text[-1] == text[0]
    if is_literal:
        text = re.sub(r"[\\,{}]", lambda special: f"\\{special[0]}", text)
    elif is_quoted:
        text = text.strip("'\"")
    as_value = _unescaped if is_literal or is_quoted else _typed

    settings: list[tuple[FieldPath, Any]] = []
    line, position = f"{target_path}={text}", 0
    while position < len(line):
        path, position = _path(line, position)
        value = VALUE.match(line, position)
        if not value:
            raise InputError("its list has no closing brace")
        if value["items"] is None:
            settings.append((path, as_value(value["scalar"])))
        else:
            settings.append((path, [as_value(each) for each in ITEM.findall(value["items"] + ",")]))
        position = value.end()
    return settings


def set_in_place(values: dict[str, Any], path: FieldPath, value: Any) -> None:
    holder: Any = values
    for at, step in enumerate(path):
        if type(holder) is not (list if isinstance(step, int) else dict):
            raise InputError("its path leads through a value of another type")
        if isinstance(step, int) and isinstance(holder, list):
            holder.extend([None] * (step + 1 - len(holder)))
        if at == len(path) - 1:
            holder[step] = value
            return
        if dig(holder, step) is None:
            holder[step] = [] if isinstance(path[at + 1], int) else {}
        holder = holder[step]


def _path(line: str, position: int) -> tuple[FieldPath, int]:
    steps: list[str | int] = []
    while key := KEY.match(line, position):
        indexes = [int(each[:9]) for each in re.findall("[0-9]+", key[2])]
        if any(index > MAX_INDEX for index in indexes):
            raise InputError(f"its path has an index above {MAX_INDEX}")
        steps += [_unescaped(key[1]), *indexes]
        position = key.end()
        if key[3] == "=":
            return tuple(steps), position
    raise InputError("it does not read as `key=value`. If the value has a comma, set `literal: true`")


def _unescaped(text: str) -> Any:
    return ESCAPE.sub(r"\1", text)


def _typed(written: str) -> Any:
    text = _unescaped(written)
    return int(text) if INTEGER.fullmatch(text) else CONSTANTS.get(text.lower(), text)
