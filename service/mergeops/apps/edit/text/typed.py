"""Decides whether what a person typed is a string, a number, a boolean or null."""

import json
import re
from contextlib import suppress
from typing import Any

from mergeops.apps.documents import CONSTANTS
from mergeops.apps.edit.text.data import Verbatim
from mergeops.apps.edit.text.keys import FLAT_MAPPING
from mergeops.core.resources import FieldPath

KEYWORDS = {"true": True, "false": False, "null": None}
# A number that loses nothing by being read as one, as `1.10` and `0644` would.
EXACT_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{0,8}[1-9])?")
ANY_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,18})?")
IMAGE_KEY = re.compile(r"(^|[_-])(tag|image|digest|sha)$|[a-z](Tag|Image|Digest)$")
VERSION_KEY = re.compile(r"(version|revision)$", re.IGNORECASE)


def typed(text: str, path: FieldPath, old: Any) -> Any:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        with suppress(ValueError):
            return json.loads(text)
        return text[1:-1]
    if isinstance(old, bool) and isinstance(switch := CONSTANTS.get(text), bool):
        return switch  # The string "no" would count as true.
    if isinstance(old, str) or _takes_strings(path) or _is_version(text, path, old):
        return text
    if (ANY_NUMBER if isinstance(old, int | float) else EXACT_NUMBER).fullmatch(text):
        return Verbatim(text)
    return KEYWORDS.get(text, text)


def _takes_strings(path: FieldPath) -> bool:
    holder, key = ("", *map(str, path))[-2:]
    is_variable = key == "value" and path[-3:-2] == ("env",) and holder.isdigit()
    return is_variable or bool(IMAGE_KEY.search(key) or FLAT_MAPPING.search(holder))


def _is_version(text: str, path: FieldPath, old: Any) -> bool:
    """A format's own `version: 2` stays a number."""
    return bool(VERSION_KEY.search(str(path[-1]))) and not (isinstance(old, int) and re.fullmatch("[1-9][0-9]*", text))
