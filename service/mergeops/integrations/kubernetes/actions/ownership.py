"""Refuses a live edit that Argo CD or Flux would undo, and names the source to edit instead."""

from collections.abc import Collection, Iterable, Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import Target
from mergeops.contracts.deployer import deployer_of
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.kubernetes.objects import annotation, ref_of
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object, controller_of

MAX_NAMED_FILES = 3
# Their controllers create them, and then leave their fields alone.
MADE_ONCE = ("Pod", "Job", "PersistentVolumeClaim")
OWNER_LABELS = {
    "argocd.argoproj.io/instance": "the Argo CD Application",
    "helm.toolkit.fluxcd.io/name": "the Flux HelmRelease",
    "kustomize.toolkit.fluxcd.io/name": "the Flux Kustomization",
}


def refuse_if_controlled(refs: Collection[Ref], cluster: str | None, catalog: Catalog, reader: Reader | None) -> None:
    for ref, target in _deployed_by(controlled_targets(catalog, cluster), refs, catalog):
        raise edit_the_source(str(ref), catalog, target)
    if reader:
        for ref in refs:
            _refuse_if_synced(ref, _readable(reader, ref))


def refuse_if_in_git(ref: Ref, cluster: str | None, catalog: Catalog, git_action: str) -> None:
    """Whoever delivers it, the next delivery would undo a live edit."""
    for _, target in _deployed_by(_perhaps_in(cluster, catalog), [ref], catalog):
        raise InputError(
            f"{ref} is in git as part of {target.label}, and the next deployment would undo this. "
            f"Use the action `{git_action}` instead. Its source: {_sources(catalog, target)}."
        )


def refuse_if_owned(ref: Ref, live: Object) -> None:
    _refuse_if_synced(ref, live)
    if release := annotation(live, "meta.helm.sh/release-name"):
        raise InputError(f"{ref} belongs to the Helm release {release}. Change its values with helm.upgrade instead.")
    if ref.kind not in MADE_ONCE and (owner := controller_of(live)):
        raise InputError(
            f"{ref} belongs to {owner['kind']}/{owner['name']}, which would undo this. Change that instead."
        )


def refuse_if_autoscaled(ref: Ref, reader: Reader) -> None:
    for each in reader.select("autoscaling/v2", "HorizontalPodAutoscaler", ref.namespace, {}) if ref.namespace else ():
        target = each["spec"]["scaleTargetRef"]
        if (target["kind"], target["name"]) == (ref.kind, ref.name):
            raise InputError(
                f"HorizontalPodAutoscaler/{each['metadata']['name']} sets the replicas of {ref}, and would undo this. "
                "Change its minReplicas or maxReplicas instead."
            )


def controlled_targets(catalog: Catalog, cluster: str | None) -> list[Target]:
    return [each for each in _perhaps_in(cluster, catalog) if deployer_of(each).is_controller]


def _perhaps_in(cluster: str | None, catalog: Catalog) -> list[Target]:
    """A folder may call a cluster otherwise than the server does, so its name rules nothing out by itself."""
    is_named_alike = any(each.cluster == cluster for each in catalog.targets)
    return [
        each
        for each in catalog.targets
        if not cluster or each.cluster in (None, cluster) or not (is_named_alike or each.remote_cluster)
    ]


def edit_the_source(what: str, catalog: Catalog, target: Target) -> InputError:
    return InputError(
        f"{deployer_of(target).title} deploys {what} as part of {target.label}, and would undo this. "
        f"Edit its source instead: {_sources(catalog, target)}."
    )


def live_owner(body: Object | None) -> str | None:
    app, _, tracked = annotation(body, "argocd.argoproj.io/tracking-id").partition(":")
    # Controllers copy annotations to the objects that they make. Argo CD ignores an id that names another.
    if f"/{dig(body, 'kind')}:" in tracked and tracked.endswith(f"/{dig(body, 'metadata', 'name')}"):
        return f"the Argo CD Application {app}"
    for label, owner in OWNER_LABELS.items():
        if name := dig(body, "metadata", "labels", label):
            return f"{owner} {name}"
    # Argo CD 2 tracks by a label that Helm charts set too, so there it takes its field manager to tell.
    managers = {dig(each, "manager") for _, each in items_at(body, "metadata", "managedFields")}
    instance = dig(body, "metadata", "labels", "app.kubernetes.io/instance")
    is_helms = annotation(body, "meta.helm.sh/release-name")
    return (
        f"the Argo CD Application {instance}" if instance and not is_helms and "argocd-controller" in managers else None
    )


def _refuse_if_synced(ref: Ref, live: Object | None) -> None:
    if owner := live_owner(live):
        raise InputError(f"{ref} belongs to {owner}, which would undo this. Edit its source in git instead.")


def _deployed_by(targets: Iterable[Target], refs: Collection[Ref], catalog: Catalog) -> Iterator[tuple[Ref, Target]]:
    wanted = {(ref.kind, ref.name, ref.namespace): ref for ref in refs}
    likely = [each for each in targets if _may_hold(catalog, each, refs)]
    catalog.render_all(likely)
    for target in likely:
        for each in (each for each in catalog.rendered(target).resources if each.family == "kubernetes"):
            if ref := wanted.get((each.kind, ref_of(each).name, each.namespace)):
                yield ref, target


def _sources(catalog: Catalog, target: Target) -> str:
    # What is particular to a target is more likely the place than what it shares with others.
    shared = {path for other in catalog.targets if other != target for path in catalog.inputs(other)}
    files = sorted(catalog.existing_inputs(target) or target.defined_by, key=lambda path: (path in shared, path))
    return ", ".join(files[:MAX_NAMED_FILES])


def _may_hold(catalog: Catalog, target: Target, refs: Iterable[Ref]) -> bool:
    """Spares rendering the whole repository."""
    if target.namespace and any(target.namespace == ref.namespace for ref in refs):
        return True
    paths = [path for path in catalog.inputs(target) if path in catalog.layout.manifests]
    return any(ref.name.encode() in catalog.tree.content(path) for path in paths for ref in refs)


def _readable(reader: Reader, ref: Ref) -> Object | None:
    """A reader is often kept from Secrets and roles. The objects beside them have the same owner."""
    try:
        return reader.get(ref) if ref.name else None
    except ApiError as error:
        if error.status != 403:
            raise
        return None
