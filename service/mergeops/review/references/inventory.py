"""What git puts in one cluster, on one side of a change. Other targets are rendered only as a question needs them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mergeops.apps.render.rendered import as_resources
from mergeops.apps.targets import Target
from mergeops.contracts.context import Context
from mergeops.contracts.references import ANY, HASH, Provided, Reference
from mergeops.core.caching import cached_property
from mergeops.core.resources import ObjectKey, Resource
from mergeops.review.contexts import kubernetes_objects
from mergeops.review.references.matching import is_in_reach, is_meant, satisfies
from mergeops.review.references.tables import is_always_there, provided_by

# A common word, such as `config`, is in too many targets to render them all for one reference.
MAX_TARGETS = 25


class Referrer(NamedTuple):
    resource: Resource
    beside: Sequence[Resource]
    """What is deployed together with it."""


class Entry(NamedTuple):
    provided: Provided
    source: Resource


class Resolution(NamedTuple):
    is_resolved: bool
    found: Entry | None = None
    """What satisfies the reference, or else what it names but that falls short."""
    others: Sequence[Provided] = ()
    """For one that does not resolve: all of that kind that was seen in its namespace."""
    namesake: Provided | None = None
    """Something of that name, but of a like kind or in another namespace."""


class Inventory:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.beside = [each for each in (*context.objects, *context.stand_ins) if each.key not in context.deleted]
        self._resources: dict[Target, list[Resource]] = {}

    @property
    def neighbouring_targets(self) -> list[Target]:
        return self.context.neighbours.targets if self.context.neighbours else []

    def referrer(self, resource: Resource) -> Referrer:
        """For an object of the changed target."""
        return Referrer(resource, self.beside)

    def resolve(self, reference: Reference, referrer: Referrer) -> Resolution:
        is_given = is_always_there(reference, referrer.resource)
        if is_given and not reference.condition:
            return Resolution(True)
        short, others = None, []
        for entries in self._entries_in_reach(reference, referrer):
            meant = [each for each in entries if is_meant(reference, each.provided)]
            # Another target's copy of a workload is a variant of it, and runs in its place or not at all.
            meant = [each for each in meant if not short or each.provided.name != short.provided.name]
            if found := next((each for each in meant if satisfies(reference, each.provided)), None):
                return Resolution(True, found)
            short = short or next(iter(meant), None)
            others += [each.provided for each in entries]
            if short and reference.name:
                break
        return Resolution(is_given and not short, short, others)

    def namesake(self, reference: Reference) -> Provided | None:
        """What was probably meant: it lies beside the referrer in another namespace, or is of the cluster-wide kind."""
        kind, name, neighbours = reference.kind, reference.name, self.context.neighbours
        twin = kind.removeprefix("Cluster") if kind.startswith("Cluster") else f"Cluster{kind}"
        holders = neighbours.defining(twin, name)[:1] if neighbours and name else []
        twins = (each for resources in self.resources_of(holders).values() for each in resources if each.kind == twin)
        provided = (each for source in (*self.beside, *twins) for each in provided_by(source))
        return next((each for each in provided if each.name == name and each.kind in (kind, twin)), None)

    def resources_of(self, targets: Iterable[Target]) -> dict[Target, list[Resource]]:
        """Without what live actions replace or delete, and without the changed target, which is in `beside`."""
        own, neighbours = self.context.target, self.context.neighbours
        if not neighbours:
            return {}
        others = [each for each in targets if not own or each.key != own.key]
        for target, rendering in neighbours.rendered(each for each in others if each not in self._resources).items():
            objects = kubernetes_objects(rendering.resources, target.namespace)
            stand_ins = [each for each in rendering.resources if each.family == "values"]
            self._resources[target] = [each for each in objects if each.key not in self._overridden] + stand_ins
        return {each: self._resources[each] for each in others}

    def generated_declarations(self, targets: Iterable[Target | None]) -> list[Resource]:
        """The Applications that ApplicationSets generate for some targets."""
        neighbours = self.context.neighbours
        found = (neighbours.catalog.declaration_of(each) for each in targets if each and neighbours)
        return as_resources((each.body for each in found if each and each.generated_by), None)

    def searched(self, reference: Reference) -> Iterator[list[Target]]:
        """The targets that may provide something, in groups, the likeliest first."""
        if not (neighbours := self.context.neighbours):
            return
        kind, name = reference.kind, reference.name.removesuffix(HASH)
        namespace = None if reference.may_be_anywhere else reference.namespace
        if name:
            defining = neighbours.defining(kind, name)
            yield [each for each in defining if not namespace or each.namespace == namespace][:MAX_TARGETS]
        if namespace:
            there = neighbours.deploying_to(namespace)
            # Where many apps share a namespace, trying the likely ones mostly spares rendering the rest.
            if name and len(there) > MAX_TARGETS:
                naming = self.naming(name, namespace)
                yield [each for each in there if each.app in name or each in naming]
            yield there
        if name:
            yield self.naming(name, namespace)
        elif namespace:
            yield neighbours.naming_namespace(namespace)[:MAX_TARGETS]
        if name and reference.may_be_anywhere:
            # A template or a name prefix may make the name. It then mostly holds the name of the app.
            yield sorted(neighbours.with_kind(kind), key=lambda each: each.app not in name)[:MAX_TARGETS]
        if name:
            yield neighbours.with_remote_parts(name, namespace)[:MAX_TARGETS]

    def naming(self, word: str, namespace: str | None) -> list[Target]:
        """The targets whose files hold a word. Of too many, only those that also name the namespace."""
        if not (neighbours := self.context.neighbours):
            return []
        targets = neighbours.naming(word)
        if len(targets) > MAX_TARGETS and namespace and namespace != ANY:
            near = set(neighbours.naming_namespace(namespace))
            targets = [each for each in targets if each in near or each.namespace == namespace]
        return targets[:MAX_TARGETS]

    def _entries_in_reach(self, reference: Reference, referrer: Referrer) -> Iterator[list[Entry]]:
        def entries(resources: Iterable[Resource], *, is_beside: bool = False) -> list[Entry]:
            found = (Entry(each, source) for source in resources for each in provided_by(source))
            return [each for each in found if is_in_reach(reference, each.provided, is_beside=is_beside)]

        yield entries(referrer.beside, is_beside=True)
        if referrer.beside is not self.beside:
            yield entries(self.beside)
        if reference.kind == "Namespace":
            yield entries(self.generated_declarations([self.context.target]))
        for targets in self.searched(reference):
            yield entries(each for resources in self.resources_of(targets).values() for each in resources)

    @cached_property
    def _overridden(self) -> set[ObjectKey]:
        written = () if self.context.target else (each.key for each in self.context.objects)
        return {*written, *self.context.deleted}
