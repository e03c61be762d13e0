"""Reviews a pull request: comments on the causing lines, one summary kept up to date, and a check run."""

from collections.abc import Sequence
from dataclasses import dataclass

from mergeops.apps.comparison import Comparison
from mergeops.contracts.admission import ObjectVerdict
from mergeops.core.roles import Role, at_least
from mergeops.flows import access
from mergeops.flows.model_review import add_model_findings
from mergeops.flows.plan_authors import note_pusher
from mergeops.flows.pull_trust import PullTrust, note_push
from mergeops.flows.review import compare, review_by_rules
from mergeops.flows.services import Services
from mergeops.flows.sources import RepoSources
from mergeops.flows.thread import Thread, post_check_run
from mergeops.github.api import GitHubError
from mergeops.github.checks import REVIEW_CHECK, CheckRun, newest_summary, not_a_plan
from mergeops.github.jobs import DryRunResult, PlanCheck, PullDryRun, PullUpdate
from mergeops.github.repository import Anchor, GitHubPull, GitHubRepo
from mergeops.github.webhooks import Pull
from mergeops.plans.plan import PLAN_PATH
from mergeops.repo.config import ConfigError, RepoConfig, load_config
from mergeops.repo.snapshot import Snapshot
from mergeops.report.comments import render
from mergeops.report.findings import finding_groups
from mergeops.report.reviews import inline_comment, summary_comment
from mergeops.report.wording import SUPPLIED, headline
from mergeops.review.engine import ADMISSION_REJECTED, BROKEN_RENDER
from mergeops.review.result import Finding, Review

MAX_INLINE_COMMENTS = 30
DRY_RUN_TO_COME = "The cluster's dry run is still to come. This comment will then be updated."
NEEDS_RERUN = (
    "This commit was reviewed with a supplied plan or manifests, which this run does not have. "
    "To review it again, re-run that workflow."
)


def review_update(services: Services, update: PullUpdate) -> None:
    """The rules judge everyone's PRs. The model, which costs money, only those of people who may ask it."""
    thread = Thread(services, update)
    note_push(services, update)
    note_pusher(services.effects, update)
    pull = GitHubPull(thread.repo, update.number).read()
    # After quick pushes, each job finds the last head, and one review of it is enough.
    reviewed = f"{update.thread}/reviewed/{pull.base.ref}/{pull.head.sha}"
    is_outrun = pull.head.sha != update.head and services.effects.owner(reviewed) not in (None, update.key)
    # What was supplied is for an earlier commit. The run for the new one brings its own.
    is_outrun |= bool(services.supplied) and pull.head.sha not in services.supplied
    if pull.state != "open" or is_outrun:
        return
    thread.audit("request", author=update.author, text="(automatic review)", delivery=update.delivery)
    is_plan = _start_plan_check(services, thread, pull, again=update.cause == "rerun")
    main, role = thread.sources.default_branch(), thread.repo.role(update.author)
    config, refusal = usable_config(main, thread.sources), access.judge_role(role, services.settings.min_permission)
    with_model = config is not None and not (refusal or access.judge_access(update.author, role, config.access))
    is_quiet = update.cause == "installation"
    _review(
        services, thread, pull, main, config, with_model=with_model and not is_quiet, is_plan=is_plan, is_quiet=is_quiet
    )
    services.effects.remember(reviewed, update.key, lambda: "done")


def review_on_request(
    services: Services, thread: Thread, main: Snapshot, config: RepoConfig, role: Role | None
) -> None:
    """`role` is that of whoever asks."""
    pull = GitHubPull(thread.repo, thread.job.number).read()
    if at_least(role, "write"):
        PullTrust(services, thread.repo, pull, config).vouch_for_sources(thread.job.key)
    if pull.state == "open":
        _start_plan_check(services, thread, pull, again=True)
    if services.is_action and SUPPLIED in newest_summary(thread.repo, REVIEW_CHECK, pull.head.sha):
        thread.reply(render("notice", text=NEEDS_RERUN))
    elif _review(services, thread, pull, main, config, with_model=True).touches_infrastructure:
        thread.react("+1")
    else:
        thread.reply(
            render("notice", text="This pull request changes no infrastructure, so there is nothing to review.")
        )


