"""Turns a request for a change into a plan PR, refreshes one, or ends one."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Action
from mergeops.contracts.workspace import Planning
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.evidence import Answer
from mergeops.flows.plan_authors import pusher_of
from mergeops.flows.plan_pulls import PlanPublisher, end_plan
from mergeops.flows.planner import Planner
from mergeops.flows.planning import catalog_at, server_scope
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread
from mergeops.github.jobs import Message
from mergeops.github.repository import GitHubPull, find_pull
from mergeops.plans.build import DraftPlan, branch_of, name_plan
from mergeops.plans.commands import ChangeRequest, action_for
from mergeops.plans.ops import parse_action
from mergeops.plans.plan import PLAN_PATH, plan_path, read_plan_file
from mergeops.remote.trust import Trust
from mergeops.repo import history
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.report.answers import answer_comment
from mergeops.report.comments import render
from mergeops.store.plans import PlanRecord


class Proposer:
    """Builds the plan that a request asks for, has it published, and says so in the thread that asked."""

    def __init__(
        self,
        services: Services,
        thread: Thread,
        main: Snapshot,
        config: RepoConfig,
        cluster: str | None = None,
    ) -> None:
        self._services, self._thread, self._sources, self._main, self._config = (
            services,
            thread,
            thread.sources,
            main,
            config,
        )
        self._repo, self._job = thread.repo, thread.job
        is_private = self._repo.details.private
        self.scope, _ = server_scope(services.settings, self._repo.name, is_private=is_private, preferred=cluster)
        self._suffix = hashlib.sha256(self._job.key.encode()).hexdigest()[:6]
        self._trust: Callable[[], Trust] = Trust.in_everything
        self._planner = Planner(services.settings, self.scope, self._new_catalog)

    def _new_catalog(self) -> Catalog:
        fetcher = self._sources.fetcher(self._main, self._trust())
        return catalog_at(self._services.settings, self._main, self._config, fetcher)

    def planning(self, request: str) -> Planning:
        """Lets the model propose."""
        self._trust = partial(Trust.for_model, self._main, request)
        return self._planner.planning(request, self._suffix)

    def on_command(self, request: str, change: ChangeRequest) -> None:
        self.on_actions(request, lambda: [action_for(change, self._planner.catalog, self.scope)])

    def on_answer(self, request: str, answer: Answer) -> None:
        """What the model found stands above the plan, in the same comment."""
        self._trust = partial(Trust.for_model, self._main, request)
        warnings = [f"The model read text that looks like instructions to it, in {each}." for each in answer.flagged]
        self.on_actions(
            request,
            lambda: list(map(parse_action, answer.proposed)),
            [*warnings, *(answer.notes if answer.status != "answered" else ())],
            evidence=[each.id for each in answer.evidence],
            preface=answer_comment(answer, self._sources.urls) if answer.status == "answered" else "",
        )

    def on_actions(
        self,
        request: str,
        actions: Callable[[], Sequence[Action]],
        warnings: Sequence[str] = (),
        *,
        evidence: Sequence[str] = (),
        preface: str = "",
    ) -> None:
        def named() -> tuple[str, str, Sequence[Action]]:
            chosen = actions()
            return name_plan(chosen, self._suffix), request, chosen

        author, number = self._job.author, self._job.number
        self._reply(lambda: self.open(named, [author], number, warnings=warnings, evidence=evidence), preface)

    def replan(self) -> None:
        def refresh() -> str:
            self._adopt_pushed_plan()
            record = self._the_open_plan()
            assert record.pull
            pull = GitHubPull(self._repo, record.pull).read()
            _, head = self._sources.pull_sides(self._main, pull)
            old = read_plan_file(head.content(plan_path(record.plan_id)), plan_path(record.plan_id))
            editor = self._editor_of(head, old.path, record.pull)
            requesters = sorted({*record.requesters, self._job.author, *filter(None, [editor])})
            return self.open(
                lambda: (old.id, old.request, old.actions), requesters, record.origin, reverts=record.reverts
            )

        self._reply(refresh)

    def _editor_of(self, head: Snapshot, path: str, pull: int) -> str | None:
        """A replan takes its actions from the file, so whoever last wrote that by hand has asked for them."""
        effects, thread = self._services.effects, self._thread.other(pull).job.thread
        written = history.log(head, path, limit=1)[0].sha
        if pusher := pusher_of(effects, thread, written):
            return pusher
        is_checked = self._services.plans.checked_digest(self._repo.name, written)
        return None if is_checked else pusher_of(effects, thread, head.commit)

    def cancel(self) -> None:
        def close() -> str:
            chosen = self._services.effects.remember(
                f"{self._job.key}/cancels", self._job.key, lambda: self._the_open_plan().model_dump_json()
            )
            record = PlanRecord.model_validate_json(chosen)
            assert record.pull
            pull = GitHubPull(self._repo, record.pull)
            if pull.read().merged:
                raise InputError("That plan is merged already. Ask for a rollback instead.")
            pull.update(state="closed")
            end_plan(self._services, self._thread, record)
            return render("cancelled", number=record.pull)

        self._reply(close)

    def open(
        self,
        wanted: Callable[[], tuple[str, str, Sequence[Action]]],
        requesters: list[str],
        origin: int | None,
        *,
        reverts: str | None = None,
        warnings: Sequence[str] = (),
        evidence: Sequence[str] = (),
    ) -> str:
        """Opens or rewrites the PR of the plan with the wanted id, request and actions, and says what came of it."""

        def draft() -> DraftPlan:
            made = self._planner.draft(*wanted(), evidence)
            made.plan.warnings += warnings
            return made

        return PlanPublisher(self._services, self._thread, self._main).open(draft, requesters, origin, reverts)

    def _adopt_pushed_plan(self) -> None:
        """A branch from `mergeops plan` that a person pushed and opened as this PR becomes one of ours."""
        plans, number = self._services.plans, self._job.number
        if not isinstance(self._job, Message) or not self._job.is_pull or plans.open_in(self._repo.name, number):
            return
        github = GitHubPull(self._repo, number)
        pull = github.read()
        for plan_id in (found[1] for found in map(PLAN_PATH.fullmatch, github.added_paths()) if found):
            is_its_branch = pull.state == "open" and find_pull(self._repo, branch_of(plan_id)) == str(number)
            if is_its_branch and not plans.get(self._repo.name, plan_id):
                requesters = [pull.user.login] if pull.user else []
                plans.save(PlanRecord(repo=self._repo.name, plan_id=plan_id, requesters=requesters, pull=number))

    def _the_open_plan(self) -> PlanRecord:
        match self._services.plans.open_in(self._repo.name, self._job.number):
            case []:
                raise InputError("There is no open plan here. Ask for the change again.")
            case [record]:
                return record
            case several:
                raise ChoiceNeededError(
                    "Several plans are open. Say it in the PR of the one that you mean.",
                    [each.plan_id for each in several],
                )

    def _reply(self, work: Callable[[], str], preface: str = "") -> None:
        try:
            body = work()
        except InputError as error:
            body = self._thread.explanation(error)
        self._thread.reply(f"{preface}\n\n---\n\n{body}" if preface else body)
