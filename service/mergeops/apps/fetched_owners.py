"""Pairs the targets that fetched files declare, such as the Applications in a remote base.

They are not in the catalog. They are found only under a target that a change reaches.
"""

from collections.abc import Mapping
from dataclasses import replace

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.pairing import Pair, kept_or_relocated
from mergeops.apps.pruning import Fate
from mergeops.apps.render.rendered import Gap, as_resources
from mergeops.apps.targets import NO_ENVIRONMENT, Chain, Target
from mergeops.core.resources import ResourceIdentity

MAX_FOLLOWED = 200
TOO_MANY = Gap(f"Fetched files declare more than {MAX_FOLLOWED} changed apps, and those of this one were not rendered.")


def declared_pairs(base: Catalog, head: Catalog, owner: Pair, fates: Mapping[ResourceIdentity, Fate]) -> list[Pair]:
    """`fates` are those of the objects that the owner no longer deploys."""
    old, new = _declared(base, owner.before), _declared(head, owner.after)
    pairs = []
    for key, (after, _) in new.items():
        # The catalog may know it on one side, as when a bump catches up with this repository's own files.
        before = old[key][0] if key in old else base.by_key.get(after.key)
        if not before or not before.deploys_like(after):
            pairs += kept_or_relocated(before, after) if before else [Pair(None, after)]
    remaining = {_identity(declaration, owner.after) for _, declaration in new.values()}
    for before, declaration in (each for key, each in old.items() if key not in new):
        identity = _identity(declaration, owner.before)
        if known := head.by_key.get(before.key):
            pairs += [] if before.deploys_like(known) else kept_or_relocated(before, known)
        elif identity in fates or identity in remaining:
            pairs.append(Pair(before, None, fates.get(identity) or Fate("deleted", declaration.reference)))
    return pairs


def _declared(catalog: Catalog, owner: Target | None) -> dict[Chain, tuple[Target, Declaration]]:
    """By the part of each key that follows the owner's, with the object that declares or generates it."""
    if not owner:
        return {}
    return {
        node.target.key[len(owner.key) :]: (_placed(node, owner), node.declaration.generated_by or node.declaration)
        for node in catalog.unfollowed(owner)
        if node.declaration
    }


def _placed(node: TargetNode, owner: Target) -> Target:
    """It is where its owner is, unless it names a cluster. Then its environment is not known."""
    if cluster := node.own_destination:
        return replace(node.target, environment=NO_ENVIRONMENT, cluster=cluster)
    return replace(node.target, environment=owner.environment, cluster=owner.cluster)


def _identity(declaration: Declaration, owner: Target | None) -> ResourceIdentity:
    return as_resources([declaration.body], owner.namespace if owner else None)[0].identity
