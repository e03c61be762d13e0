"""Sets or removes one value in JSON or tfvars by changing one span of the bytes."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.edit.text.data import Verbatim, has, with_value
from mergeops.apps.edit.text.removal import REMOVED, cut, end_of_member
from mergeops.apps.edit.text.yaml_spelling import double_quoted
from mergeops.apps.hcl.json_parser import parse_json
from mergeops.apps.hcl.syntax import Expression, Literal, Object, Template, Tuple
from mergeops.apps.hcl.tfvars import assignments
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, Unknown

IDENTIFIER = re.compile(r"(?!(for|null|true|false)$)[A-Za-z_][A-Za-z0-9_-]*")
# From an opening bracket that ends its line, to the first member.
LINE_BREAK = re.compile(rb"([ \t]*(?:(?:#|//)[^\r\n]*)?)(\r?\n)(?:[ \t]*\r?\n)*([ \t]*)")


@dataclass(frozen=True)
class ObjectFile:
    content: bytes
    is_json: bool

    def value(self) -> Any:
        return _value(self._root())

    def with_value(self, path: FieldPath, value: Any) -> bytes:
        if value is REMOVED:
            return self._without(path)
        node, reached = self._root(), FieldPath()
        while path and (member := _members(node).get(path[0])):
            node, reached, path = member, (*reached, path[0]), path[1:]
        if isinstance(node, Literal | Template):
            return self._spliced(*node.span, self._spelled(with_value(_value(node), path, value)))
        if not path or not isinstance(node, Object | Tuple):
            raise InputError("That is not a plain value.")
        added = with_value(_value(node), path, value)[path[0]]
        if not reached and not self.is_json:
            return self._with_assignment(str(path[0]), added)
        return self._with_member(node, reached, path[0], added)

    def _without(self, path: FieldPath) -> bytes:
        holder = self._root()
        for step in path[:-1]:
            holder = _members(holder).get(step, holder)
        first = _members(holder).get(path[-1])
        if isinstance(holder, Object):
            first = next((key for key, member in holder.items if member is first), None)
        if not first:
            raise InputError("That is not a plain value.")
        offset = first.span[0] if isinstance(first, Literal | Template) else getattr(first, "offset", 0)
        text, searched_from = self.content.decode(), len(self.content[: offset or self._start_of(first.line)].decode())
        # The HCL tree has only the line of a key or a bracket.
        begins = rf'"?(?<![\w-]){re.escape(str(path[-1]))}"?\s*[=:]' if isinstance(holder, Object) else r"\S"
        if not (found := re.compile(begins).search(text, searched_from)):
            raise InputError("Its beginning was not found.")
        return cut(text, found.start(), end_of_member(text, found.start())).encode()

    def _with_member(self, holder: Object | Tuple, path: FieldPath, key: str | int, value: Any) -> bytes:
        if isinstance(holder, Tuple) and holder.items:
            return self._with_item_after(holder.items[-1], value)
        at = self._inside(holder, path)
        if isinstance(holder, Tuple):
            return self._spliced(at, at, self._spelled(value))
        return self._with_pair(holder, at, self._pair(str(key), value))

    def _root(self) -> Expression:
        if self.is_json:
            return parse_json(self.content)
        found = assignments(self.content).items()
        return Object(1, tuple((Literal(each.line, name), each.expression) for name, each in found))

    def _with_assignment(self, name: str, value: Any) -> bytes:
        if not IDENTIFIER.fullmatch(name):
            raise InputError(f"{name} cannot be the name of a variable.")
        line, newline = self._pair(name, value).encode(), b"\r\n" if b"\r\n" in self.content else b"\n"
        return self.content + (line + newline if self.content[-1:] in (b"", b"\n") else newline + line)

    def _with_pair(self, holder: Object, at: int, pair: str) -> bytes:
        """It goes first, where it needs no comma on another line."""
        comma = "," if holder.items else ""
        if holder.items and (broken := LINE_BREAK.match(self.content, at)):
            line = (broken[2] + broken[3]).decode() + pair + (comma if self.is_json else "")
            return self._spliced(broken.end(1), broken.end(1), line)
        if self.content[at : at + 1] == b" ":
            return self._spliced(at, at, f" {pair}{comma}")
        return self._spliced(at, at, f"{pair}{comma} " if comma else pair)

    def _with_item_after(self, last: Expression, value: Any) -> bytes:
        if not isinstance(last, Literal | Template):
            raise InputError("Only a list of plain values can be added to.")
        start, end = last.span
        gap = re.search(rb"\r?\n[ \t]*\Z", self.content[:start])
        return self._spliced(end, end, f",{gap[0].decode() if gap else ' '}{self._spelled(value)}")

    def _inside(self, holder: Object | Tuple, path: FieldPath) -> int:
        """The offset after the opening bracket."""
        if self.is_json:
            return holder.offset + 1
        # The HCL tree has only the bracket's line, so each bracket there is probed for whose it is.
        bracket, probe, step = (b"{", '"?" = 0,', "?") if isinstance(holder, Object) else (b"[", "0", 0)
        start = self._start_of(holder.line)
        for found in re.finditer(re.escape(bracket), self.content[start:].partition(b"\n")[0]):
            at = start + found.end()
            with suppress(InputError):
                if has(replace(self, content=self._spliced(at, at, probe)).value(), (*path, step)):
                    return at
        raise InputError("Its opening bracket was not found.")

    def _start_of(self, line: int) -> int:
        return sum(len(each) + 1 for each in self.content.split(b"\n")[: line - 1])

    def _spliced(self, start: int, end: int, text: str) -> bytes:
        return self.content[:start] + text.encode() + self.content[end:]

    def _pair(self, key: str, value: Any) -> str:
        if self.is_json:
            return f"{self._spelled(key)}: {self._spelled(value)}"
        return f"{key if IDENTIFIER.fullmatch(key) else self._spelled(key)} = {self._spelled(value)}"

    def _spelled(self, value: Any) -> str:
        if isinstance(value, dict):
            pairs = ", ".join(self._pair(*pair) for pair in value.items())
            return f"{{{pairs}}}" if self.is_json else f"{{ {pairs} }}"
        if isinstance(value, list):
            return f"[{', '.join(map(self._spelled, value))}]"
        if isinstance(value, str):
            return double_quoted(value if self.is_json else value.replace("${", "$${").replace("%{", "%%{"))
        return value.text if isinstance(value, Verbatim) else json.dumps(value)


def _members(node: Expression) -> dict[str | int, Expression]:
    if isinstance(node, Object):
        return {str(key.value): member for key, member in node.items if isinstance(key, Literal)}
    return dict(enumerate(node.items)) if isinstance(node, Tuple) else {}


def _value(node: Expression) -> Any:
    match node:
        case Literal(value=value):
            return value
        case Template(parts=parts) if all(isinstance(part, Literal) for part in parts):
            return "".join(str(_value(part)) for part in parts)
        case Tuple(items=items):
            return [_value(item) for item in items]
        case Object():
            return {key: _value(member) for key, member in _members(node).items()}
    return Unknown(type(node).__name__)
