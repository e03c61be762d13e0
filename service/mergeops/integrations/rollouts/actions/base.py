"""What the live ops share: they are planned for one revision of one Rollout, and touch no other."""

from abc import abstractmethod
from typing import Self

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import LiveAction, Touch
from mergeops.contracts.check import Check, about
from mergeops.contracts.fields import Name, Namespace, Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError, MergeopsError
from mergeops.integrations.kubernetes.checks.workloads import WorkloadReady
from mergeops.integrations.kubernetes.objects import existing, replaced
from mergeops.integrations.rollouts.client import Rollout, rollout_ref
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer

MAX_CONFLICTS = 5


class RolloutAction(LiveAction):
    is_told_by_touches = True

    name: Name
    namespace: Namespace
    uid: Pinned[str] = None
    pod_hash: Pinned[str] = None

    @property
    def ref(self) -> Ref:
        return rollout_ref(self.name, self.namespace)

    @abstractmethod
    def pins(self, rollout: Rollout) -> Object:
        """What else the plan assumes. Raises InputError if the op makes no sense in this state."""

    @abstractmethod
    def patch(self, rollout: Rollout) -> Object:
        """Of either the spec or the status."""

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        if not reader:
            raise InputError(f"This is planned from the live {self.ref}, which cannot be read from here.")
        rollout = Rollout(existing(reader, self.ref))
        identity = {"uid": rollout.body["metadata"]["uid"], "pod_hash": rollout.pod_hash}
        return self.model_copy(update=identity | self.pins(rollout))

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        return [Touch("apply", "Rollout", self.name, self.namespace)]

    def checks(self, catalog: Catalog) -> list[Check]:
        return [WorkloadReady(**self.located)]

    @property
    def located(self) -> Object:
        return about(self.ref, self.cluster)

    def moved(self, reader: Reader, run: Run) -> str | None:
        try:
            rollout = self.read(reader)
            pins = self.pins(rollout)
        except InputError as error:
            return str(error)
        if any(getattr(self, key) != each for key, each in pins.items()):
            return f"{self.ref} is no longer as it was when this was planned. {rollout.waits_for}"
        return None

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return self.send(writer, dry_run=True)

    def read(self, reader: Reader) -> Rollout:
        body = reader.get(self.ref)
        if reason := replaced(self.ref, body, self.uid):
            raise InputError(reason)
        rollout = Rollout(body or {})
        if rollout.pod_hash != self.pod_hash:
            raise InputError(f"{self.ref} has gone on to another revision: {rollout.pod_hash}, not {self.pod_hash}.")
        return rollout

    def send(self, writer: Writer, *, dry_run: bool) -> list[str]:
        for _ in range(MAX_CONFLICTS):
            rollout = self.read(writer)
            if (warnings := patched(writer, rollout, self.patch(rollout), dry_run=dry_run)) is not None:
                return warnings
        raise MergeopsError(f"{self.ref} kept changing, so it was left alone.")


def patched(writer: Writer, rollout: Rollout, patch: Object, *, dry_run: bool) -> list[str] | None:
    """None, with nothing written, if the Rollout has changed since it was read."""
    patch = patch | {"metadata": {"resourceVersion": rollout.body["metadata"]["resourceVersion"]}}
    try:
        return (writer.patch_status if "status" in patch else writer.patch)(rollout.ref, patch, dry_run=dry_run)
    except ApiError as error:
        if error.status != 409:
            raise
        return None


def require_update(rollout: Rollout, otherwise: str = "") -> None:
    if not rollout.is_updating:
        raise InputError(f"{rollout.ref} has no update under way. {otherwise}".strip())
