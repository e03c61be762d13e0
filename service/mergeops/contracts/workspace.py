"""Everything that one question may read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from mergeops.apps.secret_flows.repository import RepositoryFlows
from mergeops.contracts.extensions import Extensions
from mergeops.core.caching import cached_property
from mergeops.core.environments import Environments
from mergeops.core.errors import MergeopsError
from mergeops.core.resources import SourceLine
from mergeops.kube.live import Live
from mergeops.remote.fetcher import OFFLINE, Fetcher
from mergeops.repo.config import RepoConfig
from mergeops.repo.playbooks import Playbooks
from mergeops.repo.search.findings import Finder, Findings
from mergeops.repo.search.focus import NO_FOCUS
from mergeops.repo.search.spelling import corrected, corrections
from mergeops.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from mergeops.apps.catalog.catalog import Catalog
    from mergeops.apps.catalog.feeds import Feeds
    from mergeops.contracts.action import Action
    from mergeops.contracts.scope import Scope

PULL = "pr"


@dataclass(frozen=True)
class Planning:
    scope: "Scope"
    preview: Callable[[Sequence["Action"]], Any]
    """Builds the `DraftPlan` of some actions. That type belongs to a higher layer."""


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

    @cached_property
    def feeds(self) -> "Feeds | None":
        """None if the apps cannot be listed, which must not stop a search."""
        from mergeops.apps.catalog.feeds import feeds_of

        try:
            return feeds_of(self.main, self.config, lambda: self.catalog)
        except MergeopsError:
            return None

    @property
    def sources(self) -> dict[str, Snapshot]:
        return {each.source: each for each in (self.main, *self.linked, self.pull) if each}

    def locate(self, location: str) -> tuple[Snapshot, str]:
        source, colon, path = location.partition(":")
        if not colon or source.lower() not in self.sources:
            source, path = "", location
        snapshot = self.sources[source.lower()]
        return snapshot, snapshot.resolve(path)

    def search(self, question: str, location: str = "", leads: Sequence[SourceLine] = ()) -> Findings:
        """A question that names an app or an environment also finds the files that feed it.

        `leads` are lines of the main repository that are known to bear on the question.
        """
        focus_of = self.feeds.focus if self.feeds else lambda _: NO_FOCUS
        return Finder(self.scopes(location), self.environments, focus_of).find(question, leads)

    def respelled(self, question: str) -> str:
        return corrected(question, corrections(question, [self.main, *self.linked]))

    def scopes(self, location: str = "") -> list[tuple[Snapshot, str]]:
        """Where to search: the location, or with none, every repository."""
        return [self.locate(location)] if location else [(each, "") for each in (self.main, *self.linked)]
