"""An action is one typed step of a plan. It is data that is approved with the plan, and its methods say what it means.

A `GitAction` edits files, a `LiveAction` changes a running system after the merge, and a `CheckAction` only adds a
check. A live action says what it `touches`, and policy judges that, never the action's name.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict
from pydantic.json_schema import SkipJsonSchema

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.fields import Steps
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.targets import Target
from mergeops.contracts.check import Check
from mergeops.contracts.run import Run
from mergeops.contracts.writes import Writes
from mergeops.core.clusters import Cluster
from mergeops.core.errors import MergeopsError
from mergeops.core.resources import Resource
from mergeops.kube.cluster import Reader
from mergeops.kube.live import Live
from mergeops.kube.writer import Writer
from mergeops.registry import concerned_with

Level = Literal["low", "medium", "high"]


class NotYetError(MergeopsError):
    """Nothing is broken, but the step could not be finished. Applying again later may work."""


class PiledUpError(MergeopsError):
    """The step has deployed nothing, because it would have done more than its plan showed."""


class AppEvent(NamedTuple):
    """An app that an action brings into the repository, or takes out of it."""

    what: Literal["onboarded", "removed", "released", "scaffolded"]
    """A `released` app leaves its deployer and keeps running. A `scaffolded` one has files, but no deployer yet."""
    name: str
    """The name of its owner, such as an Application, or of the scaffolded app itself."""
    owner_kind: str | None = None
    """For an app that leaves: the kind of its owner, which the action itself deletes."""
    namespace: str | None = None
    own_objects: tuple[tuple[str, str], ...] = ()
    """For an app that comes: where it deploys to, and the kind and name of each object that serves it alone."""


class Action(BaseModel, ABC):
    """A subclass sets `op` to a literal, under which a manifest lists it. The model reads its docstrings."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    op: str

    @abstractmethod
    def describe(self) -> str:
        """One line in the imperative: "Scale checkout to 5 in staging"."""

    def risks(self) -> list[tuple[Level, str]]:
        """What it puts at stake beyond the objects that it touches. The plan's risk is at least each level."""
        return []

    def warnings(self) -> list[str]:
        """What whoever merges should know first."""
        return []

    def app_event(self) -> AppEvent | None:
        return None


@dataclass(frozen=True)
class Edited:
    files: dict[str, bytes | None]
    """The new content of each file; None deletes it. Empty if all is already as asked."""
    warnings: list[str] = field(default_factory=list)
    adds_key: bool = False
    """It sets a key that the file did not have."""


Promoter = Callable[[Catalog, Target, Target], Edited]
"""Gives the second target the version that the first has. Raises InputError if no edit does just that."""


class GitAction(Action):
    @abstractmethod
    def edit(self, catalog: Catalog) -> Edited:
        """Raises ChoiceNeededError if it is ambiguous, and InputError if it cannot be done right."""


class CheckAction(Action):
    """Changes nothing, and only adds a check to its plan."""

    cluster: str | None = None

    @abstractmethod
    def check(self, cluster: str | None) -> Check: ...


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


class Freeze(NamedTuple):
    """A deployer's own limit on when it deploys, such as Argo CD's sync windows."""

    description: str
    is_in_force: bool = False
    lets_people_pass: bool = False


