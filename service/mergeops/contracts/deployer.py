"""A deployer brings a merged change to a cluster. There is one for each value of a target's `delivery`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import datetime
from typing import ClassVar, NamedTuple

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import TargetChange
from mergeops.apps.live.drift import DesiredObject
from mergeops.apps.targets import Target
from mergeops.contracts.action import Action, Freeze, LiveAction
from mergeops.contracts.check import Check
from mergeops.contracts.scope import Placement, Scope
from mergeops.contracts.writes import Writes
from mergeops.core.resources import Resource
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.registry import integrations


class DeliveryPlan(NamedTuple):
    steps: Sequence[LiveAction] = ()
    checks: Sequence[Check] = ()


class NamedTarget(NamedTuple):
    """A target that a command means, with the words that named it."""

    target: Target
    place: Placement
    name: str
    environment: str | None


class Deployer(ABC):
    title: ClassVar[str]
    """Its name in a sentence."""
    is_controller: ClassVar[bool] = False
    """It keeps the cluster at what git says, so it would undo a live edit."""
    delivers_exact_commit: ClassVar[bool] = False
    """It delivers the commit that it is given, even if the branch has moved on since."""
    prunes: ClassVar[bool] = False
    """Its delivery deletes the objects that left a target, and checks that they are gone."""

    @abstractmethod
    def deliver(self, change: TargetChange, place: Placement, head: Catalog) -> DeliveryPlan:
        """What runs after the merge, and what then proves the change. The same for everyone who derives the plan."""

    def writes(self, change: TargetChange, head: Catalog, reader: Reader) -> Writes:
        """What it writes or prunes by itself after the merge. It is asked only if no step writes for it."""
        return Writes(unknown=f"mergeops does not know what {self.title} writes.")

    def desired(self, target: Target, catalog: Catalog) -> list[DesiredObject]:
        """The objects that it keeps in the cluster, as git has them."""
        return []

    def being_replaced(self, target: Target, catalog: Catalog, scope: Scope) -> Sequence[Resource] | None:
        """While a change in git is on its way, the objects that it deployed last. None at any other time."""
        return None

    def freeze(self, target: Target, catalog: Catalog, scope: Scope, now: datetime) -> Freeze | None:
        """Its own limit on when it deploys the target."""
        return None

    def redeploy(self, named: NamedTarget, drifted: Sequence[Object]) -> Action | None:
        """An action that writes git's values over these live objects, and creates those that are missing."""
        return None

    def awaited(self, target: Target) -> str:
        """What a merge that is no plan waits for, as a sentence."""
        if self.is_controller:
            return f"{self.title} has not deployed it yet."
        return f"It waits to be deployed with {self.title}. mergeops applies only its own plans."

    def absence_checks(self, removed: Sequence[Resource], place: Placement) -> Sequence[Check]:
        """That the objects which left git are gone."""
        return ()

    def checks_from_afar(self, checks: Sequence[Check]) -> list[Check]:
        """What is left of a delivery's checks when the workloads are in a cluster that mergeops cannot read."""
        return []

    def is_declared_by(self, target: Target, parent: TargetChange) -> bool:
        """Whether another change alters the target's owner, and so must be delivered first."""
        return False

    def sync(self, named: NamedTarget) -> Action | None:
        """The action behind the `sync` command, if it has one."""
        return None

    def roll_back(self, named: NamedTarget) -> Action | None:
        """The action behind the `rollback` command. With none, the last change is reverted in git."""
        return None


def deployer_of(target: Target) -> Deployer:
    integration = next(each for each in integrations() if target.delivery in each.deployers)
    deployer: type[Deployer] = integration.load(integration.deployers[target.delivery])
    return deployer()
