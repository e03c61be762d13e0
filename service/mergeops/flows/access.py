"""Decides who may make a request. It does no I/O: the caller fetches the facts, cheapest first."""

from dataclasses import dataclass

from mergeops.core.roles import Role, at_least
from mergeops.core.settings import Settings
from mergeops.repo.config import Access


@dataclass(frozen=True)
class AccessRefusal:
    """Why somebody may not make a request, and what can be done about it."""

    rule: str
    reason: str
    next_step: str


def judge_repository(repo: str, settings: Settings) -> AccessRefusal | None:
    if repo in settings.repos:
        return None
    reason = "this repository is not on the server's allow-list"
    return AccessRefusal("repository", reason, "Whoever runs mergeops can add it to MERGEOPS_REPOS.")


def judge_role(role: Role | None, required: Role) -> AccessRefusal | None:
    if at_least(role, required):
        return None
    reason = f"it needs {required} permission on this repository, and GitHub reports {role or 'none'}"
    return AccessRefusal("permission", reason, "Someone with that permission can ask in this thread.")


def judge_access(login: str, role: Role | None, access: Access) -> AccessRefusal | None:
    if login.lower() in access.deny:
        reason = "this account is on the deny-list in the repository's config"
        return AccessRefusal("deny-list", reason, "A maintainer can change that in .github/mergeops.yaml.")
    return judge_role(role, access.min_permission)
