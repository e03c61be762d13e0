"""Gives each line of a file its place: the YAML keys, HCL blocks or headings above it.

Indentation stands in for a parser. It is ten times faster, and it also reads chart templates, Jsonnet
and broken files.
"""

import re
from dataclasses import dataclass

PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc")
MAX_LINE_CHARS = 400

ENTRY = re.compile(r"""["']?([\w./@-]+)["']?\s*(?:\+?:+(?=\s|$)|=(?!=))\s*(.*)""")
HCL_BLOCK = re.compile(r'(\w+(?:\s+"[^"]*")*)\s*\{$')
HEADING = re.compile(r"(#{1,6})\s+(.*)")
UNDERLINE = re.compile(r"([#=*^~-])\1{2,}")
TEMPLATE_CONTROL = re.compile(r"\{\{-?\s*(?:if|else|end|range|with|define|/\*)")
# Entries that say what their whole mapping is, as `name` does for a container.
NAMING_KEYS = frozenset({"name", "alert", "record", "kind", "job_name", "display_name", "id", "description"})


@dataclass(slots=True)
class OutlineLine:
    key: str = ""
    value: str = ""
    comment: str = ""
    """The comment just above an entry."""
    is_prose: bool = False
    parent: "OutlineLine | None" = None
    names: str = ""
    """What the naming entries directly inside this one say."""
    name: str = ""
    """The value of its `name`, or of its `metadata.name`."""


def is_prose(path: str) -> bool:
    return path.lower().endswith(PROSE_SUFFIXES)


def outline(path: str, lines: list[str]) -> list[OutlineLine]:
    return _prose(lines) if is_prose(path) else _structure(lines)


def key_path(line: OutlineLine) -> str:
    """An item of a list goes by its name, as in `containers[web].image`."""
    keys = []
    scope: OutlineLine | None = line
    while scope:
        if scope.key or (scope.name and scope.parent):
            keys.append(scope.key or f"[{scope.name}]")
        scope = scope.parent
    return (" > " if line.is_prose else ".").join(reversed(keys)).replace(".[", "[")


def named_by(parent: OutlineLine) -> OutlineLine:
    """The block that a naming entry directly under `parent` describes."""
    return parent.parent if parent.key == "metadata" and parent.parent else parent


def _prose(lines: list[str]) -> list[OutlineLine]:
    result = []
    headings: list[tuple[int, OutlineLine]] = [(0, OutlineLine())]
    fenced = False
    levels: dict[str, int] = {}
    for text, below in zip(lines, [*lines[1:], ""], strict=False):
        fenced ^= text.lstrip().startswith("```")
        level, title = 0, text
        if heading := HEADING.match(text):
            level, title = len(heading[1]), heading[2]
        elif UNDERLINE.fullmatch(below) and text[:1].isalnum() and len(below) >= len(text):
            # In reStructuredText, each kind of underline takes the next level when it is first used.
            level = levels.setdefault(below[0], len(levels) + 1)
        if level and not fenced:
            while headings[-1][0] >= level:
                headings.pop()
            result.append(OutlineLine(key=title[:MAX_LINE_CHARS], is_prose=True, parent=headings[-1][1]))
            headings.append((level, result[-1]))
        else:
            result.append(OutlineLine(value=text[:MAX_LINE_CHARS], is_prose=True, parent=headings[-1][1]))
    return result


def _structure(lines: list[str]) -> list[OutlineLine]:
    result = []
    scopes: list[tuple[int, OutlineLine]] = [(-1, OutlineLine())]
    comment = ""
    for raw in lines:
        text = raw.lstrip()
        indent, text = len(raw) - len(text), text[:MAX_LINE_CHARS].rstrip()
        if text.startswith(("#", "//")):
            comment = f"{comment[-MAX_LINE_CHARS:]} {text}"
            parent = next(line for depth, line in reversed(scopes) if depth < indent)
            result.append(OutlineLine(value=text, is_prose=True, parent=parent))
            continue
        if not text or TEMPLATE_CONTROL.match(text):
            result.append(OutlineLine(is_prose=True))
            comment = ""
            continue
        if text == "---":
            scopes = [(-1, OutlineLine())]
        # A list may stand at its key's own indentation, so its dash counts as one step further in.
        is_item = text.startswith("- ")
        while scopes[-1][0] >= indent + is_item:
            scopes.pop()
        if is_item:
            scopes.append((indent + 1, OutlineLine(parent=scopes[-1][1])))
            indent, text = indent + 2, text[2:].lstrip()
        line = _entry(text, comment, scopes[-1][1])
        result.append(line)
        scopes.append((indent, line))
        comment = ""
    return result


def _entry(text: str, comment: str, parent: OutlineLine) -> OutlineLine:
    if entry := ENTRY.match(text):
        if entry[1] in NAMING_KEYS:
            named = named_by(parent)
            named.names = f"{named.names[-MAX_LINE_CHARS:]} {entry[2]}"
            if entry[1] == "name":
                named.name = entry[2].partition(" #")[0].strip("\"', ")
        return OutlineLine(entry[1], entry[2], comment, parent=parent)
    if block := HCL_BLOCK.match(text):
        return OutlineLine(".".join(block[1].replace('"', "").split()), "", comment, parent=parent)
    return OutlineLine("", text, comment, parent=parent)
