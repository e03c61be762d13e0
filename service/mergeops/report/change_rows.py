"""Words the changes of one target as rows, with a change that repeats in several resources told once."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mergeops.apps.documents import plain_scalar
from mergeops.apps.text_diff import clipped
from mergeops.core.text import REDACTED
from mergeops.core.wording import listed
from mergeops.review.result import Change, ChangedField

MAX_NAMED = 3
MAX_SUBJECT_CHARS = 80
MAX_BLOCK_LINES = 30


@dataclass(frozen=True)
class ChangeRow:
    mark: str
    """`+` for an added resource, `-` for a removed one, and `~` for a change within one."""
    path: str = ""
    what: str = ""
    """What happens, in words. Without it, `sides` or `lines` say so."""
    sides: tuple[str | None, str | None] | None = None
    """The old and the new value as text. None stands for a value that is not set."""
    ahead_of: str | None = None
    lines: str = ""
    """A line diff, or the body of an added resource."""
    resources: tuple[str, ...] = ()
    namespaces: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        subject = listed(self.resources, MAX_NAMED)
        return subject if len(subject) <= MAX_SUBJECT_CHARS else listed(self.resources, 1)

    @property
    def where(self) -> str:
        return listed(self.namespaces, MAX_NAMED)

    @property
    def is_diff(self) -> bool:
        """Whether `lines` are marked with `-` and `+`, and not a plain body."""
        return self.mark == "~" or self.lines.startswith("@@")

    @property
    def essence(self) -> "ChangeRow":
        """What two rows must share to be told as one: not their resources, nor the unchanged lines of a diff."""
        lines = self.lines.split("\n")
        changed = [line for line in lines if self.mark != "~" or not line.startswith((" ", "@@"))]
        return replace(self, lines="\n".join(changed), resources=(), namespaces=())


def merged(rows: Sequence[ChangeRow]) -> ChangeRow:
    """Tell rows that have the same essence as one."""
    resources = dict.fromkeys(name for row in rows for name in row.resources)
    namespaces = dict.fromkeys(name for row in rows for name in row.namespaces)
    versions = {tuple(line for line in row.lines.split("\n") if not line.startswith("@@ line")) for row in rows}
    lines = rows[0].lines
    if len(versions) > 1:
        lines = f"@@ the lines around these differ from one to the next\n{rows[0].essence.lines}"
    elif any(row.lines != lines for row in rows):
        lines = re.sub(r"(?m)^@@ line \d+$", "@@", lines)
    return replace(rows[0], lines=lines, resources=tuple(resources), namespaces=tuple(namespaces))


def rows_of(changes: Sequence[Change]) -> list[ChangeRow]:
    """Return the rows for the changes of one target."""
    whole: list[ChangeRow] = []
    alike: dict[ChangeRow, list[ChangeRow]] = {}
    in_release = {each.source for change in changes if change.kind == "HelmRelease" for each in change.fields}
    namesakes = Counter((change.kind, change.name) for change in changes)
    for change in changes:
        name = change.name if "." in change.name and change.kind in change.name else f"{change.kind}/{change.name}"
        if change.change != "modified":
            row = ChangeRow(
                "+" if change.change == "added" else "-", what=f"is {change.change}", lines=change.body or ""
            )
            whole.append(replace(row, resources=(name,), namespaces=(change.namespace,) if change.namespace else ()))
        elif change.supplied and not change.fields:
            whole.append(ChangeRow("~", what="is updated in a way that the plan does not show", resources=(name,)))
        if change.namespace and namesakes[change.kind, change.name] > 1:
            name = f"{name} in {change.namespace}"
        is_stand_in = change.kind in ("HelmValues", "HelmChart")
        fields = [each for each in change.fields if not (is_stand_in and each.source in in_release)]
        for row in _field_rows(fields):
            alike.setdefault(row.essence, []).append(replace(row, resources=(name,)))
    return whole + [merged(rows) for rows in alike.values()]


def _field_rows(fields: Sequence[ChangedField]) -> Iterator[ChangeRow]:
    """The fields of a block that is added or removed as a whole make one row."""
    groups: dict[object, list[ChangedField]] = {}
    for index, field in enumerate(fields):
        is_in_block = field.block and field.meaning != "restart"
        groups.setdefault((field.block, _is_added(field)) if is_in_block else index, []).append(field)
    for first, *others in groups.values():
        if others or first.ahead_of:
            yield _block_row([first, *others])
        elif first.meaning == "restart":
            yield ChangeRow("~", what="restarts the pods")
        elif first.before == first.after and REDACTED in str(first.after) and not first.diff and not first.meaning:
            yield ChangeRow("~", first.path, "changes, but its value is hidden")
        else:
            what = "is reordered" if first.meaning == "order" else ""
            sides = None if first.diff else _sides(first)
            yield ChangeRow("~", first.path, what, sides, lines=first.diff or "")


def _block_row(fields: list[ChangedField]) -> ChangeRow:
    block, is_added = fields[0].block or "", _is_added(fields[0])
    mark, lines = "+" if is_added else "-", []
    for field in fields:
        key = field.path.removeprefix(block).removeprefix(".")
        value = _sides(field)[is_added]
        if field.diff:
            lines += [f"{mark} {key}:", *(f"{line[:1]}  {line[1:]}" for line in field.diff.split("\n"))]
        elif len(fields) == 1 or not _repeats_its_path(field):
            lines.append(clipped(f"{mark} {key}: {value}"))
    if len(lines) > MAX_BLOCK_LINES:
        lines[MAX_BLOCK_LINES:] = [f"{mark} … and {len(lines) - MAX_BLOCK_LINES} more lines"]
    what = "is added" if is_added else "is removed"
    return ChangeRow("~", block, what, ahead_of=fields[0].ahead_of, lines="\n".join(lines))


def _repeats_its_path(field: ChangedField) -> bool:
    """Whether the field is the merge key of its item, as `env[name=A].name` is."""
    item, _, key = field.path.rpartition(".")
    return item.endswith(f"[{key}={field.before if field.after is None else field.after}]")


def _is_added(field: ChangedField) -> bool:
    return field.after is not None or (field.before is None and field.null_side == "after")


def _sides(field: ChangedField) -> tuple[str | None, str | None]:
    if field.meaning == "order":
        return f"[{', '.join(field.before)}]", f"[{', '.join(field.after)}]"
    before = "null" if field.null_side == "before" else _spelled(field.before)
    after = "null" if field.null_side == "after" else _spelled(field.after)
    return before, after


def _spelled(value: object) -> str | None:
    """A text is quoted only where it would read as something else, such as a number."""
    if value is None:
        return None
    is_plain = isinstance(value, str) and value == value.strip() and plain_scalar(value) == value and value != "unset"
    return clipped(str(value) if is_plain else json.dumps(value, ensure_ascii=False))
