"""Applies a plan that is on a checkout's default branch, with the caller's own credentials."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from mergeops.apply import merged_plan
from mergeops.apply.approval import judge_content
from mergeops.apply.baseline import Baseline
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.contracts.scope import Scope
from mergeops.core import results
from mergeops.core.errors import InputError, MergeopsError
from mergeops.flows.applying import baseline_of, execute_plan, run_at, verify_plan, with_investigation
from mergeops.flows.fetching import local_fetcher
from mergeops.flows.planning import catalog_at, draft_plan, local_scope, reverting_actions
from mergeops.flows.services import Services
from mergeops.kube.live import Live
from mergeops.plans.build import branch_of
from mergeops.plans.plan import PLAN_ID, Plan, plan_path
from mergeops.plans.receipt import APPROVAL, Receipt
from mergeops.plans.way_back import revert_id
from mergeops.repo.commands import git
from mergeops.repo.commits import create_branch
from mergeops.repo.config import load_config
from mergeops.repo.history import default_branch
from mergeops.repo.snapshot import Snapshot


def apply_locally(
    services: Services, directory: Path | None, context: str | None, plan_id: str, timeout: float
) -> Receipt:
    if not re.fullmatch(PLAN_ID, plan_id):
        raise InputError(f"{plan_id} is not a plan's id.")
    with results.afresh():
        receipt = _apply(services, Snapshot.local(directory, services.redactor), context, plan_id, timeout)
    services.audit.append(f"local/{plan_id}", plan_id, "apply", **receipt.model_dump(mode="json"))
    return receipt


def _apply(services: Services, checkout: Snapshot, context: str | None, plan_id: str, timeout: float) -> Receipt:
    receipt, path, now = Receipt(plan_id=plan_id, status="ok"), plan_path(plan_id), datetime.now(UTC)
    main = checkout.at(default_branch(checkout))
    if not (commit := merged_plan.commit_that_added(main, path)):
        problem = (
            "was changed after it was merged"
            if path in main.files
            else "is not on the default branch. Merge it, and pull"
        )
        return receipt.ended("refused", APPROVAL, f"{path} {problem}.")
    tip = catalog_at(services.settings, main, load_config(main), local_fetcher(services.settings))
    scope, clusters = local_scope(context, services.settings.clusters)
    sides = (tip.at(tip.tree.at(each)) for each in (commit.at(f"{commit.commit}^"), commit))
    receipt.commit = commit.commit
    try:
        landed = merged_plan.rederive_locally(Comparison(*sides), path, scope, now.date())
    except InputError as error:
        return receipt.ended("refused", APPROVAL, str(error))
    merged_plan.require_sources(landed)
    if refusal := judge_content(landed, scope, now):
        return receipt.ended("refused", APPROVAL, refusal)
    if reason := merged_plan.overtaken(landed, tip):
        return receipt.ended("superseded", APPROVAL, reason)
    receipt = receipt.ended("ok", APPROVAL, f"It is on the default branch as planned, since {commit.commit[:7]}.")

    def fetch(revision: str) -> None:
        git(main.directory, "fetch", "--quiet", "--no-write-fetch-head", "origin", revision)

    plan, run = landed.derived, run_at(landed.derived, landed.comparison.head, fetch)
    # A second run must compare with how things were before the first.
    key = f"baseline/{plan.id}/{run.commit}"
    stored = services.effects.remember(
        key, plan.id, lambda: baseline_of(landed, scope, clusters, run).model_dump_json()
    )
    baseline = Baseline.model_validate_json(stored)
    receipt = execute_plan(receipt, plan, landed.comparison, scope, clusters, run, services.effects)
    if receipt.status == "ok":
        receipt = verify_plan(receipt, plan, clusters, run, timeout, services.settings.settle_seconds, baseline)
    if receipt.status == "failed":
        receipt = with_investigation(receipt, plan, baseline, Live(scope.clusters), tip, services.redactor)
        receipt.revert = _branch_that_reverts(services, plan, commit.commit, tip, scope)
    return receipt


def _branch_that_reverts(services: Services, plan: Plan, landed: str, tip: Catalog, scope: Scope) -> str | None:
    with suppress(MergeopsError):
        # An earlier run may have left it.
        if git(tip.tree.snapshot.directory, "branch", "--list", branch := branch_of(revert_id(plan.id))):
            return branch
        draft = draft_plan(
            services.settings, revert_id(plan.id), f"Revert {plan.id}", reverting_actions(plan, landed), tip, scope
        )
        if draft.commit:
            create_branch(draft.commit, draft.branch)
            return draft.branch
    return None
