"""The text between a template's interpolations.

It is cut from the source, because the grammar's own literals leave out the white space around them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mergeops.apps.hcl.syntax import Literal

ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|[nrt"\\])')
ESCAPED = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
LINE = re.compile(r"[^\n]*\n|[^\n]+")


@dataclass(frozen=True)
class Quoting:
    has_escapes: bool
    indent: int = 0

    def literals(self, source: bytes, start: int, end: int, line: int) -> Iterator[Literal]:
        lines = LINE.findall(source[start:end].decode(errors="replace").replace("\r\n", "\n"))
        for offset, text in enumerate(lines):
            if offset or source.endswith(b"\n", 0, start):
                text = text[: self.indent].lstrip(" \t") + text[self.indent :]
            if offset == 0 and source.endswith(b"~}", 0, start):
                text = text.lstrip()
            if offset == len(lines) - 1 and source.startswith((b"${~", b"%{~"), end):
                text = text.rstrip()
            text = text.replace("$${", "${").replace("%%{", "%{")
            yield Literal(line + offset, ESCAPE.sub(_unescaped, text) if self.has_escapes else text)


def common_indent(text: bytes) -> int:
    return min((len(line) - len(line.lstrip()) for line in text.split(b"\n") if line.strip()), default=0)


def _unescaped(escape: re.Match[str]) -> str:
    return ESCAPED.get(escape[0][1]) or chr(int(escape[0][2:], 16)).encode(errors="replace").decode()
