"""Runs the checks for edits with no effect over each Kustomize build of a target."""

from collections.abc import Iterator
from itertools import chain, repeat

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.trace import Tracer
from mergeops.contracts.edit_rule import EditedSetting
from mergeops.contracts.rule import RuleSet
from mergeops.integrations.helm.rules.idle_edits import edits_to_releases
from mergeops.integrations.helm.values.layers import LayeredRelease
from mergeops.integrations.kustomize.rules.builds import Build, builds_of
from mergeops.integrations.kustomize.rules.containers import ADDED_CONTAINER, added_containers
from mergeops.integrations.kustomize.rules.overridden import overridden_edits
from mergeops.integrations.kustomize.rules.shifted import SHIFTED_INDEX, shifted_indexes
from mergeops.integrations.kustomize.rules.unapplied import unapplied_patches
from mergeops.integrations.kustomize.rules.unlisted import UNLISTED
from mergeops.integrations.kustomize.rules.unmatched import UNMATCHED_IMAGE, UNMATCHED_PATCH, EntryEdits


def edits_to_builds(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[EditedSetting]:
    old, new = builds_of(comparison.base, target.before), builds_of(comparison.head, target.after)
    for earlier, build in zip(chain(old, repeat(None)), new, strict=False):
        yield from EntryEdits(target, tracer, earlier, build).settings()
        yield from added_containers(target, tracer, build)
        yield from overridden_edits(comparison, target, tracer, build)
        yield from unapplied_patches(target, tracer, earlier, build)
        if earlier:
            yield from shifted_indexes(target, tracer, earlier, build)
    releases = _releases(comparison.base, old), _releases(comparison.head, new)
    yield from edits_to_releases(comparison, target, tracer, *releases)


def _releases(catalog: Catalog, builds: list[Build]) -> list[LayeredRelease]:
    return [LayeredRelease(each.tree, *chart, catalog.fetcher) for each in builds for chart in each.charts]


RULES = RuleSet(
    "kubernetes",
    {
        UNMATCHED_PATCH: "A Kustomize patch's `target` matches no object.",
        UNMATCHED_IMAGE: "An entry of Kustomize's `images` matches no container.",
        ADDED_CONTAINER: "A patch adds a container, because it misnames the one that it was meant to change.",
        SHIFTED_INDEX: "An edit to a list moves another item to the index that a JSON patch names.",
        UNLISTED: "A new manifest is not listed in its folder's kustomization.",
    },
)
