"""Pairs the targets of two commits, and leaves out those that the change cannot reach.

A target is the same one if its chain of owners is. Of the rest, an owner that only moved to another file is still
the same, and so is a renamed target whose objects survive the renaming. Where the old owner takes its objects with
it, the two stay apart: one is removed, and the other added.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Set
from contextlib import closing
from dataclasses import dataclass

from mergeops.apps.catalog.bulk_templates import without_bulk_templates
from mergeops.apps.catalog.catalog import Catalog, as_rendered, render_together
from mergeops.apps.pruning import UNKNOWN_FATE, Fate, fate_of, owner_label
from mergeops.apps.render.rendered import Gap, Rendered
from mergeops.apps.targets import NO_ENVIRONMENT, Chain, OpaqueSource, Target
from mergeops.core.caching import cached_property
from mergeops.core.environments import Environments
from mergeops.core.resources import Resource, ResourceIdentity

OnRendered = Callable[[Rendered, Rendered], None]
"""Is given both sides of a target as soon as they are there, while other targets are still being rendered."""


@dataclass(frozen=True)
class Pair:
    before: Target | None
    after: Target | None
    removal: Fate | None = None
    """For a target that is gone: what happens to its Application or Flux Kustomization."""
    is_ahead_of_pin: bool = False
    """It is compared by its files, though it deploys a revision that does not have them yet."""
    unfetched_pins: tuple[Gap, ...] = ()
    """Why it is compared by its files, and not by the revisions that it deploys."""
    other_paths: frozenset[str] = frozenset()
    """Changed files that it does not read, but whose change it shows all the same."""


def is_same_place(one: Target, other: Target, environments: Environments) -> bool:
    """Whether an object of the same name in each would be the same object."""
    names = (one.environment, other.environment)
    may_be_production = NO_ENVIRONMENT in names and all(map(environments.is_production, names))
    if not may_be_production and not environments.same(*names):
        return False
    if one.cluster == other.cluster or one.is_on_stand_in or other.is_on_stand_in:
        return True
    # A folder that names no cluster may be in any. An Application that names none is in Argo CD's own.
    is_open = one.inferred_from or other.inferred_from or not (one.remote_cluster or other.remote_cluster)
    return bool(is_open) and None in (one.cluster, other.cluster)


class Pairing:
    def __init__(self, base: Catalog, head: Catalog, changed: Set[str]) -> None:
        self._base, self._head, self._changed = base, head, changed
        self._successors: dict[Chain, Target] = {key: head.by_key[key] for key in base.by_key.keys() & head.by_key}
        self._removals: dict[Chain, Fate] = {}
        self._taken: set[Chain] = set()
        self._added = [each for key, each in head.by_key.items() if key not in base.by_key]

    def pairs(self, on_rendered: OnRendered | None = None) -> list[Pair]:
        base, head = self._base, self._head
        gone = [each for key, each in base.by_key.items() if key not in head.by_key]
        kept = [(base.by_key[key], each) for key, each in head.by_key.items() if key in base.by_key]
        kept = [pair for pair in kept if self._is_affected(*pair)]
        with closing(as_rendered([job for old, new in kept for job in ((base, old), (head, new))])) as renderings:
            for was, now in zip(renderings, renderings, strict=True):
                if on_rendered:
                    on_rendered(was, now)

        revived = self._revived(kept)
        kept = [pair for pair in kept if pair[1].key not in revived]
        self._added += revived.values()

        obscured = self._obscured([after for _, after in kept])
        gone = [each for each in gone if not self._is_obscured(each, obscured)]
        self._added = [each for each in self._added if self._is_really_added(each)]
        # Under an owner that does not render, a child is only a guess. Its own files are still worth judging.
        kept = [pair for pair in kept if not self._has_blind_owner(pair[1]) or self._has_changed_input(*pair)]

        found = [each for pair in kept for each in kept_or_relocated(*pair)] + list(self._followed(gone))
        unpaired = (each for each in self._added if each.key not in self._taken)
        found += [Pair(None, each) for each in unpaired if not _existed(head, each, base)]
        found = _without_repeats(found)
        sides = (side for each in found for side in ((base, each.before), (head, each.after)))
        render_together([(catalog, target) for catalog, target in sides if target])
        return [each for each in found if not self._is_wrong_guess(each)]

    def _is_wrong_guess(self, pair: Pair) -> bool:
        """A chart that never rendered with its defaults alone is not deployed with them."""
        sides = [(catalog, each) for catalog, each in ((self._base, pair.before), (self._head, pair.after)) if each]
        return all(each.is_guessed and catalog.rendered(each).error for catalog, each in sides)

    def _is_affected(self, before: Target, after: Target) -> bool:
        return not before.deploys_like(after) or self._has_changed_input(before, after)

    def _has_changed_input(self, before: Target, after: Target) -> bool:
        return self._base.reads_any(before, self._changed) or self._head.reads_any(after, self._changed)

    def _revived(self, kept: list[tuple[Target, Target]]) -> dict[Chain, Target]:
        """What a mended owner deploys now. The base knows these too if it found them without the broken template."""
        base, head = self._base, self._head
        mended = {
            after.key
            for before, after in kept
            if base.rendered(before).error and not head.rendered(after).error
            if without_bulk_templates(base.tree, before) != before
        }
        known = (each for each in head.targets if each.key in base.by_key) if mended else ()
        return {each.key: each for each in known if any(owner.key in mended for owner in head.owners_of(each))}

    def _obscured(self, kept: list[Target]) -> set[str]:
        """Changed files whose declarations can no longer be worked out. What they declared has not been removed."""
        head = self._head
        # Only a file that nothing else claims can have stopped being a declaration.
        suspects = (*kept, *(each for each in self._added if each.inferred_from))
        broken = (head.inputs(each) for each in suspects if head.rendered(each).error)
        opaque = (each.defined_by for each in self._added if self._is_opaque(each))
        return {path for path in set().union(*broken, *opaque) & self._changed if path in head.tree.files}

    def _is_opaque(self, target: Target) -> bool:
        if not all(isinstance(each, OpaqueSource) for each in target.sources):
            return False
        return not any(each.when_fetched for each in target.sources) or bool(self._head.rendered(target).omissions)

    def _is_obscured(self, gone: Target, obscured: set[str]) -> bool:
        owners = self._base.owners_of(gone)
        if any(not obscured.isdisjoint(each.defined_by) for each in (gone, *owners)):
            return True
        nearest = next((self._successors[each.key] for each in owners if each.key in self._successors), None)
        if nearest and (earlier := self._base.by_key.get(nearest.key)) and self._is_affected(earlier, nearest):
            was, now = self._base.rendered(earlier), self._head.rendered(nearest)
            if was.fetched and now.unfetched_unlike(was):
                return True
        return bool(nearest and (self._is_blind(nearest) or self._has_blind_owner(nearest)))

    def _has_blind_owner(self, target: Target) -> bool:
        return any(map(self._is_blind, self._head.owners_of(target)))

    def _is_blind(self, owner: Target) -> bool:
        rendered = self._head.rendered_as_owner(owner)
        shows_objects = any(each.family == "kubernetes" for each in rendered.resources)
        return bool(rendered.error or rendered.omissions) and not shows_objects

    def _is_really_added(self, target: Target) -> bool:
        """A declaration that its owner has let go of looks like a root, but nothing applies it."""
        if self._has_blind_owner(target):
            return not self._changed.isdisjoint(self._head.inputs(target) | {target.home})
        root = [target, *self._head.owners_of(target)][-1]
        if not root.controller or root.key in self._base.by_key:
            return True
        earlier = (each for each in self._base.targets if each.home == root.home and _is_same_owner(each, root))
        parents = [self._base.by_key.get(each.parent or ()) for each in earlier]
        return not any(each and (each.controller or each.key in self._successors) for each in parents)

    def _followed(self, gone: list[Target]) -> Iterator[Pair]:
        """Owners come first, so that each target's parent has been placed before it is."""
        self._base.render_all(gone)
        for before in gone:
            removal = self._removals[before.key] = self._owners_fate(before)
            if heir := self._moved(before, removal) or self._renamed(before, removal):
                self._taken.add(heir.key)
                self._successors[before.key] = heir
                if self._is_affected(before, heir) or before.home != heir.home:
                    yield Pair(before, heir)
            elif not _existed(self._base, before, self._head):
                yield Pair(before, None, removal)

    def _moved(self, before: Target, removal: Fate) -> Target | None:
        """The same owner, declared elsewhere, unless its old parent deletes it on the way."""
        parent = self._successors.get(before.parent or ())
        same = [each for each in self._added if _is_same_owner(before, each) and each.key not in self._taken]
        if beside := next((each for each in same if parent and each.parent == parent.key), None):
            return beside
        if removal.outcome == "deleted" and before.controller and before.controller.cascades:
            return None
        return next((each for each in same if self._may_succeed(before, each)), None)

    def _renamed(self, before: Target, removal: Fate) -> Target | None:
        """The added target that holds most of the same objects, if those are not deleted in between."""
        if before.controller and before.controller.cascades and removal.outcome != "kept":
            return None
        holders = Counter(heir for each in _identities(self._base, before) for heir in self._holders.get(each, ()))
        for heir, _ in holders.most_common():
            # When a controller lets go of some files, they look like a target of their own, but nothing deploys them.
            is_deployed = before.inferred_from or not _existed(self._head, self._head.by_key[heir], self._base)
            if heir not in self._taken and is_deployed and self._may_succeed(before, self._head.by_key[heir]):
                return self._head.by_key[heir]
        return None

    @cached_property
    def _holders(self) -> dict[ResourceIdentity, list[Chain]]:
        """The added targets that hold each object."""
        self._head.render_all(self._added)
        holders: dict[ResourceIdentity, list[Chain]] = {}
        for target in self._added:
            for identity in _identities(self._head, target):
                holders.setdefault(identity, []).append(target.key)
        return holders

    def _may_succeed(self, before: Target, after: Target) -> bool:
        """It is in the same place, or the place itself was renamed, as from `prod` to `prod-eu`."""
        environments = self._head.environments
        if is_same_place(before, after, environments):
            return True
        old, new = ((each.environment, each.cluster) for each in (before, after))
        is_renamed = not any((each.environment, each.cluster) == old for each in self._head.targets)
        is_renamed = is_renamed and not any((each.environment, each.cluster) == new for each in self._base.targets)
        is_alike = environments.is_production(before.environment) == environments.is_production(after.environment)
        return is_renamed and is_alike and before.remote_cluster == after.remote_cluster

    def _owners_fate(self, gone: Target) -> Fate:
        """What happens to a target's Application or Kustomization, now that nothing declares it there."""
        parent = self._base.by_key.get(gone.parent or ())
        if not gone.controller or not parent:
            return UNKNOWN_FATE
        was, successor = self._base.rendered(parent), self._successors.get(parent.key)
        now = self._head.rendered(successor) if successor else Rendered()
        declared = next((each for each in was.resources if _declares(each, gone)), None)
        if not declared:
            return UNKNOWN_FATE
        if gone.controller.generated_by and now.counterpart(declared):
            return Fate("deleted", declared.label)
        return fate_of(declared, parent, successor, was, now, self._removals.get(parent.key))


