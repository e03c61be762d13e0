"""What deploys an Application itself, and so could undo its removal or get there first."""

import posixpath
import time

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import NotYetError
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.actions.application import POLL_SECONDS, wait_deadline
from mergeops.integrations.argocd.actions.declared import declares
from mergeops.integrations.argocd.client import CASCADE, REFRESH_PATCH, Application
from mergeops.integrations.kubernetes.objects import annotation
from mergeops.kube.cluster import Reader
from mergeops.kube.writer import Writer


def refuse_if_put_back(app: Application, catalog: Catalog, reader: Reader, *, cascade: bool) -> None:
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


def await_release(app: Application, writer: Writer) -> None:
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
