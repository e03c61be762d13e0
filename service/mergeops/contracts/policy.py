"""A policy limits what mergeops itself may do. Unlike a rule, it judges only plans, and no waiver lifts it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mergeops.apps.comparison import Comparison
from mergeops.contracts.action import Action, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.scope import Scope


@dataclass(frozen=True)
class Effect:
    """One thing that a plan does to one object, whether through git or live."""

    touch: Touch
    environment: str
    cluster: str | None
    is_in_cluster: bool = True
    """False for a cloud resource or a workflow, which no binding covers."""

    @property
    def deletes(self) -> bool:
        return self.touch.deletes

    def __str__(self) -> str:
        return str(self.touch)


@dataclass(frozen=True)
class Proposal:
    """All that a plan would do, as a policy sees it."""

    actions: Sequence[Action]
    git_effects: Sequence[Effect]
    live_effects: Sequence[Effect]
    added_checks: Sequence[Check]
    """Those that the plan's `CheckAction`s ask for, each placed in its cluster."""
    comparison: Comparison
    scope: Scope


Policy = Callable[[Proposal], Iterable[str]]
"""Gives a sentence for each reason to deny the plan. It may raise OutOfScopeError, which is a denial too."""
