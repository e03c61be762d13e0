"""The commit at which a plan is tried or applied, as its actions and checks see it."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from mergeops.apps.catalog.catalog import Catalog

COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class PluginToolCall(NamedTuple):
    plugin: str
    commit: str | None
    server: str
    tool: str
    arguments: dict[str, Any]


class PluginHost(Protocol):
    def check(self, call: PluginToolCall) -> None: ...

    def call(self, call: PluginToolCall) -> str: ...


@dataclass(frozen=True)
class Run:
    plan_id: str
    catalog: Catalog
    contains_commit: Callable[[str], bool]
    """Whether a revision that a controller reports is this commit or a descendant of it."""
    plugins: PluginHost | None = None
    """Only on the server."""
    passed_freezes: Collection[str] = ()
    """The descriptions of the steps that were approved as passing a freeze."""
    merged_commit: str | None = None
    """For a merge that is only watched. Its checks render nothing, so the catalog may be of any commit."""
    look_again: Callable[[], None] = lambda: None
    """For a step that has learned more since it began. Raises PiledUpError if the plan did not show what it will do."""

    @property
    def commit(self) -> str:
        return self.merged_commit or self.catalog.tree.snapshot.commit

    def containing(self, revisions: Iterable[str]) -> str | None:
        """The revision that is this commit or descends from it. The others may be chart versions or branch names."""
        commits = (each for each in revisions if COMMIT.fullmatch(each))
        return next((each for each in commits if each == self.commit or self.contains_commit(each)), None)

    def later_commit(self, revisions: Iterable[str]) -> str | None:
        """The revision that descends from this commit, if it is not this commit itself."""
        found = self.containing(revisions)
        return found if found != self.commit else None
