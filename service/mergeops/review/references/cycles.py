"""Finds objects that wait for each other, as Flux's `dependsOn` can make them."""

from mergeops.contracts.references import Reference
from mergeops.contracts.rule import Violation, failure
from mergeops.core.resources import Resource
from mergeops.review.references.inventory import Inventory
from mergeops.review.references.tables import references_of

CYCLE = "reference/cycle"


def cycle_through(start: Resource, reference: Reference, first: Resource, inventory: Inventory) -> Violation | None:
    """`first` is what the reference of `start` resolves to. It reports the shortest way back."""
    chains, seen = [[first]], set()
    while chains:
        chain = chains.pop(0)
        last = chain[-1]
        if last.identity == start.identity:
            order = ", which waits for ".join(each.name for each in chain)
            return failure(CYCLE, reference.path, f"{start.label} waits for {order}. None of them will be reconciled.")
        if last.identity not in seen:
            seen.add(last.identity)
            needed = (each for each in references_of(last) if each.is_prerequisite)
            found = (inventory.resolve(each, inventory.referrer(last)).found for each in needed)
            chains += [[*chain, each.source] for each in found if each]
    return None
