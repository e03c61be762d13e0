"""Finds secrets by where they stand: under a telling key, in an env pair, or in a Secret's data.

It goes by lines and indentation, not by a parser, because the same shapes occur in chart templates,
Markdown, comments and broken files.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from mergeops.secrets.literals import is_literal
from mergeops.secrets.marker import REDACTED
from mergeops.secrets.names import HINT, is_secret_name

MAX_SIBLINGS = 12
MAX_HEREDOC_LINES = 500

# CloudFormation's and others' YAML tags, whose value names the place to look.
REFERENCE_TAG = re.compile(r"[ \t]!(?:Ref|GetAtt|ImportValue|env_var|secret)[ \t]")
ANCHOR = re.compile(r"&[a-z][A-Za-z_-]* +[<\[|>\"']")
# Questions and answers pass through here too: "rotate the secret: which apps use it?"
SENTENCE_START = re.compile(
    r"(?:a|an|the|it|is|in|from|not|which|what|where|who|why|how|when|does|can|expired|invalid|missing)[?.]?",
    re.IGNORECASE,
)
CITED_SENTENCE = re.compile(r"[A-Za-z][a-z]{0,11} [a-z`].{0,500}\[[^\[\]]{1,300}(?::\d[\d-]*| [\da-f]{7,40})\]")

QUOTED = r'"(?:[^"\\]|\\.)*"|\'(?:[^\']|\'\')*\''
ENTRY = re.compile(
    r"(?P<lead>[\s#-]*+(?:export )?[\"']?(?P<key>[\w./-]{1,200}+)[\"']?"
    r"(?:[ \t]*:(?:[ \t]+|(?=\r?$))|[ \t]*[?:]?=[ \t]*)"
    rf"(?:[&!]\S+[ \t]+)*)(?P<value>{QUOTED}|.*?)(?P<tail>,?(?:[ \t]{{1,80}}#.*)?[ \t\r]{{0,80}})$"
)
INLINE_ENTRY = re.compile(
    r"(?P<lead>(?<![\w.-])(?P<key>[\w.-]{1,200}+)[\"']?(?::[ \t]+|:(?=[\"'])|=| = (?=[\"'])))"
    rf"(?P<value>{QUOTED}|[^\s,;}}\"'`]+)"
)
INLINE_PAIR = re.compile(
    r"(?P<lead>name[\"']?[ \t]*[:=][ \t]*[\"']?(?P<key>[\w.-]{1,200}+)[\"']?,[ \t]*[\"']?value[\"']?[ \t]*[:=][ \t]*)"
    rf"(?P<value>{QUOTED}|[^\s,}}]+)"
)
INLINE_DATA = re.compile(rf"(\b(?:data|stringData)[\"']?[ \t]*[:=][ \t]*\{{)(?!\{{)((?>(?:{QUOTED}|[^}}])+))")
DOCKER_ENV = re.compile(r"(?P<lead>ENV +(?P<key>\w+) +)(?P<value>[^\r]+)")
SECRET_KIND = re.compile(r"\bkind[\"']?[ \t]*[:=][ \t]*[\"']?(?i:Secret)\b")
SECRET_HOLDER = re.compile(r'\s*(?:secretGenerator:|resource "kubernetes_secret(?:_v1)?")')
VARIABLE = re.compile(r'\s*variable "([\w-]+)"')
BLOCK_SCALAR = re.compile(r"[|>][-+\d]*$|<<-?\w+$")
DATA_KEYS = {"data", "stringData", "binary_data", "literals"}


def redact_fields(text: str) -> str:
    lowered = text.lower()
    if not HINT.search(lowered):
        return text
    lines = text.split("\n")
    for number, line in enumerate(lowered.split("\n")):
        if HINT.search(line):
            _redact_around(lines, number)
    return "\n".join(lines)


def _redact_around(lines: list[str], number: int) -> None:
    line = lines[number]
    entry = ENTRY.match(line)
    if SECRET_KIND.search(line):
        _hide_data(lines, [number, *_siblings(lines, number)])
    elif SECRET_HOLDER.match(line):
        _hide_data(lines, list(_children(lines, number)))
    elif (variable := VARIABLE.match(line)) and is_secret_name(variable[1]):
        lines[number] = INLINE_ENTRY.sub(lambda found: _hidden(found, found["key"] == "default"), line)
        for default in _with_keys(lines, list(_children(lines, number)), {"default"}):
            _hide_value(lines, default)
    elif entry and entry["key"] == "name" and is_secret_name(entry["value"].strip("\"'")):
        for value in _with_keys(lines, list(_siblings(lines, number)), {"value"}):
            _hide_value(lines, value)
    elif entry and is_secret_name(entry["key"]):
        if not CITED_SENTENCE.match(entry["value"]):
            _hide_value(lines, number)
    elif DOCKER_ENV.match(line):
        lines[number] = DOCKER_ENV.sub(_hidden_if_named_secret, line)
    for inline in (INLINE_PAIR, INLINE_ENTRY):
        lines[number] = inline.sub(_hidden_if_secret, lines[number])


def _hidden(found: re.Match[str], secret: bool = True) -> str:
    return found["lead"] + REDACTED if secret and is_literal(found["value"]) else found[0]


def _hidden_if_secret(found: re.Match[str]) -> str:
    if is_secret_name(found["key"]):
        return _hidden(found, not _is_no_value(found))
    # A value may hold entries of its own, as in `args: "--password=x"` or a connection string.
    return found["lead"] + INLINE_ENTRY.sub(_hidden_if_named_secret, found["value"])


def _is_no_value(found: re.Match[str]) -> bool:
    """Whether the word after `key: ` is a YAML anchor or tag, or only goes on with a sentence."""
    line, start = found.string, found.start("value")
    if found.re is not INLINE_ENTRY or not found["lead"].rstrip().endswith(":"):
        return False
    if ANCHOR.match(line, start) or REFERENCE_TAG.match(line, start - 1):
        return True
    return bool(SENTENCE_START.fullmatch(found["value"]) or CITED_SENTENCE.match(line, start))


def _hidden_if_named_secret(found: re.Match[str]) -> str:
    return _hidden(found, is_secret_name(found["key"]))


def _hide_value(lines: list[str], number: int) -> None:
    entry = ENTRY.match(lines[number])
    if not entry or REFERENCE_TAG.search(entry["lead"]):
        return
    below = _heredoc(lines, number, entry["value"]) or list(_children(lines, number))
    if not entry["value"] and below and (ENTRY.match(lines[below[0]]) or lines[below[0]].lstrip()[0] in "-{#"):
        return  # A mapping or a list, such as a volume's `secret:`.
    if entry["value"] and not BLOCK_SCALAR.match(entry["value"]):
        if not is_literal(entry["value"]):
            return
        lines[number] = entry["lead"] + REDACTED + entry["tail"]
    if not _is_comment(lines[number]) or BLOCK_SCALAR.match(entry["value"]):
        for child in below:
            _hide_line(lines, child)


def _heredoc(lines: list[str], opening: int, value: str) -> list[int]:
    """A heredoc's lines, which need not be indented."""
    if not value.startswith("<<"):
        return []
    after = range(opening + 1, min(len(lines), opening + MAX_HEREDOC_LINES))
    end = next((number for number in after if lines[number].strip() == value.lstrip("<-")), opening)
    return list(range(opening + 1, end))


