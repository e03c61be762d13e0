"""Words what libyaml or pydantic refused as a cause and a fix."""

import difflib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

import yaml
from pydantic_core import ErrorDetails

Location = tuple[str | int, ...]

# A longer value is left out, not cut short: the start of a secret would escape redaction.
MAX_SHOWN_CHARS = 40
INVISIBLE = {
    r"^ *\t": "is indented with a tab; use spaces",
    r"(^ *|^ *-|:)\xa0": "has a no-break space; type a plain one",
}
SYNTAX_FIXES = {
    r"^[\s-]*expression: *[^\s>|]": "write `expression: >-`, and the expression on the next line",
    r"^\s*```": "remove the Markdown fence",
    r"(^\s*-|[:,\[])\s*@": 'quote a value that starts with "@", or write a login without "@"',
    r"(^\s*-|[:,\[])\s*[*`%]": "put the value in quotes",
    r"[\u201c\u2018]": 'curly quotes are no quotes to YAML; use "',
    r": [^\"'{\[].*:( |$)": 'put a value that has ": " in quotes',
}
EXPECTED = {
    "bool": "write true or false",
    "date": "write the day as YYYY-MM-DD",
    "dict": "expected keys and values",
    "float": "write a plain number, such as 2.5",
    "int": "write a whole number",
    "list": "expected a list; write [a, b] for two items, or [a b] for one",
    "model": "expected keys and values",
}


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    close = difflib.get_close_matches(typed.lower()[:300], list(names), n=1)
    return f"; did you mean {close[0]}?" if close else ""


def invisible_cause(content: bytes, line: int) -> str:
    """YAML often notices it only on the next line."""
    for number in (line, line - 1):
        for pattern, cause in INVISIBLE.items():
            if re.search(pattern, _line(content, number)):
                return f" (line {number} {cause})"
    return ""


def explain_syntax(error: yaml.YAMLError, content: bytes) -> tuple[int, str]:
    if isinstance(error, yaml.reader.ReaderError):
        return content[: error.position].count(b"\n") + 1, f"not valid UTF-8 text: {error.reason}; save it as UTF-8"
    assert isinstance(error, yaml.MarkedYAMLError)
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if "nesting depth" in str(error.problem):
        return line, "nested too deeply"
    fixes = (f" ({fix})" for pattern, fix in SYNTAX_FIXES.items() if re.search(pattern, _line(content, line)))
    began = error.context_mark.line + 1 if error.context_mark else line
    context = f" ({error.context}, from line {began})" if began != line else ""
    return line, f"not valid YAML: {error.problem}{invisible_cause(content, line) or next(fixes, context)}"


def explain_invalid(
    errors: Sequence[ErrorDetails], typed_part: Callable[[Location], Location], names: Mapping[Location, Sequence[str]]
) -> tuple[Location, str]:
    """The first mistake. `names` has the keys that each mapping may have, or the tags that it may be."""

    def explained(error: ErrorDetails) -> str:
        location, kind = typed_part(error["loc"]), error["type"]
        # A key with no value counts as missing, and is already the last step of its location.
        is_absent = kind == "missing" and location[-1:] != error["loc"][-1:]
        place = _spelled((*location, error["loc"][-1]) if is_absent else location)
        if kind == "extra_forbidden":
            known = names.get(location[:-1], [])
            fix = did_you_mean(str(location[-1]), known) or f"; the keys here are {', '.join(known)}"
            return f"{place}: unknown key{fix}"
        problem = _problem(error, names.get(location, []))
        return f"{place}: {problem}" if place else problem

    first = errors[0]
    # A misspelt key is also a missing one.
    misspelt = [each for each in errors if each["type"] == "extra_forbidden" and each["loc"][:-1] == first["loc"][:-1]]
    if first["type"] == "missing" and misspelt:
        return misspelt[0]["loc"], f"{explained(first)}. {explained(misspelt[0])}"
    return first["loc"], explained(first)


def _spelled(location: Location) -> str:
    """From the first key to the last. The line says which item of a list it is."""
    keys = [at for at, step in enumerate(location) if isinstance(step, str)]
    return ".".join(map(str, location[keys[0] : keys[-1] + 1])) if keys else ""


def _problem(error: ErrorDetails, tags: Sequence[str]) -> str:
    kind, value, details = error["type"], error["input"], error.get("ctx", {})
    if kind == "union_tag_invalid":
        return (
            f"unknown {details['discriminator']}{_shown(details['tag'], ' {!r}')}{did_you_mean(details['tag'], tags)}"
        )
    if kind == "union_tag_not_found":
        return f"the key {details['discriminator']} is missing"
    if kind == "string_type" and isinstance(value, dict | list):
        return 'expected text; put a value that has ": " or brackets in quotes'
    if kind == "value_error":
        return error["msg"].removeprefix("Value error, ")
    is_wrong_form = kind.endswith(("_type", "_parsing", "_inexact"))
    fix = EXPECTED.get(kind.partition("_")[0]) if is_wrong_form else None
    return f"{_shown(value, '{!r} does not fit: ')}{fix or error['msg']}"


def _shown(value: object, template: str) -> str:
    return template.format(value) if isinstance(value, str) and len(value) <= MAX_SHOWN_CHARS else ""


def _line(content: bytes, number: int) -> str:
    lines = content.decode("utf-8-sig", errors="replace").split("\n")
    return lines[number - 1][:1000].rstrip("\r") if 0 < number <= len(lines) else ""
