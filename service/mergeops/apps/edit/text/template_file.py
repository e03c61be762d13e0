"""Edits YAML that is a Go template. It cannot be parsed until it has run, so its keys are read from its indentation."""

import re
from collections.abc import Iterator
from typing import Any

from mergeops.apps.edit.text.yaml_spelling import scalar
from mergeops.apps.source_lines import QUOTED_OR_BARE, Row, rows_of
from mergeops.core.errors import InputError
from mergeops.repo.snapshot import decode, split_lines

LINE = re.compile(r"[^\n]*\n|[^\n]+")


def is_template(path: str, content: bytes) -> bool:
    return path.endswith(".gotmpl") and b"{{" in content


def entries_in(path: str, content: bytes) -> Iterator[Row]:
    """The lines that have a key or a value."""
    return (row for row in rows_of(path, split_lines(decode(content))) if not row.line.is_prose)


def value_span(row: Row) -> tuple[int, int]:
    """Where a line's value stands, with its quotes, but without its anchor or its comment."""
    start = row.text.index(row.line.value[:50], row.text.index(row.line.key) + len(row.line.key))
    found = QUOTED_OR_BARE.match(row.text, start)
    assert found
    is_quoted = found.lastindex in (1, 2)
    start, end = found.span(found.lastindex or 0)
    return start - is_quoted, end + is_quoted


def spelled(value: Any, like: Row | None = None) -> str:
    """In the quotes that a line has. Text that would be run as a template is refused."""
    if "{{" in str(value):
        raise InputError("A value with `{{` in it would be run as part of the template.")
    first = like.text[value_span(like)[0] :][:1] if like else ""
    return scalar(value, first if first in ("'", '"') else "")


def with_written_value(row: Row, written: str) -> str:
    start, end = value_span(row)
    return row.text[:start] + written + row.text[end:]


def with_line(content: bytes, number: int, text: str) -> bytes:
    """Replaces one line, or adds one after the last. `text` may be several, which get the file's own line ends."""
    try:
        lines = LINE.findall(content.decode())
    except UnicodeDecodeError:
        raise InputError("The file is not UTF-8 text.") from None
    newline = "\r\n" if b"\r\n" in content else "\n"
    text = text.replace("\n", newline)
    if number > len(lines):
        return content + (f"{newline * (bool(lines) and not lines[-1].endswith(newline))}{text}{newline}").encode()
    old = lines[number - 1]
    byte_order_mark = "\ufeff" if old.startswith("\ufeff") else ""
    lines[number - 1] = byte_order_mark + text.removeprefix("\ufeff") + old[len(old.rstrip("\r\n")) :]
    return "".join(lines).encode()
