"""Whether a merge approves a plan. Each function gives the reason to refuse, or None."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from mergeops.apply.merged_plan import Rederived
from mergeops.contracts.scope import Scope
from mergeops.core.roles import Role, at_least
from mergeops.core.severity import rank
from mergeops.plans.digest import Mismatch, cause_of_mismatch
from mergeops.plans.plan import Plan
from mergeops.repo.config import RepoConfig

REPLAN = "It needs a replan: comment `/mergeops replan` while its pull request is open, or run `mergeops plan` again."
MISMATCHES: dict[Mismatch, str] = {
    "edited": "Its content is not what was planned: it was edited.",
    "outdated": (
        "What it would deploy is no longer what was planned, because something that it builds on has changed, "
        f"or is now rendered differently. {REPLAN}"
    ),
    "unknown": f"What it would deploy is no longer what was planned. {REPLAN}",
}


@dataclass(frozen=True)
class Person:
    login: str
    role: Role | None
    is_bot: bool = False


@dataclass(frozen=True)
class Merge:
    merger: Person
    approvers: Collection[Person]
    """Those who had approved the last commit when it was merged."""
    requesters: Collection[str]
    is_rewritten: bool
    """What landed is not the plan that mergeops, or else the pull request's author, proposed in it."""


def judge_content(found: Rederived, scope: Scope, now: datetime) -> str | None:
    """The checks that git alone allows. `derived` is worked out from the commits, and `claimed` is the file."""
    claimed, derived = found.claimed, found.derived
    if derived.risk.denied:
        return f"Policy denies it. {' '.join(derived.risk.reasons)}"
    planned = [each.cluster for each in claimed.steps] + [each.cluster for each in claimed.checks]
    if unknown := next((each for each in planned if each and not scope.holds(each)), None):
        hint = " Give a --context of that name." if scope.is_local else ""
        return f"It was planned for the cluster {unknown}, which is not known here.{hint}"
    if derived.digest != claimed.digest:
        return MISMATCHES[cause_of_mismatch(claimed, derived, found.comparison)]
    if any(planned) and not _is_placed_alike(claimed, derived, scope):
        return f"It would now go to another cluster than it was planned for. {REPLAN}"
    if rank(derived.risk.level) > rank(claimed.risk.level):
        return f"It was planned as {claimed.risk.level} risk, and is now {derived.risk.level}. {REPLAN}"
    if derived.has_expired(now):
        return f"It expired at {derived.expires_at:%Y-%m-%d %H:%M} UTC."
    return None


def _is_placed_alike(claimed: Plan, derived: Plan, scope: Scope) -> bool:
    """Whoever knows more clusters than the planner did may check in more of them."""
    steps = [[each.cluster or scope.only_cluster for each in plan.steps] for plan in (claimed, derived)]
    checks = [{each.cluster or scope.only_cluster for each in plan.checks} for plan in (claimed, derived)]
    return steps[0] == steps[1] and checks[0] <= checks[1]


def judge_check(derived: Plan, checked_digest: str | None) -> str | None:
    if not checked_digest:
        return "The last commit of its pull request had not passed the mergeops/plan check."
    return None if checked_digest == derived.digest else "What landed is not what was checked."


def is_permitted(person: Person, config: RepoConfig, minimum: Role) -> bool:
    needed: tuple[Role, ...] = ("write", minimum, config.access.min_permission, config.approval.min_permission)
    is_denied = person.is_bot or person.login.lower() in config.access.deny
    return not is_denied and all(at_least(person.role, each) for each in needed)


def judge_people(plan: Plan, merge: Merge, config: RepoConfig, minimum: Role) -> str | None:
    merger, requesters = merge.merger, [*merge.requesters]
    people = {each.login.lower() for each in (merger, *merge.approvers) if is_permitted(each, config, minimum)}
    if not merger.is_bot and not is_permitted(merger, config, minimum):
        return f"It was merged by {merger.login}, who may not approve plans here."
    if not people:
        return (
            f"It was merged by {merger.login}, who may not approve plans here, "
            "and nobody who may had approved its last commit."
        )
    if merge.is_rewritten:
        # Whoever rewrote it asked for the new plan, and may be the very person who approved or merged it.
        if merger.is_bot:
            return "It was rewritten after it was proposed, so a person must merge it, and not a bot."
        requesters.append(merger.login)
    threshold = config.approval.second_person
    if threshold and rank(plan.risk.level) >= rank(threshold) and not people - set(map(str.lower, requesters)):
        return f"A {plan.risk.level}-risk plan must be approved or merged by someone who did not ask for it."
    return None
