"""What the ops on an Application share: finding it in git and in the cluster, pinning it, and starting an operation."""

import time
from abc import ABC
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.targets import HelmSource, KustomizeSource, ManifestSource, OpaqueSource, Source, Target
from mergeops.contracts.action import Freeze, LiveAction, Touch
from mergeops.contracts.action import NotYetError as NotYetError
from mergeops.contracts.fields import Namespace, Pinned, PlanData
from mergeops.contracts.run import Run
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import leaves
from mergeops.integrations.argocd.client import Application, application_ref
from mergeops.integrations.argocd.render.caveats import TAG_OR_COMMIT
from mergeops.integrations.argocd.sync_windows import freeze_of
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.discovery import OBJECT_NAME
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer

WAIT_SECONDS = 60
ANSWER_SECONDS = 2
POLL_SECONDS = 0.1


class Wiring(PlanData):
    project: str
    destination: str
    sources: list[str]

    @classmethod
    def of(cls, app: Application) -> "Wiring":
        destination = f"{app.destination_cluster} {app.destination_namespace or ''}".strip()
        return cls(project=app.project, destination=destination, sources=app.source_labels)


class ApplicationAction(LiveAction, ABC):
    heeds_freezes = True

    app: str
    """An Application's name, or an app in the repository."""
    environment: str | None = None
    namespace: Namespace | None = None
    """The Application's own, if it is not Argo CD's."""
    application: Pinned[str] = None
    wiring: Pinned[Wiring] = None

    def freeze(self, catalog: Catalog, reader: Reader, now: datetime) -> Freeze | None:
        app = self._read(reader) or self._declared(catalog)
        return freeze_of(app, reader, now) if app else None

    def moved(self, reader: Reader, run: Run) -> str | None:
        if not self.wiring:
            return None
        if not (app := self._read(reader)):
            return f"The Application {self._name} no longer exists."
        now = dict(Wiring.of(app))
        changes = [f"its {key} from {was} to {now[key]}" for key, was in self.wiring if was != now[key]]
        return f"The Application {self._name} has changed {', and '.join(changes)}." if changes else None

    @property
    def _name(self) -> str:
        return self.application or self.app

    def _pins(self, catalog: Catalog, reader: Reader | None) -> dict[str, Any]:
        controller = target.controller if (target := self._target(catalog, reader)) else None
        name = controller.name if controller else self._name
        if not OBJECT_NAME.fullmatch(name):
            raise InputError(f"{name!r} is not the name of an Application.")
        return {"application": name, "namespace": self.namespace or (controller.namespace if controller else None)}

    def _target(self, catalog: Catalog, reader: Reader | None = None) -> Target | None:
        """None for an Application that this repository does not declare."""
        named = [
            each
            for each in catalog.targets
            if each.delivery == "argocd" and each.controller and each.controller.name == self._name
            if not self.namespace or each.controller.namespace in (None, self.namespace)
        ]
        if self.application or (len(named) == 1 and not self.environment):
            return named[0] if len(named) == 1 else None
        try:
            target = find_target(catalog, self.app, self.environment)
        except ChoiceNeededError:
            is_known = named or any(each.app == self.app for each in catalog.targets)
            if is_known or self.environment or (reader and not self._read(reader)):
                raise
            return None
        if target.delivery == "argocd" and target.controller:
            return target
        if not self.environment and (not reader or self._read(reader)):
            return None  # Its manifests are here, and its Application is declared elsewhere.
        raise InputError(f"Argo CD does not deploy {target.label}.")

    def _ref(self, reader: Reader) -> Ref:
        return application_ref(self._name, self.namespace or reader.argocd_namespace)

    def _read(self, reader: Reader) -> Application | None:
        body = reader.get(self._ref(reader))
        return Application(body) if body else None

    def _existing(self, reader: Reader) -> Application:
        if app := self._read(reader):
            return app
        raise InputError(f"There is no {self._ref(reader)}.")

    def _declared(self, catalog: Catalog) -> Application | None:
        target = self._target(catalog)
        return declared_application(catalog, target) if target else None

    def _sync_touch(self, app: Application | None) -> Touch:
        """The namespace is where it deploys to."""
        namespace = (app.destination_namespace if app else None) or self.namespace or "argocd"
        return Touch("sync", "Application", self._name, namespace, app.project if app else None)

    def _await(self, reader: Reader, obstacle: Callable[[Application], str | None], deadline: float) -> Application:
        while True:
            app = self._read(reader)
            reason = obstacle(app) if app else f"There is no Application {self._name} yet."
            if app and not reason:
                return app
            if time.monotonic() > deadline:
                raise NotYetError(reason)
            time.sleep(POLL_SECONDS)

    def _is_manual(self, run: Run) -> bool:
        return self.describe() in run.passed_freezes

    def _started(self, writer: Writer, app: Application, patch: Object, run: Run) -> bool:
        """False if the Application has changed since the patch was made from it. Raises NotYetError in a freeze."""
        freeze = freeze_of(app, writer, datetime.now(UTC))
        if freeze and freeze.is_in_force and not (freeze.lets_people_pass and self._is_manual(run)):
            raise _held_back(app, freeze.description)
        if not self._patched(writer, patch):
            return False
        # On its first look, the controller takes even a manual operation for an automatic one, and calls it blocked.
        if not self._is_manual(run) and self._was_withdrawn(writer, run):
            raise _held_back(app, f"Argo CD says that a sync window blocks {app.name}.")
        return True

    def _was_withdrawn(self, writer: Writer, run: Run) -> bool:
        """Argo CD may know of more windows. Left in place, a blocked operation would keep out every manual sync."""
        deadline = time.monotonic() + ANSWER_SECONDS
        while time.monotonic() < deadline and (operation := (app := self._existing(writer)).operation):
            if operation.plan_id != run.plan_id or (operation.message and not operation.is_blocked):
                break
            if operation.is_blocked and self._patched(writer, app.withdrawal_patch()):
                return True
            time.sleep(POLL_SECONDS)
        return False

    def _patched(self, writer: Writer, patch: Object) -> bool:
        try:
            writer.patch(self._ref(writer), patch, dry_run=False)
        except ApiError as error:
            if error.status != 409:
                raise
            return False
        return True


