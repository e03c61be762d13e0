"""Finds an object that one target defines twice, as when a manifest is copied and keeps its name."""

from collections import defaultdict
from collections.abc import Iterator

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import PlacedViolation, RuleSet, warning
from mergeops.core.resources import Resource, ResourceIdentity, dig
from mergeops.integrations.kubernetes.objects import is_hook

DUPLICATE_OBJECT = "effect/duplicate-object"


def duplicate_objects(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    # With several sources, this is how a later one overrides an object of an earlier one.
    if not target.after or len(target.after.sources) > 1:
        return
    repeated = {identity: copies for identity, copies in _definitions(target.now).items() if len(copies) > 1}
    earlier = _definitions(target.was) if repeated else {}
    for identity, copies in repeated.items():
        old = [each.body for each in earlier[identity]]
        if len(old) < len(copies) and any(each.body != copies[0].body for each in copies):
            added = next(each for each in reversed(copies) if each.body not in old) if len(old) == 1 else copies[-1]
            message = (
                f"{target.target.app} defines {added.label} twice, with different content, so only one of the two "
                "can take effect. Rename or remove the other."
            )
            cause = tracer.cause(ResourceChange(None, added, []), ("metadata", "name"))
            yield PlacedViolation(warning(DUPLICATE_OBJECT, ("metadata", "name"), message, "medium"), added, cause)


def _definitions(rendering: Rendered) -> defaultdict[ResourceIdentity, list[Resource]]:
    """Without hooks, which come and go, and objects whose name is generated."""
    found = defaultdict(list)
    for each in (*rendering.shadowed, *rendering.resources):
        if each.family == "kubernetes" and dig(each.body, "metadata", "name") == each.name and not is_hook(each):
            found[each.identity].append(each)
    return found


RULES = RuleSet("kubernetes", {DUPLICATE_OBJECT: "One app defines an object twice, with different content."})
