"""Path patterns, in each of the dialects that Argo CD and Terraform use."""

import re
from collections.abc import Callable, Mapping

import re2

from mergeops.core.errors import InputError

Matcher = Callable[[str], bool]

TOKEN = re.compile(r"\*\*/|\*+|\\.|\[[!^]?[^\]]+\]|.", re.DOTALL)
WITHIN_FOLDER = {"**/": "[^/]*/", "**": "[^/]*", "*": "[^/]*", "?": "[^/]"}
ACROSS_FOLDERS = {"**/": ".*/", "**": ".*", "*": ".*", "?": "."}
DOUBLE_STAR = WITHIN_FOLDER | {"**/": "(?:.*/)?", "**": ".*"}
ALTERNATIVES = {"{": "(?:", "}": ")"}


def glob(pattern: str) -> Matcher:
    """`*` stays within a folder, `**` crosses folders, and `{a,b}` gives alternatives."""
    return _compiled(pattern.removeprefix("./").rstrip("/"), DOUBLE_STAR | ALTERNATIVES)


def flat_glob(pattern: str) -> Matcher:
    """A directory source's `include` and `exclude`, in which `*` also crosses folders."""
    return _compiled(pattern, ACROSS_FOLDERS | ALTERNATIVES)


def go_path_pattern(pattern: str) -> Matcher:
    """Go's `path.Match`, in which nothing crosses folders."""
    return _compiled(pattern, WITHIN_FOLDER)


def git_pathspec(pattern: str) -> Matcher:
    """What `git ls-files` lists: `*` crosses folders, and a folder's name stands for all that is in it."""
    trimmed = pattern.removeprefix("./")
    matches, folder = _compiled(trimmed, ACROSS_FOLDERS), f"{trimmed.rstrip('/')}/"
    return lambda path: matches(path) or path.startswith(folder)


def _compiled(pattern: str, wildcards: Mapping[str, str]) -> Matcher:
    parts, open_braces = [], 0
    for token in TOKEN.findall(pattern):
        if token in wildcards:
            open_braces += {"{": 1, "}": -1}.get(token, 0)
            parts.append(wildcards[token])
        elif token.startswith("*"):
            parts.append(wildcards["**"])
        elif token == "," and open_braces:
            parts.append("|")
        elif token.startswith("[") and len(token) > 1:
            parts.append(re.sub(r"^\[!", "[^", token))
        else:
            parts.append(re2.escape(token[-1]))
    options = re2.Options()
    options.log_errors = False
    try:
        # A PR chooses the pattern, so it must not be able to choose a slow one.
        compiled = re2.compile("".join(parts), options)
    except re2.error as error:
        raise InputError(f"{pattern} is not a valid pattern") from error
    literal = re.split(r"[*?{\[\\]", pattern)[0]
    return lambda path: path.startswith(literal) and bool(compiled.fullmatch(path))
