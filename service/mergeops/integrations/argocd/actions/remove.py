"""Takes an Application out of git and out of Argo CD, with or without what it deployed."""

import posixpath
import time
from typing import Annotated, Literal, Self

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import AppEvent, Edited, GitAction, Level, LiveAction, NotYetError, Touch
from mergeops.contracts.check import Check, about
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.actions import files
from mergeops.integrations.argocd.actions.base import POLL_SECONDS, Wiring, declares, wait_deadline
from mergeops.integrations.argocd.client import (
    API_VERSION,
    CASCADE,
    IN_CLUSTER,
    REFRESH_PATCH,
    Application,
    application_ref,
)
from mergeops.integrations.kubernetes.checks.objects import ObjectAbsent, ObjectExists
from mergeops.integrations.kubernetes.objects import annotation
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer

LASTING_WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet")
# Deleting one of these deletes further objects, which the plan could not show.
DEPLOYING = ((API_VERSION, "Application"), (API_VERSION, "ApplicationSet"))


class Remove(GitAction, LiveAction):
    """Removes an Argo CD Application, from git too if it is there. Its project and its source files stay."""

    is_told_by_touches = True

    op: Literal["argocd.remove"] = "argocd.remove"
    app: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9.-]{0,252}$")]
    """The Application's exact name."""
    cascade: bool
    """True deletes all that it deployed, volume claims included. False leaves that running. If the request does not
    say which, ask."""
    argocd_namespace: Pinned[str] = None
    uid: Pinned[str] = None
    wiring: Pinned[Wiring] = None
    deletes: Pinned[list[Ref]] = None
    workloads: Pinned[list[Ref]] = None
    """Those that are checked to be gone, or to be still there."""

    def app_event(self) -> AppEvent:
        return AppEvent("removed" if self.cascade else "released", self.app, "Application")

    def describe(self) -> str:
        fate = "delete all that it deployed" if self.cascade else "leave its workloads running"
        return f"Remove the Application {self.app}, and {fate}"

    def risks(self) -> list[tuple[Level, str]]:
        return [("high", f"It deletes all that {self.app} deployed, with its data.")] if self.cascade else []

    def warnings(self) -> list[str]:
        return [] if self.cascade else [f"What {self.app} deployed keeps running, and nothing updates it any more."]

    def edit(self, catalog: Catalog) -> Edited:
        found = [each for each in files.written(catalog, "Application") if each.name == self.app]
        if len(found) > 1:
            homes = ", ".join(each.home for each in found)
            raise InputError(f"{self.app} is declared in {homes}. Delete the one that you mean with `file.delete`.")
        return Edited(files.removing(catalog, found[0]) if found else {})

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        if not reader:
            raise InputError(f"A removal is planned from what {self.app} holds, and its cluster is out of reach.")
        if not (app := self._read(reader)):
            raise InputError(f"Argo CD has no Application {self.app}. If only git has it, delete its file.")
        _refuse_if_put_back(app, catalog, reader, cascade=self.cascade)
        if self.cascade and any((each.api_version, each.kind) in DEPLOYING for each in app.refs):
            raise InputError(f"{self.app} deploys other Applications. Remove those first, one by one.")
        pins = {"argocd_namespace": app.ref.namespace, "uid": app.body["metadata"]["uid"], "wiring": Wiring.of(app)}
        return self.model_copy(
            update=pins | {"deletes": app.refs if self.cascade else None, "workloads": self._watched(app, reader)}
        )

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        app = self._read(reader) if reader else None
        project = app.project if app else self.wiring.project if self.wiring else None
        doomed = dict.fromkeys([*(self.deletes or ()), *(app.refs if app else ())]) if self.cascade else {}
        return [
            Touch("delete", "Application", self.app, self._ref.namespace, project, is_by_project=True),
            *(Touch("delete", each.kind, each.name, each.namespace, project) for each in doomed),
        ]

    def checks(self, catalog: Catalog) -> list[Check]:
        fate = ObjectAbsent if self.cascade else ObjectExists
        workloads = (fate(**about(each, self.cluster)) for each in self.workloads or ())
        return [ObjectAbsent(**about(self._ref, self.cluster)), *workloads]

    def rollback_note(self) -> str:
        return f"Onboard {self.app} again." + (" The data that it held is lost." if self.cascade else "")

    def moved(self, reader: Reader, run: Run) -> str | None:
        if not (app := self._read(reader)):
            return None
        if (app.body["metadata"]["uid"], Wiring.of(app)) != (self.uid, self.wiring):
            return f"The Application {self.app} has been replaced, or has another project, source or destination."
        if self.cascade and (new := next((each for each in app.refs if each not in (self.deletes or ())), None)):
            return f"It would now also delete {new}, which the plan did not show."
        return None

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        app = self._read(writer)
        return self._delete(app, writer, dry_run=True) if app else [f"{self.app} is already gone."]

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        app = self._read(reader)
        return None if app and not app.is_deleting else self._done()

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        if app := self._read(writer):
            _await_release(app, writer)
        # Its parent may have pruned it by now.
        if (app := self._read(writer)) and not app.is_deleting:
            self._delete(app, writer, dry_run=False)
        return self._done()

    @property
    def _ref(self) -> Ref:
        return application_ref(self.app, self.argocd_namespace or "argocd")

    def _read(self, reader: Reader) -> Application | None:
        body = reader.get(application_ref(self.app, reader.argocd_namespace))
        return Application(body) if body else None

    def _delete(self, app: Application, writer: Writer, *, dry_run: bool) -> list[str]:
        """The finalizer alone decides whether Argo CD deletes what it deployed."""
        if app.cascades != self.cascade:
            others = [each for each in app.finalizers if not each.startswith(CASCADE)]
            metadata = {"uid": self.uid, "finalizers": [*others, CASCADE] if self.cascade else others}
            writer.patch(app.ref, {"metadata": metadata}, dry_run=dry_run)
        return writer.delete(app.ref, self.uid or "", force=False, dry_run=dry_run)

    def _watched(self, app: Application, reader: Reader) -> list[Ref]:
        if app.destination_cluster not in IN_CLUSTER:
            return []
        own = (each for each in app.refs if each.namespace == app.destination_namespace)
        live = ((each, reader.get(each)) for each in own if each.kind in LASTING_WORKLOADS)
        return [each for each, body in live if body and not (self.cascade and _is_spared(body))]

    def _done(self) -> str:
        return f"Deleted the Application {self.app}, {'with' if self.cascade else 'without'} what it deployed."


