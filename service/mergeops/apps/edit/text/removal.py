"""Cuts one member out of the text of a mapping or a list, together with its comma or its lines."""

import re
from typing import Final

REMOVED: Final = object()
"""Given to an editor in place of a value, it removes the key or the item."""

TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|(?:#|//)[^\n]*|[][{}(),\n]|[^][{}(),\s"#]+')
REST_OF_LINE = re.compile(r"[ \t]*(?P<comma>,?)[ \t]*(?:(?:#|//)[^\n]*)?(?:\r?\n|\Z)")


def cut(text: str, start: int, end: int) -> str:
    """A member on lines of its own takes those with it, and the comment at their end."""
    before = text[:start]
    if (rest := REST_OF_LINE.match(text, end)) and not before.rpartition("\n")[2].strip():
        before, after = before.rstrip(" \t"), text[rest.end() :]
        # JSON allows no comma after the member that is now the last.
        is_last = not rest["comma"] and after.lstrip().startswith(("]", "}"))
        return (re.sub(r",(?=\s*\Z)", "", before) if is_last else before) + after
    if comma := re.compile(r"\s*,[ \t]*").match(text, end):
        return before + text[comma.end() :]
    return re.sub(r",\s*\Z", "", before) + text[end:]


def end_of_member(text: str, start: int) -> int:
    """In JSON or HCL, where the member that begins at `start` ends."""
    depth, end = 0, start
    for token in TOKEN.finditer(text, start):
        depth += (token[0] in "[{(") - (token[0] in "]})")
        if depth < 0 or (not depth and token[0].startswith((",", "\n", "#", "//"))):
            break
        end = token.end()
    return end
