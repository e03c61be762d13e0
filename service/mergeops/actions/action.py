"""What an action is. It is data, approved with its plan; the methods say what that data means."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Protocol, Self

from pydantic import BaseModel, ConfigDict
from pydantic.json_schema import SkipJsonSchema

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.fields import Steps
from mergeops.core.errors import MergeopsError

if TYPE_CHECKING:
    from mergeops.actions.checks import Check
    from mergeops.actions.plugin_call import PluginCall
    from mergeops.systems.cluster import Reader, Writer

Level = Literal["low", "medium", "high"]


class NotYetError(MergeopsError):
    """Nothing is broken, but the step could not be finished. Applying again later may work."""


class BaseAction(BaseModel, ABC):
    """A subclass has an `op` literal. Its docstrings are what the model reads about it."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @abstractmethod
    def describe(self) -> str:
        """One line in the imperative: "Scale checkout to 5 in staging"."""

    def risks(self) -> list[tuple[Level, str]]:
        """What it puts at stake beyond the objects that it touches. The plan's risk is at least each level."""
        return []

    def warnings(self) -> list[str]:
        """What whoever merges should know first."""
        return []


@dataclass(frozen=True)
class Edited:
    files: dict[str, bytes | None]
    """The new content of each file; None deletes it. Empty if all is already as asked."""
    warnings: list[str] = field(default_factory=list)
    adds_key: bool = False
    """It sets a key that the file did not have."""


class GitAction(BaseAction):
    @abstractmethod
    def edit(self, catalog: Catalog) -> Edited:
        """Raises ChoiceNeededError if it is ambiguous, and InputError if it cannot be done right."""


class Preview(NamedTuple):
    """An object's two sides, with their secrets hidden. A new object has no `before`."""

    before: dict[str, Any] | None
    after: dict[str, Any]
    hidden_changes: tuple[Steps, ...] = ()
    """The fields that differ although their two sides read the same."""


@dataclass(frozen=True)
class Touch:
    """One thing that a live action does to one object, for policy to judge."""

    verb: Literal["apply", "create", "delete", "force-delete", "evict", "exec", "restart", "sync"]
    kind: str
    """As Kubernetes spells it, however it was asked for: `Namespace`, never `ns`."""
    name: str
    namespace: str | None
    """None for a cluster-scoped kind."""
    argocd_project: str | None = None
    body: dict[str, Any] | None = None
    """What is applied, for the security rules."""
    before: dict[str, Any] | None = None
    """The live object, where `body` is a change to it."""
    is_by_project: bool = False
    """One of Argo CD's own objects. Its project binds it, and not the namespace that Argo CD keeps it in."""
    preview: Preview | None = None
    """Shown in place of `before` and `body`, where only the action knows what is secret in them."""

    @property
    def deletes(self) -> bool:
        return self.verb in ("delete", "force-delete")

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}" + (f" in {self.namespace}" if self.namespace else "")


class PluginHost(Protocol):
    def check(self, action: "PluginCall") -> None: ...

    def call(self, action: "PluginCall") -> str: ...


@dataclass(frozen=True)
class Run:
    """The commit that a plan is tried or applied at."""

    plan_id: str
    catalog: Catalog
    contains_commit: Callable[[str], bool]
    """Whether a revision that a controller reports is this commit or a descendant of it."""
    plugins: PluginHost | None = None
    """Only on the server."""

    @property
    def commit(self) -> str:
        return self.catalog.tree.snapshot.commit


class LiveAction(BaseAction):
    """Runs after the merge. What it assumes of the live state is kept in its own fields, so the digest covers it."""

    precedes_delivery: ClassVar[bool] = False
    """It creates what the delivery of the plan's edits needs."""
    at_most_once: ClassVar[bool] = False
    """It is not safe to repeat. If an attempt began and `find` cannot tell how it ended, the step fails."""
    is_known_by_marker: ClassVar[bool] = False
    """`find` goes by the marker alone, so it may be asked where no record of an earlier attempt exists."""
    takes_up_halfway: ClassVar[bool] = False
    """`apply` goes on from wherever an earlier attempt got to, which `moved` would take for someone else's change."""
    needs_kubernetes: ClassVar[bool] = True
    """False if it deals only with the cluster's Alertmanager. It then works while the API server is down."""

    cluster: str | None = None
    """By default, the only one."""

    def unpinned(self) -> Self:
        """As it was asked for: without the fields that only planning may fill in."""
        fields = type(self).model_fields.items()
        pins = {name: each.default for name, each in fields if SkipJsonSchema in map(type, each.metadata)}
        return self.model_copy(update=pins)

    def confined(self, namespaces: Sequence[str]) -> Self:
        """For one that names no namespace of its own accord: kept to those that the repository may change."""
        return self

    def prepared(self, catalog: Catalog, reader: "Reader | None") -> Self:
        """Fills in what planning must pin. With no reader, as far as git tells. Raises InputError to refuse."""
        return self

    @abstractmethod
    def touches(self, catalog: Catalog, reader: "Reader | None") -> list[Touch]: ...

    @abstractmethod
    def checks(self, catalog: Catalog) -> "list[Check]":
        """What success means."""

    def proof(self) -> str | None:
        """What success means where only `apply` can see it, such as an exit code. Then it needs no checks."""
        return None

    @abstractmethod
    def way_back(self) -> str:
        """One sentence on how to undo it, or that it cannot be."""

    def undo(self) -> "LiveAction | None":
        """The action that a revert plan would hold, if there is one."""
        return None

    def moved(self, reader: "Reader", run: Run) -> str | None:
        """How the live state now differs from what the plan assumed."""
        return None

    @abstractmethod
    def dry_run(self, writer: "Writer", run: Run) -> list[str]:
        """Gives the server's warnings. Raises MergeopsError with its objection."""

    @abstractmethod
    def find(self, reader: "Reader", run: Run, marker: str) -> str | None:
        """The result of an earlier attempt with this marker, if it took effect."""

    @abstractmethod
    def apply(self, writer: "Writer", run: Run, marker: str) -> str:
        """Leaves the marker where `find` sees it, and says in one line what ran."""
