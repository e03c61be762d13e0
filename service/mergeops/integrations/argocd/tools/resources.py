"""An Application's resources: as a tree down to their pods, and as a diff against their source.

Argo CD 3 keeps each resource's health in its own cache and not in the Application, so it is read from the objects.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product

from mergeops.apps.display import guarding
from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.argocd.client import Application, abbreviated, resource_ref
from mergeops.integrations.argocd.ignored_fields import ignored_fields
from mergeops.integrations.argocd.tools.status import ApplicationTool, place, secrets_of
from mergeops.integrations.argocd.writes import own_commits, target_at
from mergeops.integrations.kubernetes.tools.drift import drift_report
from mergeops.integrations.kubernetes.tools.objects import built_in_name, noting_refusal
from mergeops.integrations.kubernetes.tools.problems import pod_status, problem_of, readiness, ready_containers
from mergeops.kube.cluster import ARGO_CD_KINDS, Reader, Ref
from mergeops.kube.objects import Object, each_at, name_of
from mergeops.kube.pods import restarts_of
from mergeops.secrets.redactor import Redactor

MAX_RESOURCES = 100
MAX_CHILDREN = 10
# Each kind comes before those that it owns.
OWNED_KINDS = ("Job", "ReplicaSet", "Pod")
WITH_REPLICAS = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")

Children = dict[str, list[Object]]


class GetResourceTree(ApplicationTool):
    """What an Application holds, down to its pods: Argo CD's sync state for each, and what its live status says."""

    name = "argocd_resource_tree"
    narrow_hint = "Give a `kind`."
    kind: str = ""
    """Only its resources of this kind, such as Deployment, and what they own."""

    def run(self, workspace: Workspace, output: Output) -> None:
        app = self.find(workspace)
        entries = [each for each in app.resources if self.kind.lower() in ("", each["kind"].lower())]
        notes = [f"Not shown: {len(entries) - MAX_RESOURCES} more. Give a `kind`."] if entries[MAX_RESOURCES:] else []
        entries = sorted(entries, key=lambda each: each.get("status") == "Synced")[:MAX_RESOURCES]
        found: dict[Ref, Object | None] = {}
        children: Children = {}
        if reader := self.destination(workspace, app):
            found = _read(reader, [*map(resource_ref, entries)], notes)
            children = _children(reader, [*filter(None, found.values())], notes)
        else:
            notes.append(f"Not read: the live objects. The cluster {app.destination_cluster} is not in scope.")
        lines = [f"{app.sync_status} and {app.health}, with {len(app.resources)} resources in {place(app)}.", *notes]
        for entry in entries:
            lines += _branch(entry, app, found, children)
        self.show(workspace, output, app, "resources", lines)


def _read(reader: Reader, refs: list[Ref], notes: list[str]) -> dict[Ref, Object | None]:
    found = {}
    for ref in (each for each in refs if each.kind != "Secret"):
        with noting_refusal(notes, str(ref)):
            found[ref] = reader.get_named(reader.kind(ref.kind, ref.api_version), ref.name, ref.namespace)
    return found


def _children(reader: Reader, roots: list[Object], notes: list[str]) -> Children:
    """By the uid of their owner."""
    owners = {each["metadata"]["uid"] for each in roots}
    children: Children = defaultdict(list)
    may_own = (each for each in roots if built_in_name(each) in ("", "CronJob", "Job", *WITH_REPLICAS))
    namespaces = {each["metadata"].get("namespace") for each in may_own if each["kind"] not in ARGO_CD_KINDS}
    for namespace, kind in product(sorted(filter(None, namespaces)), OWNED_KINDS):
        with noting_refusal(notes, f"{kind}s in {namespace}"):
            for body in reader.list(kind, namespace):
                owner = next((x["uid"] for x in each_at(body, "metadata", "ownerReferences") if x["uid"] in owners), "")
                if owner and not _is_retired(body):
                    owners.add(body["metadata"]["uid"])
                    children[owner].append(body)
    return children


