"""Finds the one target that a person means, or asks which."""

import difflib
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import is_release
from mergeops.apps.documents import OWN_JSONNET, load_mapping
from mergeops.apps.targets import NO_ENVIRONMENT, HelmSource, Target
from mergeops.core.environments import words_of
from mergeops.core.errors import ChoiceNeededError, InputError, UnknownAppError
from mergeops.core.resources import dig, items_at
from mergeops.kube.pod_specs import pod_spec_path

MAX_WORKLOAD_RENDERS = 12

Narrowing = Callable[[Sequence[Target]], Sequence[Target]]
"""Given some targets, it returns those in the place that was asked for."""

TYPABLE = re.compile(r"(\w[\w./-]*)?")


def find_target(catalog: Catalog, name: str, place: str | None, *, with_terraform: bool = False) -> Target:
    matching = find_targets(catalog, name, place, with_terraform=with_terraform)
    if len(matching) > 1:
        raise _several(catalog, name, matching)
    return matching[0]


def find_on_every_cluster(catalog: Catalog, name: str, place: str | None) -> list[Target]:
    """Return one target, or those of the named environment if they differ only by their cluster."""
    matching = find_targets(catalog, name, place)
    if len(matching) > 1 and not (place and _differ_only_by_cluster(matching)):
        raise _several(catalog, name, matching)
    return matching


def _differ_only_by_cluster(targets: Sequence[Target]) -> bool:
    # Clusters with no known environment may well be different environments.
    if any(each.environment == NO_ENVIRONMENT for each in targets):
        return False
    is_one_app = len({(each.app, each.environment, each.namespace) for each in targets}) == 1
    # Two Argo CDs may each have a stand-in, or share a list of clusters of which each really has only some.
    clusters = {
        (
            each.cluster,
            each.key[0] if each.remote_cluster and each.controller and each.controller.generated_by else None,
        )
        for each in targets
    }
    return is_one_app and len(clusters) == len(targets)


def _several(catalog: Catalog, name: str, targets: Sequence[Target]) -> ChoiceNeededError:
    return ChoiceNeededError(f"There are several of {name}. Which do you mean?", choices_among(catalog, targets))


def find_targets(catalog: Catalog, name: str, place: str | None, *, with_terraform: bool = False) -> list[Target]:
    """`name` is an app, its controller's object, its release or a workload in it.

    `place` is `ENV` or `CLUSTER/ENV`. Where those do not tell two targets apart, it is the path of a target's file.
    """
    pool = [each for each in catalog.targets if not each.is_workflow and (with_terraform or not each.is_terraform)]
    named = _called(pool, name) or holding_workload(
        catalog, pool, name.lower(), lambda targets: _in_place(catalog, targets, place) if place else targets
    )
    if not named:
        apps = sorted({each.app for each in pool})
        close = difflib.get_close_matches(name.lower(), apps, n=8, cutoff=0.5)
        raise UnknownAppError(
            f"There is no app called {name}. Which do you mean?", close if close and len(apps) > 20 else apps
        )
    if all(each.key in catalog.leftovers for each in named):
        raise InputError(f"{name} is no app. {catalog.leftovers[named[0].key]}")
    named = [each for each in named if each.key not in catalog.leftovers]
    # Which environments another tool deploys it to is not known, so it may be in any.
    unplaced = (each for each in named if each.environment == NO_ENVIRONMENT)
    matching = _narrowed(catalog, named, place) or [each for each in unplaced if catalog.wrapping_tool(each)]
    if not matching:
        raise ChoiceNeededError(
            f"{name} is not in {place}. Which do you mean?", choices_among(catalog, _narrowed(catalog, named, None))
        )
    # A chart's bare defaults are only assumed to be deployed, so they are meant only if their place is named.
    return matching if place else [each for each in matching if not each.is_guessed] or matching


def targets_in(catalog: Catalog, place: str | None) -> list[Target]:
    """The targets of every app in one place, or everywhere."""
    pool = [each for each in catalog.targets if not (each.is_workflow or each.repeats or each.key in catalog.leftovers)]
    if not place:
        return pool
    if not (found := _in_place(catalog, pool, place)):
        known = sorted({each.environment for each in pool})
        raise ChoiceNeededError(f"Nothing is in {place}. Which do you mean?", known)
    return found


