"""Asks an eval file's questions of a checkout, as `ask` would, and scores the answers."""

import secrets
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from mergeops.agent.budget import Limits
from mergeops.agent.grading import faults_of_answer, faults_of_search, needs_a_model
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.evidence import Answer
from mergeops.core.settings import Settings
from mergeops.flows.answer import answer_locally, local_workspace
from mergeops.flows.services import Services
from mergeops.repo import playbooks
from mergeops.repo.commands import git
from mergeops.repo.evals import Case, UnderTest, WithoutAnswers, parse_evals
from mergeops.store.conversations import Turn

MAX_UNFINISHED_IN_A_ROW = 3

CaseStatus = Literal["passed", "failed", "unfinished", "skipped"]


class CaseResult(BaseModel):
    """Only `passed` and `failed` say something about the answer."""

    line: int
    question: str
    verdict: CaseStatus
    reasons: list[str]
    should_refuse: bool
    refused: bool = False
    not_graded: list[str] = []
    cost_usd: float = 0
    seconds: float = 0
    thread: str | None = None
    answer: Answer | None = None


class Refusals(BaseModel):
    """Among the graded questions."""

    expected: int
    right: int
    wrong: int
    """Questions that had an answer."""


class Score(BaseModel):
    total: int
    passed: int
    failed: int
    unfinished: int
    skipped: int
    accuracy: float | None
    """Of the graded questions. None if there are none."""
    refusals: Refusals
    cost_usd: float
    seconds: float
    median_seconds: float | None
    models: list[str]

    @classmethod
    def of(cls, results: Sequence[CaseResult]) -> "Score":
        verdicts = [each.verdict for each in results]
        graded = [each for each in results if each.verdict in ("passed", "failed")]
        return cls(
            total=len(results),
            passed=verdicts.count("passed"),
            failed=verdicts.count("failed"),
            unfinished=verdicts.count("unfinished"),
            skipped=verdicts.count("skipped"),
            accuracy=verdicts.count("passed") / len(graded) if graded else None,
            refusals=Refusals(
                expected=sum(each.should_refuse for each in graded),
                right=sum(each.refused and each.should_refuse for each in graded),
                wrong=sum(each.refused and not each.should_refuse for each in graded),
            ),
            cost_usd=sum(each.cost_usd for each in results),
            seconds=sum(each.seconds for each in results),
            median_seconds=statistics.median(each.seconds for each in graded) if graded else None,
            models=sorted({each.answer.model for each in results if each.answer and each.answer.model}),
        )


def services_with_model(settings: Settings, model: str | None, *, use_model: bool) -> Services:
    """A named model answers every question, routine or deep."""
    if model and not (use_model and settings.has_model):
        raise InputError("--model needs ANTHROPIC_API_KEY." if use_model else "Choose --model or --no-model.")
    # Built from the whole settings, so that a key which is not used is still redacted.
    services = Services(settings)
    if model:
        services.settings = settings.model_copy(update={"routine_model": model, "deep_model": model})
    elif not use_model:
        services.settings = settings.without_model()
    return services


