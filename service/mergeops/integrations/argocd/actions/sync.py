"""Has Argo CD refresh and sync an Application now, with no wait for its poll."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal, Self

from pydantic.json_schema import SkipJsonSchema

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import DeliveryAction, NotYetError, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.contracts.writes import Writes
from mergeops.core.errors import MergeopsError
from mergeops.core.resources import Resource
from mergeops.integrations.argocd.actions.base import (
    ApplicationAction,
    Wiring,
    follows_branch,
    has_spec_of,
    other_operation,
    wait_deadline,
)
from mergeops.integrations.argocd.checks import ArgoSynced
from mergeops.integrations.argocd.client import (
    IN_CLUSTER,
    NO_REFRESH_PATCH,
    REFRESH_PATCH,
    Application,
    abbreviated,
    application_ref,
)
from mergeops.integrations.argocd.render.caveats import revision_of
from mergeops.integrations.argocd.writes import ApplicationWrites, own_commits, pruned_by
from mergeops.integrations.kubernetes.dry_run import try_applying
from mergeops.integrations.kubernetes.objects import annotation, in_namespace, placed, ref_of
from mergeops.kube.cluster import Reader
from mergeops.kube.projects import is_argo_cd, project_of
from mergeops.kube.writer import Writer

# Argo CD may read a mirror that lags behind the merge.
MAX_REFRESHES = 5
REFRESH_PAUSE_SECONDS = 1
ASK_AGAIN_SECONDS = 5
COMMIT_OR_VERSION = re.compile(r"[0-9a-f]{7,64}|v?\d+\.\d+\.\d+([-+][\w.+-]+)?")


class Sync(ApplicationAction, DeliveryAction):
    """Syncs an Argo CD Application with git. A change in git needs none: it is synced when it is merged."""

    may_happen_unasked = True

    op: Literal["argocd.sync"] = "argocd.sync"
    prune: bool = False
    """Also delete the objects that are no longer in git."""
    at_commit: Pinned[bool] = None
    """The Application follows this repository's branch, so it must see the merge before it is synced."""
    awaits_spec: SkipJsonSchema[bool] = False
    """The merge changes the Application itself, which its parent must deliver first."""
    prunes: Pinned[list[tuple[str, str, str]]] = None
    """The kind, namespace and name of all that it may delete."""

    def describe(self) -> str:
        return f"Sync the Application {self._name}" + (", and prune it" if self.prune else "")

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        found = self.model_copy(update=self._pins(catalog, reader))
        if self.at_commit is None and (target := found._target(catalog)):
            found = found.model_copy(update={"at_commit": follows_branch(target)})
        if not reader or self.awaits_spec or self.wiring:
            return found
        app = found._existing(reader)
        prunes = found._prunable(catalog, app) if self.prune else None
        return found.model_copy(update={"wiring": Wiring.of(app), "prunes": prunes})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        live, declared = self._read(reader) if reader else None, self._declared(catalog)
        app = declared or live if self.awaits_spec else live or declared
        sync = replace(self._sync_touch(app), is_by_project=self._is_parent(catalog, app))
        doomed = {*(self.prunes or ()), *(self._prunable(catalog, live) if live else ())} if self.prune else set()
        return [
            sync,
            *(Touch("delete", kind, name, ns or None, sync.argocd_project) for kind, ns, name in sorted(doomed)),
            *(_cascades(doomed, reader) if reader else ()),
        ]

    def writes(self, run: Run, reader: Reader) -> Writes:
        live, declared, target = self._read(reader), self._declared(run.catalog), self._target(run.catalog)
        is_declared = declared and (not live or self.awaits_spec or has_spec_of(live, declared))
        if not (app := live if live and not self.awaits_spec else declared):
            return Writes(unknown=f"There is no Application {self._name} yet.")
        if live and self.follows_merge and not self.awaits_spec and _has_the_merge(live, run):
            return Writes()
        revisions = _revisions_after_merge(live, run) if live else []
        own = ApplicationWrites(run.catalog, app, declared)
        is_current = live and (not self.awaits_spec or (declared and has_spec_of(live, declared)))
        if (
            target
            and is_declared
            and not (is_current and _adds_floating_source(app, revisions, run))
            and (self.at_commit or not revisions or self.awaits_spec)
            and not run.later_commit(revisions)
        ):
            rendered = run.catalog.rendered(target if self.at_commit else target.at_pin)
        else:
            rendered = own.rendered_at(app, revisions)
        writes = own.of(rendered, app.sync_options, target)
        prunes = live and (self.prune or (self.follows_merge and app.auto_prunes))
        return replace(writes, prunes=pruned_by(live, writes, reader)) if live and prunes else writes

    def checks(self, catalog: Catalog) -> list[Check]:
        return [
            ArgoSynced(
                cluster=self.cluster,
                app=self._name,
                namespace=self.namespace,
                at_commit=bool(self.at_commit),
                with_workloads=not self.follows_merge,
            )
        ]

    def rollback_note(self) -> str:
        return "Revert the commits that it deploys." + (" What it prunes is lost." if self.prune else "")

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        live = self._read(writer) if self.awaits_spec else self._existing(writer)
        warnings = writer.patch(self._ref(writer), REFRESH_PATCH, dry_run=True) if live else []
        app = self._declared(run.catalog) or live
        objects = self._rendered(run.catalog) if self.at_commit or self.awaits_spec else None
        if not app or objects is None:
            return [*warnings, "Its objects were not tried: they cannot be rendered from this commit."]
        if app.destination_cluster not in IN_CLUSTER:
            return [*warnings, "Its objects were not tried: they go to another cluster than Argo CD's."]
        namespace = app.destination_namespace or "default"
        # What Argo CD deletes and creates anew may change in ways that an apply may not.
        objects = [
            each for each in objects if "Force=true" not in annotation(each.body, "argocd.argoproj.io/sync-options")
        ]
        coming = [namespace] if "CreateNamespace=true" in app.sync_options else []
        return warnings + try_applying(
            writer, placed(in_namespace(objects, namespace), writer), coming, for_others=True
        )

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        app = self._read(reader)
        return f"Started a sync of {self._name}." if app and app.bears(marker) else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        deadline = wait_deadline()
        if self.awaits_spec:
            declared = self._declared(run.catalog)
            late = f"The Application {self._name} does not have its merged spec yet. Does a parent deploy it?"
            self._await(writer, lambda app: late if declared and not has_spec_of(app, declared) else None, deadline)
        self._refresh(writer, run, deadline)
        while time.monotonic() < deadline:
            app = self._await(
                writer, lambda app: None if self._is_under_way(app, run) else other_operation(app), deadline
            )
            if self._is_under_way(app, run):
                return f"Refreshed {self._name}, and its auto-sync began."
            if not self.prune and (live := _already_live(app, run, must_be_synced=self._must_be_synced)):
                return f"{self._name} is already synced to {abbreviated([live])}."
            self._refuse_unplanned_prunes(app)
            revisions = _revisions_to_sync(app, run)
            # The refresh may have moved them. If they move again, the patch is turned down as out of date.
            if _floating(app, revisions, run):
                run.look_again()
            patch = app.sync_patch(revisions, run.plan_id, marker, prune=self.prune, is_manual=self._is_manual(run))
            if self._started(writer, app, patch, run):
                return f"Started a sync of {self._name} to {abbreviated(revisions)}."
        raise NotYetError(f"The Application {self._name} kept changing, so no sync was started.")

    @property
    def _must_be_synced(self) -> bool:
        """Whether having deployed the commit is too little: the sync was asked for, or the spec is new."""
        return not self.follows_merge or self.awaits_spec

    def _refreshed(self, writer: Writer, deadline: float) -> Application:
        def late(app: Application) -> str | None:
            return f"Argo CD has not refreshed {self._name}. Is its controller running?" if app.is_refreshing else None

        writer.patch(self._ref(writer), REFRESH_PATCH, dry_run=False)
        with suppress(NotYetError):
            return self._await(writer, late, min(deadline, time.monotonic() + ASK_AGAIN_SECONDS))
        # Argo CD can miss a request that arrives while it reconciles, and the same patch again would change nothing.
        for patch in (NO_REFRESH_PATCH, REFRESH_PATCH):
            writer.patch(self._ref(writer), patch, dry_run=False)
        return self._await(writer, late, deadline)

    def _refresh(self, writer: Writer, run: Run, deadline: float) -> None:
        for attempt in range(MAX_REFRESHES):
            time.sleep(REFRESH_PAUSE_SECONDS if attempt else 0)
            self._existing(writer)
            app = self._refreshed(writer, deadline)
            if not app.errors and app.compared and (not self.at_commit or run.containing(app.compared)):
                return
        if app.errors:
            raise MergeopsError(f"Argo CD cannot compare {self._name}: {'; '.join(app.errors)}")
        raise NotYetError(
            f"Argo CD sees {self._name} at {abbreviated(app.compared)}, which lacks the merge. "
            "Does it follow another branch?"
        )

    def _is_under_way(self, app: Application, run: Run) -> bool:
        """A refresh sets off auto-sync, which then does just what this step is for."""
        operation = app.operation
        if not (self.follows_merge and app.auto_sync and operation and operation.is_active) or operation.is_partial:
            return False
        return not self.awaits_spec and bool(run.containing(operation.revisions))

    def _is_parent(self, catalog: Catalog, app: Application | None) -> bool:
        """Whether it only hands Argo CD the objects that a merge declares, each of which policy has judged."""
        if not (self.follows_merge and app and app.destination_namespace == (self.namespace or "argocd")):
            return False
        objects = self._rendered(catalog)
        return objects is not None and all(
            project_of(each.body) or is_argo_cd(each.body, "ApplicationSet") for each in objects
        )

    def _rendered(self, catalog: Catalog) -> list[Resource] | None:
        """None unless all of it is known."""
        target = self._target(catalog)
        rendered = catalog.rendered(target) if target else None
        return None if not rendered or rendered.error or rendered.gaps else rendered.resources

    def _prunable(self, catalog: Catalog, app: Application) -> list[tuple[str, str, str]]:
        """What Argo CD would prune now, and what it will once it has seen this commit."""
        rendered = self._rendered(catalog) if self.at_commit else None
        staying = {(each.kind, ref_of(each).name) for each in rendered or ()}
        return sorted(
            (each["kind"], each.get("namespace", ""), each["name"])
            for each in app.resources
            if each.get("requiresPruning") or (rendered is not None and (each["kind"], each["name"]) not in staying)
        )

    def _refuse_unplanned_prunes(self, app: Application) -> None:
        for each in (each for each in app.resources if self.prune and each.get("requiresPruning")):
            if (each["kind"], each.get("namespace", ""), each["name"]) not in (self.prunes or ()):
                raise MergeopsError(f"Pruning would delete {each['kind']}/{each['name']}, which the plan did not show.")


