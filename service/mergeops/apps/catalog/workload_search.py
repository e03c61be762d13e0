"""Finds the targets that hold a workload of some name, and renders only the few that mention it."""

import re
from collections.abc import Callable, Sequence

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import is_release
from mergeops.apps.documents import load_mapping
from mergeops.apps.targets import Target
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import dig, items_at
from mergeops.kube.pod_specs import pod_spec_path

MAX_WORKLOAD_RENDERS = 12

Narrowing = Callable[[Sequence[Target]], Sequence[Target]]
"""Given some targets, it returns those in the place that was asked for."""


def holding_workload(catalog: Catalog, pool: Sequence[Target], name: str, in_place: Narrowing) -> list[Target]:
    """Raise ChoiceNeededError if the only targets there that may hold it could not be rendered."""
    mention = re.compile(rb"name: *[\"']?%b[\"']?([\s,}]|$)" % re.escape(name.encode()))
    manifests, kustomizations = (
        {path for path in paths if mention.search(catalog.tree.content(path))}
        for paths in (catalog.layout.manifests, catalog.layout.kustomizations)
    )
    counting = {path for path in kustomizations if name in _counted_by(catalog, path)}
    mentioning = manifests | counting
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
    return any(gap.cause == "remote" for gap in rendered.omissions) and bool(counting & catalog.inputs(target))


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
