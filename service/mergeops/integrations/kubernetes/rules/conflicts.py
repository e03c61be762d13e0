"""Makes a rule of a check on several objects, so that what it finds is reported once, on the field that changed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from mergeops.contracts.rule import ChangeRule, Transition, Violation
from mergeops.core.resources import FieldPath, Resource, dig
from mergeops.core.severity import Severity, rank


class Setting(NamedTuple):
    resource: Resource
    field: FieldPath


class Conflict(NamedTuple):
    """Settings that are each valid, and together do harm."""

    rule: str
    severity: Severity
    message: str
    subject: str
    """Tells it from the target's other conflicts of its rule."""
    settings: Sequence[Setting]
    """The likeliest cause first."""


def introduced(find: Callable[[Sequence[Resource]], Iterable[Conflict]], kinds: Collection[str]) -> ChangeRule:
    """`find` is given a target's objects of these kinds, and no others."""

    def among(resources: Sequence[Resource]) -> list[Resource]:
        return [each for each in resources if each.kind in kinds and each.family == "kubernetes"]

    def rule(step: Transition) -> Iterator[Violation]:
        if not step.after or step.after.kind not in kinds or not (conflicts := list(find(among(step.all_after)))):
            return
        earlier = among(step.all_before)
        known = {(each.rule, each.subject): rank(each.severity) for each in find(earlier)}
        for conflict in conflicts:
            if rank(conflict.severity) <= known.get((conflict.rule, conflict.subject), -1):
                continue
            cause = _cause(conflict, earlier)
            if cause.resource.identity == step.after.identity:
                yield Violation(
                    conflict.rule, conflict.severity, cause.field, conflict.message, conflict.subject, in_plan="warning"
                )

    return rule


def _cause(conflict: Conflict, earlier: Sequence[Resource]) -> Setting:
    """The first setting that changed, or else the first whose object did."""
    old_bodies = {each.identity: each.body for each in earlier}

    def is_unchanged(setting: Setting) -> tuple[bool, bool]:
        old, new = old_bodies.get(setting.resource.identity), setting.resource.body
        return old is not None and dig(old, *setting.field) == dig(new, *setting.field), old == new

    return min(conflict.settings, key=is_unchanged)
