"""Sets one value in a file of Terragrunt's, which has blocks as well as assignments.

A block reads as a mapping under its type and labels, and `merge(...)` as the maps that are written out in it.
"""

import re
from dataclasses import dataclass

from mergeops.apps.edit.text.object_editor import IDENTIFIER, ObjectFile
from mergeops.apps.hcl.parser import parse
from mergeops.apps.hcl.syntax import Block, Call, Expression, Literal, Object, Tuple
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath

# Where a key is looked for when it is not at the top of the file.
SECTIONS = ("inputs", "locals")
BLOCK_HEADER = re.compile(rb"([ \t]*)[^\r\n]*\{[ \t]*(?:(?:#|//)[^\r\n]*)?(\r?\n)")


@dataclass(frozen=True, slots=True)
class Body(Object):
    """The inside of a block. Its line is 0 if it only gathers the labels of several."""


@dataclass(frozen=True)
class HclFile(ObjectFile):
    is_json: bool = False

    def _root(self) -> Expression:
        return _body(parse(self.content))

    def _with_assignment(self, name: str, value: object) -> bytes:
        if name != "inputs":
            raise InputError("Only `inputs` can be added at the top of the file.")
        return super()._with_assignment(name, value)

    def _with_member(self, holder: Object | Tuple, path: FieldPath, key: str | int, value: object) -> bytes:
        if not isinstance(holder, Body):
            return super()._with_member(holder, path, key, value)
        header = BLOCK_HEADER.match(self.content, self._start_of(holder.line)) if holder.line else None
        if not header or not IDENTIFIER.fullmatch(str(key)):
            raise InputError("That block cannot be added to.")
        line = f"{header[1].decode()}  {self._pair(str(key), value)}{header[2].decode()}"
        return self._spliced(header.end(), header.end(), line)


def _body(block: Block) -> Body:
    members = {name: _merged(each.expression) for name, each in block.attributes.items()}
    for child in block.blocks:
        body = _body(child)
        for label in reversed(child.labels):
            body = Body(0, ((Literal(child.line, label), body),))
        earlier = members.get(child.type)
        members[child.type] = Body(earlier.line, earlier.items + body.items) if isinstance(earlier, Body) else body
    return Body(block.line, tuple((Literal(block.line, name), each) for name, each in members.items()))


def _merged(expression: Expression) -> Expression:
    """A new key goes into the last map, where it wins."""
    if not (isinstance(expression, Call) and expression.name == "merge" and expression.arguments):
        return expression
    maps = [each for each in expression.arguments if isinstance(each, Object)]
    return Object(maps[-1].line, tuple(pair for each in maps for pair in each.items)) if maps else expression
