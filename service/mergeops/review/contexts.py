"""Builds the `Context` that rules get: which targets share an environment, and what a change takes from it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, NamedTuple

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.apps.neighbours import Neighbours
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.targets import NO_ENVIRONMENT, HelmSource, Target
from mergeops.contracts.context import Context
from mergeops.contracts.rule import Violation
from mergeops.contracts.scope import Scope
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import FieldPath, ObjectKey, Resource, dig, items_at
from mergeops.core.versions import minor_of
from mergeops.kube.cluster import Reader

MAX_NOTED_ITEMS = 20


class ObjectChange(NamedTuple):
    """A Kubernetes object that is added, modified or removed."""

    before: Resource | None
    after: Resource | None
    holder: ResourceChange | None = None
    """The rendered change that it is, or that it is written inside. None for a live action's."""
    path: FieldPath = ()
    """Where it stands in that resource, such as in a chart's `extraObjects`."""

    @property
    def resource(self) -> Resource:
        resource = self.after or self.before
        assert resource
        return resource


class _Surroundings(NamedTuple):
    """The targets of one cluster, before and after the change, and the objects that the change takes from it."""

    was: Neighbours
    now: Neighbours
    removed: set[ObjectKey]


@dataclass(frozen=True)
class Contexts:
    """A comparison, the clusters that may be read for it, and for a plan also its live actions."""

    comparison: Comparison
    scope: Scope | None = None
    applied: Sequence[Resource] = ()
    deleted: frozenset[ObjectKey] = frozenset()
    is_plan: bool = False
    _noted: dict[str, set[str]] = field(default_factory=dict, init=False)
    _versions: dict[str | None, int | None] = field(default_factory=dict, init=False)
    _by_place: dict[Hashable, _Surroundings] = field(default_factory=dict, init=False)

    @property
    def notes(self) -> list[str]:
        """What rules have noted so far."""
        return [f"{topic}: {_listed(items)}." for topic, items in self._noted.items()]

    def of_target(self, change: TargetChange) -> Context:
        target = change.target
        old, new = (kubernetes_objects(each.resources, target.namespace) for each in (change.was, change.now))
        context = self._context(old, new, self.cluster_holding(target), self._around(target), target)
        gone = (each.resource for each in change.changes if not each.after and each.resource.family == "kubernetes")
        context = replace(
            context,
            without_change=replace(context.earlier, target=change.before, stand_ins=_stand_ins(change.was.resources)),
            target=change.after,
            may_be_partial=_may_lack_values(change),
            stand_ins=_stand_ins(change.now.resources),
            kept={each.key for each in gone if change.fate_of(each).outcome == "kept"},
        )
        is_production = self.comparison.head.environments.is_production(target.environment)
        return context.in_environment(target.environment, is_production=is_production)

    def cluster_holding(self, target: Target) -> str | None:
        """The cluster that is read for a target."""
        scope, config = self.scope, self.comparison.base.config
        if not scope:
            return None
        if self.is_plan:
            with suppress(InputError):
                return scope.place(target, config).cluster
            return None
        return scope.known_cluster(target, config, self._served_places)

    @cached_property
    def _served_places(self) -> list[Target]:
        """One target for each place that a single cluster would have to be."""
        assert self.scope
        # Whoever names a context means it for the change at hand. A server's cluster serves the whole repository.
        changed = [each.target for each in self.comparison.targets if each.changes]
        served = changed if self.scope.is_local else self.comparison.base.targets
        in_clusters = (each for each in served if not each.is_terraform and not each.is_workflow)
        return list({(each.cluster, each.remote_cluster, each.environment): each for each in in_clusters}.values())

    def of_cluster(self, cluster: str | None, live_objects: Sequence[Resource]) -> Context:
        """For the objects that live actions write. `live_objects` are those objects as they are now."""

        def is_there(target: Target) -> bool:
            return not cluster or self._cluster_of(target) in (None, cluster)

        # A server-side apply may name only some fields of an object that exists.
        return replace(self._context(live_objects, [], cluster, self._surroundings(is_there)), may_be_partial=True)

    def _context(
        self,
        old: Sequence[Resource],
        new: Sequence[Resource],
        cluster: str | None,
        surroundings: _Surroundings,
        target: Target | None = None,
    ) -> Context:
        base, binding = self.comparison.base, self.scope.binding if self.scope else None
        connect = partial(self._reader, cluster)
        earlier = Context(
            old,
            neighbours=surroundings.was,
            connect=connect,
            binding=binding,
            kubernetes_version=cache(partial(self._kubernetes_version, target, cluster)),
            schema_catalog=base.schema_catalog,
        )
        return replace(
            earlier,
            objects=[*new, *self.applied],
            without_change=earlier,
            neighbours=surroundings.now,
            deleted=self.deleted,
            removed=self.deleted | surroundings.removed,
            note=lambda topic, item: self._noted.setdefault(topic, set()).add(item),
        )

    def _kubernetes_version(self, target: Target | None, cluster: str | None) -> int | None:
        """Live actions have no target, and go by their cluster."""
        if target and (configured := self.comparison.base.config.kubernetes_version_of(target.environment)):
            return minor_of(configured)
        # The cluster that is read may only be the one from which Argo CD deploys to the target's.
        if self.is_plan and target and target.remote_cluster and (not cluster or cluster != self._cluster_of(target)):
            return None
        if cluster not in self._versions:
            self._versions[cluster] = None
            with suppress(MergeopsError):
                reader = self._reader(cluster)
                self._versions[cluster] = minor_of(reader.version()) if reader else None
        return self._versions[cluster]

    def _around(self, target: Target) -> _Surroundings:
        """Worked out once for all the targets that `_share_a_cluster` cannot tell apart."""
        place = (target.cluster, target.is_on_stand_in, target.environment, self._cluster_of(target))
        if place not in self._by_place:
            self._by_place[place] = self._surroundings(partial(self._share_a_cluster, target))
        return self._by_place[place]

    def _surroundings(self, is_near: Callable[[Target], bool]) -> _Surroundings:
        was, now = (Neighbours(each, is_near) for each in (self.comparison.base, self.comparison.head))
        return _Surroundings(was, now, self._removed_from_git(is_near))

    def _removed_from_git(self, is_near: Callable[[Target], bool]) -> set[ObjectKey]:
        """An object that only moves from one target to another is not removed."""
        near = [each for each in self.comparison.targets if is_near(each.target)]
        removed = {each.resource.key for target in near for each in object_changes(target) if not each.after}
        if not removed:
            return removed
        return removed - {
            each.key for one in near for each in kubernetes_objects(one.now.resources, one.target.namespace)
        }

    def _share_a_cluster(self, one: Target, other: Target) -> bool:
        """Whether two targets may be in one cluster. A target with no environment may serve any."""
        if one.cluster and other.cluster and not (one.is_on_stand_in or other.is_on_stand_in):
            return one.cluster == other.cluster
        clusters = [self._cluster_of(each) for each in (one, other)]
        if all(clusters):
            return clusters[0] == clusters[1]
        names = (one.environment, other.environment)
        return NO_ENVIRONMENT in names or self.comparison.head.environments.same(*names)

    def _cluster_of(self, target: Target) -> str | None:
        config = self.comparison.base.config
        return self.scope.named_cluster(target, config) if self.scope else config.cluster_of(target.environment)

    def _reader(self, cluster: str | None) -> Reader | None:
        if self.scope and (cluster or self.is_plan) and (reader := self.scope.reader_for(cluster)):
            return reader.bound_to(self.scope.binding)
        return None