class EvalRun:
    """The whole file is checked against the repository before anything is asked or spent."""

    def __init__(self, services: Services, file: Path, directory: Path | None, context: str | None) -> None:
        whole = local_workspace(services, directory, context)
        self._services, self._snapshot = services, WithoutAnswers.of(whole.main, file)
        self._workspace = replace(whole, main=self._snapshot)
        self.cases = parse_evals(file.read_bytes(), str(file), UnderTest(self._snapshot, whole.playbooks))
        self.commit = whole.main.commit
        self.has_model = services.settings.has_model
        if not any(map(self._can_grade, self.cases)):
            raise InputError(f"With no model only facts and citations are graded, and {file} expects none.")

    def notes(self) -> list[str]:
        """What would make the score mean something other than it seems to."""
        notes = [f"Skipped a broken playbook. {each}" for each in self._workspace.playbooks.problems]
        if hidden := sorted(self._snapshot.hidden):
            notes.append(f"Hidden from search and the model, as they hold the answers: {', '.join(hidden)}")
        directory = self._snapshot.directory
        has_work_tree = git(directory, "rev-parse", "--is-inside-work-tree") == "true"
        if has_work_tree and git(directory, "status", "--porcelain", "--", playbooks.FOLDER):
            notes.append(f"{playbooks.FOLDER}/ has changes that are not committed, and so are not tested.")
        return notes

    def run(self, max_usd: float) -> Iterator[CaseResult]:
        """Gives a result for every case, in order, as it comes."""
        name, thread = secrets.token_hex(4), ""
        spent, spent_before_thread, in_a_row, gave_up = 0.0, 0.0, 0, ""
        for number, case in enumerate(self.cases, 1):
            if not case.follows_up:
                thread, spent_before_thread = f"local/eval-{name}-{number}", spent
            if gave_up or (case.follows_up and in_a_row):
                yield self._result(
                    case, "unfinished", [f"Not asked: {gave_up or 'the question before did not finish'}."]
                )
                continue
            workspace, is_capped = self._within(max_usd - spent_before_thread)
            result = self._ask(case, workspace, thread)
            spent += result.cost_usd
            in_a_row = in_a_row + 1 if result.verdict == "unfinished" else 0
            if in_a_row and is_capped and result.answer and result.answer.reached_spend_cap:
                gave_up = f"the run reached its cap of ${max_usd:g}; raise --max-usd"
                result.reasons = [f"Stopped: {gave_up}."]
            elif in_a_row == MAX_UNFINISHED_IN_A_ROW:
                gave_up = f"{in_a_row} questions in a row did not finish"
            yield result

    def _within(self, usd: float) -> tuple[Workspace, bool]:
        """The run's cap is enforced as the thread's, before each call. Also says whether it is the tighter one."""
        config = self._workspace.config
        is_tighter = usd < Limits.tightest(self._services.settings, config.budgets).thread_usd
        return replace(self._workspace, config=config.spending_at_most(usd)), is_tighter

    def _ask(self, case: Case, workspace: Workspace, thread: str) -> CaseResult:
        conversations = self._services.conversations
        earlier, started = len(conversations.thread(thread)), time.monotonic()
        outcome: Answer | MergeopsError
        try:
            outcome = answer_locally(self._services, workspace, case.expected.question, thread)
        except MergeopsError as error:
            outcome = error
        seconds = time.monotonic() - started
        turns = [turn for exchange in conversations.thread(thread)[earlier:] for turn in exchange.turns]
        if isinstance(outcome, MergeopsError):
            result = self._result(case, "unfinished", [str(outcome)])
        else:
            if outcome.exact:
                faults = list(faults_of_answer(case.expected, outcome, refused=False))
                result = self._result(case, "failed" if faults else "passed", faults)
            elif self.has_model:
                result = self._grade_answer(case, outcome, turns[-1])
            else:
                result = self._grade_search(case, outcome)
            result.answer = outcome
        result.thread, result.seconds, result.cost_usd = thread, seconds, sum(turn.cost_usd for turn in turns)
        return result

    def _grade_answer(self, case: Case, answer: Answer, last: Turn) -> CaseResult:
        """An outage or a cap is neither a wrong answer nor a refusal. Using up every turn is the model's own doing."""
        is_stopped, declined = answer.status == "stopped", last.stop_reason == "refusal"
        stopped = answer.answer.removesuffix(" Here is what I had found; it is not an answer.")
        if is_stopped and last.stop_reason == "tool_use":
            return self._result(case, "failed", [stopped])
        if is_stopped and not declined:
            return self._result(case, "unfinished", [stopped])
        if last.role == "user":
            return self._result(case, "unfinished", ["It stopped before the model could correct its citations."])
        refused = is_stopped or answer.status == "no_signal"
        faults = list(faults_of_answer(case.expected, answer, refused=refused))
        return self._result(case, "failed" if faults else "passed", faults, refused=refused)

    def _grade_search(self, case: Case, answer: Answer) -> CaseResult:
        if self._can_grade(case):
            faults = list(faults_of_search(case.expected, answer, self._snapshot))
            result = self._result(case, "failed" if faults else "passed", faults, refused=answer.status == "no_signal")
        else:
            result = self._result(case, "skipped", [])
        result.not_graded = needs_a_model(case.expected)
        return result

    def _can_grade(self, case: Case) -> bool:
        return self.has_model or bool(case.expected.facts or case.expected.citations)

    def _result(self, case: Case, verdict: CaseStatus, reasons: list[str], *, refused: bool = False) -> CaseResult:
        question, reasons = self._services.redactor.json([case.expected.question, reasons])
        return CaseResult(
            line=case.line,
            question=question,
            verdict=verdict,
            reasons=reasons,
            should_refuse=case.expected.refuse,
            refused=refused,
        )
