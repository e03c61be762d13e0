"""Sets the key that a person names, in the file that they name. Nothing is rendered.

A key is read as people type it: `a.b`, `a[0].b`, `a[name=x].b` or `a["x.y"]`.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from mergeops.apps.documents import CONSTANTS, plain_scalar
from mergeops.apps.edit.text.data import Verbatim, as_parsed, differences, has, opened, read
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.text.hcl_editor import SECTIONS
from mergeops.apps.edit.text.template_file import (
    entries_in,
    is_template,
    spelled,
    value_span,
    with_line,
    with_written_value,
)
from mergeops.apps.fields import Selector, Step, Steps, spell, steps_to
from mergeops.apps.source_lines import Row, as_written
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import FieldPath, dig

MAX_STEPS = 40
STEP = re.compile(
    r"""\[(?P<index>[0-9]{1,9})\]
      | \[(?P<field>[\w./-]+)=(?P<wanted>[^\]]+)\]
      | \[(?P<quote>["'])(?P<bracketed>.+?)(?P=quote)\]
      | (?:^|(?<=.)\.)(?: "(?P<quoted>[^"]+)" | (?P<word>(?:\\\.|[^.\[\]"])+) )""",
    re.VERBOSE,
)
# Kubernetes keeps these flat, so a dot in a new key is part of its name.
FLAT_MAPPING = re.compile(r"(annotations|labels|nodeSelector)$", re.IGNORECASE)

KEYWORDS = {"true": True, "false": False, "null": None}
# A number that loses nothing by being read as one, as `1.10` and `0644` would.
EXACT_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{0,8}[1-9])?")
ANY_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,18})?")
IMAGE_KEY = re.compile(r"(^|[_-])(tag|image|digest|sha)$|[a-z](Tag|Image|Digest)$")
VERSION_KEY = re.compile(r"(version|revision)$", re.IGNORECASE)

# These would parse as YAML by accident, as one long string or a few stray keys.
OTHER_FORMATS = (".tf", ".tofu", ".lock.hcl", ".toml", ".ini", ".env", ".properties", ".md", ".txt", ".sh", ".tpl")
YAML_KEY = re.compile(rb"^[\w.-]+: ", re.MULTILINE)
ASSIGNMENT = re.compile(rb"^(export )?\w+=", re.MULTILINE)


class Word(str):
    """A name between dots, which may turn out to be only a part of a key."""


def parse_key(key: str) -> Steps:
    found = list(STEP.finditer(key))
    if not key.isprintable() or not 0 < len(found) <= MAX_STEPS or "".join(each[0] for each in found) != key:
        raise InputError(f'{key!a} is not a key. Write it like a.b, a[0].b, a[name=x].b or a["x.y"].')
    return tuple(map(_step, found))


def locate(data: Any, steps: Steps) -> FieldPath:
    """The path that the steps mean in this data. Its end need not exist yet."""
    readings = list(_readings(data, steps, ()))
    fewest = min(len(rest) for _, rest in readings)
    best = [_completed(data, path, rest) for path, rest in readings if len(rest) == fewest]
    if len(best) > 1:
        raise ChoiceNeededError("That could be several keys. Which do you mean?", [*map(_bracketed, best)])
    return best[0]


def steps_missing(data: Any, steps: Steps) -> int:
    return min(len(rest) for _, rest in _readings(data, steps, ()))


def _step(found: re.Match[str]) -> Step:
    if found["index"]:
        return int(found["index"])
    if found["field"]:
        return Selector(found["field"], found["wanted"].strip("\"'"))
    return found["bracketed"] or found["quoted"] or Word(found["word"].replace("\\.", "."))


def _readings(data: Any, steps: Steps, path: FieldPath) -> Iterator[tuple[FieldPath, Steps]]:
    """Each path that exists and can go no further, with the steps that are left."""
    onward = list(_next_steps(opened(data), steps)) if steps else []
    if not onward:
        yield path, steps
    for step, used in onward:
        yield from _readings(read(data, (step,)), steps[used:], (*path, step))


def _next_steps(data: Any, steps: Steps) -> Iterator[tuple[str | int, int]]:
    """Each member that the steps may begin with, and how many of them it takes."""
    first = steps[0]
    if isinstance(data, dict):
        for count in range(1, len(steps) + 1):
            if (name := _joined(steps[:count])) is not None and name in data:
                yield name, count
    elif isinstance(data, list) and isinstance(first, Selector):
        yield from ((at, 1) for at, item in enumerate(data) if as_written(dig(item, first.key)) == first.value)
    elif isinstance(data, list) and re.fullmatch("[0-9]{1,9}", str(first)) and has(data, (int(str(first)),)):
        yield int(str(first)), 1


def _joined(steps: Sequence[Step]) -> str | None:
    is_name = all(isinstance(step, Word if len(steps) > 1 else str) for step in steps)
    return ".".join(map(str, steps)) if is_name else None


def _completed(data: Any, path: FieldPath, rest: Steps) -> FieldPath:
    for at, step in enumerate(rest):
        if isinstance(step, Selector):
            raise InputError(f"{spell(path) or 'The file'} has no item whose {step.key} is {step.value}.")
        is_flat = FLAT_MAPPING.search(str(path[-1:] and path[-1])) or (path == ("data",) and dig(data, "kind"))
        if is_flat and (name := _joined(rest[at:])):
            return (*path, name)
        _check_room(opened(read(data, path)), path, step)
        path = (*path, step if isinstance(step, int) else str(step))
    return path


def _check_room(holder: Any, path: FieldPath, step: str | int) -> None:
    where = spell(path) or "The file"
    if not isinstance(holder, dict | list | None):
        raise InputError(f"{where} is a single value, so it cannot hold {spell((step,))}.")
    if holder is not None and isinstance(holder, list) != isinstance(step, int):
        kind = "a list: name an item by [0] or [name=x]" if isinstance(holder, list) else "not a list"
        raise InputError(f"{where} is {kind}.")
    if isinstance(step, int) and step > len(holder or ()):
        raise InputError(f"{where} has no item {step}.")


def _bracketed(path: FieldPath) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f'["{step}"]' for step in path)


def set_value(file: DataFile, key: str, text: str) -> tuple[DataFile, list[str]]:
    """Gives the edited file, and warnings."""
    if is_template(file.path, file.content):
        return _set_in_template(file, key, text), []
    document, data, path = find_key(file, key)
    old = read(data, path)
    if isinstance(old, dict | list):
        raise InputError(f"{key} is a {'list' if isinstance(old, list) else 'mapping'}. Name one value in it.")
    value = parse_user_value(text, path, old)
    if has(data, path) and not list(differences(old, as_parsed(value))):
        return file, []
    edited = file.with_value(document, path, value)
    return edited, anchor_warnings(file, edited, document, path)


def find_key(file: DataFile, key: str) -> tuple[int, Any, FieldPath]:
    """The index of the document that a key means, that document's data, and the path in it."""
    if is_template(file.path, file.content):
        raise InputError(f"{file.path} is a template. Edit it by hand.")
    # Helmfile's environment values are YAML, and are often called `.env`.
    is_yaml_env = file.path.endswith(".env") and YAML_KEY.search(file.content) and not ASSIGNMENT.search(file.content)
    if file.path.lower().endswith(OTHER_FORMATS) and not is_yaml_env:
        raise InputError(f"{file.path} is not a YAML, JSON or tfvars file.")
    document, steps = _choose_document(file, parse_key(key))
    data = dig(list(file.documents), document)
    return document, data, locate(data, steps)


