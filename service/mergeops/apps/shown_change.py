"""A changed field or a new resource as a reviewer may see it: redacted, and cut to a readable length."""

import json
import re
from collections.abc import Iterable
from os.path import commonprefix
from typing import Any

import yaml

from mergeops.apps.diff import FieldChange
from mergeops.apps.display import shown
from mergeops.apps.documents import plain_scalar
from mergeops.apps.fields import Steps, merge_key, value_at
from mergeops.apps.text_diff import clipped, line_diff
from mergeops.core.resources import FieldPath, Resource, dig
from mergeops.core.text import REDACTED
from mergeops.secrets.redactor import Redactor

MAX_BODY_LINES = 60
MAX_BODY_CHARS = 4000
# A text is cut on its own first, so that one file in a ConfigMap does not push out the others.
MAX_TEXT_LINES = 20
# The heading above the body has the name and the namespace.
UNSHOWN_METADATA = ("name", "namespace", "managedFields", "creationTimestamp")
# For any of these, libyaml would fail, or would quote a whole text and put it on one line.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff\U00010000-\U0010ffff]")

MAX_TEXT_CHARS = 2000
# Up to this length, the two sides are shown whole, side by side.
MAX_INLINE_CHARS = 140
MAX_ITEM_CHARS = 80


def shown_body(resource: Resource, redactor: Redactor, secret_fields: Iterable[FieldPath]) -> str | None:
    """Return it as YAML, or None if it is empty. `secret_fields` are hidden even if redaction finds nothing in them."""
    body = _essentials(resource) if resource.family == "kubernetes" else resource.body
    if not body:
        return None
    visible = shown(resource, (), body, redactor)
    for path in secret_fields:
        if isinstance(value := dig(visible, *path), str) and REDACTED not in value:
            dig(visible, *path[:-1])[path[-1]] = REDACTED
    visible = _shortened(visible, redactor)
    lines = yaml.dump(visible, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000).splitlines()
    kept: list[str] = []
    size = 0
    for line in map(clipped, lines[:MAX_BODY_LINES]):
        size += len(line) + 1
        if size > MAX_BODY_CHARS:
            break
        kept.append(line)
    return "\n".join(_with_count(kept, len(lines)))


def _essentials(resource: Resource) -> dict[str, Any]:
    """What the object does comes first, and its labels last."""
    body = {key: value for key, value in resource.body.items() if key not in ("kind", "metadata", "status")}
    spec = body.get("spec")
    if resource.kind == "CustomResourceDefinition" and isinstance(spec, dict):
        body["spec"] = {key: _without_schemas(value) if key == "versions" else value for key, value in spec.items()}
    metadata = resource.body.get("metadata")
    if isinstance(metadata, dict):
        rest = {key: value for key, value in metadata.items() if value and key not in UNSHOWN_METADATA}
        body |= {"metadata": rest} if rest else {}
    return body


def _without_schemas(versions: Any) -> Any:
    if not isinstance(versions, list):
        return versions
    return [
        each | {"schema": "(not shown)"} if isinstance(each, dict) and "schema" in each else each for each in versions
    ]


def _shortened(value: Any, redactor: Redactor) -> Any:
    """Also redacts the keys, as the path of a changed field is."""
    if isinstance(value, dict):
        return {_printable(redactor.text(str(key))): _shortened(member, redactor) for key, member in value.items()}
    if isinstance(value, list):
        return [_shortened(item, redactor) for item in value]
    if not isinstance(value, str):
        return value
    if "\n" not in value:
        return clipped(_printable(value))
    # YAML cannot write a tab or a trailing space in a block, and would put the whole text on one line.
    lines = [_printable(line.expandtabs().rstrip()) for line in value.rstrip("\n").split("\n")]
    return "\n".join(_with_count(list(map(clipped, lines[:MAX_TEXT_LINES])), len(lines))) + "\n"


def _printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def _with_count(kept: list[str], total: int) -> list[str]:
    return kept if len(kept) == total else [*kept, f"… and {total - len(kept)} more lines"]


class _Dumper(yaml.CSafeDumper):
    """Writes a text of several lines as a block."""


def _text(dumper: yaml.CSafeDumper, text: str) -> yaml.ScalarNode:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _text)


def shown_change(resource: Resource, steps: Steps, before: Any, after: Any, redactor: Redactor) -> tuple[Any, Any]:
    return shortened(shown(resource, steps, before, redactor), shown(resource, steps, after, redactor))


