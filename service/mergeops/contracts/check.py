"""A check says what success means, and can look whether it is so.

Checks are data. Those that say whether a change has arrived are written into the plan file, and approved with it.
Those that say whether it works follow from the objects that it touches, as `contracts/health` describes. After the
merge, `apply/verify` calls each check's `observe` again and again, until it has a result.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, SerializeAsAny

from mergeops.contracts.fields import PlanData
from mergeops.contracts.results import FailureSite
from mergeops.contracts.run import Run
from mergeops.core.clusters import Binding
from mergeops.core.resources import Resource
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object
from mergeops.kube.ports import PortAnswer
from mergeops.registry import integrations


@dataclass(frozen=True)
class Observation:
    """What one look at one check found.

    When time is up, `undelivered` becomes "pending" in the receipt, and `unready` becomes "failed". A check is
    `skipped` if nothing that mergeops can read proves it or refutes it.
    """

    state: Literal["ok", "undelivered", "unready", "failed", "superseded", "skipped"]
    detail: str
    later_commit: str | None = None
    """A descendant of the merge that is live in its place."""
    restarts: int | None = None
    """How often the pods' containers have restarted. If it is set, the count must stay still for a while."""
    is_unread: bool = False
    """The system did not answer."""
    is_early: bool = False
    """It holds, but a pod has not yet run for long enough to show that it stays up."""
    is_stuck: bool = False
    """It is `unready`, and nothing is under way that would mend it. It fails once it has settled so."""
    is_starting: bool = False
    """Its pods are on their way, or its Job is running. What is stuck beside it may only be waiting for that."""
    if_new: "Observation | None" = None
    """It shows a sign that is normal for some objects. This takes its place if the object did not show it before."""
    is_old_fault: bool = False
    """It is `skipped` because it was failing in the same way before the change."""
    faults: tuple[str, ...] = ()
    """A key for each thing that is wrong. If all of them were there before the change, the change is not blamed."""

    @property
    def holds(self) -> bool:
        """Whether it leaves nothing to wait for."""
        return self.state in ("ok", "skipped")


MISSING = Observation("undelivered", "It does not exist.")


@dataclass(frozen=True)
class CheckContext:
    """What a check may read."""

    reader: Reader
    binding: Binding | None
    run: Run
    ask_port: Callable[[str, str, int], PortAnswer] | None = None
    """Asks a pod's port, by namespace, name and number. Only where the cluster has an applier."""

    @property
    def scoped_reader(self) -> Reader:
        return self.reader.bound_to(self.binding)


class Check(PlanData, ABC):
    """A subclass sets `type` to a literal, under which its integration's manifest lists it."""

    needs_kubernetes: ClassVar[bool] = True

    type: str
    cluster: str | None = None

    @property
    @abstractmethod
    def name(self) -> str:
        """The claim, as a sentence without its full stop: "Deployment/web exists"."""

    @property
    def failure_site(self) -> FailureSite | None:
        return None

    @property
    def covers_all_deployed(self) -> bool:
        """Whether all the objects in `deployed` are verified. Otherwise only those that are seen to change are."""
        return False

    def deployed(self, context: CheckContext) -> Sequence[Ref]:
        """The objects that its subject, such as an Application or a release, now holds in the check's cluster."""
        return ()

    @abstractmethod
    def observe(self, context: CheckContext) -> Observation:
        """Look once, with fresh reads. Raises MergeopsError if the system does not answer."""


class DeliveryCheck(Check):
    """Checks that a deployer, such as Argo CD, has done its part."""

    @property
    @abstractmethod
    def key(self) -> str:
        """What the checks on the delivered objects have in their `via`."""

    @property
    def follows_commit(self) -> bool:
        """Whether it holds only once the merged commit is deployed, whoever deployed it."""
        return False

    def obstacle(self, context: CheckContext) -> str | None:
        """What keeps the deployer from going ahead by itself, as a sentence."""
        return None

    @property
    def is_last_step(self) -> bool:
        """Whether nothing more is on its way once this holds. An object that differs then will not change."""
        return False

    @property
    def may_replace_object_checks(self) -> bool:
        """Whether a plan may list it in place of the checks on objects in a cluster that was not known."""
        return False


class ObjectCheck(Check):
    """Checks one Kubernetes object."""

    proves_arrival: ClassVar[bool] = False
    """When it holds, the planned change has reached the object."""
    awaits_arrival: ClassVar[bool] = False
    """It checks what the object does, which means nothing until the planned change has reached it."""
    awaits_workloads: ClassVar[bool] = False
    """It means nothing until the change's workloads have rolled out, as with a Service's endpoints."""
    judges_health: ClassVar[bool] = False
    """It says whether the object as a whole works. A plan's own check of this sort replaces that of the kind."""

    api_version: str | None = None
    """If it is not known, the cluster's discovery resolves `kind`."""
    kind: str
    object: str
    namespace: str | None = None
    via: str | None = None
    """The `key` of the check on whatever delivers the object."""

    @property
    def ref(self) -> Ref:
        return Ref(self.api_version or "", self.kind, self.object, self.namespace)

    @property
    def failure_site(self) -> FailureSite:
        return FailureSite(cluster=self.cluster, namespace=self.namespace, object=f"{self.kind}/{self.object}")

    def worked_at(self, then: datetime, context: CheckContext) -> bool | None:
        """Whether the object worked at an earlier time, if what is left from then still tells."""
        return None

    def read(self, reader: Reader) -> Object | None:
        if self.api_version:
            return reader.get(self.ref)
        kind = reader.kind(self.kind)
        return reader.get(self.ref._replace(api_version=kind.api_version, kind=kind.name))


class SustainedCheck(Check):
    """A condition that must hold without a break for some time. It is watched once all other checks have passed."""

    seconds: int


Expectations = Callable[[Resource | None, Resource, list[Resource], dict[str, Any]], Iterable[Check]]
"""From an object before and after a change, the objects beside it, and the fields that `about` gives for it."""

Readiness = Callable[[Object, Observation | None, Reader], Observation | None]
"""From a live workload, and how its own pods look if it has any. None leaves that as it is."""


def about(ref: Ref, cluster: str | None, via: str | None = None) -> dict[str, Any]:
    """The fields that point an `ObjectCheck` at one object."""
    place = {"api_version": ref.api_version or None, "kind": ref.kind, "object": ref.name, "namespace": ref.namespace}
    return place | {"cluster": cluster, "via": via}


def _parse_check(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    name = str(data.get("type"))
    for integration in integrations():
        if name in integration.checks:
            return integration.load(integration.checks[name]).model_validate(data)
    raise ValueError(f"there is no check of the type {name}")


AnyCheck = Annotated[SerializeAsAny[Check], BeforeValidator(_parse_check)]
"""A field that holds a check of any type. Reading it imports only that type's module."""