def anchor_warnings(file: DataFile, edited: DataFile, document: int, path: FieldPath) -> list[str]:
    others = [spell(steps_to(file.documents[document], each[1:])) for each in file.also_changed(edited, document, path)]
    return [f"Through a YAML anchor, this also changes {', '.join(others)}."] if others else []


def _set_in_template(file: DataFile, key: str, text: str) -> DataFile:
    """Only a line that is there, and that has a value of its own, can be set."""
    rows = [row for row in entries_in(file.path, file.content) if row.value and _is_at(row, parse_key(key))]
    if len(rows) != 1:
        found = f"lines {', '.join(str(row.number) for row in rows)} all set" if rows else "no line sets"
        raise InputError(f"{file.path} is a template, and {found} {key}. Edit it by hand.")
    [row] = rows
    if "{{" in row.value or row.value[0] in "|>[{":
        raise InputError(f"Line {row.number} of {file.path} does not give {key} one value of its own. Edit it by hand.")
    old = row.value if row.text[value_span(row)[0]] in "\"'" else plain_scalar(row.value)
    written = spelled(parse_user_value(text, tuple(row.keys), old), row)
    return DataFile(file.path, with_line(file.content, row.number, with_written_value(row, written)))


def _is_at(row: Row, steps: Steps) -> bool:
    names = {word.strip("\"'") for scope in row.scopes for word in scope.names.split()}
    keys = [str(step) for step in steps if not isinstance(step, Selector)]
    items = (step.value for step in steps if isinstance(step, Selector))
    return ".".join(row.keys) == ".".join(keys) and names.issuperset(items)