def shortened(before: Any, after: Any) -> tuple[Any, Any]:
    """Of long texts, keep only the lines that differ. A plan's digest covers the result, so its form is fixed."""
    sides = before, after
    if not any(isinstance(each, str) and len(each) > MAX_TEXT_CHARS for each in sides):
        return sides
    old, new = (str(each or "").split("\n") for each in sides)
    if len(old) == len(new) == 1:
        start = max(0, len(commonprefix([*old, *new])) - 40)  # noqa: RUF071
        was, now = (f"…{line[start : start + 300]}…" for line in (*old, *new))
    else:
        differing = ([line for line in one if line not in others] for one, others in ((old, set(new)), (new, set(old))))
        was, now = ("\n".join(lines)[:MAX_TEXT_CHARS] + "\n…" for lines in differing)
    return was if before else None, now if after else None


def shown_in_place(resource: Resource, steps: Steps, value: Any, redactor: Redactor) -> Any:
    """Redact a value of this resource, with the help of its neighbours where the steps do not name its item.

    The steps to `env[2].value` do not say that the variable is a password. The item does.
    """
    if value is not None and any(isinstance(step, int) for step in steps[-2:]):
        holder = value_at(resource.body, steps[:-1])
        if isinstance(steps[-1], str | int) and dig(holder, steps[-1]) == value:
            return dig(shown(resource, steps[:-1], holder, redactor), steps[-1])
    return shown(resource, steps, value, redactor)


def shown_order(resource: Resource, reorder: FieldChange, redactor: Redactor) -> tuple[list[str], list[str]]:
    """Name the items of a reordered list in their old and new order: by merge key, or else by how they start."""
    key = merge_key(reorder.steps[-1], reorder.before, reorder.after)

    def names(items: list[Any]) -> list[str]:
        if key:
            named = shown(resource, reorder.steps, [{key: item[key]} for item in items], redactor)
            return [str(item[key]) for item in named]
        return [redactor.text(_as_json(item)) for item in shown(resource, reorder.steps, items, redactor)]

    old, new = names(reorder.before), names(reorder.after)
    start = _start_of_difference(old)
    return [_item_name(each, start) for each in old], [_item_name(each, start) for each in new]


def shown_diff(before: Any, after: Any, shown_before: Any, shown_after: Any) -> str | None:
    """Return a line diff if the two sides would not show their difference side by side, and otherwise None."""
    if _are_short(shown_before, shown_after):
        # Markdown would show `a b` and `a  b` alike.
        are_texts = isinstance(shown_before, str) and isinstance(shown_after, str)
        if are_texts and shown_before != shown_after and shown_before.split() == shown_after.split():
            return f"- {_as_json(shown_before)}\n+ {_as_json(shown_after)}"
        return None
    old, new, shown_old, shown_new = map(_lines, (before, after, shown_before, shown_after))
    if (len(old), len(new)) != (len(shown_old), len(shown_new)):
        old, new = shown_old, shown_new
    if not any(lines and lines[-1] for lines in (old, new)):
        # Both end with a line break, which starts no line of its own.
        old, new, shown_old, shown_new = old[:-1], new[:-1], shown_old[:-1], shown_new[:-1]
    return line_diff(old, new, shown_old, shown_new) or None


def _are_short(*sides: Any) -> bool:
    texts = (each if isinstance(each, str) else _as_json(each) for each in sides)
    return all(len(text) <= MAX_INLINE_CHARS and "\n" not in text for text in texts)


def _lines(value: Any) -> list[str]:
    if value is None:
        return []
    if isinstance(value, str):
        return value.split("\n")
    if not isinstance(value, list):
        return [_as_json(value)]
    return [line for item in value for line in _item_lines(item)]


def _item_lines(item: Any) -> list[str]:
    if not isinstance(item, str) or plain_scalar(item) != item:
        return [_as_json(item)]
    # An item may be a whole script, as in a container's `command`.
    return ["|", *(f"  {line}" for line in item.split("\n"))] if "\n" in item else [item]


def _start_of_difference(names: list[str]) -> int:
    """Items that are too long to show whole are shown from just before they part."""
    shared = len(commonprefix(names))  # noqa: RUF071
    return max(0, shared - MAX_ITEM_CHARS // 4) if any(len(each) > MAX_ITEM_CHARS for each in names) else 0


def _item_name(text: str, start: int) -> str:
    end = start + MAX_ITEM_CHARS
    return ("…" if start else "") + text[start:end] + ("…" if text[end:] else "")


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