def _held_back(app: Application, reason: str) -> NotYetError:
    then = "Argo CD will sync it by itself afterwards." if app.auto_sync else "Apply the plan again afterwards."
    return NotYetError(f"{reason} Nothing was synced. {then}")


def wait_deadline() -> float:
    return time.monotonic() + WAIT_SECONDS


def other_operation(app: Application) -> str | None:
    if not app.operation or not app.operation.is_active:
        return None
    return f"Another operation on {app.name} has not ended, so none was started. {app.operation.message}".strip()


def is_pinned(target: Target) -> bool:
    return bool(target.controller and TAG_OR_COMMIT.fullmatch(target.controller.revision or ""))


def follows_branch(target: Target) -> bool:
    """Whether a merge here moves what the Application deploys."""
    return not is_pinned(target) and any(map(_is_in_this_repository, target.sources))


def declares(catalog: Catalog, application: str) -> Target | None:
    deployed = (each for each in catalog.targets if each.delivery == "argocd")
    return next((each for each in deployed if each.controller and each.controller.name == application), None)


def declared_application(catalog: Catalog, target: Target) -> Application | None:
    declaration = catalog.declaration_of(target)
    return Application(declaration.body) if declaration and declaration.kind == "Application" else None


def has_spec_of(live: Application, declared: Application) -> bool:
    return _what_it_deploys(live) == _what_it_deploys(declared)


def _is_in_this_repository(source: Source) -> bool:
    match source:
        case HelmSource(chart, _, value_files):
            return isinstance(chart, str) or bool(value_files)
        case OpaqueSource(_, folder):
            return folder is not None
    return isinstance(source, KustomizeSource | ManifestSource)


def _what_it_deploys(app: Application) -> dict[Any, str]:
    """Argo CD drops empty values when it rewrites a spec."""
    spec = {"sources": app.sources, "project": app.project, "namespace": app.destination_namespace}
    return {path: str(value) for path, value in leaves(spec) if value}