def _may_lack_values(change: TargetChange) -> bool:
    """Whether a chart was rendered without some values: those that are kept elsewhere, or that a pipeline passes."""
    charts = [each for each in change.target.sources if isinstance(each, HelmSource)]
    is_first_guess = bool(charts and change.target.inferred_from and not change.before)
    installers = set(change.now.installed_by.values())
    releases = (each for each in change.now.resources if each.identity in installers)
    has_outside_values = bool(change.now.gaps) and any(dig(each.body, "spec", "valuesFrom") for each in releases)
    return is_first_guess or has_outside_values or any(each.unseen_values for each in charts if change.now.omissions)


def _listed(items: set[str]) -> str:
    more = f" and {len(items) - MAX_NOTED_ITEMS} more" if len(items) > MAX_NOTED_ITEMS else ""
    return ", ".join(sorted(items)[:MAX_NOTED_ITEMS]) + more


def object_changes(target: TargetChange) -> Iterator[ObjectChange]:
    for change in target.changes:
        if change.resource.family == "kubernetes":
            yield ObjectChange(change.before, change.after, change)
            continue
        old, new = (_embedded(side, target.target.namespace) for side in (change.before, change.after))
        for key, (path, _) in (old | new).items():
            before, after = (side[key][1] if key in side else None for side in (old, new))
            if not before or not after or before.body != after.body:
                yield ObjectChange(before, after, change, path)


def values_changes(target: TargetChange) -> Iterator[ObjectChange]:
    """The changes to the values of charts that were not rendered."""
    return (ObjectChange(each.before, each.after, each) for each in target.changes if each.resource.family == "values")


def _stand_ins(resources: Sequence[Resource]) -> list[Resource]:
    return [each for each in resources if each.family == "values"]


def kubernetes_objects(resources: Sequence[Resource], namespace: str | None) -> list[Resource]:
    """Also those that are written inside a chart's values or a Terraform resource."""
    inside = (each for one in resources if one.family != "kubernetes" for _, each in _embedded(one, namespace).values())
    return [*(each for each in resources if each.family == "kubernetes"), *inside]


def _embedded(holder: Resource | None, namespace: str | None) -> dict[ObjectKey, tuple[FieldPath, Resource]]:
    """The objects inside the values of a chart that was not rendered, or inside a Terraform resource."""
    manifests = _manifests_in(holder.body, ()) if holder else ()
    found = ((path, each) for path, body in manifests for each in as_resources([body], namespace))
    return {each.key: (path, replace(each, is_embedded=True)) for path, each in found}


def _manifests_in(value: Any, path: FieldPath) -> Iterator[tuple[FieldPath, dict[str, Any]]]:
    if isinstance(value, dict) and "apiVersion" in value and "kind" in value:
        yield path, value
    else:
        for step, member in items_at(value):
            yield from _manifests_in(member, (*path, *step))


class ContextViolation(NamedTuple):
    violation: Violation
    resource: Resource
    """The object that is at fault. It may be unchanged, and in another target."""
    change: ObjectChange
    """What brings the violation about."""
    changed_field: FieldPath = ("spec",)
    """Where that is in the changed object, if the one at fault is another."""
