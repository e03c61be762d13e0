"""The `mergeops/plan` check: works the plan out again from the commits, and has the cluster try it."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from mergeops.apply import merged_plan
from mergeops.apply.approval import judge_content
from mergeops.apply.execute import dry_run, inapplicable
from mergeops.apply.piled_up import piled_up_before_merge
from mergeops.apply.plugins import Plugins
from mergeops.apps.comparison import Comparison
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Scope
from mergeops.core.errors import InputError
from mergeops.core.roles import at_least
from mergeops.flows.plan_authors import note_checked_plan
from mergeops.flows.planning import server_scope
from mergeops.flows.pull_trust import PullTrust
from mergeops.flows.review import compare, review_by_rules
from mergeops.flows.review_pull import check_run_for
from mergeops.flows.services import Services
from mergeops.flows.sources import RepoSources
from mergeops.flows.thread import Thread, post_check_run
from mergeops.github.checks import PLAN_CHECK, CheckRun, not_a_plan
from mergeops.github.jobs import MergeGroup, PlanCheck
from mergeops.github.repository import GitHubPull, GitHubRepo
from mergeops.github.webhooks import Pull
from mergeops.plans.way_back import is_own_revert
from mergeops.repo.config import RepoConfig, load_config
from mergeops.report.comments import render
from mergeops.report.plans import check_summary
from mergeops.report.reviews import summary_comment

# A plan may be made on a machine whose clock runs ahead.
CLOCK_SLACK = timedelta(minutes=10)
QUEUE_BRANCH = re.compile(r"gh-readonly-queue/.+/pr-(?P<number>\d+)-[0-9a-f]+")


@dataclass(frozen=True)
class PlanCheckResult:
    run: CheckRun
    digest: str | None = None
    """Only if it passed."""


def check_pull(services: Services, job: PlanCheck) -> None:
    thread = Thread(services, job)
    pull = GitHubPull(thread.repo, job.number).read()
    main = thread.sources.default_branch()
    # A plan that was merged at once is still checked as it was, before it is applied.
    base, _ = thread.sources.pull_sides(main, pull)
    thread.sources.ensure_commit(main, job.head)
    try:
        _admit(services, thread.repo, pull)
        sides, fetcher = (base, main.at(job.head)), thread.sources.fetcher(main)
        verdict = _judge(services, thread.repo, compare(services.settings, load_config(main), *sides, fetcher))
    except InputError as error:
        verdict = _failed(job.head, services, error)
    if verdict.digest:
        note_checked_plan(services.effects, job, verdict.digest)
    services.plans.record_check(job.repo, job.head, verdict.digest)
    thread.audit("plan_check", commit=job.head, digest=verdict.digest, conclusion=verdict.run.conclusion)
    post_check_run(services, thread.repo, verdict.run, job.key)


def check_merge_group(services: Services, group: MergeGroup) -> None:
    """Required checks must report in a merge queue too, on what is about to land."""
    repo = GitHubRepo(services.github, group.repo, group.installation_id)
    sources = RepoSources(services, repo)
    main = sources.default_branch()
    head = sources.branch(main, group.branch).at(group.head)
    try:
        config = load_config(main)
    except InputError as error:
        post_check_run(services, repo, _failed(group.head, services, error).run, group.key)
        return
    # It takes write permission to queue a pull request.
    comparison = compare(services.settings, config, head.at(group.base), head, sources.fetcher(main))
    scope, inputs = _queued_scope(services, repo, group, config), services.supplied.get(group.head)
    review = review_by_rules(comparison, scope, services.settings.scanners, inputs=inputs)
    post_check_run(services, repo, check_run_for(review, config, summary_comment(review, sources.urls[""])), group.key)
    try:
        verdict = _judge(services, repo, comparison)
    except InputError as error:
        verdict = _failed(group.head, services, error)
    post_check_run(services, repo, verdict.run, group.key)


def _queued_scope(services: Services, repo: GitHubRepo, group: MergeGroup, config: RepoConfig) -> Scope | None:
    """A queued PR is reviewed with the clusters that its own review could read, so that the two agree."""
    queued = QUEUE_BRANCH.fullmatch(group.branch)
    if not queued or not services.settings.bound_clusters(repo.name):
        return None
    return PullTrust(services, repo, GitHubPull(repo, int(queued["number"])).read(), config).scope


def _admit(services: Services, repo: GitHubRepo, pull: Pull) -> None:
    """A dry run uses the applier's identity, so a stranger's PR gets none."""
    author = pull.author
    if author != services.github.login and not at_least(repo.role(author), "write"):
        raise InputError(f"{author} may not propose plans here.")
    if pull.base.ref != repo.details.default_branch:
        raise InputError(f"A plan is applied only when it is merged into {repo.details.default_branch}.")


def _judge(services: Services, repo: GitHubRepo, comparison: Comparison) -> PlanCheckResult:
    settings, now = services.settings, datetime.now(UTC)
    head, is_private = comparison.head.tree.snapshot, repo.details.private
    if not (paths := merged_plan.added_plans(comparison.base.tree.snapshot, head)):
        return PlanCheckResult(not_a_plan(head.commit))
    scope, clusters = server_scope(settings, repo.name, is_private=is_private)
    found = merged_plan.rederive(comparison, paths[0], scope, now.date())
    merged_plan.require_sources(found)
    plan = found.derived
    if refusal := judge_content(found, scope, now):
        raise InputError(refusal)
    if plan.expires_at > now + timedelta(hours=settings.plan_hours) + CLOCK_SLACK:
        raise InputError(f"A plan may last at most {settings.plan_hours:g} hours.")
    # A file that was written by hand must meet the refusals that planning would have made.
    for action in plan.live_actions:
        action.unpinned().prepared(comparison.head, scope.reader_of(action))
    run = Run(plan.id, comparison.head, lambda _: False, Plugins(settings, services.redactor))
    results = dry_run(plan.steps, clusters, run)
    summary = check_summary(plan, results, settings.shows_live_data(repo.name, is_private=is_private))
    if services.is_action and results:
        summary += f"\n\n{render('action_limits')}"
    statuses = {each.status for each in results}
    if "failed" in statuses:
        return PlanCheckResult(CheckRun(PLAN_CHECK, head.commit, "failure", "The dry run failed", summary))
    if not is_own_revert(plan, comparison) and (excess := piled_up_before_merge(plan, comparison, scope, run)):
        raise InputError(excess)
    untried = (step for step, result in zip(plan.steps, results, strict=True) if result.status == "skipped")
    if any(step.required_dry_runs(run.catalog) for step in untried):
        return PlanCheckResult(
            CheckRun(PLAN_CHECK, head.commit, "failure", "It needs a dry run, which was not done", summary)
        )
    if "skipped" in statuses:
        # The Action runs no step, and its summary says so.
        is_stuck = not services.is_action and inapplicable(plan.steps, clusters)
        title = f"As planned, but {'mergeops cannot apply it' if is_stuck else 'the dry run was not done'}"
        return PlanCheckResult(CheckRun(PLAN_CHECK, head.commit, "neutral", title, summary), plan.digest)
    return PlanCheckResult(
        CheckRun(PLAN_CHECK, head.commit, "success", f"As planned, at {plan.risk.level} risk", summary), plan.digest
    )


def _failed(commit: str, services: Services, error: InputError) -> PlanCheckResult:
    summary = render(
        "notice", text=f"{services.redactor.text(str(error))}\n\nComment `/mergeops replan` to plan it afresh."
    )
    return PlanCheckResult(CheckRun(PLAN_CHECK, commit, "failure", "This plan would be refused", summary))
