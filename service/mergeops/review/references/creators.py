"""What may create an object that git does not show: an unrendered chart, an unknown operator, or a Job."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mergeops.apps.render.rendered import fingerprint_of
from mergeops.apps.targets import Target
from mergeops.contracts.references import Reference
from mergeops.core.resources import Resource, leaves
from mergeops.review.references.inventory import Inventory, Referrer
from mergeops.review.references.tables import is_open_ended, references_of

JOBS = ("Job", "CronJob")


class Creator(NamedTuple):
    label: str
    is_likely: bool
    """The name that is wanted is made from the creator's own, or is written in it."""
    fingerprint: str


def possible_creators(reference: Reference, referrer: Referrer, inventory: Inventory) -> list[Creator]:
    """The likely ones first."""
    targets = [each for group in inventory.searched(reference) for each in group]
    elsewhere = [each for resources in inventory.resources_of(targets).values() for each in resources]
    found = [
        *_creating_resources(reference, [*inventory.beside, *elsewhere], referrer),
        *_unrendered_targets(reference, targets, inventory),
    ]
    return sorted(found, key=lambda each: not each.is_likely)


def new_creators(reference: Reference, referrer: Referrer, now: Inventory, was: Inventory) -> list[Creator]:
    """Those that the change adds or alters. The others have already created whatever they will."""
    if not (creators := possible_creators(reference, referrer, now)):
        return []
    earlier_referrer = was.referrer(referrer.resource) if referrer.beside is now.beside else referrer
    earlier = {each.fingerprint for each in possible_creators(reference, earlier_referrer, was)}
    return [each for each in creators if each.fingerprint not in earlier]


def _creating_resources(reference: Reference, resources: Sequence[Resource], referrer: Referrer) -> Iterator[Creator]:
    beside = {each.identity for each in referrer.beside}
    for resource in resources:
        is_there, is_chart = _is_there(reference, resource.namespace), resource.family == "values"
        if is_open_ended(resource):
            is_named_after = (is_there or reference.may_be_anywhere) and _is_named_after(reference, resource.name)
            # A policy or a chart may copy a Secret or a ConfigMap into other namespaces.
            may_reach = is_there or reference.may_be_anywhere or reference.kind in ("Secret", "ConfigMap")
            is_likely = is_named_after or (may_reach and reference.name in _mentions(resource, reference))
            is_possible = is_there and (is_chart or resource.identity in beside)
        elif resource.kind in JOBS and is_there:
            is_likely = is_possible = bool(_mentions(resource, reference, under={"command", "args", "value"}))
        else:
            continue
        if is_likely or is_possible:
            label = f"the chart of {resource.name}" if is_chart else resource.label
            yield Creator(label, is_likely, fingerprint_of(label, str(resource.body)))


def _unrendered_targets(reference: Reference, targets: Sequence[Target], inventory: Inventory) -> Iterator[Creator]:
    own, neighbours = inventory.context.target, inventory.context.neighbours
    for target, rendering in neighbours.rendered([*filter(None, [own]), *targets]).items() if neighbours else ():
        # A chart that is missing has its values among the resources.
        gaps = [gap.reason for gap in rendering.omissions if not gap.release]
        is_likely = _is_named_after(reference, target.app)
        is_near = _is_there(reference, target.namespace) or (reference.may_be_anywhere and is_likely)
        # Where it failed, nothing says which namespace it is for, but its files would at least name that one.
        if rendering.error and reference.namespace and not target.namespace and target != own and neighbours:
            is_near = is_near and target in neighbours.naming_namespace(reference.namespace)
        if (gaps or rendering.error) and is_near:
            label = f"the unrendered part of {target.app}"
            yield Creator(label, is_likely, fingerprint_of(label, gaps, rendering.error))


def _is_there(reference: Reference, namespace: str | None) -> bool:
    return not reference.may_be_anywhere and namespace in (reference.namespace, None)


def _is_named_after(reference: Reference, name: str) -> bool:
    words = [reference.name, *(str(value) for _, value in leaves(reference.selector or {}))]
    return bool(name) and any(f"-{name}-" in f"-{each}-" for each in words)


def _mentions(resource: Resource, reference: Reference, under: set[str] | None = None) -> list[str]:
    """The texts in it that hold the wanted name, other than its own references. `under` limits them to some keys."""
    if not reference.name or reference.name not in str(resource.body):
        return []
    # An operator's `secretName` may as well be the name of what it creates.
    is_guessed = resource.family == "kubernetes" and not reference.is_kind_guessed
    uses = {each.path for each in references_of(resource) if not (is_guessed and each.need == "presumed")}
    return [
        str(value)
        for path, value in leaves(resource.body)
        if reference.name in str(value) and path not in uses and path[0] != "metadata"
        if not under or not under.isdisjoint(path)
    ]
