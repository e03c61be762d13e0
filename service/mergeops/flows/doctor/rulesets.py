"""Holds a typical plan against a repository's rulesets: could it be opened, rewritten, merged and cancelled?"""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

import re2

from mergeops.core.resources import dig
from mergeops.flows.doctor.diagnostics import DiagnosticResult, failed, ok, warning
from mergeops.github.app import GitHubApp
from mergeops.github.protection import may_bypass, rules_of
from mergeops.github.repository import GitHubRepo
from mergeops.plans.build import branch_of
from mergeops.plans.plan import plan_path

Rule = dict[str, Any]

SAMPLE_ID = "scale-web-to-2-in-staging-1a2b3c"
NO_REPLAN = "so `/mergeops replan` cannot rewrite a plan"
# What the rules that let a branch be created do to it later.
HINDRANCES = {
    **dict.fromkeys(("update", "non_fast_forward", "pull_request", "merge_queue"), NO_REPLAN),
    **dict.fromkeys(("required_status_checks", "workflows"), NO_REPLAN),
    "deletion": "so a cancelled plan's branch stays",
}


def check_rulesets(app: GitHubApp, repo: GitHubRepo) -> Iterator[DiagnosticResult]:
    name, page = f"{repo.name}: rulesets", f"{repo.details.html_url}/settings/rules"
    found = [*_on_plan_branches(app, repo, name, page), *_on_default_branch(app, repo, name, page)]
    yield from found or [ok(name, "No rule that the App can see would block a typical plan.")]


def _on_plan_branches(app: GitHubApp, repo: GitHubRepo, name: str, page: str) -> Iterator[DiagnosticResult]:
    rules = rules_of(repo, branch_of(SAMPLE_ID))
    bypassed = {each for each in {rule.get("ruleset_id") for rule in rules} if each and may_bypass(repo, each)}
    fix = f"Exclude `{branch_of('*')}` from that ruleset, at {page}"
    for rule in (each for each in rules if each.get("ruleset_id") not in bypassed):
        kind = rule["type"]
        if refused := _refused_content(rule, app):
            yield failed(name, f"The rule {kind} refuses {refused}, so no plan can be opened.", fix)
        elif _blocks_creation(rule):
            yield failed(name, f"The rule {kind} covers the branches of plans, so none can be opened.", fix)
        elif kind in HINDRANCES:
            yield warning(name, f"The rule {kind} covers the branches of plans, {HINDRANCES[kind]}.", fix)


def _on_default_branch(app: GitHubApp, repo: GitHubRepo, name: str, page: str) -> Iterator[DiagnosticResult]:
    branch, fix = repo.details.default_branch, f"Change that rule at {page}"
    rules = rules_of(repo, branch)
    kinds = {each["type"] for each in rules}
    for rule in (each for each in rules if each["type"] != "branch_name_pattern"):
        if refused := _refused_content(rule, app):
            yield warning(name, f"On {branch}, the rule {rule['type']} refuses {refused}, which a plan has.", fix)
    if "update" in kinds:
        yield warning(name, f"Only those who may bypass the rule update can merge a plan into {branch}.", fix)
    if "required_signatures" in kinds and any(map(_allows_only_rebase, rules)):
        yield failed(name, f"{branch} requires signatures and rebase merges, which GitHub cannot sign.", fix)


def _blocks_creation(rule: Rule) -> bool:
    """A new commit has passed no check and been deployed nowhere."""
    needs_proof = rule["type"] in ("required_status_checks", "workflows", "required_deployments")
    return rule["type"] == "creation" or (needs_proof and not dig(rule, "parameters", "do_not_enforce_on_create"))


def _allows_only_rebase(rule: Rule) -> bool:
    parameters = rule.get("parameters") or {}
    return parameters.get("allowed_merge_methods") == ["rebase"] or parameters.get("merge_method") == "REBASE"


def _refused_content(rule: Rule, app: GitHubApp) -> str | None:
    """The part of the sample plan that the rule turns away."""
    parameters, path = rule.get("parameters") or {}, plan_path(SAMPLE_ID)
    sample = {
        "branch_name_pattern": branch_of(SAMPLE_ID),
        "commit_message_pattern": f"Scale web to 2 in staging\n\nPlan: {SAMPLE_ID}",
        "commit_author_email_pattern": f"1+{app.login}@users.noreply.github.com",
        "committer_email_pattern": "noreply@github.com",
    }.get(rule["type"])
    if sample:
        return f"`{sample.splitlines()[0]}`" if _fits(sample, parameters) == bool(parameters.get("negate")) else None
    patterns = [*parameters.get("restricted_file_paths", ()), *parameters.get("restricted_file_extensions", ())]
    return f"`{path}`" if any(fnmatchcase(path, each) for each in patterns) else None


def _fits(text: str, parameters: dict[str, Any]) -> bool:
    pattern = parameters["pattern"]
    if parameters["operator"] == "regex":
        return bool(re2.search(pattern, text))
    fits = {"starts_with": text.startswith(pattern), "ends_with": text.endswith(pattern), "contains": pattern in text}
    return fits[parameters["operator"]]