class LiveAction(Action):
    """Runs after the merge. What it assumes of the live state is kept in its own fields, so the digest covers it."""

    precedes_delivery: ClassVar[bool] = False
    """It creates what the delivery of the plan's edits needs."""
    at_most_once: ClassVar[bool] = False
    """It is not safe to repeat. If an attempt began and `find` cannot tell how it ended, the step fails."""
    is_known_by_marker: ClassVar[bool] = False
    """`find` goes by the marker alone, so it may be asked where no record of an earlier attempt exists."""
    takes_up_halfway: ClassVar[bool] = False
    """`apply` goes on from wherever an earlier attempt got to, which `moved` would take for someone else's change."""
    goes_back: ClassVar[bool] = False
    """It returns to a state that the system itself has on record, as a rollback does."""
    is_told_by_touches: ClassVar[bool] = False
    """Its description and its `touches` say all that it changes, whatever is live. Any other needs `writes`."""
    heeds_freezes: ClassVar[bool] = False
    """It has a `freeze`, and is held back by that unless the run says that it passes."""
    needs_kubernetes: ClassVar[bool] = True
    """False if it deals only with another of the cluster's systems. It then works while the API server is down."""
    writer_name: ClassVar[str] = "applier identity"
    """What a cluster must have for it to be applied, as in "The cluster has no …"."""

    cluster: str | None = None
    """By default, the only one."""

    def can_write(self, cluster: Cluster) -> bool:
        return cluster.applier is not None

    def required_dry_runs(self, catalog: Catalog) -> list[str]:
        """The labels of the objects that it may not write unless the API server has tried them first."""
        objects = as_resources((each.body for each in self.touches(catalog, None) if each.body), None)
        return [each.label for each in objects if needs_dry_run(None, each, is_live=True)]

    def unpinned(self) -> Self:
        """As it was asked for: without the fields that only planning may fill in."""
        fields = type(self).model_fields.items()
        pins = {name: each.default for name, each in fields if SkipJsonSchema in map(type, each.metadata)}
        return self.model_copy(update=pins)

    def completed(self, catalog: Catalog, reader: Reader | None) -> Self:
        """For one that also edits git: settles what the request left open, before the edits are made."""
        return self

    def confined(self, namespaces: Sequence[str]) -> Self:
        """For one that names no namespace of its own accord: kept to those that the repository may change."""
        return self

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        """Fills in what planning must pin. With no reader, as far as git tells. Raises InputError to refuse."""
        return self

    @abstractmethod
    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]: ...

    def writes(self, run: Run, reader: Reader) -> Writes:
        """All that it would write or prune if it ran now, for the plan to compare with the live objects."""
        return Writes(unknown=f"{self.op} does not say what it writes.")

    @abstractmethod
    def checks(self, catalog: Catalog) -> list[Check]:
        """What success means."""

    def proof(self) -> str | None:
        """What success means where only `apply` can see it, such as an exit code. Then it needs no checks."""
        return None

    @abstractmethod
    def rollback_note(self) -> str:
        """One sentence on how to undo it, or that it cannot be."""

    def undo(self) -> "LiveAction | None":
        """The action that a revert plan would hold, if there is one."""
        return None

    def freeze(self, catalog: Catalog, reader: Reader, now: datetime) -> Freeze | None:
        return None

    def bypassed_target(self, catalog: Catalog) -> Target | None:
        """The target whose objects it writes without its deployer. That deployer's freezes then hold for it too."""
        return None

    def moved(self, reader: Reader, run: Run) -> str | None:
        """How the live state now differs from what the plan assumed."""
        return None

    @abstractmethod
    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        """Gives the server's warnings. Raises MergeopsError with its objection."""

    @abstractmethod
    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        """The result of an earlier attempt with this marker, if it took effect."""

    @abstractmethod
    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        """Leaves the marker where `find` sees it, and says in one line what ran."""


class DeliveryAction(LiveAction):
    """An action that can also be the step which delivers a change in git."""

    may_happen_unasked: ClassVar[bool] = False
    """A controller may make this delivery by itself, so there can be something to verify even if nobody ran it."""

    follows_merge: SkipJsonSchema[bool] = False
    """It is such a step. Where there is no applier, it is left to others, and only verified."""

    def required_dry_runs(self, catalog: Catalog) -> list[str]:
        # A delivery has a dry run of its own before it.
        return [] if self.follows_merge else super().required_dry_runs(catalog)


NeedsDryRun = Callable[[Resource | None, Resource, bool], bool]
"""From an object before and after a change, and whether a live action writes it."""


def needs_dry_run(before: Resource | None, after: Resource, *, is_live: bool = False) -> bool:
    asked = (each.load(each.needs_dry_run) for each in concerned_with([before, after]) if each.needs_dry_run)
    return any(needs(before, after, is_live) for needs in asked)


Trial = Callable[[Sequence[Action], Sequence[Check], Sequence[str], Live], Iterable[str]]
"""From a proposal's actions, checks and clusters, to notes for the model. Raises InputError to turn it down."""