def _called(pool: Sequence[Target], name: str) -> list[Target]:
    by_app = [each for each in pool if each.app.lower() == name.lower()]
    return by_app or [each for each in pool if name.lower() in _other_names(each)]


def _narrowed(catalog: Catalog, named: list[Target], place: str | None) -> list[Target]:
    # An ApplicationSet that was not expanded stands for the folders that it deploys, and those can be edited.
    editable = [each for each in named if not _is_unexpanded(each)]
    matching = (_in_place(catalog, editable, place) or _in_place(catalog, named, place)) if place else editable or named
    # Loose files beside a declared app are not what is deployed, and no ENV could tell the two apart.
    declared = {each.label for each in matching if each.controller}
    keys = {each.key for each in matching}
    return [
        each for each in matching if not (each.inferred_from and each.label in declared) and each.repeats not in keys
    ]


def _is_unexpanded(target: Target) -> bool:
    return bool(target.key) and target.key[-1].startswith("ApplicationSet/")


def _other_names(target: Target) -> set[str]:
    names = [target.controller.name] if target.controller else []
    for source in (each for each in target.sources if isinstance(each, HelmSource)):
        names += [source.release, *([posixpath.basename(source.chart)] if isinstance(source.chart, str) else [])]
    return {name.lower() for name in names}


def _in_place(catalog: Catalog, targets: Sequence[Target], place: str) -> list[Target]:
    """An exact name beats an alias, and an alias beats a name that only has the word in it."""
    environments, place = catalog.environments, place.lower()
    if exact := [each for each in targets if place in (each.environment.lower(), _place_of(each).lower())]:
        return exact
    cluster, _, environment = place.rpartition("/")
    there = [each for each in targets if not cluster or cluster in _qualifiers(each)]
    meant = environments.named(environment)
    # A namespace called `dev` does not take a target out of the environment that it is known to be in.
    unplaced = [each for each in there if not meant or each.environment == NO_ENVIRONMENT]
    return (
        [each for each in there if each.environment.lower() == environment]
        or [each for each in there if environments.same(each.environment, environment)]
        or [each for each in there if meant and environments.classify(each.environment) == meant]
        or [each for each in unplaced if environment in _qualifiers(each)]
        or [each for each in targets if place in map(str.lower, _paths_of(each))]
        # A repository with a single, unnamed environment deploys production.
        or [each for each in there if meant == "production" and each.environment == NO_ENVIRONMENT]
        or _in_only_environment_with(catalog, there, environment)
    )


def _in_only_environment_with(catalog: Catalog, targets: Sequence[Target], word: str) -> list[Target]:
    """`edu` stands for `campus-edu`, unless it names an environment or a class of them by itself."""
    if catalog.environments.classify(word) or any(each.environment.lower() == word for each in catalog.targets):
        return []
    found = [each for each in targets if word in words_of(each.environment.lower())]
    return found if len({each.environment for each in found}) == 1 else []


def _place_of(target: Target) -> str:
    return target.label.removeprefix(target.app).removeprefix(" in ")


def _qualifiers(target: Target) -> list[str]:
    """Its cluster, that cluster's address as it can be typed in a command, and its namespace."""
    typable = re.sub(r"[^\w.-]+", "-", re.sub(r"^\w+://", "", target.cluster or "")).strip("-")
    return [each.lower() for each in (typable, target.cluster, target.namespace) if each]


def _paths_of(target: Target) -> list[str]:
    """The file that declares or implies it, and the one that its first owner does."""
    return [each.strip("/") for each in (target.home, *target.key[:1]) if each.strip("/")]


def choices_among(catalog: Catalog, targets: Iterable[Target]) -> list[str]:
    """For each target, a `NAME in PLACE` that finds just that one when it is pasted into a command."""
    pool = [each for each in catalog.targets if not each.is_workflow]
    return sorted({_choice(catalog, pool, each) for each in targets})


