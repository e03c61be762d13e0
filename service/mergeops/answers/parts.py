"""Narrows a target to one of its workloads or releases. In some repositories, one target holds a whole cluster's."""

from collections.abc import Callable, Iterable, Set

from mergeops.apps.catalog.declarations import is_release
from mergeops.apps.render.rendered import Rendered
from mergeops.core.resources import Resource, dig
from mergeops.kube.pod_specs import pod_spec_path
from mergeops.review.references.tables import provided_by, references_of

Neutral = Callable[[str], str]


def part_names(rendered: Rendered, neutral: Neutral) -> set[str]:
    return {neutral(each.name) for each in rendered.resources if pod_spec_path(each) or is_release(each.body)}


def resources_of_part(rendered: Rendered, name: str, neutral: Neutral) -> list[Resource]:
    """What is named after it, what it installs or refers to, and what routes to it or scales it."""
    names = part_names(rendered, neutral)
    if name not in names or len(names) == 1:
        return rendered.resources if name in names else []
    releases = {each.identity: neutral(each.name) for each in rendered.resources if is_release(each.body)}
    owners: dict[Resource, str | None] = {}
    for each in rendered.resources:
        release = releases.get(rendered.installed_by.get(each.identity, each.identity))
        by_name = _longest_prefix(neutral(str(dig(each.body, "spec", "scaleTargetRef", "name") or each.name)), names)
        is_for_release = name in releases.values() or each.family != "kubernetes"
        owners[each] = release if release and is_for_release else by_name
    own = [each for each, owner in owners.items() if owner == name]
    needed, offered = _referred_to(own), {(each.kind, each.name) for each in own if each.kind == "Service"}
    return [
        each
        for each in rendered.resources
        if owners[each] == name
        or (not pod_spec_path(each) and (needed & _provided(each) or offered & _referred_to([each])))
    ]


def _longest_prefix(name: str, names: Set[str]) -> str | None:
    """`api-worker-config` belongs to `api-worker` rather than to `api`."""
    return max((each for each in names if f"{name}-".startswith(f"{each}-")), key=len, default=None)


def _referred_to(resources: Iterable[Resource]) -> set[tuple[str, str]]:
    return {(each.kind, each.name) for resource in resources for each in references_of(resource)}


def _provided(resource: Resource) -> set[tuple[str, str]]:
    return {(each.kind, each.name) for each in provided_by(resource)}
