"""What a sync writes: an Application's sources rendered at some revisions, and how Argo CD applies each object."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.diff import diff_values
from mergeops.apps.live.prediction import WriteMethod
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Target
from mergeops.contracts.run import COMMIT
from mergeops.contracts.writes import Writes
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import Resource
from mergeops.integrations.argocd.catalog import ApplicationFinder
from mergeops.integrations.argocd.client import IN_CLUSTER, Application, abbreviated, repository_urls, resource_ref
from mergeops.integrations.argocd.ignored_fields import ignored_fields
from mergeops.integrations.kubernetes.objects import annotation, in_namespace, ref_of
from mergeops.integrations.kubernetes.writes import bodies_of, hooks_for, what_is_missing, writing
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object
from mergeops.repo.snapshot import Snapshot

FIELD_MANAGER = "argocd-controller"
SYNC_OPTIONS = "argocd.argoproj.io/sync-options"
HOOK_EVENTS = ("PreSync", "Sync", "PostSync", "pre-install", "pre-upgrade", "post-install", "post-upgrade")


def own_commits(snapshot: Snapshot, revisions: Iterable[str]) -> list[str]:
    """Those that are commits of this repository."""
    known = []
    for each in filter(COMMIT.fullmatch, revisions):
        with suppress(InputError):
            known.append(snapshot.at(each).commit)
    return known


def catalog_at(catalog: Catalog, commit: str) -> Catalog:
    snapshot = catalog.tree.snapshot
    return catalog if commit == snapshot.commit else catalog.at(catalog.tree.at(snapshot.at(commit)))


def target_at(
    catalog: Catalog, app: Application, revisions: Sequence[str], declared: Application | None = None
) -> tuple[Catalog, Target]:
    """The Application as it is in the cluster, with each source at a revision. Raises InputError if that is elsewhere.

    Whoever can edit the live Application chooses its addresses, so only those that it is `declared` with are fetched.
    """
    if not revisions or len(revisions) != len(app.sources):
        raise InputError(f"Argo CD has not resolved the sources of {app.name}.")
    ours = set(own_commits(catalog.tree.snapshot, revisions))
    known = repository_urls(declared.body) if declared else set()
    sources = []
    for source, revision in zip(app.sources, revisions, strict=True):
        if revision not in ours and not repository_urls(source) <= known:
            raise InputError(f"{app.name} deploys {abbreviated([revision])}, which is no commit of this repository.")
        sources.append(source | {"targetRevision": "HEAD" if revision in ours else revision})
    if len(ours) > 1:
        raise InputError(f"{app.name} deploys several commits of this repository at once.")
    catalog = catalog_at(catalog, ours.pop()) if ours else catalog
    body = with_sources(app, sources).body
    (node,) = ApplicationFinder(catalog.layout).deployed_by([Declaration(body, "", frozenset())])
    return catalog, replace(node.target, cluster=node.destination)


def with_sources(app: Application, sources: list[Object]) -> Application:
    spec = {key: each for key, each in app.body["spec"].items() if key not in ("source", "sources")}
    has_list = len(sources) > 1 or bool(app.body["spec"].get("sources"))
    return Application(app.body | {"spec": spec | ({"sources": sources} if has_list else {"source": sources[0]})})


def as_in_history(app: Application, history_id: int) -> Application:
    """With the sources that it had at an earlier sync."""
    sources = Application({"spec": app.history[history_id]}).sources
    return with_sources(app, sources) if sources else app


def pruned_by(app: Application, writes: Writes, reader: Reader) -> list[Ref]:
    """What it holds and will no longer deploy. If not all could be rendered, only what Argo CD itself would prune."""
    written = [each.resource for each in writes.objects]
    staying = {(each.kind, ref_of(each).name, place) for each in written for place in (each.namespace, None)}
    held = (
        each for each in app.resources if not each.get("hook") and (each.get("requiresPruning") or not writes.unknown)
    )
    left = (ref for ref in map(resource_ref, held) if ref[1:] not in staying)
    return [each for each in left if writes.remote_cluster or not _is_spared(each, reader)]


def _is_spared(ref: Ref, reader: Reader) -> bool:
    with suppress(MergeopsError):
        live = reader.get(ref)
        return not live or "Prune=false" in annotation(live, SYNC_OPTIONS)
    return False


class ApplicationWrites:
    """The writes of one Application. `app` is the live one, or the declared one where that is yet to arrive."""

    def __init__(self, catalog: Catalog, app: Application, declared: Application | None) -> None:
        self._catalog, self._app, self._declared = catalog, app, declared
        self.last_deployed = cache(self._render_deployed)

    def of(self, rendered: Rendered, options: Sequence[str], target: Target | None) -> Writes:
        app, objects = self._app, self._placed(rendered)
        return Writes(
            writing(objects, partial(self._method, options)),
            hooks=hooks_for(objects, HOOK_EVENTS),
            unknown=what_is_missing(rendered),
            target=target,
            remote_cluster=None if app.destination_cluster in IN_CLUSTER else app.destination_cluster,
            last_seen=self._last_seen,
            is_settling=bool(app.operation and app.operation.is_active),
        )

    def rendered_at(self, app: Application, revisions: Sequence[str]) -> Rendered:
        catalog, target = target_at(self._catalog, app, revisions, self._declared)
        return catalog.rendered(target)

    def _method(self, general: Sequence[str], resource: Resource) -> WriteMethod:
        own = [each.strip() for each in annotation(resource.body, SYNC_OPTIONS).split(",")]

        def has(option: str) -> bool:
            return f"{option}=true" in (*own, *general) and f"{option}=false" not in own

        method = WriteMethod(undoes_edits=has("Replace"))
        if "RespectIgnoreDifferences=true" in general:
            method = replace(method, spares=partial(ignored_fields, self._app.body))
        if has("ServerSideApply") or has("Replace"):
            previous = bodies_of(self.last_deployed()).get(resource.identity)
            method = replace(method, manager=None if has("Replace") else FIELD_MANAGER, previous=previous)
        return method

    def _last_seen(self) -> list[Resource]:
        """What Argo CD calls synced, and the last deployed form of what git has changed since."""
        app, compared = self._app, []
        with suppress(InputError):
            compared = [] if app.errors else self._placed(self.rendered_at(app, app.compared))
        synced = {resource_ref(each)[1:] for each in app.resources if each.get("status") == "Synced"}
        seen = [each for each in compared if {ref_of(each)[1:], (*ref_of(each)[1:3], None)} & synced]
        waiting = bodies_of(each for each in compared if each not in seen)
        earlier = (each for each in self.last_deployed() if each.identity in waiting) if waiting else ()
        return [*seen, *(each for each in earlier if any(diff_values(each.body, waiting[each.identity], each)))]

    def _render_deployed(self) -> list[Resource]:
        with suppress(InputError):
            if self._app.history:
                last = as_in_history(self._app, max(self._app.history))
                return self._placed(self.rendered_at(last, self._app.deployed))
        return []

    def _placed(self, rendered: Rendered) -> list[Resource]:
        objects = (each for each in rendered.resources if each.family == "kubernetes")
        return in_namespace(objects, self._app.destination_namespace or "default")
