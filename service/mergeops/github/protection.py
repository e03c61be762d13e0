"""What a branch requires of a change, by classic protection and by rulesets, as far as the App may see."""

from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

from mergeops.github.api import GitHubError
from mergeops.github.repository import GitHubRepo

# Classic protection's way of saying "from any source".
ANY_APP = -1


class RequiredCheck(NamedTuple):
    name: str
    app_id: int | None
    """The only App that may report it; None if anyone may."""


@dataclass(frozen=True)
class BranchProtection:
    checks: list[RequiredCheck]
    requires_pulls: bool | None
    """None where only classic protection could, since reading that takes the Administration permission."""


def protection_of(repo: GitHubRepo, branch: str) -> BranchProtection:
    found = repo.call("read", "GET", f"/repos/{repo.name}/branches/{quote(branch, safe='')}")
    rules = rules_of(repo, branch)
    classic = found["protection"]
    checks = _classic_checks(classic.get("required_status_checks") or {})
    checks += [
        RequiredCheck(each["context"], each.get("integration_id"))
        for rule in rules
        if rule["type"] == "required_status_checks"
        for each in rule["parameters"]["required_status_checks"]
    ]
    if any(rule["type"] in ("pull_request", "merge_queue") for rule in rules):
        return BranchProtection(checks, True)
    # `protected` is also true of a branch that has only rulesets.
    return BranchProtection(checks, None if classic.get("enabled", found["protected"]) else False)


def may_bypass(repo: GitHubRepo, ruleset_id: int) -> bool:
    ruleset = repo.call("read", "GET", f"/repos/{repo.name}/rulesets/{ruleset_id}")
    return ruleset.get("current_user_can_bypass") in ("always", "exempt")


def rules_of(repo: GitHubRepo, branch: str) -> list[dict[str, Any]]:
    """The active rules of all rulesets. The branch need not exist."""
    try:
        return list(repo.pages("read", f"/repos/{repo.name}/rules/branches/{quote(branch, safe='')}"))
    except GitHubError as error:
        # An Enterprise Server from before rulesets, or a private repository on a plan without them.
        if error.status == 404 or (error.status == 403 and "upgrade" in str(error).lower()):
            return []
        raise


def _classic_checks(required: dict[str, Any]) -> list[RequiredCheck]:
    if required.get("enforcement_level") == "off":
        return []
    apps = {each["context"]: each["app_id"] for each in required.get("checks", []) if each["app_id"] != ANY_APP}
    return [RequiredCheck(name, apps.get(name)) for name in required.get("contexts", [])]
