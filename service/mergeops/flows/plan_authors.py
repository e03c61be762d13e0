"""Notes who brought each plan into a pull request, so that whoever replaces a colleague's plan is no second person.

A commit's author is whatever its maker typed. Only GitHub's event for a push says who pushed.
"""

from mergeops.github.jobs import PlanCheck, PullUpdate
from mergeops.github.webhooks import Pull
from mergeops.store.effects import Effects


def note_pusher(effects: Effects, update: PullUpdate) -> None:
    if pusher := update.pusher:
        effects.remember(f"{update.thread}/pusher/{update.head}", update.key, lambda: pusher)


def note_checked_plan(effects: Effects, check: PlanCheck, digest: str) -> None:
    """Only the first commit with a plan counts. Whoever later updates the branch has not brought it."""
    effects.remember(f"{check.thread}/first-plan", check.key, lambda: digest)
    effects.remember(f"{check.thread}/first-commit/{digest}", check.key, lambda: check.head)


def pusher_of(effects: Effects, thread: str, commit: str) -> str | None:
    """Known only for the last commit of a person's push."""
    return effects.result(f"{thread}/pusher/{commit}")


def is_brought_by_another(effects: Effects, thread: str, pull: Pull, digest: str) -> bool:
    """Than the pull request's author. Where the push was never heard of, only the first plan is taken to be theirs."""
    commit = effects.result(f"{thread}/first-commit/{digest}") or pull.head.sha
    if pusher := pusher_of(effects, thread, commit):
        return pusher != pull.author
    return effects.result(f"{thread}/first-plan") not in (None, digest)
