"""Everything that one question may read."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mergeops.apps.secret_flows.repository import RepositoryFlows
from mergeops.contracts.extensions import Extensions
from mergeops.core.caching import cached_property
from mergeops.core.environments import Environments
from mergeops.kube.live import Live
from mergeops.remote.fetcher import OFFLINE, Fetcher
from mergeops.repo.config import RepoConfig
from mergeops.repo.playbooks import Playbooks
from mergeops.repo.search.passages import Passage, search
from mergeops.repo.search.query import environments_in
from mergeops.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from mergeops.apps.catalog.catalog import Catalog
    from mergeops.contracts.scope import Scope

PULL = "pr"


@dataclass(frozen=True)
class Planning:
    request: str
    scope: "Scope"


@dataclass(frozen=True)
class Workspace:
    """A location is `path` in the main repository, `owner/name:path` in a linked one, `pr:path` in the PR."""

    main: Snapshot
    environments: Environments
    playbooks: Playbooks
    linked: list[Snapshot] = field(default_factory=list)
    pull: Snapshot | None = None
    config: RepoConfig = field(default_factory=RepoConfig)
    fetcher: Fetcher = OFFLINE
    schema_catalog: str | None = None
    live: Live = field(default_factory=Live)
    planning: Planning | None = None
    """None if the asker may not ask for changes."""
    extensions: Extensions = field(default_factory=Extensions)

    def __post_init__(self) -> None:
        for snapshot in self.sources.values():
            snapshot.follow_secrets(RepositoryFlows)

    @cached_property
    def catalog(self) -> "Catalog":
        """Of the main repository."""
        from mergeops.apps.catalog.catalog import Catalog
        from mergeops.apps.tree import Tree

        return Catalog(Tree(self.main), self.config, self.fetcher, self.schema_catalog)

    @property
    def sources(self) -> dict[str, Snapshot]:
        return {each.source: each for each in (self.main, *self.linked, self.pull) if each}

    def locate(self, location: str) -> tuple[Snapshot, str]:
        source, colon, path = location.partition(":")
        if not colon or source.lower() not in self.sources:
            source, path = "", location
        snapshot = self.sources[source.lower()]
        return snapshot, snapshot.resolve(path)

    def search(self, question: str, location: str = "") -> list[Passage]:
        """A question about one environment also finds the files that feed it, whatever they are called."""
        labels: dict[str, str] = {}
        if asked := environments_in(question, self.environments):
            from mergeops.apps.catalog.labels import feeding_labels

            labels = feeding_labels(self.main, self.config, asked)
        return search(self.scopes(location), question, self.environments, labels=labels)

    def scopes(self, location: str = "") -> list[tuple[Snapshot, str]]:
        """Where to search: the location, or with none, every repository."""
        return [self.locate(location)] if location else [(each, "") for each in (self.main, *self.linked)]
