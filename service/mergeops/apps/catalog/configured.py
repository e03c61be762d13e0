"""Applies the `apps` and the `layout` of the repository's config, which add to what was found or correct it."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import re2

from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.documents import MANIFEST_SUFFIXES
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.targets import (
    NO_ENVIRONMENT,
    HelmSource,
    KustomizeSource,
    ManifestSource,
    RemoteChart,
    Source,
    Target,
)
from mergeops.apps.tree import Tree, from_root
from mergeops.core.environments import Environments
from mergeops.repo.config import CONFIG_PATHS, App

TOKEN = re.compile(r"\{\w+\}|\*\*/|\*\*|.")
WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}


@dataclass(frozen=True)
class LayoutMatch:
    pattern: str
    path: str
    app: str | None
    environment: str | None
    cluster: str | None


def match_layout(patterns: Sequence[str], paths: Iterable[str]) -> LayoutMatch | None:
    """The first pattern that matches one of the paths, or a folder above it."""
    paths = list(paths)
    for pattern in patterns:
        for path in paths:
            if found := _compiled(pattern).match(path):
                names = found.groupdict()
                return LayoutMatch(pattern, path, names.get("app"), names.get("env"), names.get("cluster"))
    return None


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    def translated(token: str) -> str:
        if token.startswith("{"):
            return f"(?P<{token[1:-1]}>[^/]+)"
        return WILDCARDS.get(token) or str(re2.escape(token))

    return re2.compile("".join(map(translated, TOKEN.findall(pattern))) + "(?:/|$)")


def added_nodes(tree: Tree, apps: Sequence[App]) -> list[TargetNode]:
    nodes = []
    for app in apps:
        if app.path is not None or app.chart:
            environment = app.environment or NO_ENVIRONMENT
            name = "/".join(filter(None, (app.name, app.environment, app.cluster, app.namespace, app.release)))
            target = Target(
                app.name,
                environment,
                (_source(tree, app),),
                key=(CONFIG_PATHS[0], name),
                named_because="The config's `apps` lists it.",
            )
            nodes.append(TargetNode(_corrected(target, app), None if app.path is None else from_root(app.path)))
    return nodes


def is_replaced(target: Target, apps: Sequence[App]) -> bool:
    """An entry with a path or a chart takes the place of the declared target of the same app and environment."""
    added = (each for each in apps if each.path is not None or each.chart)
    is_same = ((each.name, each.environment or NO_ENVIRONMENT) == (target.app, target.environment) for each in added)
    return bool(target.controller) and any(is_same)


def corrected(targets: Sequence[Target], apps: Sequence[App], environments: Environments) -> list[Target]:
    """Applies the entries that have no path or chart of their own to the targets that they name."""
    for app in (each for each in apps if each.path is None and not each.chart):
        named = [each for each in targets if each.app == app.name]
        is_found = not app.environment or any(environments.same(app.environment, each.environment) for each in named)
        # A chart's bare defaults stand beside its releases, and an entry that fits a release is not about them.
        targets = [
            each if each.app != app.name or (each.is_guessed and is_found) else _matched(each, app, environments)
            for each in targets
        ]
    return list(targets)


def _matched(target: Target, app: App, environments: Environments) -> Target:
    if not app.environment or environments.same(app.environment, target.environment):
        return _corrected(target, app)
    if target.environment == NO_ENVIRONMENT:
        because = "The config's `apps` gives its environment."
        return _corrected(replace(target, environment=app.environment, named_because=because), app)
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
