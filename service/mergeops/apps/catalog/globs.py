"""Path patterns as Argo CD and Terraform write them: `*` within a folder, `**` across folders, and `{a,b}`."""

import re
from collections.abc import Callable

import re2

from mergeops.core.errors import InputError

TRANSLATIONS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")", ",": "|"}


def glob(pattern: str) -> Callable[[str], bool]:
    trimmed = pattern.removeprefix("./").rstrip("/")
    parts = re.findall(r"\*\*/|\*\*|\[[\w-]+\]|.", trimmed)
    options = re2.Options()
    options.log_errors = False
    try:
        # A PR chooses the pattern, so it must not be able to choose a slow one.
        compiled = re2.compile("".join(map(_translated, parts)), options)
    except re2.error as error:
        raise InputError(f"{pattern} is not a valid pattern") from error
    literal = re.split(r"[*?{\[]", trimmed)[0]
    return lambda path: path.startswith(literal) and bool(compiled.fullmatch(path))


def _translated(part: str) -> str:
    is_character_set = part.startswith("[") and part.endswith("]")
    return TRANSLATIONS.get(part) or (part if is_character_set else re2.escape(part))
