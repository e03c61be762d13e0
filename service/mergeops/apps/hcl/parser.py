"""Turns tree-sitter's view of an HCL file into `syntax`."""

import codecs
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.strings import Quoting, common_indent
from mergeops.apps.hcl.syntax import Block, Expression, Literal, ParseError, check_nesting, check_source
from mergeops.core.recent import Recent

if TYPE_CHECKING:
    from tree_sitter import Language, Node

POSTFIXES = ("get_attr", "index", "splat")
WRAPPERS = ("literal_value", "collection_value", "template_expr", "operation", "for_expr")
SPLAT_ITEM = "*"
TEMPLATE_END = b"END_OF_THE_TEMPLATE_FILE"

# Sized by the source. Parsed, it takes about ten times as much.
_parsed = Recent[Block](max_entries=1024, max_size=4_000_000)


def parse(content: bytes) -> Block:
    """Raises InputError. The result is shared between all trees that hold the same blob."""
    return _file(without_bom(content) + b"\n", first_line=1)


def parse_template(content: bytes) -> syntax.Template:
    """A file for `templatefile`, read as the heredoc that it could have been."""
    source = b"text = <<%b\n%b\n%b\n" % (TEMPLATE_END, content.removeprefix(codecs.BOM_UTF8), TEMPLATE_END)
    heredoc = _file(source, first_line=0).expression("text")
    if not isinstance(heredoc, syntax.Template) or not isinstance(last := heredoc.parts[-1], Literal):
        raise ParseError(1)
    return replace(heredoc, parts=(*heredoc.parts[:-1], replace(last, value=str(last.value).removesuffix("\n"))))


def without_bom(content: bytes) -> bytes:
    """Spaces take its place, so that offsets stay those of the file."""
    return b"   " + content[3:] if content.startswith(codecs.BOM_UTF8) else content


def _file(source: bytes, first_line: int) -> Block:
    return _parsed.get((source, first_line), _Reader(source, first_line).file, lambda _: len(source))


@cache
def _language() -> "Language":
    import tree_sitter
    import tree_sitter_hcl

    return tree_sitter.Language(tree_sitter_hcl.language())


def _children(node: "Node") -> list["Node"]:
    return [child for child in node.children if child.type != "comment"]


def _of_type(node: "Node", *types: str) -> list["Node"]:
    return [child for child in node.children if child.type in types]


def _first_error(node: "Node") -> "Node":
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return node


