"""What a fetcher knows of credentials."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from mergeops.remote.sources import RemoteSource

Protocol = Literal["git", "registry", "web"]


@dataclass(frozen=True)
class Login:
    owner: str
    """Names the credential. What it fetched is cached apart from what any other did."""
    read: Callable[[], tuple[str, str] | None]
    """Gives the user and the password, if there are any. It is called only when a host asks for them."""


Logins = Callable[[RemoteSource, Protocol], Login | None]


def no_logins(source: RemoteSource, protocol: Protocol) -> None:
    return None
