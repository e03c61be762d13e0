"""Decides which sources one request may read."""

from mergeops.remote.errors import NotFetchedError
from mergeops.remote.mentions import CommitMentions, Mentions, TextMentions
from mergeops.remote.sources import RemoteSource
from mergeops.repo.snapshot import Snapshot

ONLY_IN_PULL = (
    "the default branch does not name {source}. Someone with write permission can have it read, "
    "by commenting `/mergeops review`"
)
NOT_IN_REQUEST = "neither the default branch nor a request from someone with write permission names {source}"


class Trust:
    """In what the default branch names, and in what a trusted source names in turn."""

    def __init__(self, main: Snapshot | None, refusal: str = ONLY_IN_PULL, *, any_chart: bool = False) -> None:
        """With no default branch, every source is trusted."""
        self.commit = main.commit if main else None
        self._mentions: list[Mentions] = [CommitMentions(main)] if main else []
        self._refusal, self._any_chart = refusal, any_chart
        self._trusted: set[RemoteSource] = set()
        self._refused: set[RemoteSource] = set()

    @classmethod
    def in_everything(cls) -> "Trust":
        """For files that a person with write permission wrote, or asked to have read."""
        return cls(None)

    @classmethod
    def for_model(cls, main: Snapshot, request: str = "") -> "Trust":
        """A model may pick a chart in a repository that people have named, but never a host or a repository."""
        trust = cls(main, NOT_IN_REQUEST, any_chart=True)
        trust.add(TextMentions(request))
        return trust

    @property
    def refused(self) -> set[RemoteSource]:
        return self._refused - self._trusted

    def require(self, source: RemoteSource) -> None:
        if self.commit is None or source in self._trusted:
            return
        if not any(each.names(source, any_chart=self._any_chart) for each in self._mentions):
            self._refused.add(source)
            raise NotFetchedError(self._refusal.format(source=source))
        self._trusted.add(source)

    def spells(self, commit_or_url: str) -> bool:
        """Whether a trusted file asks for this very content, and not only for some version of its source."""
        return self.commit is None or any(each.spells(commit_or_url) for each in self._mentions)

    def add(self, named: RemoteSource | Mentions) -> None:
        if isinstance(named, RemoteSource):
            self._trusted.add(named)
        else:
            self._mentions.append(named)
