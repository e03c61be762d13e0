"""Splits Markdown into the parts that stand or fall by themselves, and puts together those that stand."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

# While a text is checked, each citation is a number between two private-use characters.
MARK = re.compile("\ue000(\\d+)\ue001")
FENCE = re.compile(r"\s*```+[^`]*")
BULLET = re.compile(r"\s*(?:(?:[-*+>]|#{1,6}|\d{1,3}[.)])\s+)*")
TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
# Code is matched only to be passed over. A citation just after the full stop belongs to the sentence before it.
SENTENCE_END = re.compile(
    r"`[^`]*`|(?P<end>(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bapprox)(?<!\b[ap]\.m)[.!?][*_)\"”]*"
    "(?: *\ue000\\d+\ue001)*+\\.?(?: +|$))"
)


@dataclass
class Statement:
    kind: Literal["sentence", "row", "code", "header", "layout"]
    written: str
    line: int
    bullet: str = ""
    """What its line starts with, which stays for as long as any sentence on that line does."""
    reading: str = ""
    """A table's row as a sentence, with each cell beside its row's and its column's titles."""

    @property
    def text(self) -> str:
        return MARK.sub("", self.reading or self.written).strip()

    @property
    def citations(self) -> list[int]:
        return [int(each) for each in MARK.findall(self.written)]


def mark(citation: int) -> str:
    return f"\ue000{citation}\ue001"


def split_statements(text: str) -> list[Statement]:
    lines, statements, header = text.split("\n"), list[Statement](), list[str]()
    number = 0
    while number < len(lines):
        line, length = lines[number], 1
        header = header if "|" in line else []
        if FENCE.fullmatch(line):
            closing = (n for n in range(number + 1, len(lines)) if FENCE.fullmatch(lines[n]))
            length = next(closing, len(lines)) + 1 - number
            statements.append(Statement("code", "\n".join(lines[number : number + length]), number))
        elif "|" in line and number + 1 < len(lines) and TABLE_RULE.fullmatch(lines[number + 1]):
            header, length = _cells(line), 2
            statements.append(Statement("header", f"{line}\n{lines[number + 1]}", number))
        elif header:
            statements.append(Statement("row", line, number, reading=_row_as_sentence(header, _cells(line))))
        else:
            statements += _sentences(line, number)
        number += length
    return statements


def join_statements(statements: Sequence[Statement]) -> str:
    """A table's header goes when its last row has gone."""
    lines: dict[int, str] = {}
    for each, following in zip_longest(statements, statements[1:]):
        if each.kind != "header" or (following and following.kind == "row"):
            lines[each.line] = lines.get(each.line, each.bullet) + each.written
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines.values())).strip()


def _sentences(line: str, number: int) -> Iterator[Statement]:
    if not re.search(r"\w", line):
        yield Statement("layout", line, number)
        return
    bullet = line[: found.end()] if (found := BULLET.match(line)) else ""
    start = len(bullet)
    for end in [*(each.end() for each in SENTENCE_END.finditer(line, start) if each["end"]), len(line)]:
        if end > start:
            yield Statement("sentence", line[start:end], number, bullet)
        start = end


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]


def _row_as_sentence(header: list[str], cells: list[str]) -> str:
    title, *others = cells
    return "; ".join(f"{title} {column}: {cell}" for column, cell in zip_longest(header[1:], others, fillvalue=""))