def review_after_dry_run(services: Services, result: DryRunResult) -> None:
    """The same review again, with what the clusters said. The model's part is not paid for twice."""
    thread = Thread(services, result)
    pull = GitHubPull(thread.repo, result.number).read()
    if is_superseded(result, pull):
        return
    main = thread.sources.default_branch()
    config = usable_config(main, thread.sources)
    # The repository may have been made public meanwhile, or the author's role taken away.
    is_trusted = PullTrust(services, thread.repo, pull, config).gets_dry_run
    verdicts = [ObjectVerdict.model_validate(each) for each in result.verdicts] if is_trusted else []
    if not verdicts:
        thread.sources.notes.append("No dry run was done, because this pull request may no longer have one.")
    _review(services, thread, pull, main, config, with_model=is_trusted, verdicts=verdicts)


def is_superseded(job: PullDryRun | DryRunResult, pull: Pull) -> bool:
    """After a push or a change of base, another review is on its way, and asks for its own dry run."""
    return pull.state != "open" or (pull.head.sha, pull.base.ref) != (job.head, job.base_branch)


def usable_config(main: Snapshot, sources: RepoSources) -> RepoConfig | None:
    """A mistake in it is noted, and does not stop a review."""
    try:
        return load_config(main)
    except ConfigError as error:
        sources.notes.append(f"The config has a mistake, so none of it was used, waivers and rules included. {error}")
        return None


def check_run_for(review: Review, config: RepoConfig, summary: str, *, is_all_tried: bool = True) -> CheckRun:
    """A neutral check satisfies a required one, so it is only for limits that the PR did not bring about."""
    waived = {each.path for each in review.waived if each.rule == BROKEN_RENDER}
    hides_something = any(each.is_new and each.path not in waived for each in review.not_reviewed)
    is_rejected = any(each.rule == ADMISSION_REJECTED for each in review.findings)
    if review.reaches(config.review.fail_on) or hides_something or is_rejected:
        return CheckRun(REVIEW_CHECK, review.head, "failure", headline(review), summary)
    is_clear = review.complete and is_all_tried
    return CheckRun(REVIEW_CHECK, review.head, "success" if is_clear else "neutral", headline(review), summary)


def _start_plan_check(services: Services, thread: Thread, pull: Pull, *, again: bool) -> bool:
    """False if the PR is no plan."""
    job = thread.job
    is_plan = any(map(PLAN_PATH.fullmatch, GitHubPull(thread.repo, pull.number).added_paths()))
    if is_plan:
        about = job.repo_fields() | {"number": pull.number, "author": job.author}
        services.submit(PlanCheck(**about, head=pull.head.sha, asked_in=job.delivery if again else ""))
    else:
        post_check_run(services, thread.repo, not_a_plan(pull.head.sha), job.key)
    return is_plan


