"""How sure it is that something is a secret, and where that something stands in a text."""

from enum import IntEnum
from typing import NamedTuple


class Sign(IntEnum):
    NONE = 0
    WEAK = 1
    """It may be a secret, so it is hidden."""
    CONFIDENT = 2
    """It very likely is one, so it is hidden, and a review reports it."""


class Secret(NamedTuple):
    """A secret in a text. `start` and `end` include its quotes, if those are hidden with it."""

    start: int
    end: int
    value: str
    sign: Sign
    description: str
    is_issued: bool = False
    """Its very form gives it away, as that of a provider's token or a private key does."""
