"""Finds the entries of a repository's config that match no target, and so silently do nothing."""

import difflib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.configured import match_layout
from mergeops.apps.targets import Target
from mergeops.core.environments import Environments
from mergeops.kube.kinds import BUILT_IN, built_in_kind
from mergeops.repo.config import Waiver

# How like a built-in kind a name must be to count as a slip, and not as a custom kind.
MISSPELT_KIND = 0.85


def unmatched_entries(*catalogs: Catalog) -> list[str]:
    """A sentence for each. The catalogs share one config, and an entry that matches in any of them is in use."""
    config = catalogs[0].config
    if not (config.review.waivers or config.review.rules or config.apps or config.layout or config.environments):
        return []
    targets = [each for catalog in catalogs for each in catalog.targets]
    return [
        *_waivers(catalogs, targets),
        *_rules(catalogs[0], targets),
        *_apps(catalogs, targets),
        *_environments(catalogs[0], targets),
        *_layout(catalogs),
    ]


def waiver_reaches(waiver: Waiver, target: Target, environments: Environments) -> bool:
    """Whether a waiver's app and environment are a target's."""
    is_there = fnmatchcase(target.environment, waiver.environment)
    is_there = is_there or environments.same(target.environment, waiver.environment)
    return is_there and (target.app == waiver.app or fnmatchcase(target.app, waiver.app))


def _waivers(catalogs: Sequence[Catalog], targets: Sequence[Target]) -> Iterator[str]:
    environments = catalogs[0].environments
    for waiver in catalogs[0].config.review.waivers:
        paths = (path for catalog in catalogs for path in catalog.tree.files)
        if not any(waiver_reaches(waiver, each, environments) for each in targets):
            app = "app" if waiver.app == "*" else f"app {waiver.app}"
            place = "" if waiver.environment == "*" else f" in {waiver.environment}"
            yield f"The config's waiver of {waiver.rule} matches nothing: there is no {app}{place}."
        elif not any(path == waiver.path or fnmatchcase(path, waiver.path) for path in paths):
            yield f"The config's waiver of {waiver.rule} matches nothing: there is no file {waiver.path}."


def _rules(catalog: Catalog, targets: Sequence[Target]) -> Iterator[str]:
    environments, built_in = catalog.environments, {kind.name.lower(): kind.name for kind in BUILT_IN}
    for rule in catalog.config.review.rules:
        for name in rule.environments:
            is_used = any(environments.is_meant(name, each.environment) for each in targets)
            if not is_used and not environments.same(name, "production"):
                yield f"The config's rule {rule.id} names the environment {name}, which has no target."
        for kind in (each for each in rule.kinds if "*" not in each and not built_in_kind(each)):
            if close := difflib.get_close_matches(kind.lower(), built_in, n=1, cutoff=MISSPELT_KIND):
                yield f"The config's rule {rule.id} names the kind {kind}. Is {built_in[close[0]]} meant?"


def _apps(catalogs: Sequence[Catalog], targets: Sequence[Target]) -> Iterator[str]:
    environments = catalogs[0].environments
    for app in catalogs[0].config.apps:
        named = (each for each in targets if each.app == app.name)
        if not any(not app.environment or environments.same(app.environment, each.environment) for each in named):
            place = f" in {app.environment}" if app.environment else ""
            yield f"The config's `apps` corrects {app.name}{place}, but there is no such target."
        elif app.path and not any(_exists(app.path, catalog) for catalog in catalogs):
            yield f"The config's `apps` gives {app.name} the path {app.path}, which does not exist."


def _exists(path: str, catalog: Catalog) -> bool:
    tidy = path.removeprefix("./").strip("/").removeprefix(".")
    return any(each in catalog.tree.folders or each in catalog.tree.files for each in (tidy, path.strip("/")))


def _environments(catalog: Catalog, targets: Sequence[Target]) -> Iterator[str]:
    environments = catalog.environments
    found = {environments.classify(each.environment) for each in targets}
    for name, entry in catalog.config.environments.items():
        # An entry that says nothing about a usual environment loses nothing by matching none.
        says_something = entry.aliases or entry.cluster or not Environments().named(name)
        if says_something and environments.named(name) not in found:
            yield f"The config's environment {name} has no target."


def _layout(catalogs: Sequence[Catalog]) -> Iterator[str]:
    for pattern in catalogs[0].config.layout:
        nodes = (each for catalog in catalogs for each in catalog.nodes)
        if not any(match_layout([pattern], each.paths) for each in nodes):
            yield f"The config's layout {pattern} matches no target."