def _choice(catalog: Catalog, pool: Sequence[Target], target: Target) -> str:
    pool = [each for each in pool if target.is_terraform or not each.is_terraform]
    names = [target.app, *([target.controller.name] if target.controller else [])]
    qualified = [f"{each}/{target.environment}" for each in _qualifiers(target)]
    attempts = [(target.app, _place_of(target)), (target.app, target.environment)]
    attempts += [(name, place) for place in (*qualified[:1], _place_of(target)) for name in names]
    attempts += [(name, place) for name in names for place in (*qualified, *_paths_of(target))]
    for name, place in attempts:
        found = _narrowed(catalog, _called(pool, name), place)
        if TYPABLE.fullmatch(place) and [each.key for each in found] == [target.key]:
            return f"{name} in {place}" if place else name
    return f"{target.label} ({' > '.join(target.key)})"


def holding_workload(catalog: Catalog, pool: Sequence[Target], name: str, in_place: Narrowing) -> list[Target]:
    """Raise ChoiceNeededError if the only targets there that may hold it could not be rendered."""
    mention = re.compile(rb"name: *[\"']?%b[\"']?([\s,}]|$)" % re.escape(name.encode()))
    manifests, kustomizations = (
        {path for path in paths if mention.search(catalog.tree.content(path))}
        for paths in (catalog.layout.manifests, catalog.layout.kustomizations)
    )
    counting = {path for path in kustomizations if name in _counted_by(catalog, path)}
    programs = list(filter(OWN_JSONNET.match, catalog.tree.files))
    catalog.tree.preload(programs)
    quoted = re.compile(rb"[\"']%b[\"']" % re.escape(name.encode()))
    in_code = {
        path for path in programs if catalog.layout.is_readable(path) and quoted.search(catalog.tree.content(path))
    }
    mentioning = manifests | counting | in_code
    likely = [each for each in pool if name.startswith(f"{each.app}-") or mentioning & catalog.inputs(each)]
    there = in_place(likely)
    first = sorted(likely, key=lambda each: each not in there)[:MAX_WORKLOAD_RENDERS]
    # The limit never parts the clusters of the environment that was asked for, or an edit would miss some.
    begun = {(each.app, each.environment) for each in first if each in there}
    likely = [each for each in likely if each in first or (each.app, each.environment) in begun]
    catalog.render_all(likely)

    holding = [each for each in likely if _holds(catalog, each, name, counting)]
    unrendered = [each for each in likely if _why_unrendered(catalog, each) and mentioning & catalog.inputs(each)]
    if not in_place(holding) and (suspect := next((each for each in unrendered if each in there), None)):
        cause = catalog.tree.snapshot.redactor.text(str(_why_unrendered(catalog, suspect)))
        raise ChoiceNeededError(f"{name} may be part of {suspect.label}, which could not be rendered: {cause}", [])
    # A cluster that does not render is still one of its environment's.
    found = {(each.app, each.environment) for each in holding}
    return [
        each for each in likely if each in holding or (each in unrendered and (each.app, each.environment) in found)
    ]


def _holds(catalog: Catalog, target: Target, name: str, counting: set[str]) -> bool:
    rendered = catalog.rendered(target)
    if any(each.name == name and (pod_spec_path(each) or is_release(each.body)) for each in rendered.resources):
        return True
    # Kustomize rejects a `replicas` entry that matches no workload, so this one is in a remote base.
    return any(gap.cause != "limit" for gap in rendered.omissions) and bool(counting & catalog.inputs(target))


def _counted_by(catalog: Catalog, kustomization: str) -> list[object]:
    try:
        content = load_mapping(catalog.tree.text(kustomization))
    except InputError:
        return []
    return [dig(entry, "name") for _, entry in items_at(content, "replicas")]


def _why_unrendered(catalog: Catalog, target: Target) -> str | None:
    rendered = catalog.rendered(target)
    if rendered.error:
        return rendered.error
    return rendered.omissions[0].reason if rendered.omissions and not rendered.resources else None
