"""Finds a field that Flux does not know, and that is a misspelling of one that it does, or is in the wrong place.

Any other unknown field may be of a later Flux, so it is only a gap.
"""

from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.node import body
from mergeops.contracts.rule import RuleSet, Violation, warning
from mergeops.core.resources import Resource
from mergeops.core.spelling import similar
from mergeops.integrations.flux.render.fields import known_fields, unknown_fields


def misnamed_fields(resource: Resource) -> Iterator[Violation]:
    if not resource.group.endswith(".toolkit.fluxcd.io"):
        return
    known = [each.split(".") for each in known_fields(resource.kind)]
    for field, node in unknown_fields(resource.kind, body(resource).at("spec")) if known else ():
        parent = field.split(".")[:-1]
        siblings = {each[len(parent)] for each in known if each[: len(parent)] == parent}
        places = sorted({".".join(["spec", *each[: each.index(node.key)]]) for each in known if node.key in each})
        if len(places) == 1 and (not parent or places == ["spec"]):
            meant, hint = None, f"It belongs under `{places[0]}`."
        elif meant := similar(node.key, siblings):
            hint = f"Did you mean `{meant}`?"
        elif "spec" in places:
            hint = "It belongs under `spec`."
        else:
            continue
        message = f"`spec.{field}` is not a field of {resource.kind}, so Flux rejects {resource.label}. {hint}"
        yield replace(warning("invalid/unknown-field", node.path, message, "high"), fixed_key=meant, in_plan="risk")


RULES = RuleSet("kubernetes", state=[misnamed_fields])
