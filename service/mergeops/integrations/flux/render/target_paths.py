"""Sets a value at a `targetPath`. Flux joins path and value with `=`, and reads the result as Helm reads `--set`."""

import re
from typing import Any

from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig

KEY = re.compile(r"((?:\\.|[^\\.=,\[])+)((?:\[[0-9]+\])*)([.=])", re.DOTALL)
VALUE = re.compile(r"\{(?P<items>(?:\\.|[^\\}])*)\},?|(?!\{)(?P<scalar>(?:\\.|[^\\,])*),?", re.DOTALL)
ITEM = re.compile(r"((?:\\.|[^\\,])*),", re.DOTALL)
ESCAPE = re.compile(r"\\(.)", re.DOTALL)
INTEGER = re.compile(r"0|[-+][0-9]{1,18}|[1-9][0-9]{0,17}")
CONSTANTS = {"true": True, "false": False, "null": None}
MAX_INDEX = 65536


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
