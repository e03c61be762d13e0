"""Turns a `generate` block into a file for the Terraform evaluator.

Its contents may have parts that are unknown or secret. Each becomes a reference in the file, which stands for that
part's value, and each line of the file remembers the lines that wrote it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.parser import parse
from mergeops.apps.hcl.traversal import parts_of
from mergeops.core.resources import SourceLine
from mergeops.integrations.terraform.render.values import Value, innermost_pieces, lines_of, text_of

HOLE = re.compile(r"terraform\.interpolation_\d+_")


@dataclass(frozen=True)
class GeneratedFile:
    content: bytes
    pieces_by_line: list[list[Value]]
    block_lines: list[SourceLine]
    """The lines that decide whether there is such a file."""

    def lines_behind(self, line: int) -> Sequence[SourceLine]:
        pieces = self.pieces_by_line[line - 1] if 0 < line <= len(self.pieces_by_line) else []
        return [*lines_of(*pieces), *self.block_lines]


def generated_file(contents: Value, block_lines: list[SourceLine], holes: dict[str, Value]) -> GeneratedFile:
    """Adds to `holes`. Raises InputError if the text is no HCL, as when an unknown part stands for whole blocks."""
    texts, pieces_by_line = [], list[list[Value]]([[]])
    for piece in innermost_pieces(contents):
        if isinstance(piece.data, str | int | float) and not piece.is_sensitive:
            texts.append(text_of(piece.data))
        else:
            holes[name := f"interpolation_{len(holes)}_"] = piece
            texts.append(f"terraform.{name}")
        pieces_by_line[-1].append(piece)
        pieces_by_line += [[piece] for _ in range(texts[-1].count("\n"))]
        if texts[-1].endswith("\n"):
            pieces_by_line[-1] = []
    text = "".join(texts)
    file = parse(text.encode())
    # Between quotes, a reference is only text until it is interpolated.
    quoted = {name for each in _texts_in(file) for name in HOLE.findall(each)} if HOLE.search(text) else set()
    text = HOLE.sub(lambda hole: f"${{{hole[0]}}}" if hole[0] in quoted else hole[0], text)
    return GeneratedFile(text.encode(), pieces_by_line, block_lines)


def _texts_in(block: syntax.Block) -> Iterator[str]:
    parts = (part for each in block.attributes.values() for part, _ in parts_of(each.expression))
    yield from (part.value for part in parts if isinstance(part, syntax.Literal) and isinstance(part.value, str))
    for child in block.blocks:
        yield from _texts_in(child)
