"""Finds a second owner of one object, and a second claim to one host and path.

Both need the two targets to be in one cluster for certain, whereas a reference may resolve in any that might be.
"""

from collections.abc import Iterator, Sequence

from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.contracts.node import annotations
from mergeops.contracts.references import Claim, is_cluster_wide
from mergeops.contracts.rule import Violation, warning
from mergeops.core.resources import Resource, ResourceIdentity
from mergeops.review.references.inventory import MAX_TARGETS, Inventory
from mergeops.review.references.tables import claims_of

OWNERS = "conflict/owners"
# Apps often each bring these along.
COMMONLY_SHARED = ("Namespace", "CustomResourceDefinition")
# With one of these, an object is replaced at each delivery, or is applied only in part.
SHARING_ANNOTATIONS = ("helm.sh/hook", "argocd.argoproj.io/hook", "kustomize.toolkit.fluxcd.io/ssa")


def second_owner(added: Resource, now: Inventory, was: Inventory) -> Iterator[Violation]:
    own, is_placed = now.context.target, added.namespace or is_cluster_wide(added.kind)
    if not own or not is_placed or not added.name or _is_shared(added):
        return
    owners = _other_owners(added, own, now)
    # With more of them before, it has only moved here from one.
    if not owners or len(_other_owners(added, own, was)) > len(owners):
        return
    target, other = next(iter(owners.items()))
    both = f"{added.label} is deployed by both {' and '.join(sorted([own.app, target.app]))}"
    if _content(other) != _content(added):
        message = f"{both}, with different content. Each will undo what the other applies."
        yield Violation(OWNERS, "medium" if added.kind in COMMONLY_SHARED else "high", (), message, target.app)
    elif added.kind not in COMMONLY_SHARED:
        yield warning(OWNERS, (), f"{both}. Removing it from either may delete it.")


def second_claims(before: Resource | None, after: Resource, now: Inventory, was: Inventory) -> Iterator[Violation]:
    known = {each.key for each in claims_of(before)} if before else set()
    for claim in {each.key: each for each in claims_of(after) if each.key not in known}.values():
        claimants = _claimants(claim, now.context.target, now)
        rival = next((each for each in claimants.values() if each.identity != after.identity), None)
        # With as many before, one of them has only been renamed or moved.
        if rival and len(_claimants(claim, now.context.target, was)) < len(claimants):
            place = f" in {rival.namespace}" if rival.namespace not in (None, after.namespace) else ""
            message = f"{after.label} and {rival.label}{place} both take {claim.description}. {claim.effect}"
            yield Violation(claim.rule, "high", claim.path, message, claim.description)


def _other_owners(resource: Resource, own: Target, inventory: Inventory) -> dict[Target, Resource]:
    if not (neighbours := inventory.context.neighbours):
        return {}
    # Two releases of one chart have no document with the name as it comes out, but they have files in common.
    near = neighbours.deploying_to(resource.namespace) if resource.namespace else []
    files = neighbours.catalog.inputs(inventory.context.target) if inventory.context.target else set()
    targets = [
        *neighbours.defining(resource.kind, resource.name),
        *(each for each in near if not files.isdisjoint(neighbours.catalog.inputs(each))),
    ]
    return {
        target: each
        for target, resources in inventory.resources_of(_deployed_with(own, targets, inventory)).items()
        for each in resources
        if each.identity == resource.identity and not _is_shared(each)
    }


def _claimants(claim: Claim, own: Target | None, inventory: Inventory) -> dict[ResourceIdentity, Resource]:
    neighbours = inventory.context.neighbours
    targets = _deployed_with(own, neighbours.naming(claim.word), inventory) if own and neighbours else []
    elsewhere = (each for resources in inventory.resources_of(targets).values() for each in resources)
    return {
        each.identity: each
        for each in (*inventory.beside, *elsewhere)
        if any(other.key == claim.key for other in claims_of(each))
    }


def _deployed_with(own: Target, targets: Sequence[Target], inventory: Inventory) -> list[Target]:
    found = [each for each in dict.fromkeys(targets) if _are_deployed_together(own, each)]
    leftovers = inventory.context.neighbours.catalog.leftovers if found and inventory.context.neighbours else {}
    return [each for each in found if {own.key, each.key}.isdisjoint(leftovers)][:MAX_TARGETS]


def _are_deployed_together(one: Target, other: Target) -> bool:
    if (one.environment, one.cluster) != (other.environment, other.cluster) or one.is_guessed or other.is_guessed:
        return False
    if one.controller and other.controller:
        # Two declarations of one name, and two trees of owners, are each for a cluster of their own.
        are_in_one_tree = not (one.parent and other.parent) or one.key[0] == other.key[0]
        is_same_destination = one.controller.destination == other.controller.destination
        return are_in_one_tree and is_same_destination and one.controller != other.controller
    # A folder beside a controller's targets may be what bootstraps them. Two of one app are its variants.
    is_placed = one.environment != NO_ENVIRONMENT or bool(one.cluster)
    return not one.controller and not other.controller and is_placed and one.app != other.app


def _is_shared(resource: Resource) -> bool:
    return any(annotations(resource).at(key) for key in SHARING_ANNOTATIONS)


def _content(resource: Resource) -> dict[str, object]:
    """Without the metadata, in which each owner has labels of its own."""
    return {key: value for key, value in resource.body.items() if key != "metadata" and value}