def _review(
    services: Services,
    thread: Thread,
    pull: Pull,
    main: Snapshot,
    config: RepoConfig | None,
    *,
    with_model: bool,
    is_plan: bool = False,
    is_quiet: bool = False,
    verdicts: Sequence[ObjectVerdict] | None = None,
) -> Review:
    """`config` is None if it has a mistake, and `verdicts` until a dry run has been done."""
    trust = PullTrust(services, thread.repo, pull, config)
    config = config or RepoConfig()
    comparison = compare(
        services.settings, config, *thread.sources.pull_sides(main, pull), trust.fetcher(main), trust.scope
    )
    inputs = services.supplied.get(pull.head.sha)
    review = review_by_rules(comparison, trust.scope, services.settings.scanners, verdicts or (), inputs)
    awaits_dry_run = verdicts is None and trust.gets_dry_run and _applies_objects(comparison)
    if awaits_dry_run:
        review.notes.append(DRY_RUN_TO_COME if pull.state == "open" else "A closed pull request gets no dry run.")
    if with_model:
        add_model_findings(services, review, comparison, main, thread.job.thread)
    review.notes += services.redactor.json(thread.sources.notes)
    summary = summary_comment(review, thread.sources.urls[""])
    check = check_run_for(review, config, summary, is_all_tried=verdicts is None or _is_all_tried(verdicts))
    # The check comes first: a thread that is locked takes no comments, and must still get its verdict.
    # A passing one waits for the dry run, or auto-merge would not.
    if not awaits_dry_run or check.conclusion == "failure":
        post_check_run(services, thread.repo, check, thread.job.key)
    if awaits_dry_run:
        _ask_for_dry_run(services, thread, pull)
    if is_quiet:
        return review
    # A plan's description says all that a summary would.
    thread.keep_updated(summary, "review", only_if_posted=is_plan or not review.touches_infrastructure)
    _comment_inline(thread, review)
    return review


def _applies_objects(comparison: Comparison) -> bool:
    changes = (change for target in comparison.targets for change in target.changes)
    return any(each.after and each.after.family == "kubernetes" for each in changes)


def _is_all_tried(verdicts: Sequence[ObjectVerdict]) -> bool:
    return bool(verdicts) and all(each.verdict.outcome in ("accepted", "rejected") for each in verdicts)


def _ask_for_dry_run(services: Services, thread: Thread, pull: Pull) -> None:
    job = thread.job
    about = job.repo_fields() | {"number": job.number, "author": job.author}
    services.submit(PullDryRun(**about, head=pull.head.sha, base_branch=pull.base.ref, review=job.key))


def _comment_inline(thread: Thread, review: Review) -> None:
    """A finding is raised once. The comments themselves are the record, so a retry or a push repeats none."""
    if not review.findings:
        return
    pull = GitHubPull(thread.repo, thread.job.number)
    said, anchors = "".join(pull.bot_comments()), pull.anchors()
    groups = [each for each in finding_groups(review.findings) if _anchor(each.first) in anchors]
    # The limit is on what stands at one time, or each push would add as many again.
    comments = [
        (_anchor(each.first), inline_comment(each.first, len(each.others)))
        for each in groups[:MAX_INLINE_COMMENTS]
        if each.first.fingerprint not in said
    ]
    if not comments:
        return
    try:
        review_id = pull.add_review(review.head, render("inline_review", count=len(comments)), comments)
    except GitHubError as error:
        # The head may have moved meanwhile. The summary holds every finding anyway.
        thread.audit("error", problem=str(error))
    else:
        thread.audit("reply", review_id=review_id, comments=[text for _, text in comments])


def _anchor(finding: Finding) -> Anchor:
    return Anchor(finding.path, finding.line, "RIGHT" if finding.side == "head" else "LEFT")


@dataclass(frozen=True)
class UnpostedReview:
    check: CheckRun
    findings: list[Finding]


def review_fork(services: Services, update: PullUpdate) -> UnpostedReview:
    """By the rules alone, with the default branch's config."""
    repo = GitHubRepo(services.github, update.repo)
    sources = RepoSources(services, repo)
    main = sources.default_branch()
    config = usable_config(main, sources) or RepoConfig()
    pull = GitHubPull(repo, update.number).read()
    fetcher = PullTrust(services, repo, pull, config).fetcher(main)
    comparison = compare(services.settings, config, *sources.pull_sides(main, pull), fetcher)
    inputs = services.supplied.get(pull.head.sha)
    review = review_by_rules(comparison, scanners=services.settings.scanners, inputs=inputs)
    review.notes += services.redactor.json(sources.notes)
    return UnpostedReview(check_run_for(review, config, summary_comment(review, sources.urls[""])), review.findings)
