"""What a rule is. Rules are pure, and know nothing of files, lines or what was there before the PR."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mergeops.apps.pruning import UNKNOWN_FATE, Fate
from mergeops.apps.resources import FieldPath, Resource
from mergeops.core.severity import Severity


@dataclass(frozen=True)
class Violation:
    rule: str
    severity: Severity
    field: FieldPath
    """The offending field. For one that is missing, where it should be. Empty for the whole resource."""
    message: str
    """One sentence on what is wrong and what that allows. It never holds a secret's value."""
    subject: str = ""
    """What tells this violation from others of its rule in the same resource, such as `api:SYS_ADMIN`.

    A violation is new when its resource had none with this rule and subject, or only a less severe one. So the
    subject must survive a reorder (no list indexes) and must differ when things get worse.
    """
    fix: str | None = None
    """The scalar that the field should hold instead, as source text, where that is certain."""


@dataclass(frozen=True)
class Transition:
    """A resource that was added, removed or modified in one target."""

    before: Resource | None
    after: Resource | None
    is_production: bool
    all_before: Sequence[Resource]
    all_after: Sequence[Resource]
    """Everything in the target, this resource included."""
    fate: Fate = UNKNOWN_FATE
    """For a removed one: what its deployer does about it."""
    heir: str | None = None
    """For one that is deleted although it stays in git: what creates it again."""


StateRule = Callable[[Resource], Iterable[Violation]]
"""Judges a resource as it is. The review runs it on both sides and keeps what is new."""

ChangeRule = Callable[[Transition], Iterable[Violation]]
"""Judges the step itself. A violation's field is in `after`, or in `before` if the resource was removed."""


@dataclass(frozen=True)
class RuleSet:
    """A module's rules, for the resources of one family."""

    family: str
    ids: dict[str, str]
    """Each rule id that they can report, with a one-line description."""
    state: Sequence[StateRule] = ()
    change: Sequence[ChangeRule] = ()
