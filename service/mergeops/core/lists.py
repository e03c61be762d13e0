"""A list in the server's settings, which people also type as a lone name."""

import re
from typing import Annotated, TypeVar

from pydantic import BeforeValidator

T = TypeVar("T")


def _listed(value: object) -> object:
    """`a, b` could be one name or two, and is left to be refused."""
    return [value] if isinstance(value, str) and re.fullmatch(r"[^\s,]+", value) else value


Listed = Annotated[list[T], BeforeValidator(_listed)]
