"""Works out what a name means: an app of the repository, a workload that only the cluster has, or a namespace."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import choices_among, find_targets
from mergeops.apps.targets import Target, WorkflowSource
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource
from mergeops.investigate.result import Degraded, Subject
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import NAMESPACE_NAME, OBJECT_NAME
from mergeops.kube.live import Live
from mergeops.kube.pod_specs import pod_spec_path
from mergeops.kube.workloads import WORKLOAD_KINDS

MAX_TARGETS_RENDERED = 12


class AmbiguousError(ChoiceNeededError):
    """The name is known, in several places."""


def locate(live: Live, catalog: Catalog | None, name: str, place: str | None) -> Subject:
    """`place` is `ENV` or `CLUSTER/ENV`. For what the repository does not define, a namespace stands for `ENV`."""
    if not catalog:
        if found := _in_cluster(live, None, name, place):
            return found
        raise InputError(f"There is no workload or namespace called {name}.")
    try:
        targets = find_targets(catalog, name, place)
    except ChoiceNeededError:
        if live.clusters and (found := _in_cluster(live, catalog, name, place)):
            return found
        raise
    if len(targets) > 1:
        preferred = [each for each in targets if live.default and _named_cluster(live, catalog, each) == live.default]
        if len(live.clusters) == 1 or len(preferred) != 1:
            raise AmbiguousError(f"There are several of {name}. Which do you mean?", choices_among(catalog, targets))
        targets = preferred
    return _of_target(live, catalog, targets[0], name)


def locate_environment(live: Live, catalog: Catalog, environment: str) -> Subject:
    """The namespace that an environment's apps share."""
    targets = [each for each in catalog.targets if catalog.environments.same(each.environment, environment)]
    by_namespace = {
        each.namespace or workload.namespace or "default": each
        for each in targets
        if not each.is_terraform
        for workload in workloads_of(catalog, each)
    }
    if len(by_namespace) != 1:
        known = sorted({each.environment for each in catalog.targets})
        if not by_namespace:
            raise ChoiceNeededError(f"No workload is in {environment}. Which do you mean?", known)
        raise AmbiguousError(f"{environment} has several namespaces. Which do you mean?", sorted(by_namespace))
    ((namespace, target),) = by_namespace.items()
    return Subject(cluster=_cluster_of(live, catalog, target, live.default), namespace=namespace)


def locate_in(
    live: Live, catalog: Catalog | None, cluster: str | None, namespace: str, names: Sequence[str] = ()
) -> Subject:
    """Each name is a workload, with or without its kind, or an app."""
    if not NAMESPACE_NAME.fullmatch(namespace):
        raise InputError(f"{namespace[:100]!r} is not the name of a namespace.")
    subject = Subject(cluster=live.name(cluster) if live.clusters else "", namespace=namespace, workloads=tuple(names))
    if not catalog or not names:
        return subject
    first = names[0].rpartition("/")[2]
    for target in targets_around(live, catalog, subject, first):
        own = [each.label for each in workloads_of(catalog, target) if (each.namespace or namespace) == namespace]
        defined = {"app": target.app, "environment": target.environment}
        if all(any(name in (label, label.partition("/")[2]) for label in own) for name in names):
            return subject.model_copy(update=defined)
        if own and list(names) == [target.app]:
            return subject.model_copy(update=defined | {"workloads": tuple(own)})
    return subject


def targets_around(live: Live, catalog: Catalog, subject: Subject, name: str = "") -> list[Target]:
    """Those that may deploy to the subject's namespace, with the likeliest to hold `name` first."""

    def is_there(target: Target) -> bool:
        if target.is_terraform or isinstance(next(iter(target.sources), None), WorkflowSource):
            return False
        if subject.app:
            is_meant = (target.app, target.environment) == (subject.app, subject.environment)
        else:
            is_meant = target.namespace in (None, subject.namespace)
        with suppress(InputError):
            return is_meant and _cluster_of(live, catalog, target, subject.cluster) == subject.cluster
        return False

    def order(target: Target) -> tuple[bool, ...]:
        return target.namespace != subject.namespace, not name.startswith(target.app), not target.controller

    return sorted(filter(is_there, catalog.targets), key=order)[:MAX_TARGETS_RENDERED]