class _Reader:
    def __init__(self, source: bytes, first_line: int) -> None:
        self._source = source
        self._first_line = first_line
        self._depth = 0

    def file(self) -> Block:
        from tree_sitter import Parser

        check_source(self._source)
        root = Parser(_language()).parse(self._source).root_node
        if root.has_error or _of_type(root, "object"):
            raise ParseError(self._line(_first_error(root)))
        return self._block(root, "", ())

    def _line(self, node: "Node") -> int:
        return node.start_point[0] + self._first_line

    def _text(self, node: "Node") -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace").strip()

    def _block(self, node: "Node", type: str, labels: tuple[str, ...]) -> Block:
        self._depth += 1
        check_nesting(self._depth)
        attributes, blocks = {}, []
        for member in (member for body in _of_type(node, "body") for member in _children(body)):
            name, *rest = (self._text(word).strip('"') for word in _of_type(member, "identifier", "string_lit"))
            if member.type == "block":
                blocks.append(self._block(member, name, tuple(rest)))
            elif name in attributes:
                raise ParseError(self._line(member))
            else:
                attributes[name] = syntax.Attribute(self._line(member), self._expressions(member)[0])
        self._depth -= 1
        return Block(self._line(node), type, labels, attributes, tuple(blocks))

    def _expressions(self, node: "Node") -> list[Expression]:
        return [self._operand(_children(child)) for child in _of_type(node, "expression")]

    def _operand(self, nodes: Sequence["Node"]) -> Expression:
        """A term and its postfixes, which the grammar leaves side by side."""
        self._depth += 1
        check_nesting(self._depth)
        if nodes[0].type == "(":
            operand = self._followed_by(self._operand(_children(nodes[1])), nodes[3:])
        else:
            operand = self._followed_by(self._term(nodes[0]), nodes[1:])
        self._depth -= 1
        return operand

    def _followed_by(self, term: Expression, postfixes: Sequence["Node"]) -> Expression:
        check_nesting(len(postfixes))
        for postfix in postfixes:
            if postfix.type == "splat":
                term = self._splat(term, postfix.children[0])
            elif isinstance(term, syntax.Reference):
                term = replace(term, steps=(*term.steps, self._key(postfix)))
            else:
                term = syntax.Index(term.line, term, self._key(postfix))
        return term

    def _key(self, postfix: "Node") -> Expression:
        last = _children(postfix)[-1]
        if last.type == "new_index":
            return self._expressions(last)[0]
        line, text = self._line(postfix), self._text(last)
        return Literal(line, syntax.number(text[1:])) if last.type == "legacy_index" else syntax.Name(line, text)

    def _splat(self, term: Expression, splat: "Node") -> Expression:
        steps = _of_type(splat, *POSTFIXES)
        # The old `.*` form reaches only as far as the first bracket.
        brackets = (at for at, step in enumerate(steps) if splat.type == "attr_splat" and _of_type(step, "new_index"))
        reach = next(brackets, len(steps))
        each = self._followed_by(syntax.Reference(term.line, SPLAT_ITEM), steps[:reach])
        loop = syntax.For(term.line, (SPLAT_ITEM,), syntax.Call(term.line, "[*]", (term,)), each)
        return self._followed_by(loop, steps[reach:])

    def _term(self, node: "Node") -> Expression:
        while node.type in WRAPPERS:
            node = _children(node)[0]
        line = self._line(node)
        match node.type:
            case "variable_expr":
                return syntax.Reference(line, self._text(node))
            case "string_lit" | "quoted_template" | "heredoc_template":
                return self._string(node)
            case "tuple":
                return syntax.Tuple(line, tuple(self._expressions(node)))
            case "object":
                return syntax.Object(line, tuple(map(self._object_item, _of_type(node, "object_elem"))))
            case "function_call":
                return self._call(node)
            case "unary_operation" | "binary_operation":
                return self._operation(node)
            case "conditional":
                return self._conditional(node)
            case "for_tuple_expr" | "for_object_expr":
                return self._for(node)
        return self._constant(node)

    def _constant(self, node: "Node") -> Literal:
        text = self._text(node)
        keywords = {"true": True, "false": False, "null": None}
        try:
            value = keywords[text] if text in keywords else syntax.number(text)
        except ValueError:
            raise ParseError(self._line(node)) from None
        return Literal(self._line(node), value, (node.start_byte, node.end_byte))

    def _object_item(self, node: "Node") -> tuple[Expression, Expression]:
        key, value = self._expressions(node)
        if isinstance(key, syntax.Reference) and self._text(_children(node)[0]) == key.name:
            key = Literal(key.line, key.name)
        return key, value

    def _call(self, node: "Node") -> Expression:
        name = self._text(node.children[0])
        for arguments in _of_type(node, "function_arguments"):
            expands = bool(_of_type(arguments, "ellipsis"))
            return syntax.Call(self._line(node), name, tuple(self._expressions(arguments)), expands)
        return syntax.Call(self._line(node), name, ())

    def _operation(self, node: "Node") -> Expression:
        nodes, line = _children(node), self._line(node)
        at = next(at for at, child in enumerate(nodes) if not child.is_named and child.type not in "()")
        operator, right = nodes[at].type, self._operand(nodes[at + 1 :])
        if at:
            return syntax.Call(line, operator, (self._operand(nodes[:at]), right))
        if operator == "-" and isinstance(right, Literal) and isinstance(right.value, int | float):
            return Literal(line, -right.value, (node.start_byte, node.end_byte))
        return syntax.Call(line, operator, (Literal(line, 0), right) if operator == "-" else (right,))

    def _conditional(self, node: "Node") -> Expression:
        # The grammar reads `a ? b : c ? d : e` as `(a ? b : c) ? d : e`. HCL nests it to the right.
        chain: list[Node] = []
        while node.type == "conditional":
            first, *rest = _of_type(node, "expression")
            chain[:0] = rest
            check_nesting(len(chain) // 2)
            node = first.children[0]
        *branches, result = (self._operand(_children(part)) for part in (first, *chain))
        while branches:
            *branches, condition, then = branches
            result = syntax.Conditional(condition.line, condition, then, result)
        return result

    def _for(self, node: "Node") -> Expression:
        *key, value = self._expressions(node)
        conditions = [self._expressions(condition)[0] for condition in _of_type(node, "for_cond")]
        return replace(
            self._loop(_of_type(node, "for_intro")[0], value),
            key=key[0] if key else None,
            condition=conditions[0] if conditions else None,
            groups=bool(_of_type(node, "ellipsis")),
        )

    def _loop(self, intro: "Node", value: Expression) -> syntax.For:
        names = tuple(map(self._text, _of_type(intro, "identifier")))
        return syntax.For(self._line(intro), names, self._expressions(intro)[0], value)

    def _string(self, node: "Node") -> Expression:
        line, opening, closing = self._line(node), node.children[0], node.children[-1]
        span = (self._source.find(self._text(opening).encode(), node.start_byte), node.end_byte)
        if node.type == "heredoc_template":
            start = self._source.find(b"\n", span[0]) + 1
            end = self._source.rfind(b"\n", 0, closing.end_byte - 1) + 1
            indent = common_indent(self._source[start:end]) if self._text(opening) == "<<-" else 0
            return syntax.Template(line, tuple(self._parts(node, start, end, line + 1, Quoting(False, indent))), span)
        parts = tuple(self._parts(node, span[0] + 1, closing.end_byte - 1, line, Quoting(True)))
        if node.type == "string_lit":
            return Literal(line, "".join(str(part.value) for part in parts if isinstance(part, Literal)), span)
        # `"${x}"` is x itself, whatever its type.
        return parts[0] if len(parts) == 1 else syntax.Template(line, parts, span)

    def _parts(self, node: "Node", start: int, end: int, line: int, quoting: Quoting) -> Iterator[Expression]:
        for child in _of_type(node, "template_interpolation", "template_directive"):
            if start <= child.start_byte < end:
                yield from quoting.literals(self._source, start, child.start_byte, line)
                if child.type == "template_directive":
                    yield self._directive(child.children[0], quoting)
                else:
                    yield from self._expressions(child)
                start, line = child.end_byte, child.end_point[0] + self._first_line
        yield from quoting.literals(self._source, start, end, line)

    def _directive(self, node: "Node", quoting: Quoting) -> Expression:
        self._depth += 1
        check_nesting(self._depth)
        line, intro = self._line(node), node.children[0]
        tags = [intro, *_of_type(node, "template_else_intro"), node.children[-1]]
        body, *otherwise = (
            syntax.Template(line, tuple(self._parts(node, tag.end_byte, after.start_byte, self._line(tag), quoting)))
            for tag, after in pairwise(tags)
        )
        self._depth -= 1
        if node.type == "template_for":
            return syntax.Call(line, "join", (Literal(line, ""), self._loop(intro, body)))
        return syntax.Conditional(line, self._expressions(intro)[0], body, (*otherwise, Literal(line, ""))[0])