def _is_spared(body: Object) -> bool:
    is_kept = annotation(body, "helm.sh/resource-policy") == "keep"
    return is_kept or "Delete=false" in annotation(body, "argocd.argoproj.io/sync-options")


def _refuse_if_put_back(app: Application, catalog: Catalog, reader: Reader, *, cascade: bool) -> None:
    """The catalog is the repository as it will be after the merge."""
    if owner := next((each for _, each in items_at(app.body, "metadata", "ownerReferences")), None):
        raise InputError(f"{owner['kind']}/{owner['name']} would put {app.name} back. Edit its generator instead.")
    if target := declares(catalog, app.name):
        raise InputError(
            f"{app.name} is generated from {', '.join(sorted(target.defined_by)[:3])}. "
            "Take it out there, with an earlier action of the same plan."
        )
    if not (parent := _parent_of(app, reader)) or not _wants(parent, app):
        return
    folders = (posixpath.normpath(f"/{each['path']}").lstrip("/") for each in parent.sources if "path" in each)
    if not any(each in catalog.tree.folders for each in folders):
        raise InputError(f"A parent Application in another repository deploys {app.name}. Remove it there.")
    if parent.auto_sync and dig(parent.body, "spec", "syncPolicy", "automated", "prune") and app.cascades != cascade:
        fate, remedy = ("leave", "Add") if cascade else ("delete", "Remove")
        raise InputError(
            f"Its parent prunes {app.name} as soon as this is merged, which would {fate} its workloads. "
            f"{remedy} the finalizer {CASCADE} first, in a plan of its own."
        )


def _await_release(app: Application, writer: Writer) -> None:
    """Until its parent has seen the merge, it would put the Application back."""
    deadline = wait_deadline()
    if (parent := _parent_of(app, writer)) and _wants(parent, app):
        writer.patch(parent.ref, REFRESH_PATCH, dry_run=False)
    while (parent := _parent_of(app, writer)) and _wants(parent, app):
        if time.monotonic() > deadline:
            raise NotYetError(f"{app.name} was not deleted, because its parent still deploys it.")
        time.sleep(POLL_SECONDS)


def _parent_of(app: Application, reader: Reader) -> Application | None:
    tracked = annotation(app.body, "argocd.argoproj.io/tracking-id").partition(":")[0]
    name = tracked or dig(app.body, "metadata", "labels", "app.kubernetes.io/instance")
    body = reader.get(app.ref._replace(name=name)) if name and name != app.name else None
    return Application(body) if body else None


def _wants(parent: Application, app: Application) -> bool:
    held = (each for each in parent.resources if (each["kind"], each["name"]) == ("Application", app.name))
    return any(not each.get("requiresPruning") for each in held)
