"""Finds what is wrong with an object of a built-in kind, by its schema and by the server's further constraints."""

from collections.abc import Iterable, Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.constraints import CONSTRAINTS
from mergeops.integrations.kubernetes.rules.validation.constraints.metadata import object_metadata
from mergeops.integrations.kubernetes.rules.validation.constraints.pods import mounts_have_volumes
from mergeops.integrations.kubernetes.schemas.built_in import OBJECT_META
from mergeops.integrations.kubernetes.schemas.built_in_walk import BuiltInWalk
from mergeops.integrations.kubernetes.schemas.problems import Problem


def problems_of_object(root: Node, definition: str, minor: int | None, schemas_of: int) -> list[Problem]:
    """`minor` is the environment's version, if that is known, and `schemas_of` the one whose schemas are used."""
    walk = BuiltInWalk(minor, schemas_of)
    walk.visit(root, {"$ref": definition})
    return _with_constraints(walk, root.at("spec", "volumeClaimTemplates"), object_metadata(root, is_custom=False))


def problems_of_part(part: Node, definition: str, minor: int | None) -> list[Problem]:
    """For a built-in structure inside a custom object, such as a pod template."""
    walk = BuiltInWalk(minor)
    walk.visit(part, {"$ref": definition})
    return _with_constraints(walk, Node(None), ())


def problems_of_metadata(root: Node, minor: int | None) -> list[Problem]:
    """The server judges a custom object's metadata itself, whatever the CRD says."""
    walk = BuiltInWalk(minor)
    if root.at("metadata").value is not None:
        walk.visit(root.at("metadata"), {"$ref": OBJECT_META})
    return _with_constraints(walk, Node(None), object_metadata(root, is_custom=True))


def _with_constraints(walk: BuiltInWalk, claim_templates: Node, own: Iterable[Problem]) -> list[Problem]:
    """Like the server, it looks no further at an object that it cannot read."""
    return [*walk.problems, *own, *_broken_constraints(walk, claim_templates)] if walk.is_well_formed else walk.problems


def _broken_constraints(walk: BuiltInWalk, claim_templates: Node) -> Iterator[Problem]:
    for definition, node in walk.parts:
        for check in CONSTRAINTS.get(definition, ()):
            yield from check(node)
        if definition == "core.PodSpec":
            yield from mounts_have_volumes(node, claim_templates)