def _is_retired(body: Object) -> bool:
    return body["kind"] == "ReplicaSet" and not dig(body, "spec", "replicas") and not dig(body, "status", "replicas")


def _branch(entry: Object, app: Application, found: dict[Ref, Object | None], children: Children) -> Iterator[str]:
    ref = resource_ref(entry)
    body = found.get(ref)
    facts = [
        "hook" if entry.get("hook") else entry.get("status"),
        entry.get("requiresPruning") and "not in git",
        dig(entry, "health", "status"),
        _state(body) if body else "missing" if ref in found else "not read",
    ]
    label = ref._replace(namespace=None) if ref.namespace == app.destination_namespace else ref
    yield f"{label}: {', '.join(filter(None, facts))}"
    yield from _descendants(body, children, "  ") if body else ()


def _descendants(owner: Object, children: Children, margin: str) -> Iterator[str]:
    owned = sorted(children.get(owner["metadata"]["uid"], ()), key=lambda each: not problem_of(each))
    for each in owned[:MAX_CHILDREN]:
        yield f"{margin}{each['kind']}/{name_of(each)}: {_state(each) or 'no fault reported'}"
        yield from _descendants(each, children, f"{margin}  ")
    if rest := owned[MAX_CHILDREN:]:
        yield f"{margin}… and {len(rest)} more, {sum(1 for each in rest if problem_of(each))} of them in trouble"


def _state(body: Object) -> str:
    if problem := problem_of(body):
        return f"UNHEALTHY: {guarding(Redactor(), body).text(problem)}"
    if built_in_name(body) == "Pod":
        return f"{pod_status(body)}, {ready_containers(body)} ready, {restarts_of(body)} restarts"
    if built_in_name(body) in WITH_REPLICAS:
        return "{} of {} ready".format(*readiness(body))
    return str(dig(body, "status", "health", "status") or dig(body, "status", "phase") or "")


class GetDiff(ApplicationTool):
    """Which of an Application's resources Argo CD calls out of sync, and then field by field how they differ from
    its source, rendered as the live Application specifies. Read it before you propose a sync."""

    name = "argocd_diff"

    def run(self, workspace: Workspace, output: Output) -> None:
        app = self.find(workspace)
        differing = app.out_of_sync
        rows = (
            (resource_ref(each), "deletes it, but only with prune" if each.get("requiresPruning") else "applies it")
            for each in differing
        )
        lines = [
            f"Argo CD calls it {app.sync_status} with {abbreviated(app.compared) or 'its source'}.",
            *([table(("OUT OF SYNC", "A SYNC"), rows)] if differing else []),
            *(["It has errors: see its conditions."] if app.errors else []),
        ]
        try:
            if not (reader := self.destination(workspace, app)):
                raise InputError(f"The cluster {app.destination_cluster} is not in scope.")
            lines += _fields(app, reader, workspace)
        except InputError as error:
            lines.append(f"The fields were not compared. {error}")
        self.show(workspace, output, app, "diff", lines)


def _fields(app: Application, reader: Reader, workspace: Workspace) -> list[str]:
    main = workspace.main
    in_git = {revision for each, revision in zip(app.sources, app.compared, strict=False) if "chart" not in each}
    if not app.compared or len(in_git) > 1 or in_git != set(own_commits(main, in_git)):
        raise InputError("What Argo CD compared it with is not one commit of this repository.")
    # The workspace's fetcher decides which of its addresses may be read.
    catalog, target = target_at(workspace.catalog, app, app.compared, declared=app)
    redactor = main.redactor.also([*secrets_of(app), *catalog.secrets_in_values([target])])
    lines = drift_report(reader, target, catalog.rendered(target), redactor, ignored=partial(ignored_fields, app.body))
    if catalog.tree.snapshot.commit != main.commit:
        lines.append(f"The default branch is at {abbreviated([main.commit])}, which this comparison does not cover.")
    return lines
