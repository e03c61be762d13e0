"""Finds the edits to a release's values and chart that have no effect."""

from collections.abc import Iterator, Sequence

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.targets import HelmSource, Target
from mergeops.apps.trace import Tracer
from mergeops.contracts.edit_rule import EditedSetting
from mergeops.contracts.rule import RuleSet
from mergeops.integrations.helm.rules.edited_templates import UNDEFINED, chart_edits
from mergeops.integrations.helm.rules.edited_values import OVERRIDDEN, QUOTED_FALSE, UNREAD, ValueEdits
from mergeops.integrations.helm.values.layers import LayeredRelease


def edits_to_sources(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[EditedSetting]:
    old, new = _releases(comparison.base, target.before), _releases(comparison.head, target.after)
    return edits_to_releases(comparison, target, tracer, old, new)


def edits_to_releases(
    comparison: Comparison,
    target: TargetChange,
    tracer: Tracer,
    old: Sequence[LayeredRelease],
    new: Sequence[LayeredRelease],
) -> Iterator[EditedSetting]:
    """For the releases of one target on both sides, whichever tool installs them."""
    for release in new:
        same = (each for each in old if each.source.release == release.source.release)
        earlier = next(same, old[0] if len(old) == len(new) == 1 else None)
        yield from ValueEdits(comparison, target, tracer, earlier, release).settings()
        if earlier:
            yield from chart_edits(target, tracer, earlier, release)


def _releases(catalog: Catalog, target: Target | None) -> list[LayeredRelease]:
    if not target:
        return []
    sources = (each for each in target.sources if isinstance(each, HelmSource))
    return [LayeredRelease(catalog.tree, each, target.namespace, catalog.fetcher) for each in sources]


RULES = RuleSet(
    "values",
    {
        UNREAD: "A release's values set a key that no template of its chart reads.",
        UNDEFINED: "A template reads a key that no values set, where they set one that is nearly the same.",
        OVERRIDDEN: "An edited value is overridden in every target that reads it.",
        QUOTED_FALSE: "A switch in a release's values is set to the text `false`, which counts as true.",
    },
)
