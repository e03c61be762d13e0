"""Hands each HelmRelease's values and post-renderers to the checks for edits with no effect."""

from collections.abc import Iterator
from dataclasses import replace

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Target
from mergeops.apps.trace import Tracer
from mergeops.contracts.edit_rule import EditedSetting
from mergeops.core.resources import dig, items_at
from mergeops.integrations.flux.render.install import helm_source, render_release
from mergeops.integrations.flux.render.objects import FluxObjects
from mergeops.integrations.flux.render.releases import HelmRelease, release_namespace
from mergeops.integrations.flux.render.values import values_of
from mergeops.integrations.helm.rules.idle_edits import edits_to_releases
from mergeops.integrations.helm.values.layers import LayeredRelease
from mergeops.integrations.kustomize.rules.builds import Build, Holders
from mergeops.integrations.kustomize.rules.unmatched import EntryEdits


def edits_to_helm_releases(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[EditedSetting]:
    base, head = comparison.base, comparison.head
    old, new = _releases(base, target.before, target.was), _releases(head, target.after, target.now)
    layered = [_layered(base, each) for each in old], [_layered(head, each) for each in new]
    yield from edits_to_releases(comparison, target, tracer, *layered)
    earlier = {each.resource.identity: _post_renderers(base, each) for each in old}
    for release in (each for each in new if dig(each.spec, "postRenderers")):
        build = _post_renderers(head, release)
        yield from EntryEdits(target, tracer, earlier.get(release.resource.identity), build).settings()


def _releases(catalog: Catalog, target: Target | None, rendered: Rendered) -> list[HelmRelease]:
    return catalog.layout.shared(FluxObjects).releases(target, rendered.resources) if target else []


def _layered(catalog: Catalog, release: HelmRelease) -> LayeredRelease:
    values = values_of(release.resource, release.find)
    files = release.chart.values_files if isinstance(release.chart.location, str) else []
    source = replace(helm_source(release, values.merged), value_files=tuple(files))
    return LayeredRelease(release.tree, source, release_namespace(release.resource), catalog.fetcher, values.layers)


def _post_renderers(catalog: Catalog, release: HelmRelease) -> Build:
    written = (dig(each, "kustomize") for _, each in items_at(release.spec, "postRenderers"))
    holders = {f":{release.resource.name}/{n}": each for n, each in enumerate(written) if isinstance(each, dict)}

    def render(replaced: Holders) -> Rendered:
        renderers = [{"kustomize": each} for each in {**holders, **replaced}.values()]
        body = {**release.resource.body, "spec": {**release.spec, "postRenderers": renderers}}
        return render_release(replace(release, resource=replace(release.resource, body=body)), catalog.fetcher)

    return Build(release.tree, holders, frozenset(), render)