def _cascades(pruned: Iterable[tuple[str, str, str]], reader: Reader) -> Iterator[Touch]:
    """With its finalizer, a pruned Application takes along all that it deployed."""
    children = (reader.get(application_ref(name, ns)) for kind, ns, name in sorted(pruned) if kind == "Application")
    for app in (app for app in map(Application, filter(None, children)) if app.cascades):
        yield from (Touch("delete", each.kind, each.name, each.namespace, app.project) for each in app.refs)


def _already_live(app: Application, run: Run, *, must_be_synced: bool) -> str | None:
    deployed = run.containing(app.deployed)
    if deployed and (app.is_synced or not must_be_synced):
        return deployed
    # With nothing to do for a later commit, Argo CD records no sync. Syncing ours would go backwards.
    compared = run.containing(app.compared)
    return compared if app.is_synced and compared != run.commit else None


def _has_the_merge(app: Application, run: Run) -> bool:
    """Whether Argo CD has deployed the merge, or has seen it and so deploys it by itself."""
    return bool(run.containing(app.deployed) or (app.auto_sync and run.containing(app.compared)))


def _floating(app: Application, revisions: list[str], run: Run) -> list[str]:
    """The revisions of the sources that move with no merge here, as another branch or a range of versions does."""
    return [
        revision
        for source, revision in zip(app.sources, revisions, strict=False)
        if not COMMIT_OR_VERSION.fullmatch(str(source.get("targetRevision") or "")) and not run.containing([revision])
    ]


