"""Compares an object with a schema of Kubernetes' own, and collects the parts that further checks look at."""

import binascii
import re
from collections.abc import Sequence
from typing import NamedTuple

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.schemas import built_in
from mergeops.integrations.kubernetes.schemas.built_in import Schema
from mergeops.integrations.kubernetes.schemas.problems import Problem
from mergeops.integrations.kubernetes.schemas.walk import Level, Walk, types_in

# The server's own parser does not insist on digits.
QUANTITY = r"(?!$)[+-]?[0-9]*\.?[0-9]*([numkMGTPE]|[KMGTPE]i|[eE][+-]?[0-9]+)?"
# The server reads a missing field as an empty one, and never consults the schema's `required`. For these groups the
# two agree, but for the fields below, which have a default or may be empty.
ENFORCES_REQUIRED = frozenset(
    """
    admissionregistration apiextensions apps autoscaling batch core discovery meta networking node policy rbac storage
    """.split()  # noqa: SIM905
)
MAY_BE_MISSING = frozenset(
    """
    CustomResourceDefinitionVersion.served CustomResourceDefinitionVersion.storage
    CSIDriver.spec CSINode.spec CSINodeSpec.drivers ControllerRevision.revision CustomResourceConversion.strategy
    EndpointSlice.endpoints Event.involvedObject HTTPHeader.value ISCSIPersistentVolumeSource.lun ISCSIVolumeSource.lun
    LimitRangeSpec.limits NetworkPolicySpec.podSelector PodFailurePolicy.rules PodFailurePolicyRule.onPodConditions
    PodFailurePolicyOnPodConditionsPattern.status PreferredSchedulingTerm.preference RoleRef.apiGroup
    SleepAction.seconds StatefulSetSpec.serviceName Sysctl.value TokenRequest.audience
    """.split()  # noqa: SIM905
)


class Part(NamedTuple):
    definition: str
    """Its package and name, such as `core.Container`."""
    node: Node


class BuiltInWalk(Walk):
    def __init__(self, minor: int | None, schemas_of: int | None = None) -> None:
        """With no version, a field is known if any version has it. `schemas_of` is for a kind that the newest lacks."""
        super().__init__()
        self._minor, self._schemas_of = minor, schemas_of or built_in.nearest_version(minor)
        self.parts: list[Part] = []

    def resolved(self, schema: Schema) -> Schema:
        if schema.get("format") == "byte":
            return {"type": ["string", "array"], "format": "byte", "items": {"type": "integer"}}
        name = schema.get("$ref", "").rpartition("/")[2]
        if name.endswith(".JSONSchemaProps"):
            return {"type": "object"}  # The inside of a CRD's schema is large, and mostly generated.
        if name.endswith(".IntOrString"):
            return {"type": ["integer", "string"], "format": "int32"}
        return {**built_in.definition(self._schemas_of, name), "$id": name} if name else schema

    def visit_item(self, item: Node, schema: Schema, above: Sequence[Level]) -> None:
        """A null in a list is read as an empty item."""
        if item.value is not None:
            self.visit(item, schema, above)
        elif types_in(self.resolved(schema)) == ["object"]:
            self.visit(Node({}, item.path), schema, above)

    def check(self, node: Node, schema: Schema) -> None:
        name = schema.get("$id", "")
        if name.endswith(".Quantity") and not re.fullmatch(QUANTITY, node.text.strip()):
            self.problems.append(_not_a_quantity(node))
        elif schema.get("format") == "byte" and not is_base64(node.text):
            hint = "Encode it, or move it to `stringData`." if node.path[0] == "data" else ""
            self.problems.append(Problem("value", node, "must be base64", hint=hint))
        elif name and isinstance(node.value, dict):
            package, _, title = name.split(".")[-3:]
            self.parts.append(Part(f"{package}.{title}", node))
            for field in schema.get("required", ()) if package in ENFORCES_REQUIRED else ():
                if node.value.get(field) in (None, "", []) and f"{title}.{field}" not in MAY_BE_MISSING:
                    self.problems.append(Problem("required", node.at(field), "is required"))

    def unknown_field(self, field: Node, level: Level, above: Sequence[Level]) -> Problem | None:
        having = built_in.versions_with_field(level.schema["$id"], str(field.path[-1]))
        if not having:
            return super().unknown_field(field, level, above)
        if self._minor is None:
            return None
        hint = f"It came with 1.{having[0]}." if having[0] > self._minor else f"1.{having[-1]} was the last to have it."
        return Problem("unknown-field", field, f"is not a field in Kubernetes 1.{self._minor}", hint=hint)


def is_base64(text: str) -> bool:
    try:
        binascii.a2b_base64(text.replace("\r", "").replace("\n", ""), strict_mode=True)
    except ValueError:
        return False
    return True


def _not_a_quantity(node: Node) -> Problem:
    """`512MB` and `2gi` get a suggestion. A lone `m` or `K` could mean several things."""
    typed = re.fullmatch(r"([0-9.]+) ?([KMGT](?:iB?|B))", node.text[:40], re.IGNORECASE)
    meant = typed and f"{typed[1]}{typed[2][0].upper()}i"
    hint = f"Did you mean `{meant}`?" if meant else ""
    text = "must be a quantity, such as `500m` or `2Gi`"
    return Problem("value", node, text, shows_value=True, hint=hint, fix=meant)
