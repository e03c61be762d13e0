"""Judges unchanged references again, where a changed object provides less than it did.

That is a name that is gone, a key, a port or a label that is lost, or terms that are no longer the same.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mergeops.apps.targets import Target
from mergeops.contracts.references import ANY, HASH, Provided, Reference
from mergeops.contracts.rule import Violation
from mergeops.core.resources import FieldPath, Resource
from mergeops.core.severity import Severity
from mergeops.review.contexts import ContextViolation, ObjectChange
from mergeops.review.references.creators import new_creators
from mergeops.review.references.inventory import MAX_TARGETS, Inventory, Referrer
from mergeops.review.references.matching import is_in_reach, is_meant, satisfies
from mergeops.review.references.messages import describe
from mergeops.review.references.tables import live_referrers, provided_by, references_of
from mergeops.review.references.violations import is_said_by_another, violation_of

# Labels that end so change with every release, and only the target's own objects can keep up with them.
RELEASE_LABELS = ("version", "chart", "revision", "sha", "commit", "tag")


class Loss(NamedTuple):
    change: ObjectChange
    old: Provided
    new: Provided | None
    """What is left of it."""
    has_successor: bool
    """The change also adds something of this kind, as a rename does."""


def broken_references(changes: Sequence[ObjectChange], now: Inventory, was: Inventory) -> Iterator[ContextViolation]:
    reported: set[object] = set()
    for loss in _losses(changes, now, was):
        for referrer, earlier in _referrers(loss, now, was):
            for reference in _relying_on(loss.old, referrer, earlier, now):
                asked = reference.identity if loss.new else reference.identity_of_object
                # Every object of a namespace would get the same finding.
                subject = (asked, None if loss.old.kind == "Namespace" else referrer.resource.identity)
                if subject not in reported and (found := _judged(loss, reference, referrer, now, was)):
                    reported.add(subject)
                    yield ContextViolation(found, referrer.resource, loss.change, _changed_field(loss, reference))


def _losses(changes: Sequence[ObjectChange], now: Inventory, was: Inventory) -> Iterator[Loss]:
    earlier = {_place(each) for change in changes if change.before for each in provided_by(change.before)}
    later = {_place(each) for change in changes if change.after for each in provided_by(change.after)}
    gained_kinds = {kind for kind, _, _ in later - earlier}
    for change in changes:
        remaining = provided_by(change.after) if change.after else []
        for old in provided_by(change.before) if change.before else ():
            same = [each for each in remaining if _place(each) == _place(old)]
            if old.is_watched and all(_lost_labels(old, each) or _has_lost_more(old, each) for each in same):
                yield Loss(change, old, next(iter(same), None), old.kind in gained_kinds)


def _place(provided: Provided) -> tuple[str, str, str | None]:
    return provided.kind, provided.name, provided.namespace


def _lost_labels(old: Provided, new: Provided) -> list[str]:
    is_selectable = old.kind in ("Pod", "Service")
    return [str(key) for key, value in old.labels.items() if is_selectable and new.labels.get(key) != value]


def _has_lost_more(old: Provided, new: Provided) -> bool:
    """More than labels."""
    lost_parts = (noun not in old.parts or old.parts[noun].keys() - names.keys() for noun, names in new.parts.items())
    return any(lost_parts) or old.terms != new.terms


def _referrers(loss: Loss, now: Inventory, was: Inventory) -> Iterator[tuple[Referrer, Sequence[Resource]]]:
    """Each object that may refer to it, with the objects among which its own earlier state is."""
    old, new = loss.old, loss.new
    yield from ((now.referrer(each), was.beside) for each in now.beside)
    if new and not _has_lost_more(old, new) and all(each.endswith(RELEASE_LABELS) for each in _lost_labels(old, new)):
        return
    seen = {*(each.key for each in now.beside), *now.context.removed}
    for target, resources in now.resources_of(_may_refer_to(old, now)).items():
        seen.update(each.key for each in resources)
        same = was.context.neighbours.catalog.by_key.get(target.key) if was.context.neighbours else None
        earlier = was.resources_of([same]).get(same, []) if same else []
        yield from ((Referrer(each, resources), earlier) for each in resources)
    if old.kind == "AppProject":
        generated, earlier = (each.generated_declarations(each.neighbouring_targets) for each in (now, was))
        yield from ((Referrer(each, ()), earlier) for each in generated)
    if old.namespace and old.namespace != ANY:
        for api_version, _, kind in (each.rpartition("/") for each in live_referrers(old.kind)):
            live = now.context.list_live(api_version, kind, old.namespace)
            yield from ((Referrer(each, ()), [each]) for each in live if each.key not in seen)


def _may_refer_to(old: Provided, now: Inventory) -> list[Target]:
    """Without the targets that may well be in no cluster, such as a base that nothing uses."""
    if not (neighbours := now.context.neighbours):
        return []
    namespace = old.name if old.kind == "Namespace" else old.namespace
    targets = neighbours.deploying_to(namespace) if namespace and namespace != ANY else []
    if old.kind == "ReferenceGrant" and namespace:
        targets += neighbours.naming_namespace(namespace)[:MAX_TARGETS]
    elif old.kind not in ("Pod", "Namespace"):
        targets += now.naming(old.name.removesuffix(HASH), namespace)
    return [each for each in targets if each.key not in neighbours.catalog.leftovers]


def _relying_on(old: Provided, referrer: Referrer, earlier: Sequence[Resource], now: Inventory) -> list[Reference]:
    """The references that it satisfied, and that the change leaves as they were."""
    resource, is_beside = referrer.resource, referrer.beside is now.beside
    relying = [
        each
        for each in references_of(resource)
        if is_in_reach(each, old, is_beside=is_beside) and is_meant(each, old) and satisfies(each, old)
    ]
    if not relying:
        return []
    before = (each for each in earlier if each.identity == resource.identity)
    unchanged = {reference.identity for each in before for reference in references_of(each)}
    return [each for each in relying if each.identity in unchanged]


def _judged(loss: Loss, reference: Reference, referrer: Referrer, now: Inventory, was: Inventory) -> Violation | None:
    resolution = now.resolve(reference, referrer)
    if resolution.is_resolved or (not resolution.found and is_said_by_another(reference)):
        return None
    severity: Severity = "high"
    qualifier = " after this change"
    if not resolution.found:
        creators = new_creators(reference, referrer, now, was)
        if any(each.is_likely for each in creators):
            return None
        if reference.need == "accessory" and not loss.new and not loss.has_successor:
            severity = "low"
        elif creators:
            severity, qualifier = "medium", f"{qualifier}, unless {creators[0].label} creates it"
        elif not loss.change.after and loss.change.resource.key in now.context.kept:
            severity, qualifier = "medium", ", as far as git shows"
            reference = replace(reference, effect="The old one stays in the cluster, but nothing manages it.")
    message = describe(referrer.resource, reference, resolution, qualifier)
    return violation_of(reference, reference.path, message, severity, is_certain=severity == "high")


def _changed_field(loss: Loss, reference: Reference) -> FieldPath:
    """Where the changed object provided what the reference now lacks."""
    old, new = loss.old, loss.new
    if not loss.change.after:
        return ()
    if not new:
        return old.path
    if reference.selector and not is_meant(reference, new):
        selected = (key for key in _lost_labels(old, new) if repr(key) in repr(reference.selector))
        return (*old.labels_path, next(selected, ""))
    if reference.part:
        return old.parts.get(reference.part.noun, {}).get(reference.part.name, ("spec",))
    return ("spec",)
