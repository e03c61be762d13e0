"""Sets or removes one value in YAML by changing one span of the text, so that every other byte stays."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from mergeops.apps.documents import TextNode, parse
from mergeops.apps.edit.text.data import Verbatim, with_value
from mergeops.apps.edit.text.removal import REMOVED, cut
from mergeops.apps.edit.text.yaml_spelling import Indentation, flow, is_nested, scalar
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig

ANCHOR_AND_TAG = re.compile(r"(?:[&!][^\s,\]}]*\s*)*")
BLOCK_HEADER = re.compile(r"[|>][-+0-9]*([^\r\n]*)")
UP_TO_MERGE = re.compile(r".*?(?=(!!merge +)?<<)", re.DOTALL)
REST_OF_LINE = re.compile(r"[^\r\n]*")
LINE = re.compile(r"[^\n]*\n|[^\n]+")


def set_in_yaml(text: str, document: int, path: FieldPath, value: Any) -> str:
    """What comes from an anchor is overridden where it is used, and the anchor is left alone."""
    roots = parse(text)
    editor = _Editor(text, roots)
    return editor.set(roots[document], None, path, value) if roots else editor.begun(with_value(None, path, value))


class _Editor:
    def __init__(self, text: str, roots: list[TextNode]) -> None:
        self._text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"
        steps = {type(node.value): step for root in roots for node, step in reversed([*self._indents(root)])}
        self._indentation = Indentation(steps.get(dict, 2), steps.get(list, steps.get(dict, 2)))

    def begun(self, value: Any) -> str:
        """For a file that holds no document yet."""
        lines = "".join(line + self._newline for line in self._indentation.block(value))
        return self._text + (self._newline if self._text[-1:] not in ("", "\n") else "") + lines

    def set(self, node: TextNode, parent: TextNode | None, path: FieldPath, value: Any) -> str:
        if value is REMOVED and node.style != "|":
            return self._without(node, parent, path)
        if path and node.is_alias:
            return self._replaced(node, parent, self._overriding(node, path, value))
        if path and node.style == "|":
            return self._set_nested(node, path, value)
        if not path or not node.members:
            return self._replaced(node, parent, with_value(node.value, path, value))
        member = dig(node.members, path[0])
        if member and not member.is_merged:
            return self.set(member, node, path[1:], value)
        # A merge is shallow, so an override repeats all that is inherited under its key.
        added = with_value(node.value, path, value)[path[0]]
        entry = {path[0]: added} if isinstance(node.value, dict) else [added]
        return self._added_in_flow(node, entry) if node.is_flow else self._added_in_block(node, entry)

    def _without(self, node: TextNode, parent: TextNode | None, path: FieldPath) -> str:
        member, members = dig(node.members, path[0]), _members(node)
        if not member or member.is_merged or node.is_alias:
            raise InputError("It comes from an anchor.")
        if path[1:]:
            return self.set(member, node, path[1:], REMOVED)
        # With nothing left under it, a key would be null, which makes Helm drop the chart's defaults too.
        if len(members) == 1:
            return self._replaced(node, parent, type(node.value)())
        start = (member.key or member).start if member.key or node.is_flow else self._text.rfind("-", 0, member.start)
        before = self._text[:start].rpartition("\n")[2]
        if before.strip() and not node.is_flow:
            # It follows a list's dash, which the next member takes over.
            return self._text[:start] + self._text[self._line_end(self._content_end(member)) :].lstrip()
        return cut(self._text, start, self._content_end(member))

    def _overriding(self, alias: TextNode, path: FieldPath, value: Any) -> Any:
        changed = with_value(alias.value, path, value)
        if isinstance(changed, list):
            return changed
        return {Verbatim("<<"): Verbatim(self._text[alias.start : alias.end]), path[0]: changed[path[0]]}

    def _replaced(self, node: TextNode, parent: TextNode | None, value: Any) -> str:
        text, in_flow = self._text, bool(parent and parent.is_flow)
        start, end = self._content_start(node), self._content_end(node)
        if is_nested(value) and node.key and not in_flow:
            lines = self._indentation.block(value, node.key.column + self._indentation.of(value))
            return text[:start].rstrip(" ") + self._with_lines(end, lines)[end:]
        if isinstance(value, dict | list):
            written = flow(value)
        else:
            written = scalar(value, node.style or (_json_quote(parent) if parent else ""), in_flow=in_flow)
        if node.style in ("|", ">") and (header := BLOCK_HEADER.match(text, start)):
            written += header[1]
        gap = " " if start == end and text[start - 1] != " " else ""
        # A list may stand right under its key, but what replaces it may not.
        if node.key and node.members and not node.is_flow and start - text.rfind("\n", 0, start) <= node.key.column + 1:
            gap = "  "
        return text[:start] + gap + written + text[end:]

    def _added_in_block(self, node: TextNode, entry: Any) -> str:
        return self._with_lines(self._place_for(node, entry), self._indentation.block(entry, self._column(node)))

    def _place_for(self, node: TextNode, entry: Any) -> int:
        """A single value joins those that open a mapping. Anything else goes last, as does all beside a merge."""
        members, end = _members(node), self._content_end(node)
        if isinstance(entry, list) or is_nested(*entry.values()) or any(each.is_merged for each in members):
            return end
        before = node.key
        for member in members:
            if is_nested(member.value):
                break
            before = member
        return self._content_end(before) if before else end

    def _added_in_flow(self, node: TextNode, entry: Any) -> str:
        text, written = self._text, flow(entry, _json_quote(node))[1:-1]
        own = [each for each in _members(node) if not each.is_merged]
        last = max(own, key=lambda each: each.end) if len(own) == len(_members(node)) else None
        at = last.end if last else len(text[: node.end - 1].rstrip(", \t\r\n"))
        first = (last.key or last) if last else node
        if last and not text[first.start - first.column : first.start].strip():
            written = f"{self._newline}{' ' * first.column}{written}"
            return f"{text[:at]},{written}{text[at:]}"
        return f"{text[:at]}, {written}{text[at:]}"

    def _set_nested(self, node: TextNode, path: FieldPath, value: Any) -> str:
        """Edits the YAML inside a block scalar, and writes back only the lines that changed."""
        start = self._text.index("\n", self._content_start(node)) + 1
        end = self._line_end(self._content_end(node))
        lines = LINE.findall(self._text[start:end] + self._newline)
        margin = " " * min(len(line) - len(line.lstrip(" ")) for line in lines if line.strip())
        inner = [line.removeprefix(margin) for line in lines]
        edited = LINE.findall(set_in_yaml("".join(inner), 0, path, value))
        head = _lines_in_common(inner, edited)
        tail = _lines_in_common(inner[head:][::-1], edited[head:][::-1])
        lines[head : len(lines) - tail] = [margin + line for line in edited[head : len(edited) - tail]]
        return self._text[:start] + "".join(lines).removesuffix(self._newline) + self._text[end:]

    def _with_lines(self, after: int, lines: Iterator[str]) -> str:
        at = self._line_end(after)
        return self._text[:at] + "".join(self._newline + line for line in lines) + self._text[at:]

    def _line_end(self, offset: int) -> int:
        return _end_of(REST_OF_LINE, self._text, offset, len(self._text))

    def _content_start(self, node: TextNode) -> int:
        return _end_of(ANCHOR_AND_TAG, self._text, node.start, node.end)

    def _content_end(self, node: TextNode) -> int:
        """A block scalar's own end takes in the blank lines after it."""
        return node.start + len(self._text[node.start : node.end].rstrip(" \t\r\n"))

    def _column(self, node: TextNode) -> int:
        """Of a block's keys or dashes."""
        own = next((each for each in _members(node) if not each.is_merged), None)
        if own and own.key:
            return own.key.column
        at = self._text.rfind("-", 0, own.start) if own else _end_of(UP_TO_MERGE, self._text, node.start, node.end)
        return at - self._text.rfind("\n", 0, at) - 1

    def _indents(self, node: TextNode) -> Iterator[tuple[TextNode, int]]:
        """Each block under a key, with how far it is indented."""
        for member in _members(node):
            if member.members and not (member.is_flow or member.is_alias or member.is_merged):
                if member.key:
                    yield member, self._column(member) - member.key.column
                yield from self._indents(member)


def _members(node: TextNode) -> list[TextNode]:
    return list(node.members.values() if isinstance(node.members, dict) else node.members or ())


def _json_quote(holder: TextNode) -> str:
    """JSON inside YAML has to stay JSON."""
    return '"' if holder.is_flow and any((each.key or each).style == '"' for each in _members(holder)[:1]) else ""


def _lines_in_common(one: list[str], other: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, one, other)))


def _end_of(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    found = pattern.match(text, start, end)
    return found.end() if found else start
