"""Matches paths against the config's `layout`, such as `components/{app}/{env}/{cluster}`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import re2

TOKEN = re.compile(r"\{\w+\}|\*\*/|\*\*|.")
WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}


@dataclass(frozen=True)
class LayoutMatch:
    pattern: str
    path: str
    app: str | None
    environment: str | None
    cluster: str | None


def match_layout(patterns: Sequence[str], paths: Iterable[str]) -> LayoutMatch | None:
    """The first pattern that matches one of the paths, or a folder above it."""
    paths = list(paths)
    for pattern in patterns:
        for path in paths:
            if found := _compiled(pattern).match(path):
                names = found.groupdict()
                return LayoutMatch(pattern, path, names.get("app"), names.get("env"), names.get("cluster"))
    return None


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    def translated(token: str) -> str:
        if token.startswith("{"):
            return f"(?P<{token[1:-1]}>[^/]+)"
        return WILDCARDS.get(token) or str(re2.escape(token))

    return re2.compile("".join(map(translated, TOKEN.findall(pattern))) + "(?:/|$)")
