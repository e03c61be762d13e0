"""Applies the `apps` of the repository's config, which add to what was found or correct it."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mergeops.apps.catalog.declarations import MANIFEST_SUFFIXES
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.targets import NO_ENVIRONMENT, HelmSource, KustomizeSource, ManifestSource, Source, Target
from mergeops.apps.tree import Tree, from_root
from mergeops.core.environments import Environments
from mergeops.repo.config import App
from mergeops.systems.chart_reference import RemoteChart


def added_targets(tree: Tree, apps: Sequence[App]) -> Iterator[Target]:
    for app in apps:
        if app.path is not None or app.chart:
            target = Target(app.name, app.environment or NO_ENVIRONMENT, (_source(tree, app),))
            yield _corrected(target, app)


def corrected(target: Target, apps: Sequence[App], environments: Environments) -> Target:
    for app in apps:
        if app.path is None and not app.chart and app.name == target.app:
            if not app.environment or environments.same(app.environment, target.environment):
                target = _corrected(target, app)
            elif target.environment == NO_ENVIRONMENT:
                target = _corrected(replace(target, environment=app.environment), app)
    return target


def _corrected(target: Target, app: App) -> Target:
    sources = tuple(
        replace(each, release=app.release) if app.release and isinstance(each, HelmSource) else each
        for each in target.sources
    )
    return replace(
        target,
        sources=sources,
        cluster=app.cluster or target.cluster,
        namespace=app.namespace or target.namespace,
        delivery=app.delivery or target.delivery,
    )


def _source(tree: Tree, app: App) -> Source:
    folder, values = from_root(app.path), tuple(map(posixpath.normpath, app.values))
    if app.chart:
        return HelmSource(RemoteChart(app.chart.repository, app.chart.name, app.chart.version), app.name, values)
    if values or posixpath.join(folder, "Chart.yaml") in tree.files:
        return HelmSource(folder, app.name, values)
    if kustomization_in(tree, folder):
        return KustomizeSource((folder,))
    return ManifestSource(tuple(path for path in tree.under(folder) or [folder] if path.endswith(MANIFEST_SUFFIXES)))