def workloads_of(catalog: Catalog, target: Target) -> list[Resource]:
    return [each for each in catalog.rendered(target).resources if each.kind in WORKLOAD_KINDS and pod_spec_path(each)]


def unexamined(catalog: Catalog, target: Target, subject: Subject) -> list[Degraded]:
    """The parts of an app that the subject does not cover."""
    rendered = catalog.rendered(target)
    reasons = [*filter(None, [rendered.error]), *(gap.reason for gap in rendered.gaps)]
    elsewhere = [each for each in workloads_of(catalog, target) if each.namespace not in (None, subject.namespace)]
    return [
        *(Degraded(source=f"The rendering of {target.label}", reason=reason) for reason in reasons),
        *(Degraded(source=each.label, reason=f"It is in another namespace, {each.namespace}.") for each in elsewhere),
    ]


def _of_target(live: Live, catalog: Catalog, target: Target, name: str) -> Subject:
    workloads = workloads_of(catalog, target)
    if name.lower() != target.app.lower():
        workloads = [each for each in workloads if each.name == name.lower()] or workloads
    namespaces = [each.namespace or target.namespace or "default" for each in workloads]
    namespace = target.namespace if target.namespace in namespaces else next(iter(namespaces), target.namespace)
    return Subject(
        cluster=_cluster_of(live, catalog, target, live.default),
        namespace=namespace or "default",
        workloads=tuple(each.label for each, place in zip(workloads, namespaces, strict=True) if place == namespace),
        app=target.app,
        environment=target.environment,
    )


def _named_cluster(live: Live, catalog: Catalog, target: Target) -> str | None:
    return target.cluster if target.cluster in live.clusters else catalog.config.cluster_of(target.environment)


def _cluster_of(live: Live, catalog: Catalog, target: Target, otherwise: str | None) -> str:
    if not live.clusters:
        return ""
    named = _named_cluster(live, catalog, target) or target.remote_cluster
    if named in live.clusters:
        return named
    # On the command line there is no binding, and the caller has chosen a context, whatever it is called.
    if named and live.binding:
        raise InputError(f"{target.label} runs in the cluster {named}, which this repository may not read.")
    return live.name(otherwise)


def _in_cluster(live: Live, catalog: Catalog | None, name: str, place: str | None) -> Subject | None:
    cluster, _, within = (place or "").rpartition("/")
    bound = catalog.config.cluster_of(within) if catalog and within else None
    if not cluster and within in live.clusters:
        cluster, within = within, ""
    elif bound in live.clusters:
        cluster, within = cluster or bound, ""
    reader, name = live.reader(cluster or None), name.lower()
    places = {within}
    if catalog and within:
        places |= {
            t.namespace for t in catalog.targets if t.namespace and catalog.environments.same(t.environment, within)
        }
    namespaces = namespaces_running(reader, name, places if within else None)
    if len(namespaces) > 1:
        choices = [f"{name} in {each}" for each in namespaces]
        raise AmbiguousError(f"Several namespaces have a {name}. Which do you mean?", choices)
    if namespaces:
        return locate_in(live, catalog, reader.name, namespaces[0], [name])
    return Subject(cluster=reader.name, namespace=name) if not within and has_namespace(reader, name) else None


def namespaces_running(reader: Reader, name: str, among: Iterable[str] | None) -> list[str]:
    """Those in scope that have a workload of this name. A refusal matters only if nothing is found."""
    if not OBJECT_NAME.fullmatch(name):
        return []
    places = [None] if among is None else [each for each in among if _may_look_in(reader, each)]
    found, refusal = set[str](), None
    for kind, place in product(WORKLOAD_KINDS, places):
        try:
            named = reader.list(kind, place, fields=f"metadata.name={name}", whole=False)
            found |= {each["metadata"]["namespace"] for each in named}
        except ApiError as error:
            refusal = error
    if refusal and not found:
        raise refusal
    return sorted(found)


def has_namespace(reader: Reader, name: str) -> bool:
    return _may_look_in(reader, name) and bool(reader.get_named("Namespace", name))


def _may_look_in(reader: Reader, namespace: str) -> bool:
    return bool(NAMESPACE_NAME.fullmatch(namespace)) and reader.may_read(namespace)
