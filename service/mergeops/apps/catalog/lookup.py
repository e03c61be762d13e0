"""Finds the one target that a person means, or asks which."""

import difflib
import posixpath
import re
from collections.abc import Iterable, Sequence

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.flux.releases import is_release
from mergeops.apps.pods import pod_spec_path
from mergeops.apps.targets import NO_ENVIRONMENT, HelmSource, Target, WorkflowSource
from mergeops.core.errors import ChoiceNeededError

MAX_WORKLOAD_RENDERS = 12


def find_target(catalog: Catalog, name: str, place: str | None, *, with_terraform: bool = False) -> Target:
    matching = find_targets(catalog, name, place, with_terraform=with_terraform)
    if len(matching) > 1:
        raise ChoiceNeededError(f"There are several of {name}. Which do you mean?", choices_among(matching))
    return matching[0]


def find_targets(catalog: Catalog, name: str, place: str | None, *, with_terraform: bool = False) -> list[Target]:
    """`name` is an app, its controller's object, its release or a workload in it. `place` is `ENV` or `CLUSTER/ENV`."""
    pool = [each for each in catalog.targets if not isinstance(next(iter(each.sources), None), WorkflowSource)]
    pool = [each for each in pool if with_terraform or not each.is_terraform]
    named = (
        [each for each in pool if each.app.lower() == name.lower()]
        or [each for each in pool if name.lower() in _other_names(each)]
        or _holding_workload(catalog, pool, name.lower())
    )
    if not named:
        apps = sorted({each.app for each in pool})
        close = difflib.get_close_matches(name.lower(), apps, n=8, cutoff=0.5)
        raise ChoiceNeededError(
            f"There is no app called {name}. Which do you mean?", close if close and len(apps) > 20 else apps
        )
    matching = _in_place(catalog, named, place) if place else named
    # Loose files beside a declared app are not what is deployed, and no ENV could tell the two apart.
    declared = {each.label for each in matching if each.controller}
    matching = [each for each in matching if not (each.inferred_from and each.label in declared)]
    if not matching:
        raise ChoiceNeededError(f"{name} is not in {place}. Which do you mean?", choices_among(named))
    return matching


def _other_names(target: Target) -> set[str]:
    names = [target.controller.name] if target.controller else []
    for source in (each for each in target.sources if isinstance(each, HelmSource)):
        names += [source.release, *([posixpath.basename(source.chart)] if isinstance(source.chart, str) else [])]
    return {name.lower() for name in names}


def _holding_workload(catalog: Catalog, pool: Sequence[Target], name: str) -> list[Target]:
    mention = re.compile(rb"name: *[\"']?%b[\"']?\s" % re.escape(name.encode()))
    mentioning = {path for path in catalog.layout.manifests if mention.search(catalog.tree.content(path))}
    likely = [
        each for each in pool if name.startswith(f"{each.app}-") or not mentioning.isdisjoint(catalog.inputs(each))
    ]
    likely = likely[:MAX_WORKLOAD_RENDERS]
    catalog.render_all(likely)
    return [
        target
        for target in likely
        if any(
            each.name == name and (pod_spec_path(each) or is_release(each.body))
            for each in catalog.rendered(target).resources
        )
    ]


def _in_place(catalog: Catalog, targets: Sequence[Target], place: str) -> list[Target]:
    environments = catalog.environments
    cluster, _, environment = place.lower().rpartition("/")
    targets = [each for each in targets if not cluster or (each.cluster or "").lower() == cluster]
    meant = environments.named(environment)
    return (
        [each for each in targets if environments.same(each.environment, environment)]
        or [each for each in targets if meant and environments.classify(each.environment) == meant]
        or [each for each in targets if environment in ((each.cluster or "").lower(), each.namespace)]
        # A repository with a single, unnamed environment deploys production.
        or [each for each in targets if meant == "production" and each.environment == NO_ENVIRONMENT]
    )


def choices_among(targets: Iterable[Target]) -> list[str]:
    """Two that share a label are told apart by what declares them."""
    labels = [(each.label, each.controller.name if each.controller else each.inferred_from) for each in targets]
    repeated = {label for label, _ in labels if sum(other == label for other, _ in labels) > 1}
    return sorted(f"{label} ({origin})" if label in repeated else label for label, origin in labels)