def has_key(file: DataFile, key: str) -> bool:
    if is_template(file.path, file.content):
        return any(_is_at(row, parse_key(key)) for row in entries_in(file.path, file.content))
    document, steps = _choose_document(file, parse_key(key))
    return not steps_missing(dig(list(file.documents), document), steps)


def _choose_document(file: DataFile, steps: Steps) -> tuple[int, Steps]:
    """The one that has most of the key. The key may begin by naming one: `[1]`, `[kind=Service]` or `[name=api]`."""
    documents = dict(enumerate(file.documents))
    if file.path.endswith(".hcl"):
        return 0, _in_section(documents[0], steps)
    if len(documents) < 2:
        return 0, steps
    while len(steps) > 1 and isinstance(first := steps[0], int | Selector):
        documents = {at: each for at, each in documents.items() if first in _names(at, each)}
        steps = steps[1:]
    missing = {at: steps_missing(each, steps) for at, each in documents.items()}
    closest = [at for at in missing if missing[at] == min(missing.values())]
    if len(closest) == 1:
        return closest[0], steps
    choices = [f"{spell((at, *steps))} ({_title(file.documents[at])})" for at in closest or range(len(file.documents))]
    raise ChoiceNeededError(f"{file.path} holds several documents. Which key do you mean?", choices)


def _in_section(data: Any, steps: Steps) -> Steps:
    """In a file of Terragrunt's, `size` means `inputs.size` or `locals.size`, whichever the file has."""
    if steps[0] in (*data, *SECTIONS):
        return steps
    present = [each for each in SECTIONS if each in data] or SECTIONS
    return min(((each, *steps) for each in present), key=lambda each: steps_missing(data, each))


def _names(index: int, document: Any) -> Sequence[int | Selector]:
    return index, Selector("kind", dig(document, "kind")), Selector("name", dig(document, "metadata", "name"))


def _title(document: Any) -> str:
    return (
        "/".join(str(each) for each in (dig(document, "kind"), dig(document, "metadata", "name")) if each) or "unnamed"
    )


def parse_user_value(text: str, path: FieldPath, old: Any) -> Any:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        with suppress(ValueError):
            return json.loads(text)
        return text[1:-1]
    if isinstance(old, bool) and isinstance(switch := CONSTANTS.get(text), bool):
        return switch  # The string "no" would count as true.
    if isinstance(old, str) or _takes_strings(path) or _is_version(text, path, old):
        return text
    if (ANY_NUMBER if isinstance(old, int | float) else EXACT_NUMBER).fullmatch(text):
        return Verbatim(text)
    return KEYWORDS.get(text, text)


def _takes_strings(path: FieldPath) -> bool:
    holder, key = ("", *map(str, path))[-2:]
    is_variable = key == "value" and path[-3:-2] == ("env",) and holder.isdigit()
    return is_variable or bool(IMAGE_KEY.search(key) or FLAT_MAPPING.search(holder))


def _is_version(text: str, path: FieldPath, old: Any) -> bool:
    """A format's own `version: 2` stays a number."""
    return bool(VERSION_KEY.search(str(path[-1]))) and not (isinstance(old, int) and re.fullmatch("[1-9][0-9]*", text))
