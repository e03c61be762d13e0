"""Returns an Application to a sync in its history."""

import time
from dataclasses import replace
from typing import Literal, Self

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import LiveAction, NotYetError, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.contracts.writes import Writes
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.integrations.argocd.actions.base import ApplicationAction, Wiring, other_operation, wait_deadline
from mergeops.integrations.argocd.actions.sync import Sync
from mergeops.integrations.argocd.checks import ArgoSynced
from mergeops.integrations.argocd.client import REFRESH_PATCH, Application, abbreviated
from mergeops.integrations.argocd.writes import ApplicationWrites, as_in_history
from mergeops.kube.cluster import Reader
from mergeops.kube.writer import Writer


class RevertInGitError(InputError):
    def __init__(self, application: str) -> None:
        super().__init__(
            f"{application} syncs automatically, so Argo CD would undo a rollback. Revert the commit in git."
        )
        self.application = application


class Rollback(ApplicationAction):
    """Rolls an Argo CD Application back. If it syncs automatically, revert the change in git instead."""

    is_known_by_marker = True
    goes_back = True

    op: Literal["argocd.rollback"] = "argocd.rollback"
    history_id: int | None = None
    """By default, the last sync that deployed something else than what is live."""
    revisions: Pinned[list[str]] = None
    from_history_id: Pinned[int] = None

    def describe(self) -> str:
        return f"Roll the Application {self._name} back to {abbreviated(self.revisions or []) or 'an earlier sync'}"

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        found = self.model_copy(update=self._pins(catalog, reader))
        target = found._target(catalog)
        if target and target.controller and target.controller.auto_sync:
            raise RevertInGitError(found._name)
        if self.revisions and self.wiring and self.history_id is not None:
            return found
        if not reader:
            raise InputError(
                f"A rollback is planned from the history of {found._name}, and its cluster is out of reach."
            )
        app = found._existing(reader)
        goal = found._goal(app)
        pins = {"history_id": goal, "revisions": app.revisions_of(goal), "from_history_id": max(app.history)}
        return found.model_copy(update={**pins, "wiring": Wiring.of(app)})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        return [self._sync_touch((self._read(reader) if reader else None) or self._declared(catalog))]

    def writes(self, run: Run, reader: Reader) -> Writes:
        app = self._existing(reader)
        goal, own = self._goal(app), ApplicationWrites(run.catalog, app, self._declared(run.catalog))
        rendered = own.rendered_at(as_in_history(app, goal), app.revisions_of(goal))
        # Its operation carries none of the Application's sync options, runs no hook, and prunes nothing.
        return replace(own.of(rendered, [], self._target(run.catalog)), hooks=[])

    def checks(self, catalog: Catalog) -> list[Check]:
        return [
            ArgoSynced(
                cluster=self.cluster,
                app=self._name,
                namespace=self.namespace,
                at_commit=False,
                revisions=self.revisions or [],
                with_workloads=True,
            )
        ]

    def rollback_note(self) -> str:
        return f"Sync {self._name}. Git still holds the newer state, so any later sync brings it back."

    def undo(self) -> LiveAction:
        return Sync(cluster=self.cluster, app=self._name, namespace=self.namespace)

    def moved(self, reader: Reader, run: Run) -> str | None:
        if moved := super().moved(reader, run):
            return moved
        app = self._existing(reader)
        if app.auto_sync:
            return f"The Application {self._name} now syncs automatically."
        if self.from_history_id not in (None, max(app.history, default=None)):
            return f"The Application {self._name} has been synced again, to {abbreviated(app.deployed)}."
        return None

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        self._goal(self._existing(writer))
        warnings = writer.patch(self._ref(writer), REFRESH_PATCH, dry_run=True)
        return [*warnings, "Its objects were not tried: Argo CD renders them from the earlier revision."]

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        app = self._read(reader)
        return self._done() if app and app.bears(marker) else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        deadline = wait_deadline()
        while time.monotonic() < deadline:
            app = self._await(writer, other_operation, deadline)
            # The operation that was waited for may have deployed something that the plan never saw.
            if moved := self.moved(writer, run):
                raise InputError(moved)
            patch = app.rollback_patch(self._goal(app), run.plan_id, marker, is_manual=self._is_manual(run))
            if self._started(writer, app, patch, run):
                return self._done()
        raise NotYetError(f"The Application {self._name} kept changing, so no rollback was started.")

    def _done(self) -> str:
        return f"Started a rollback of {self._name} to {abbreviated(self.revisions or [])}."

    def _goal(self, app: Application) -> int:
        if app.auto_sync:
            raise RevertInGitError(app.name)
        if self.history_id in app.history and self.revisions in (None, app.revisions_of(self.history_id)):
            return self.history_id
        # After a sync that failed halfway, the last one that succeeded is itself the one to roll back to.
        has_failed = app.operation and app.operation.has_failed
        earlier = [each for each in app.history if has_failed or app.revisions_of(each) != app.deployed]
        if not earlier:
            raise InputError(f"The history of {app.name} holds no earlier revision.")
        if self.history_id is not None:
            choices = [f"{each} ({abbreviated(app.revisions_of(each))})" for each in earlier]
            raise ChoiceNeededError(
                f"The history of {app.name} has no id {self.history_id}. Which do you mean?", choices
            )
        return earlier[-1]
