"""Stops an update, for a while or for good, and starts it again. None of these skips a step."""

from abc import abstractmethod
from typing import Literal

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError
from mergeops.integrations.rollouts.actions.base import RolloutAction, require_update
from mergeops.integrations.rollouts.checks import RolloutStopped
from mergeops.integrations.rollouts.client import Rollout
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer


class Switch(RolloutAction):
    @abstractmethod
    def is_done(self, rollout: Rollout) -> bool:
        """A status holds no marker, so an earlier attempt is known by the state that it left."""

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return "An earlier attempt did it." if self.is_done(self.read(reader)) else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        self.send(writer, dry_run=False)
        return f"Patched {self.ref}, at the revision {self.pod_hash}."


class Pause(Switch):
    """Hold a Rollout where it is, or let it go on with its steps."""

    op: Literal["rollouts.pause"] = "rollouts.pause"
    resume: bool = False

    def describe(self) -> str:
        return f"{'Resume' if self.resume else 'Pause'} {self.ref}"

    def warnings(self) -> list[str]:
        return [] if self.resume else [f"Until it is resumed, {self.ref} rolls out no new revision either."]

    def pins(self, rollout: Rollout) -> Object:
        if self.resume and not rollout.is_held:
            raise InputError(f"Nobody has paused {self.ref}. {rollout.waits_for}")
        if rollout.is_held and not self.resume:
            raise InputError(f"{self.ref} is paused already.")
        return {}

    def patch(self, rollout: Rollout) -> Object:
        return {"spec": {"paused": not self.resume}}

    def is_done(self, rollout: Rollout) -> bool:
        return rollout.is_held != self.resume

    def checks(self, catalog: Catalog) -> list[Check]:
        return super().checks(catalog) if self.resume else [RolloutStopped(**self.located, how="paused")]

    def rollback_note(self) -> str:
        return f"{'Pause' if self.resume else 'Resume'} {self.ref}."


class Abort(Switch):
    """End a Rollout's update, and send all traffic back to the stable revision. It also lifts a pause."""

    op: Literal["rollouts.abort"] = "rollouts.abort"

    def describe(self) -> str:
        return f"Abort the update of {self.ref}"

    def warnings(self) -> list[str]:
        return [
            f"Git still asks for the aborted revision, so {self.ref} stays Degraded until that is fixed or reverted.",
            "An abort also lifts a pause, since the controller leaves a paused Rollout's pods as they are.",
        ]

    def pins(self, rollout: Rollout) -> Object:
        require_update(rollout, "To go back to an earlier revision, revert it in git.")
        if self.is_done(rollout):
            raise InputError(f"The update of {self.ref} is aborted already.")
        return {}

    def patch(self, rollout: Rollout) -> Object:
        """While it is paused, the controller leaves its pods as they are, aborted or not."""
        return {"spec": {"paused": False}} if rollout.is_aborted and rollout.is_held else {"status": {"abort": True}}

    def is_done(self, rollout: Rollout) -> bool:
        return rollout.is_aborted and not rollout.is_held

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        if self.read(writer).is_held:
            self.send(writer, dry_run=False)
        return super().apply(writer, run, marker)

    def checks(self, catalog: Catalog) -> list[Check]:
        return [RolloutStopped(**self.located, how="aborted")]

    def rollback_note(self) -> str:
        return f"Retry {self.ref}, which starts again from its first step."


class Retry(Switch):
    """Start a Rollout's aborted update again, from its first step."""

    op: Literal["rollouts.retry"] = "rollouts.retry"
    aborted_at: Pinned[str] = None

    def describe(self) -> str:
        return f"Retry the update of {self.ref}"

    def pins(self, rollout: Rollout) -> Object:
        if not rollout.is_aborted:
            raise InputError(f"{self.ref} is not aborted, so there is nothing to retry. {rollout.waits_for}")
        return {"aborted_at": rollout.status.get("abortedAt")}

    def patch(self, rollout: Rollout) -> Object:
        return {"status": {"abort": False}}

    def is_done(self, rollout: Rollout) -> bool:
        """Also if it has since been aborted once more."""
        return not rollout.is_aborted or rollout.status.get("abortedAt") != self.aborted_at

    def rollback_note(self) -> str:
        return f"Abort {self.ref} again, while its update is under way."
