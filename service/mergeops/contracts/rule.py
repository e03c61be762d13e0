"""Rules judge what a change does to a system. The same rules judge a person's pull request and a plan.

A rule is a function that yields `Violation`s. It knows nothing of files or lines: the engine in `review` runs it on
both sides of a change, keeps what is new, and finds the line that causes it. A `RuleSet` says which of its functions
need what: one resource, its two sides, or the environment around it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.pruning import UNKNOWN_FATE, Fate
from mergeops.apps.trace import Cause, Tracer
from mergeops.contracts.context import Context
from mergeops.core.resources import Family, FieldPath, Resource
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
    in_plan: Literal["risk", "failure", "warning", "approval", "denial"] = "risk"
    """What it does to a plan. A `risk` raises the plan's risk to its severity. The functions below make the others."""
    approval_words: tuple[str, ...] = ()
    is_for_plans_only: bool = False
    fixed_key: str | None = None
    """The name that a misspelt field should have."""
    inner_field: FieldPath = ()
    """If the field holds YAML as text, the offending field in that."""
    is_guess: bool = False
    """It asks for a Terraform plan, and is dropped if one is supplied."""

    @property
    def is_waivable(self) -> bool:
        return self.in_plan not in ("approval", "denial")

    def is_finding(self, *, in_plan: bool) -> bool:
        """A plan shows the others among its warnings, or as reasons for its risk."""
        return not self.is_for_plans_only and (not in_plan or self.in_plan in ("risk", "failure"))


def failure(rule: str, path: FieldPath, message: str, severity: Severity = "high") -> Violation:
    """Something that will not work. It refuses a plan, unless it is waived or the plan is a revert."""
    return Violation(rule, severity, path, message, message, in_plan="failure")


def warning(rule: str, path: FieldPath, message: str, severity: Severity = "low") -> Violation:
    """Something to know before merging. A plan lists it among its warnings, and it does not raise the plan's risk."""
    return Violation(rule, severity, path, message, message, in_plan="warning")


def needs_approval(rule: str, path: FieldPath, message: str, *words: str, severity: Severity = "low") -> Violation:
    """A step that a plan may take only if the request says one of these words, such as `80%`."""
    return Violation(rule, severity, path, message, message, in_plan="approval", approval_words=words)


def plan_note(message: str) -> Violation:
    """A warning in a plan, and nothing in a review."""
    return Violation("plan/note", "low", (), message, message, in_plan="warning", is_for_plans_only=True)


def plan_denial(message: str) -> Violation:
    """Something that people may do and mergeops may not. No waiver lifts it, and a review does not report it."""
    return Violation("plan/denial", "high", (), message, message, in_plan="denial", is_for_plans_only=True)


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
    context: Context = field(default_factory=Context)
    """The rest of the environment."""


class PlacedViolation(NamedTuple):
    violation: Violation
    resource: Resource
    cause: Cause
    """The changed line that brings it about."""


class Unseen(NamedTuple):
    """A changed file whose effect no rendering shows, so that it does not count as reviewed."""

    path: str
    reason: str
    environments: Sequence[str] = ()
    """Empty if it may reach any."""


StateRule = Callable[[Resource], Iterable[Violation]]
"""Judges a resource as it is. The engine runs it on both sides and keeps what is new."""

ChangeRule = Callable[[Transition], Iterable[Violation]]
"""Judges the step itself. A violation's field is in `after`, or in `before` if the resource was removed."""

ContextRule = Callable[[Resource, Context], Iterable[Violation]]
"""Judges a Kubernetes object among the others of its environment. The engine runs it on both sides and keeps what is
new. It also runs on an unchanged object when a kind that the manifest's `references` lists for it changes."""

TargetRule = Callable[[Comparison, TargetChange, Tracer], Iterable[PlacedViolation]]
"""Judges what no single object shows, such as a chart that its controller will not rebuild."""

CoverageRule = Callable[[Comparison, TargetChange, Tracer], Iterable[Unseen]]
"""Finds what a change to a target does out of sight of its rendering, such as a script that Terraform runs."""


@dataclass(frozen=True)
class RuleSet:
    """A module's rules, for the resources of one family."""

    family: Family
    ids: Mapping[str, str] = field(default_factory=dict)
    """The rule ids that it introduces, each with a one-line description. It may also report those of other sets."""
    state: Sequence[StateRule] = ()
    change: Sequence[ChangeRule] = ()
    context: Sequence[ContextRule] = ()
