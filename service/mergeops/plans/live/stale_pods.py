"""Warns of pods that will go on with the old content of a ConfigMap or a Secret, and says how to restart them.

A container reads its variables, and a file that is mounted by `subPath`, only when it starts. A change reaches it only
if the pod's template changes too, as it does with a checksum annotation or a generated name.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.diff import ResourceChange, diff_values
from mergeops.apps.live.reading import key_of
from mergeops.apps.live.server_habits import is_unknown
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.contracts.action import LiveAction
from mergeops.contracts.policy import Effect
from mergeops.contracts.scope import Scope
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import ObjectKey, Resource, dig, items_at, leaves
from mergeops.core.wording import listed
from mergeops.kube.start_up_reads import read_at_start
from mergeops.plans.live.forecast import Forecast
from mergeops.plans.ops import parse_action

LONG_RUNNING = ("Deployment", "StatefulSet", "DaemonSet")
DATA = ("data", "binaryData", "stringData")


@dataclass
class _Cluster:
    """What a plan does in one cluster."""

    changed_keys: dict[ObjectKey, set[str]] = field(default_factory=lambda: defaultdict(set))
    workloads: dict[ObjectKey, tuple[Resource, Target | None]] = field(default_factory=dict)
    restarted: set[ObjectKey] = field(default_factory=set)

    def add(self, change: ResourceChange, target: Target | None, manifest: Resource | None = None) -> None:
        key, steps = key_of(change.resource), [each.steps for each in change.fields]
        if change.resource.kind in ("ConfigMap", "Secret") and change.before and key_of(change.before) == key:
            self.changed_keys[key].update(str(each[1]) for each in steps if each[0] in DATA and each[1:])
        elif change.resource.kind in LONG_RUNNING:
            self.workloads[key] = change.resource, target
            marks = leaves(dig((manifest or change.resource).body, "spec", "template", "metadata"))
            is_rolled = any(each[:2] == ("spec", "template") for each in steps) or any(is_unknown(v) for _, v in marks)
            self.restarted |= {key} if is_rolled or change.kind != "modified" else set()


def stale_pod_warnings(
    forecasts: Sequence[Forecast], live: Sequence[Effect], head: Catalog, scope: Scope
) -> Iterator[str]:
    for name, cluster in _by_cluster(forecasts, live).items():
        changed = {key: names for key, names in cluster.changed_keys.items() if names}
        running = {key_of(each): (each, None) for each in _running(scope, name, {key[2] for key in changed})}
        for key, (workload, target) in (running | cluster.workloads).items() if changed else ():
            if key in cluster.restarted or dig(workload.body, "spec", "replicas") == 0 or _is_reloaded(workload):
                continue
            stale = [
                f"{kind}/{source}"
                for kind, source, part in read_at_start(workload)
                if (names := changed.get((kind, source, key[2]))) and (part is None or part in names)
            ]
            if stale:
                yield (
                    f"The pods of {workload.label} in {key[2]} read {listed(stale)} only when they start, "
                    f"so they keep the old value. {_offer(key, target, head)}"
                )


def _by_cluster(forecasts: Sequence[Forecast], live: Sequence[Effect]) -> dict[str | None, _Cluster]:
    clusters: dict[str | None, _Cluster] = defaultdict(_Cluster)
    for forecast in forecasts:
        compared = {key_of(each.change.resource) for each in forecast.outcomes}
        for outcome in forecast.outcomes:
            clusters[forecast.cluster].add(outcome.change, forecast.writes.target, outcome.manifest)
        # Where the cluster could not be read, git's own change stands in.
        change = forecast.delivery.change if forecast.delivery and forecast.unknown else None
        for each in change.now.resources if change else ():
            if change and each.family == "kubernetes" and key_of(each) not in compared:
                in_git = change.changes_by_identity.get(each.identity) or ResourceChange(each, each, [])
                clusters[forecast.cluster].add(in_git, change.target)
    for effect in live:
        touch = effect.touch
        if touch.verb == "restart":
            clusters[effect.cluster].restarted.add((touch.kind, touch.name, touch.namespace))
        elif len(sides := as_resources([touch.before, touch.body], touch.namespace)) == 2:
            fields = list(diff_values(touch.before, touch.body, sides[1]))
            clusters[effect.cluster].add(ResourceChange(sides[0], sides[1], fields), None)
    return clusters


def _running(scope: Scope, cluster: str | None, namespaces: set[str | None]) -> Iterator[Resource]:
    """Another app's workload may read the same object."""
    reader = scope.reader_for(cluster) if namespaces else None
    for namespace, kind in ((each, kind) for each in sorted(filter(None, namespaces)) for kind in LONG_RUNNING):
        with suppress(MergeopsError):
            yield from as_resources(reader.select("apps/v1", kind, namespace, {}), namespace) if reader else ()


def _is_reloaded(workload: Resource) -> bool:
    """Stakater's Reloader restarts the workloads that ask for it."""
    marks = items_at(workload.body, "metadata", "annotations")
    return any("reloader.stakater.com/" in str(path[-1]) and str(value).lower() != "false" for path, value in marks)


def _offer(workload: ObjectKey, target: Target | None, head: Catalog) -> str:
    """A command, if there is one that restarts just this workload."""
    kind, name, namespace = workload
    environment = target.environment if target and target.environment != NO_ENVIRONMENT else None
    places = [environment, *([f"{target.cluster}/{environment}"] if target and target.cluster and environment else [])]
    for words, place in ((each, place) for each in (name, *([target.app] if target else [])) for place in places):
        with suppress(InputError):
            restart = parse_action({"op": "kubernetes.restart", "name": words, "environment": place})
            assert isinstance(restart, LiveAction)
            if [(each.kind, each.name, each.namespace) for each in restart.touches(head, None)] == [workload]:
                command = f"/mergeops restart {words}" + (f" in {place}" if place else "")
                return f"To restart them after the merge, comment `{command}`."
    action = f"{{op: kubernetes.restart, kind: {kind}, name: {name}, namespace: {namespace}}}"
    return f"To restart them, add the action `{action}`."
