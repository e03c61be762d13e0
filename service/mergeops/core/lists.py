"""Lists, which people also type as a lone name."""

import re
from typing import Annotated, TypeVar

from pydantic import BeforeValidator

T = TypeVar("T")


def could_be_several(text: str) -> bool:
    """`a, b` and `ls -l` could be one item or two, and are left to be refused."""
    return bool(re.search(r"[\s,]", text))


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) and value and not could_be_several(value) else value


Listed = Annotated[list[T], BeforeValidator(_listed)]