def _adds_floating_source(app: Application, revisions: list[str], run: Run) -> bool:
    """Whether it combines the merge with a floating source from elsewhere, which Argo CD resolves and not mergeops."""
    floating = _floating(app, revisions, run)
    return run.commit in revisions and len(floating) > len(own_commits(run.catalog.tree.snapshot, floating))


def _revisions_after_merge(app: Application, run: Run) -> list[str]:
    """A source that follows the default branch will be at the merge, or at a later commit, once it is refreshed."""
    revisions = _revisions_to_sync(app, run)
    behind = [each for each in own_commits(run.catalog.tree.snapshot, revisions) if not run.containing([each])]
    follows = (not revision_of(each.get("targetRevision")) for each in app.sources)
    return [run.commit if moves and each in behind else each for each, moves in zip(revisions, follows, strict=False)]


def _revisions_to_sync(app: Application, run: Run) -> list[str]:
    """One for each source."""
    if app.auto_sync:
        return app.compared  # It deploys the branch's head whatever we ask for.
    # A later commit that nobody has deployed is not ours to deploy. One that somebody has is not ours to undo.
    attempted = app.operation.revisions if app.operation else []
    later = run.containing(each for each in (*attempted, *app.deployed) if each != run.commit)
    return [later or run.commit if run.containing([each]) else each for each in app.compared]
