"""What differs between two commits once both are rendered. Only the affected targets are."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.diff import ResourceChange, diff_resources
from mergeops.apps.fetched_owners import MAX_FOLLOWED, TOO_MANY, declared_pairs
from mergeops.apps.pairing import OnRendered, Pair, Pairing, is_same_place
from mergeops.apps.pins import by_revision, with_pin_gaps
from mergeops.apps.pruning import Fate, fate_of
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Target
from mergeops.core.caching import cached_property
from mergeops.core.resources import Resource, ResourceIdentity
from mergeops.repo.history import changed_paths


@dataclass(frozen=True, eq=False)
class TargetChange:
    before: Target | None
    after: Target | None
    was: Rendered
    now: Rendered
    paths: list[str]
    """The changed files that feed or declare it."""
    removal: Fate | None = None
    """For a target that is gone: what happens to its Application or Flux Kustomization."""
    is_ahead_of_pin: bool = False
    """The target is pinned to a revision that does not have these changes yet."""

    @property
    def target(self) -> Target:
        target = self.after or self.before
        assert target
        return target

    @property
    def is_broken(self) -> bool:
        """It used to render, or is new, and a renderer rejects it now."""
        return bool(self.now.error) and not self.was.error and not self.now.is_inconclusive

    @property
    def is_redeclared(self) -> bool:
        """It is new, or its declaration was edited. Merely gaining a manifest does not count."""
        is_edited = not self.target.defined_by.isdisjoint(self.paths)
        return not self.before or (is_edited and self.before != self.after)

    @cached_property
    def old_resources(self) -> list[Resource]:
        """Under the names that Terraform's `moved` blocks give them, and without those that it is told to forget."""
        kept = (each for each in self.was.resources if not _prefix_of(each.name, self.now.forgotten))
        return [_moved(each, self.now.moved) for each in kept]

    def address_now(self, address: str) -> str:
        """The name that Terraform's `moved` blocks give to what had this one."""
        return _moved_address(address, self.now.moved)

    @cached_property
    def changes(self) -> list[ResourceChange]:
        old, new = self.old_resources, self.now.resources
        # Stand-ins cannot be compared with a real rendering. The objects that a broken side still gives can.
        if self.now.error and self.before and not self.was.error:
            old, new = _objects(old), _objects(new)
        elif self.was.error and not self.now.error:
            old = _objects(old)
        changes = diff_resources(old, new)
        # What this side fails to show has not been removed.
        lost_release = any(gap.release in self.was.releases for gap in self.now.gaps)
        # A gap that the change cannot reach hides nothing that was shown before.
        unreached = {gap.fingerprint for gap in self.was.gaps if gap.fingerprint}
        hiding = [gap for gap in self.now.omissions if gap.fingerprint not in unreached]
        lost_remote = self.was.fetched and self.now.unfetched_unlike(self.was)
        is_blind = self.now.error or lost_release or lost_remote or (hiding and not self.now.resources)
        return [each for each in changes if each.after or not is_blind]

    def fate_of(self, resource: Resource) -> Fate:
        """What happens to an object that this target no longer deploys."""
        assert self.before
        return fate_of(resource, self.before, self.after, self.was, self.now, self.removal)

    @cached_property
    def reinstalled(self) -> list[Resource]:
        """The objects that pass from one HelmRelease to another. Uninstalling the first deletes them."""
        remaining = {each.identity for each in self.now.resources}
        released = {held for held, release in self.was.installed_by.items() if release not in remaining}
        return [each for each in self.was.resources if each.identity in released and each.identity in remaining]

    @cached_property
    def changes_by_identity(self) -> dict[ResourceIdentity, ResourceChange]:
        return {each.resource.identity: each for each in self.changes}


