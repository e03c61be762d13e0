"""Decides which sources one request may read."""

from collections.abc import Callable, Iterable

from mergeops.remote.errors import NotFetchedError
from mergeops.remote.mentions import Mentions
from mergeops.remote.sources import RemoteSource

ONLY_IN_PULL = (
    "the default branch does not name {source}. Someone with write permission can have it read, "
    "by commenting `/mergeops review`"
)
NOT_NAMED = "neither the default branch nor the request names {source}"


class Trust:
    """Those that the default branch names, and those that a trusted source names in turn."""

    def __init__(
        self,
        named_by: Iterable[Mentions] = (),
        *,
        is_vouched_for: Callable[[RemoteSource], bool] = lambda _: False,
        any_chart: bool = False,
        refusal: str = NOT_NAMED,
    ) -> None:
        """`is_vouched_for` says whether a person stands behind a source that nothing trusted names."""
        self._mentions, self._is_vouched_for = list(named_by), is_vouched_for
        self._any_chart, self._refusal = any_chart, refusal
        self._trusted: set[RemoteSource] = set()

    @classmethod
    def in_everything(cls) -> "Trust":
        return cls(is_vouched_for=lambda _: True)

    def require(self, source: RemoteSource) -> None:
        if source in self._trusted:
            return
        is_named = (each.names(source, any_chart=self._any_chart) for each in self._mentions)
        if not (self._is_vouched_for(source) or any(is_named)):
            raise NotFetchedError(self._refusal.format(source=source))
        self._trusted.add(source)

    def add(self, named: RemoteSource | Mentions) -> None:
        if isinstance(named, RemoteSource):
            self._trusted.add(named)
        else:
            self._mentions.append(named)