def _without_repeats(pairs: list[Pair]) -> list[Pair]:
    """A target that repeats another is left out, if just the same happens to that other."""
    distinct: dict[tuple[object, ...], Pair] = {}
    for pair in pairs:
        keys = (each and (each.repeats or each.key) for each in (pair.before, pair.after))
        distinct.setdefault((*keys, pair.removal), pair)
    return list(distinct.values())


def kept_or_relocated(before: Target, after: Target) -> list[Pair]:
    """An owner that is pointed at another cluster starts afresh there, and leaves behind what it had."""
    if before.controller and after.controller and before.controller.destination != after.controller.destination:
        return [Pair(before, None, Fate("abandoned", owner_label(before))), Pair(None, after)]
    return [Pair(before, after)]


def _is_same_owner(one: Target, other: Target) -> bool:
    if not one.controller or not other.controller or one.delivery != other.delivery:
        return False
    ours, theirs = ((each.name, each.destination, each.generated_by) for each in (one.controller, other.controller))
    namespaces = {one.controller.namespace, other.controller.namespace} - {None}
    return ours == theirs and len(namespaces) <= 1


def _declares(resource: Resource, target: Target) -> bool:
    assert target.controller
    if name := target.controller.generated_by:
        return (resource.kind, resource.name) == ("ApplicationSet", name)
    is_named = resource.kind in ("Application", "Kustomization") and resource.name == target.controller.name
    return is_named and target.controller.namespace in (None, resource.namespace)


def _existed(catalog: Catalog, target: Target, other: Catalog) -> bool:
    """Whether a target is only inferred, from files that the other commit has too, as part of something else."""
    if not (origin := target.inferred_from):
        return False
    inside = [path for path in catalog.inputs(target) if path == origin or path.startswith(origin.lstrip("/"))]
    return any(path in other.claimed for path in inside if path in other.tree.files)


def _identities(catalog: Catalog, target: Target) -> set[ResourceIdentity]:
    return {each.identity for each in catalog.rendered(target).resources}