class Comparison:
    def __init__(self, base: Catalog, head: Catalog, *, on_rendered: OnRendered | None = None) -> None:
        self.base, self.head, self._on_rendered = base, head, on_rendered
        self.paths = changed_paths(base.tree.snapshot, head.tree.snapshot)
        self._changed = set(self.paths)
        self.secrets: set[str] = set()
        """Those that are known from elsewhere, such as from a supplied plan."""

    @cached_property
    def targets(self) -> list[TargetChange]:
        found = self._changes(Pairing(self.base, self.head, self._changed).pairs(self._on_rendered))
        followed = 0
        # The list grows on the way, as fetched files declare further targets.
        for position, change in enumerate(found):
            if change.is_ahead_of_pin or not (change.was.fetched or change.now.fetched):
                continue
            fates = {each.resource.identity: change.fate_of(each.resource) for each in change.changes if not each.after}
            pairs = declared_pairs(self.base, self.head, Pair(change.before, change.after), fates)
            if pairs and (followed := followed + len(pairs)) > MAX_FOLLOWED:
                found[position] = replace(change, now=replace(change.now, gaps=[*change.now.gaps, TOO_MANY]))
            else:
                found += self._changes(pairs)
        return found

    def changes_to(self, identity: ResourceIdentity) -> list[tuple[TargetChange, ResourceChange]]:
        """What happens to the object of this name in each target, in whatever place."""
        return self._changes_by_identity.get(identity, [])

    @cached_property
    def _changes_by_identity(self) -> dict[ResourceIdentity, list[tuple[TargetChange, ResourceChange]]]:
        found: dict[ResourceIdentity, list[tuple[TargetChange, ResourceChange]]] = {}
        for target in self.targets:
            for identity, change in target.changes_by_identity.items():
                found.setdefault(identity, []).append((target, change))
        return found

    def same_place(self, one: Target, other: Target) -> bool:
        """Whether an object of the same name in each would be the same object."""
        return is_same_place(one, other, self.head.environments)

    def paths_of(self, before: Target | None, after: Target | None) -> list[str]:
        """The changed files that feed or declare a target."""
        sides = [(catalog, each) for catalog, each in ((self.base, before), (self.head, after)) if each]
        files = set().union(*(catalog.inputs(each) for catalog, each in sides))
        if before and after and before.deploys_like(after) and before.home == after.home:
            return sorted(files & self._changed)
        files = files.union(*(each.defined_by for _, each in sides))
        # One that is linked or unlinked has no changed file of its own. The nearest owner that has is the cause.
        owners = (catalog.inputs(one) | one.defined_by for catalog, each in sides for one in catalog.owners_of(each))
        return next(filter(None, (sorted(each & self._changed) for each in (files, *owners))), [])

    def _changes(self, pairs: list[Pair]) -> list[TargetChange]:
        return [self._change(each) for pair in pairs for each in by_revision(self.base, self.head, self._changed, pair)]

    def _change(self, pair: Pair) -> TargetChange:
        before, after = pair.before, pair.after
        was = self.base.rendered(before) if before else Rendered()
        now = self.head.rendered(after) if after else Rendered()
        was, now = (with_pin_gaps(each, pair) for each in (was, now))
        paths = sorted({*self.paths_of(before, after), *pair.other_paths})
        is_production = self.head.environments.is_production
        if before and after and is_production(before.environment) and not is_production(after.environment):
            # A PR cannot take itself out of production by relabelling what it changes.
            after = replace(after, app=before.app, environment=before.environment)
        return TargetChange(before, after, was, now, paths, pair.removal, pair.is_ahead_of_pin)


def _objects(resources: Iterable[Resource]) -> list[Resource]:
    return [each for each in resources if each.family == "kubernetes"]


def _prefix_of(address: str, prefixes: Iterable[str]) -> str | None:
    matching = (each for each in prefixes if address == each or address.startswith((f"{each}.", f"{each}[")))
    return max(matching, key=len, default=None)


def _moved(resource: Resource, moves: dict[str, str]) -> Resource:
    name = _moved_address(resource.name, moves)
    return resource if name == resource.name else replace(resource, name=name)


def _moved_address(address: str, moves: dict[str, str]) -> str:
    # A move from `a` to `a[0]` is of the instance with no key. Its block may stay long after it was applied.
    applicable = (old for old, new in moves.items() if not (new.endswith("]") and address.startswith(f"{old}[")))
    old = _prefix_of(address, applicable)
    return moves[old] + address.removeprefix(old) if old else address
