"""What each operator of a `${...}` expression does to a variable's value."""

import re
from collections.abc import Sequence

from mergeops.integrations.flux.render.envsubst import DEFAULT_OPERATORS, SubstitutionError
from mergeops.integrations.flux.render.globs import matches

INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
# Kubernetes stores no object that is larger.
MAX_VALUE_CHARS = 3_000_000
# Trimming tries its pattern at every length.
MAX_TRIMMED_CHARS = 10_000


def apply_operator(operator: str, value: str, arguments: Sequence[str]) -> str:
    if operator in DEFAULT_OPERATORS:
        return value or "".join(arguments)
    match operator:
        case "length":
            return str(len(value.encode()))
        case "^" | "^^" | "," | ",,":
            count = 1 if len(operator) == 1 else len(value)
            return "".join(_in_case(each, is_upper="^" in operator) for each in value[:count]) + value[count:]
        case ":":
            return _substring(value, arguments)
        case "#" | "##":
            return _without_prefix(value, arguments[0], is_longest=operator == "##")
        case "%" | "%%":
            # Flux reverses the pattern too, so a character class does not work here.
            return _without_prefix(value[::-1], arguments[0][::-1], is_longest=operator == "%%")[::-1]
        case "/" | "//" | "/#" | "/%":
            return _replaced(operator, value, *arguments)
    return value


def _in_case(character: str, *, is_upper: bool) -> str:
    """Go changes one character into one, so `ß` stays as it is."""
    changed = character.upper() if is_upper else character.lower()
    return changed if len(changed) == 1 else character


def _substring(value: str, arguments: Sequence[str]) -> str:
    """The offset and the length count bytes."""
    if not all(INTEGER.fullmatch(each) for each in arguments):
        return value
    content, start = value.encode(), int(arguments[0])
    if start < 0:
        start = max(0, len(content) + start)
    end = start + int(arguments[1]) if len(arguments) > 1 else len(content)
    if end < min(start, len(content)):
        raise SubstitutionError("it takes a substring of negative length")
    return content[start:end].decode(errors="replace")


def _without_prefix(value: str, pattern: str, *, is_longest: bool) -> str:
    if len(value) > MAX_TRIMMED_CHARS:
        raise SubstitutionError(f"it trims a value of more than {MAX_TRIMMED_CHARS:,} characters")
    lengths = range(len(value), 0, -1) if is_longest else range(1, len(value) + 1)
    return next((value[length:] for length in lengths if matches(pattern, value[:length])), value)


def _replaced(operator: str, value: str, old: str, new: str | None = None) -> str:
    """What is searched for is plain text, not a pattern."""
    if operator in ("/", "//"):
        count = 1 if operator == "/" else value.count(old)
        if count * len(new or "") > MAX_VALUE_CHARS:
            raise SubstitutionError(f"it makes a value of more than {MAX_VALUE_CHARS:,} characters")
        return value.replace(old, new or "", count)
    if new is None:
        return value
    if operator == "/#":
        return new + value.removeprefix(old) if value.startswith(old) else value
    return value.removesuffix(old) + new if value.endswith(old) else value
