"""Stops Flux from reconciling an object, or lets it go on."""

from abc import ABC
from typing import Any, ClassVar, Literal

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Level, LiveAction
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.flux.actions.base import FluxAction
from mergeops.integrations.flux.actions.declared import Declared
from mergeops.integrations.flux.checks import FluxReconciled, FluxSuspended
from mergeops.integrations.flux.client import REQUESTED_AT, FluxObject, owner_of
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, each_at


class SuspensionAction(FluxAction, ABC):
    suspends: ClassVar[bool]

    was_suspended: Pinned[bool] = None

    def undo(self) -> LiveAction | None:
        if self.was_suspended == self.suspends:
            return None
        opposite = Resume if self.suspends else Suspend
        return opposite(**self.model_dump(include={"cluster", "name", "kind", "namespace", "environment"}))

    def _own_pins(
        self, catalog: Catalog, reader: Reader | None, live: FluxObject | None, declared: Declared | None
    ) -> dict[str, Any]:
        if reason := self._would_be_undone(live, declared):
            raise InputError(reason)
        return {"was_suspended": live.is_suspended if live else None}

    def _obstacle(self, reader: Reader, run: Run, live: FluxObject) -> str | None:
        # Otherwise the plan's revert would undo what somebody else did, or this would lift a newer suspension.
        if self.was_suspended not in (None, live.is_suspended):
            return f"{live} has been {'suspended' if live.is_suspended else 'resumed'} since the plan was made."
        return self._would_be_undone(live, self._declared(run.catalog))

    def _would_be_undone(self, live: FluxObject | None, declared: Declared | None) -> str | None:
        """Whoever applies the object puts back each field that its manifest sets, and leaves the others alone."""
        if declared:
            in_git = declared.object.spec("suspend")
            if in_git is None or in_git == self.suspends:
                return None
            where = declared.target.home if self.kind == "Kustomization" else declared.target.label
            return (
                f"Git sets `spec.suspend: {str(in_git).lower()}` on {self.address}, so the next time that it is "
                f"applied would undo this. Change or remove that field in git instead ({where})."
            )
        if live and live.is_suspended != self.suspends and (manager := _applier_of_suspend(live)):
            return (
                f"{owner_of(live.body) or manager} sets `spec.suspend` on {live}, and would undo this. "
                "Change or remove that field in its source instead."
            )
        return None


class Suspend(SuspensionAction):
    """Stops Flux from reconciling a Kustomization, a HelmRelease or a source. What it deployed keeps running."""

    is_told_by_touches = True
    suspends = True
    deploys = False

    op: Literal["flux.suspend"] = "flux.suspend"

    def describe(self) -> str:
        return f"Suspend {self.address}"

    def risks(self) -> list[tuple[Level, str]]:
        stop = f"No later merge arrives through {self.address} until it is resumed, not even a fix or a revert."
        return [*super().risks(), ("medium", stop)]

    def warnings(self) -> list[str]:
        if self.was_suspended:
            return [f"{self.address} is suspended already."]
        warnings = [f"Git will not show that {self.address} is suspended, and nothing resumes it by itself."]
        if self.kind == "Kustomization":
            warnings.append(
                "Drift is no longer corrected. The Kustomizations and HelmReleases that it deployed go on "
                "reconciling, and those that depend on it may wait for it."
            )
        if self.reach and self.reach.unrendered:
            warnings.append("Only a repository that is bound to the whole cluster can resume it with a plan.")
        return warnings

    def checks(self, catalog: Catalog) -> list[Check]:
        return [FluxSuspended(cluster=self.cluster, kind=self.kind, object=self.name, namespace=self.namespace)]

    def rollback_note(self) -> str:
        if undo := self.undo():
            return f"{undo.describe()}, which applies all that was merged meanwhile."
        return "It was suspended before, and stays so."

    @property
    def _done(self) -> str:
        return f"Suspended {self.address}. A reconciliation that was under way still finishes."

    def _change(self, token: str) -> tuple[dict[str, str], Object]:
        return {}, {"suspend": True}


class Resume(SuspensionAction):
    """Lets Flux reconcile a suspended object again. It at once applies all that was merged meanwhile, and prunes."""

    suspends = False
    trusts_inventory = False

    op: Literal["flux.resume"] = "flux.resume"

    def describe(self) -> str:
        return f"Resume {self.address}"

    def risks(self) -> list[tuple[Level, str]]:
        backlog = f"Flux applies all that has piled up for {self.address} at once, and may prune."
        return [*super().risks(), ("medium", backlog)]

    def warnings(self) -> list[str]:
        if self.was_suspended is False:
            return [f"{self.address} is not suspended, so this only reconciles it."]
        return [f"Find out why {self.address} was suspended: a fix that was made by hand meanwhile may be undone."]

    def checks(self, catalog: Catalog) -> list[Check]:
        place = {"cluster": self.cluster, "kind": self.kind, "object": self.name, "namespace": self.namespace}
        return [FluxReconciled.model_validate(place | {"requested_by": self.op})]

    def rollback_note(self) -> str:
        first = f"{undo.describe()} again. " if (undo := self.undo()) else ""
        return f"{first}What Flux applied stays until its commits are reverted, and what it pruned is lost."

    @property
    def _done(self) -> str:
        return f"Resumed {self.address}."

    def _change(self, token: str) -> tuple[dict[str, str], Object]:
        # The request tells the reconciliation that follows from a Ready condition that is left from before.
        return {REQUESTED_AT: token}, {"suspend": None}


def _applier_of_suspend(live: FluxObject) -> str | None:
    """The field manager that set `spec.suspend` from a manifest. A patch by hand is an `Update`, not an `Apply`."""
    for entry in each_at(live.body, "metadata", "managedFields"):
        if entry.get("operation") == "Apply" and dig(entry, "fieldsV1", "f:spec", "f:suspend") is not None:
            return str(entry.get("manager"))
    return None