def _hide_line(lines: list[str], number: int) -> None:
    line = lines[number]
    lines[number] = line[: _indent(line)] + REDACTED + "\r" * line.endswith("\r")


def _hide_data(lines: list[str], fields: list[int]) -> None:
    for number in fields:
        lines[number] = INLINE_DATA.sub(lambda data: data[1] + INLINE_ENTRY.sub(_hidden, data[2]), lines[number])
    for data in _with_keys(lines, fields, DATA_KEYS):
        for child in _children(lines, data):
            if entry := ENTRY.match(lines[child]):
                _hide_value(lines, child)
                if entry["lead"].rstrip().endswith("=") and not entry["value"].strip("="):
                    _hide_line(lines, child)  # Padded base64 on a line of its own.
            else:
                _hide_line(lines, child)


def _with_keys(lines: list[str], numbers: list[int], keys: set[str]) -> list[int]:
    return [number for number in numbers if (entry := ENTRY.match(lines[number])) and entry["key"] in keys]


def _indent(line: str) -> int:
    """The column of a line's key. A list item's dash and a comment's hash count as indentation."""
    return len(line) - len(line.lstrip(" \t-#"))


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _block(lines: list[str], start: int, step: int) -> Iterator[int]:
    """The lines after or before one, up to the end of its document or of its commented-out stretch."""
    if lines[start].lstrip().startswith("{{"):
        return
    commented = _is_comment(lines[start])
    for number in range(start + step, len(lines) if step > 0 else -1, step):
        line = lines[number]
        if line.rstrip() == "---" or line.startswith("--- ") or (commented and not _is_comment(line)):
            return
        # Inside a block scalar, what looks like a comment is content.
        is_aside = not commented and _is_comment(line) and line.index("#") <= _indent(lines[start])
        if line.strip() and not line.lstrip().startswith("{{") and not is_aside:
            yield number


def _children(lines: list[str], parent: int) -> Iterator[int]:
    depth = _indent(lines[parent])
    return takewhile(lambda number: _indent(lines[number]) > depth, _block(lines, parent, 1))


def _siblings(lines: list[str], member: int) -> Iterator[int]:
    """The nearest other entries of the mapping that a line belongs to."""
    depth = _indent(lines[member])

    def opens_item(number: int) -> bool:
        return "-" in lines[number][:depth]

    def level_with(step: int) -> Iterator[int]:
        inside = takewhile(lambda number: _indent(lines[number]) >= depth, _block(lines, member, step))
        return islice((number for number in inside if _indent(lines[number]) == depth), MAX_SIBLINGS)

    yield from takewhile(lambda number: not opens_item(number), level_with(1))
    for number in () if opens_item(member) else level_with(-1):
        yield number
        if opens_item(number):
            return
