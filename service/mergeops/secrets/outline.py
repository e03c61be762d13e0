"""Reads the keys and values of a text, and where each value stands in it.

It goes by lines and indentation, not by a parser, because the same shapes occur in YAML, JSON, HCL, INI and env files,
and also in chart templates, Markdown, comments and broken files.
"""

import re

from mergeops.core.text import REDACTED
from mergeops.secrets.entries import QUOTED, TextEntry, read_inline
from mergeops.secrets.patterns import lazily

LINE = lazily(
    r"(?P<indent>[ \t]*+(?P<comment>(?:#++|//)[ \t]*+)?)(?P<dashes>(?:-(?:[ \t]++|$))*)"
    r"(?:(?:export |ENV |ARG |const |let |var )?(?P<quote>[\"']?)(?P<key>[\w./$@-]{1,200}+)(?P=quote)"
    r"(?P<sign>[ \t]*+:(?:[ \t]++|$|(?<=\":))|[ \t]*+[?:]?=(?![=~])>?[ \t]*+)"
    r"(?P<tags>(?:[&!][\w!:-]++[ \t]++(?!#)|[&!][A-Za-z_-]++$)*))?"
)
QUOTED_VALUE = lazily(rf"(?:{QUOTED})(?=[ \t]*+[,;]?[ \t]*+(?:$|#|//))")
TRAILING_COMMENT = lazily(r"[ \t]#")
HCL_BLOCK = lazily(r'(\w+)((?: +"[^"]*")*) *\{')
SECTION = lazily(r"\[{1,2}([\w. -]{1,100})\]{1,2}")
BLOCK_SCALAR = lazily(r"[|>][-+\d]*|<<-?[\"']?(\w+)[\"']?|(\"\"\"|''')")
OPENING = lazily(r"(?:\w+\()*[{\[(]")
# CloudFormation's and others' YAML tags, whose value names the place to look.
REFERENCE_TAG = lazily(r"!(?:Ref|GetAtt|ImportValue|Sub|env_var|secret|include|vault)\b")
ANCHOR = lazily(r"&[a-z][A-Za-z_-]*")
MAX_DEPTH = 100
MAX_HEREDOC_CHARS = 20_000


def outline(text: str) -> list[TextEntry]:
    """The root of each document. A stretch that is commented out counts as a document of its own."""
    reader, start = _Reader(text), 0
    for line in text.split("\n"):
        reader.read(line.rstrip(), start)
        start += len(line) + 1
    return reader.roots


class _Reader:
    def __init__(self, text: str) -> None:
        self.roots: list[TextEntry] = []
        self._text = text
        self._open = self._new_document()
        self._commented: list[tuple[int, TextEntry]] | None = None
        self._block: tuple[int, TextEntry] | None = None
        """The block scalar or heredoc that is being read, with the column of its key."""
        self._heredoc_end = 0
        self._column = 0

    def _new_document(self) -> list[tuple[int, TextEntry]]:
        self.roots.append(TextEntry())
        return [(-2, self.roots[-1])]

    def read(self, line: str, start: int) -> None:
        content = line.lstrip()
        if not content or self._extends_block(len(line) - len(content), start, start + len(line), content):
            return
        if line == "---" or line.startswith(("--- ", "```")):
            self._open = self._new_document()
            return
        found = LINE.match(line)
        assert found
        if found["comment"]:
            self._commented = self._commented or self._new_document()
        else:
            self._commented = None
        self._add(self._commented or self._open, found, start)

    def _extends_block(self, column: int, start: int, end: int, content: str) -> bool:
        if self._block:
            depth, entry = self._block
            is_inside = start < self._heredoc_end if self._heredoc_end else column > depth or content.startswith("{{")
            if is_inside:
                entry.start, entry.end = entry.start or start + column, end
                return True
            was_heredoc, self._block, self._heredoc_end = bool(self._heredoc_end), None, 0
            return was_heredoc
        return False

    def _add(self, stack: list[tuple[int, TextEntry]], found: re.Match[str], start: int) -> None:
        line, column = found.string, found.end("indent")
        key, rest = found["key"], line[found.end() :]
        if key is None and rest.startswith(("{{", "{%")):
            # A template's action may stand at any column, and closes nothing.
            stack[-1][1].add(TextEntry(start=start + found.end(), end=start + len(line), is_loose=True))
            return
        if found["dashes"]:
            # A list may stand at its key's own column, so its dash counts as one step further in.
            item = self._push(stack, column + 1, TextEntry())
            column = found.end("dashes")
            if key is None or (found["sign"] == "=" and key.startswith("-")):
                self._read_value(item, line, column, start)
                return
        if key is not None:
            entry = self._push(stack, column, TextEntry(key, sign=found["sign"], is_comment=bool(found["comment"])))
            if not REFERENCE_TAG.match(found["tags"]):
                self._read_value(entry, line, found.end(), start)
        elif block := HCL_BLOCK.match(rest):
            entry = self._push(stack, column, TextEntry(block[1], labels=tuple(re.findall(r'"([^"]*)"', block[2]))))
            self._read_value(entry, line, found.end() + block.end() - 1, start)
        elif (section := SECTION.fullmatch(rest)) and rest != REDACTED and not column:
            self._push(stack, -1, TextEntry(section[1]))
        elif rest.strip("}]),;") and not ANCHOR.fullmatch(rest):
            entry = TextEntry(is_loose=rest[0] not in "\"'{[", is_comment=bool(found["comment"]))
            self._read_value(self._push(stack, column, entry), line, found.end(), start)
        if self._block and self._block[1] is stack[-1][1] and found["comment"]:
            self._block, self._heredoc_end, stack[-1][1].is_block = None, 0, False

    def _push(self, stack: list[tuple[int, TextEntry]], column: int, entry: TextEntry) -> TextEntry:
        while stack[-1][0] >= column or len(stack) > MAX_DEPTH or stack[-1][1].is_loose:
            stack.pop()
        stack[-1][1].add(entry)
        stack.append((column, entry))
        self._column = column
        return entry

    def _read_value(self, entry: TextEntry, line: str, column: int, start: int) -> None:
        value = line[column:]
        if not value or (value[0] == "#" and entry.sign != "="):
            return
        if quoted := QUOTED_VALUE.match(value):
            value = quoted[0]
        elif comment := TRAILING_COMMENT.search(value):
            value = value[: comment.start()].rstrip()
        value = value.removesuffix(" \\").rstrip() or value  # A shell's line goes on.
        if value[0] in "|><\"'" and not entry.is_loose and (block := BLOCK_SCALAR.fullmatch(value)):
            self._open_block(entry, block[1] or block[2], start + len(line))
        elif (opening := OPENING.match(value)) and not value.startswith(("{{", "{%", REDACTED)):
            if not read_inline(entry, self._text, start + column + opening.end() - 1, start + column + len(value)):
                entry.start, entry.end = start + column, start + column + len(value)
        else:
            entry.start, entry.end = start + column, start + column + len(value.removesuffix(","))

    def _open_block(self, entry: TextEntry, terminator: str | None, position: int) -> None:
        if terminator:
            closing = re.compile(rf"\n[ \t]*{terminator}(?!\w)")
            if not (found := closing.search(self._text, position, position + MAX_HEREDOC_CHARS)):
                return
            self._heredoc_end = self._text.rfind("\n", 0, found.end()) + 1
        entry.is_block, self._block = True, (self._column, entry)
