"""Finds `moved` blocks that miss their resource by an instance key.

Terraform moves `a` to `a[0]` by itself when `count` is added, and back when it is dropped. It does not do so for a
resource that a `moved` block has given another name: that block has to name the instance.
"""

from collections.abc import Iterator

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import PlacedViolation, RuleSet, Violation

MISSED_MOVE = "terraform/missed-move"
FIRST = "[0]"


def missed_moves(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    if not target.now.moved or target.now.error:
        return
    declared = {each.name for each in target.now.resources}
    added = declared - {each.name for each in target.old_resources}
    for resource in (each for each in target.was.resources if each.kind != "module"):
        old, new = resource.name, target.address_now(resource.name)
        meant = new.removesuffix(FIRST) if new.endswith(FIRST) else new + FIRST
        if new != old and new not in declared and meant in added:
            message = (
                f"`{old}` is moved to `{new}`, which is not declared, so Terraform destroys it and creates `{meant}`. "
                f"Move `{old}` to `{meant}`."
            )
            block = max((each for each in target.now.moved if old.startswith(each)), key=len)
            cause = tracer.mentioning(target.now.moved[block]) or tracer.nearest(None, None)
            yield PlacedViolation(Violation(MISSED_MOVE, "high", (), message, old), resource, cause)


RULES = RuleSet(
    "terraform", {MISSED_MOVE: "A `moved` block misses an instance key, so its resource is destroyed and created anew."}
)
