"""Parses a command line with bash's grammar, and accepts only pipelines of literal words."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from mergeops.tools.guard.refusal import RefusedError, Why, by_name

MAX_CHARS = 4000
MAX_COMMANDS = 20
MAX_DEPTH = 30

Condition = Literal["always", "after_success", "after_failure"]

BASH = Language(tree_sitter_bash.language())
ALLOWED_NODES = frozenset(
    {"program", "list", "pipeline", "command", "command_name", ";", "&&", "||", "|"}
    | {"word", "number", "concatenation", "raw_string", "string", "string_content", '"', "$", "==", "=~"}
)
REFUSED_NODES = by_name(
    {
        Why.ASSIGNMENT: "variable_assignment variable_assignments declaration_command unset_command",
        Why.REDIRECTION: "redirected_statement file_redirect heredoc_redirect herestring_redirect |&",
        Why.SUBSTITUTION: "command_substitution process_substitution",
        Why.EXPANSION: "simple_expansion expansion arithmetic_expansion ansi_c_string translated_string",
        Why.GLOB: "brace_expression extglob_pattern",
        Why.BACKGROUND: "&",
        Why.RUNS: "subshell",
    }
)
JOINT = re.compile(r"[ \t]*(?P<operator>&&|\|\||[|;\n])[ \t\n]*")
CONDITIONS: dict[str, Condition] = {";": "always", "\n": "always", "&&": "after_success", "||": "after_failure"}
CONTINUATION = "\\\n"
PIECE = re.compile(
    r"""
      (?P<blank>[ \t]+)
    | (?P<continuation>\\\n)
    | \\(?P<escaped>.)
    | '(?P<single>[^']*)'
    | "(?P<double>(?:[^"\\]|\\.)*)"
    | (?P<bare>[^ \t'"\\]+)
    | (?P<unclosed>.)
    """,
    re.VERBOSE | re.DOTALL,
)
# A dollar sign is literal where nothing can follow it as a name, as at the end of a regular expression.
SPECIAL_IN_DOUBLE_QUOTES = re.compile(r"""\\(?P<escaped>[$`"\\\n])|`|\$(?![|) ]|\Z)""")
SPECIAL_WHEN_BARE = {
    re.compile(r"[$`]|(?:^|[=:])~"): Why.EXPANSION,
    re.compile(r"[*?\[\]{}]"): Why.GLOB,
    re.compile(r"[\n|&;<>()]|^#"): Why.AMBIGUOUS,
}


@dataclass(frozen=True)
class Pipeline:
    commands: list[list[str]]
    """One argv each; a command's output is the next one's input."""
    condition: Condition = "always"
    """As in bash, it refers to the last pipeline that ran."""


def parse(line: str) -> list[Pipeline]:
    if len(line) > MAX_CHARS:
        raise RefusedError(line, Why.TOO_LONG)
    if hidden := next((each for each in line if not each.isprintable() and each not in "\t\n"), None):
        raise RefusedError(f"U+{ord(hidden):04X}", Why.CONTROL_CHARACTER)
    source = line.encode()
    root = Parser(BASH).parse(source).root_node
    if root.has_error or not (commands := list(_commands(root, source))):
        raise RefusedError(line, Why.SYNTAX)
    if len(commands) > MAX_COMMANDS:
        raise RefusedError(line, Why.TOO_LONG)
    return _pipelines(commands, source)


def _commands(node: Node, source: bytes, depth: int = 0) -> Iterator[Node]:
    """In the order written. Every node on the way must be of an allowed type."""
    if node.type not in ALLOWED_NODES:
        raise RefusedError(_text(node, source), REFUSED_NODES.get(node.type, Why.CONSTRUCT))
    if depth > MAX_DEPTH:
        raise RefusedError(source.decode(), Why.TOO_DEEP)
    if node.type == "command":
        yield node
    for child in node.children:
        yield from _commands(child, source, depth + 1)


def _pipelines(commands: list[Node], source: bytes) -> list[Pipeline]:
    """tree-sitter skips some text that bash does not, such as an escaped space, so every byte is accounted for."""
    starts = [*(command.start_byte for command in commands), len(source)]
    ends = [0, *(command.end_byte for command in commands)]
    before, *joints, after = (
        source[end:start].decode().replace("\\\n", "") for end, start in zip(ends, starts, strict=True)
    )
    if before.strip() or after.strip() not in ("", ";"):
        raise RefusedError(source.decode(), Why.AMBIGUOUS)

    pipelines: list[Pipeline] = []
    for between, command in zip([";", *joints], commands, strict=True):
        if not (joint := JOINT.fullmatch(between)):
            raise RefusedError(source.decode(), Why.AMBIGUOUS)
        if joint["operator"] != "|":
            pipelines.append(Pipeline([], CONDITIONS[joint["operator"]]))
        pipelines[-1].commands.append(arguments_of(_text(command, source)))
    return pipelines


def _text(node: Node, source: bytes) -> str:
    return source[node.start_byte : node.end_byte].decode()


def arguments_of(text: str) -> list[str]:
    """Turns the text of one simple command into the arguments that bash would pass."""
    arguments = _decode(text)
    # A second opinion: where two readers differ, one of them is being fooled. shlex knows no continuations.
    try:
        agreed = arguments == shlex.split(text.replace(CONTINUATION, ""))
    except ValueError:
        agreed = False
    if not (agreed and arguments):
        raise RefusedError(text, Why.AMBIGUOUS)
    return arguments


def _decode(text: str) -> list[str]:
    words: list[list[str]] = [[]]
    for piece in PIECE.finditer(text):
        match piece.lastgroup:
            case "blank":
                words.append([])
            case "escaped" | "single" as kind:
                words[-1].append(piece[kind])
            case "double":
                words[-1].append(SPECIAL_IN_DOUBLE_QUOTES.sub(_unescaped, piece["double"]))
            case "bare":
                words[-1].append(_literal(piece["bare"]))
            case "unclosed":
                raise RefusedError(text, Why.AMBIGUOUS)
    return ["".join(pieces) for pieces in words if pieces]


def _unescaped(special: re.Match[str]) -> str:
    if not (escaped := special["escaped"]):
        raise RefusedError(special.string, Why.EXPANSION)
    return escaped.strip("\n")


def _literal(bare: str) -> str:
    for special, why in SPECIAL_WHEN_BARE.items():
        if special.search(bare):
            raise RefusedError(bare, why)
    return bare
