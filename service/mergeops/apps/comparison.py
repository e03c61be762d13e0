"""What differs between two commits once both are rendered. Only the affected targets are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from mergeops.apps.catalog.catalog import Catalog, render_together
from mergeops.apps.diff import ResourceChange, diff_resources
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.resources import Resource
from mergeops.apps.targets import NO_ENVIRONMENT, OpaqueSource, Target
from mergeops.core.caching import cached_property
from mergeops.repo.history import changed_paths


@dataclass(frozen=True, eq=False)
class TargetChange:
    before: Target | None
    after: Target | None
    was: Rendered
    now: Rendered
    paths: list[str]
    """The changed files that feed or declare it."""

    @property
    def target(self) -> Target:
        target = self.after or self.before
        assert target
        return target

    @property
    def is_broken(self) -> bool:
        """It used to render, or is newly declared, and does not render now."""
        is_certain = not self.target.inferred_from and not self.now.gaps
        return bool(self.now.error) and not self.was.error and bool(self.before or is_certain)

    @cached_property
    def old_resources(self) -> list[Resource]:
        """Under the names that Terraform's `moved` blocks give them, and without those that it is told to forget."""
        kept = (each for each in self.was.resources if not _prefix_of(each.name, self.now.forgotten))
        return [_moved(each, self.now.moved) for each in kept]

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
        is_blind = self.now.error or lost_release or (self.now.gaps and not self.now.resources)
        return [each for each in changes if each.after or not is_blind]

    @cached_property
    def changes_by_identity(self) -> dict[tuple[str, ...], ResourceChange]:
        return {each.resource.identity: each for each in self.changes}


class Comparison:
    def __init__(self, base: Catalog, head: Catalog) -> None:
        self.base, self.head = base, head
        self.paths = changed_paths(base.tree.snapshot, head.tree.snapshot)
        self._changed = set(self.paths)

    @cached_property
    def targets(self) -> list[TargetChange]:
        old, new = ({each.key: each for each in catalog.targets} for catalog in (self.base, self.head))
        kept = [(old[key], new[key]) for key in new if key in old and self._is_affected(old[key], new[key])]
        gone = [each for key, each in old.items() if key not in new]
        added = [each for key, each in new.items() if key not in old]
        render_together(
            [(self.base, each) for each in (*(before for before, _ in kept), *gone)]
            + [(self.head, each) for each in (*(after for _, after in kept), *added)]
        )
        obscured = self._obscured([after for _, after in kept], added)
        gone = [each for each in gone if obscured.isdisjoint(each.defined_by)]
        return [self._change(before, after) for before, after in (*kept, *self._paired(gone, added))]

    def same_place(self, one: Target, other: Target) -> bool:
        """Whether an object of the same name in each would be the same object."""
        environments = (one.environment, other.environment)
        same_environment = NO_ENVIRONMENT in environments or self.head.environments.same(*environments)
        return same_environment and (one.cluster == other.cluster or bool(one.inferred_from or other.inferred_from))

    def paths_of(self, before: Target | None, after: Target | None) -> list[str]:
        """The changed files that feed or declare a target."""
        sides = [(catalog, each) for catalog, each in ((self.base, before), (self.head, after)) if each]
        files = set().union(*(catalog.inputs(each) for catalog, each in sides))
        if before != after:
            files = files.union(*(each.defined_by for _, each in sides))
        return sorted(files & self._changed)

    def _is_affected(self, before: Target, after: Target) -> bool:
        return before != after or not self._changed.isdisjoint(self.base.inputs(before) | self.head.inputs(after))

    def _obscured(self, kept: list[Target], added: list[Target]) -> set[str]:
        """Changed files whose declarations can no longer be worked out. What they declared has not been removed."""
        broken = (self.head.inputs(each) for each in (*kept, *added) if self.head.rendered(each).error)
        opaque = (each.defined_by for each in added if all(isinstance(one, OpaqueSource) for one in each.sources))
        return {path for path in set().union(*broken, *opaque) & self._changed if path in self.head.tree.files}

    def _paired(self, gone: list[Target], added: list[Target]) -> Iterator[tuple[Target | None, Target | None]]:
        """A target that was renamed or moved is still the one that holds the same objects."""
        for before in gone:
            held = self._identities(self.base, before)
            # When a controller lets go of some files, they look like a target of their own, but nothing deploys them.
            heirs = [each for each in added if before.inferred_from or not self._existed(self.head, each, self.base)]
            heirs = [each for each in heirs if self.same_place(before, each)]
            heir = max(heirs, key=lambda each: len(held & self._identities(self.head, each)), default=None)
            if heir and held & self._identities(self.head, heir):
                added.remove(heir)
                yield before, heir
            elif not self._existed(self.base, before, self.head):
                yield before, None
        yield from ((None, after) for after in added if not self._existed(self.head, after, self.base))

    def _existed(self, catalog: Catalog, target: Target, other: Catalog) -> bool:
        """Whether a target is only inferred, from files that the other commit has too, as part of something else."""
        if not (origin := target.inferred_from):
            return False
        inside = [path for path in catalog.inputs(target) if path == origin or path.startswith(origin.lstrip("/"))]
        return any(path in other.claimed for path in inside if path in other.tree.files)

    def _identities(self, catalog: Catalog, target: Target) -> set[tuple[str, str, str, str]]:
        return {each.identity for each in catalog.rendered(target).resources}

    def _change(self, before: Target | None, after: Target | None) -> TargetChange:
        was = self.base.rendered(before) if before else Rendered()
        now = self.head.rendered(after) if after else Rendered()
        return TargetChange(before, after, was, now, self.paths_of(before, after))


def _objects(resources: Iterable[Resource]) -> list[Resource]:
    return [each for each in resources if each.family == "kubernetes"]


def _prefix_of(address: str, prefixes: Iterable[str]) -> str | None:
    matching = (each for each in prefixes if address == each or address.startswith((f"{each}.", f"{each}[")))
    return max(matching, key=len, default=None)


def _moved(resource: Resource, moves: dict[str, str]) -> Resource:
    # A move from `a` to `a[0]` is of the instance with no key. Its block may stay long after it was applied.
    applicable = (old for old, new in moves.items() if not (new.endswith("]") and resource.name.startswith(f"{old}[")))
    old = _prefix_of(resource.name, applicable)
    return replace(resource, name=moves[old] + resource.name.removeprefix(old)) if old else resource
