"""Functions of text. Patterns go to RE2, which is what Terraform uses and cannot be made to backtrack."""

import json
import posixpath
import re
from collections.abc import Callable
from typing import Any

import re2

from mergeops.integrations.terraform.render.functions.signature import Function, NotKnownError, on_data, require_shape
from mergeops.integrations.terraform.render.limits import MEMBER_SIZE, check_size
from mergeops.integrations.terraform.render.text import joined
from mergeops.integrations.terraform.render.values import Value, number_of, text_of

MAX_SEARCHED = 20_000
VERB = re.compile(r"%([-+ 0#]{0,5}\d{0,3}(?:\.\d{1,3})?)(?:\[(\d{1,3})\])?(.?)", re.DOTALL)
GROUP = re.compile(r"\$(?:(\w+)|\{(\w+)\})")


def _textual(function: Callable[..., Any]) -> Function:
    return on_data(lambda *arguments: function(*map(text_of, arguments)))


def _join(separator: Value, *lists: Value) -> Value:
    require_shape(*lists)
    members = [member for members in lists for member in members.data]
    pieces = [piece for member in members for piece in (separator, member)][1:]
    return joined(pieces).via(*(members.trace for members in lists))


def _format(specification: str, *arguments: Any) -> str:
    position = size = 0

    def fill(verb: re.Match[str]) -> str:
        nonlocal position, size
        flags, index, letter = verb.groups()
        if letter == "%":
            return letter
        position = int(index) if index else position + 1
        text = _formatted(flags, letter, arguments[position - 1])
        check_size(size := size + len(text))
        return text

    return VERB.sub(fill, specification)


def _formatted(flags: str, letter: str, argument: Any) -> str:
    if letter in ("d", "f", "x"):
        return f"%{flags}{letter}" % number_of(argument)
    if letter == "q":
        return json.dumps(text_of(argument), ensure_ascii=False)
    if letter in ("s", "t") or (letter == "v" and isinstance(argument, str | int | float)):
        return f"%{flags}s" % text_of(argument)
    raise NotKnownError


def _formatlist(specification: str, *arguments: Any) -> list[str]:
    length = max((len(argument) for argument in arguments if isinstance(argument, list)), default=1)
    columns = [argument if isinstance(argument, list) else [argument] * length for argument in arguments]
    texts, size = [], 0
    for row in zip(*columns, strict=True):
        texts.append(_format(specification, *row))
        check_size(size := size + len(specification) + len(texts[-1]))
    return texts


def _matches(pattern: str, text: str) -> list[Any]:
    if len(pattern) + len(text) > MAX_SEARCHED:
        raise NotKnownError
    options = re2.Options()
    options.log_errors = False
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        raise ValueError("not a pattern") from error
    check_size(len(text) * (compiled.groups + 1) * MEMBER_SIZE)
    return list(compiled.finditer(text))


def _regexall(pattern: str, text: str) -> list[Any]:
    return [found.groupdict() or list(found.groups()) or found[0] for found in _matches(pattern, text)]


def _replace(text: str, old: str, new: str) -> str:
    if len(old) < 2 or not old[0] == old[-1] == "/":
        check_size(len(text) + text.count(old) * len(new))
        return text.replace(old, new)
    matches = _matches(old[1:-1], text)
    check_size(len(matches) * len(new) + new.count("$") * len(text))
    pieces, end = [], 0
    for found in matches:
        pieces += [text[end : found.start()], _with_groups(new, found)]
        end = found.end()
    return "".join(pieces) + text[end:]


def _with_groups(replacement: str, found: Any) -> str:
    groups = {str(index): text for index, text in enumerate((found[0], *found.groups()))} | found.groupdict()
    return GROUP.sub(lambda group: groups.get(group[1] or group[2]) or "", replacement)


def _indent(width: int, text: str) -> str:
    check_size(width * (text.count("\n") + 1))
    return text.replace("\n", "\n" + " " * width)


def _split(separator: str, text: str) -> list[str]:
    check_size(text.count(separator) * MEMBER_SIZE)
    return text.split(separator) if separator else list(text)


def _keeping_document(function: Callable[[str], str]) -> Function:
    """White space around JSON or YAML does not change what it says."""
    return lambda text: text if text.document else _textual(function)(text)


FUNCTIONS: dict[str, Function] = {
    "basename": _textual(posixpath.basename),
    "chomp": _keeping_document(lambda text: text.rstrip("\r\n")),
    "dirname": _textual(lambda path: posixpath.dirname(path) or "."),
    "endswith": _textual(str.endswith),
    "format": on_data(_format),
    "formatlist": on_data(_formatlist),
    "indent": on_data(_indent),
    "join": _join,
    "lower": _textual(str.lower),
    "regex": _textual(lambda pattern, text: _regexall(pattern, text)[0]),
    "regexall": _textual(_regexall),
    "replace": _textual(_replace),
    "split": _textual(_split),
    "startswith": _textual(str.startswith),
    "strcontains": _textual(str.__contains__),
    "substr": on_data(lambda text, start, length: text_of(text)[start:][: None if length < 0 else length]),
    "title": _textual(lambda text: re.sub(r"\b\w", lambda letter: letter[0].upper(), text)),
    "trim": _textual(str.strip),
    "trimprefix": _textual(str.removeprefix),
    "trimspace": _keeping_document(str.strip),
    "trimsuffix": _textual(str.removesuffix),
    "upper": _textual(str.upper),
}
