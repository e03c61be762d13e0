"""The one rule for references and conflicts, over the changes to one target or those of a plan's live actions."""

from collections.abc import Iterator, Sequence

from mergeops.contracts.context import Context
from mergeops.contracts.references import MISSING_PATH, UNRESOLVED
from mergeops.contracts.rule import Violation
from mergeops.core.resources import Resource
from mergeops.review.contexts import ContextViolation, ObjectChange
from mergeops.review.references.conflicts import OWNERS, second_claims, second_owner
from mergeops.review.references.cycles import CYCLE
from mergeops.review.references.inventory import Inventory
from mergeops.review.references.losses import broken_references
from mergeops.review.references.referrers import written_references

RULE_IDS = {
    UNRESOLVED: "An object, or a key, port or label of one, is used and is not there.",
    MISSING_PATH: "A Flux Kustomization or an Argo CD Application names a folder or a values file that is not there.",
    CYCLE: "Flux objects wait for each other, so that none is reconciled.",
    OWNERS: "Two apps deploy one object, or two objects write one Secret.",
    "conflict/route": "Two routes take the same host and path.",
    "conflict/address": "Two Services ask for the same IP address.",
    "conflict/node-port": "Two Services take the same node port.",
}


def reference_violations(changes: Sequence[ObjectChange], context: Context) -> Iterator[ContextViolation]:
    now, was = Inventory(context), Inventory(context.earlier)
    removed = [each.resource for each in changes if not each.after]
    for change in changes:
        if not (after := change.after):
            continue
        before = change.before or _predecessor(after, removed)
        found = [*written_references(before, after, now, was), *second_claims(before, after, now, was)]
        if not change.before and after.family == "kubernetes":
            found += second_owner(after, now, was)
        yield from (ContextViolation(each, after, change) for each in found)
    yield from broken_references(changes, now, was)


def generated_declaration_violations(context: Context) -> Iterator[tuple[Violation, Resource]]:
    """For the Application that an ApplicationSet generates for the target. No rendering holds that."""
    target = context.target
    if not target or not target.controller or not target.controller.generated_by:
        return
    now, was = Inventory(context), Inventory(context.earlier)
    before, after = (next(iter(each.generated_declarations([each.context.target])), None) for each in (was, now))
    if after:
        yield from ((each, after) for each in written_references(before, after, now, was))


def _predecessor(added: Resource, removed: Sequence[Resource]) -> Resource | None:
    """The same object in the namespace that it leaves."""
    return next((each for each in removed if (each.kind, each.name) == (added.kind, added.name)), None)
