"""Evaluates the templates of one commit in as few runs of Helmfile as it can.

What one template gives decides which others are needed, while a run takes as long for one template as for hundreds. So
`evaluate` only notes a template that has no result yet, and raises `PendingError`. `settled` runs all that were noted,
and starts its work again from the top, until nothing is pending. `each_of` lets independent work share a run.
"""

import json
import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any, TypeVar

from mergeops.apps.render.sandbox import MissingProgramError
from mergeops.apps.tree import Tree, files_behind
from mergeops.core.errors import InputError
from mergeops.core.recent import Recent
from mergeops.core.resources import leaves
from mergeops.core.results import generation, note_transient, transients
from mergeops.integrations.helmfile.templates import program
from mergeops.integrations.helmfile.templates.program import Failure, Job, Outcome, Question, digest_of
from mergeops.integrations.helmfile.templates.stand_ins import FILE_FUNCTIONS
from mergeops.integrations.helmfile.templates.syntax import actions_in, calls_in
from mergeops.integrations.helmfile.templates.unknowns import Trail, UnknownError, files_named, values_named

MAX_SECONDS = 180
MAX_JOBS_IN_A_RUN = 200

T = TypeVar("T")
Item = TypeVar("Item")

# Each outcome, and whether it will hold on another day.
_outcomes = Recent[tuple[Outcome, bool]](max_entries=8192, max_size=32_000_000)


class PendingError(Exception):
    """A template has not been evaluated yet."""


def each_of(items: Iterable[Item], work: Callable[[Item], T]) -> list[T]:
    """Like `map`, but goes on past an item that is pending, so that the templates of the others are noted too."""
    results, is_pending = [], False
    for item in items:
        try:
            results.append(work(item))
        except PendingError:
            is_pending = True
    if is_pending:
        raise PendingError
    return results


class Templates:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._known: dict[Job, Outcome] = {}
        self._pending: dict[Job, None] = {}
        self._obstacle: str | None = None
        self._generation = generation()
        self._deadline = monotonic() + MAX_SECONDS

    def settled(self, work: Callable[[], T]) -> T:
        while True:
            with suppress(PendingError):
                return work()
            try:
                self._run_pending()
            except MissingProgramError as error:
                self._obstacle = str(error)

    def evaluate(self, template: str, data: dict[str, Any], path: str, folder: str, trail: Trail) -> str:
        """`path` is the file that holds the template, and `folder` the one from which it reads others."""
        if "{{" not in template:
            return template
        helpers = [each for each in self._tree.folders.get(folder, ()) if _is_helper(each)]
        trail.files.update(helpers)
        try:
            job = Job(template, json.dumps(data, ensure_ascii=False), tuple(map(self._tree.text, helpers)))
            job, outcome = self._answered(self._with_foreseen(job, folder, trail), data, folder, trail)
        except InputError as error:
            raise type(error)(f"{path}: {error}") from error
        trail.note_templates(
            path,
            (template, *job.helpers, *job.texts),
            lambda block: (values_named(data["Values"], block), files_named(self._tree, folder, block)),
        )
        if isinstance(outcome, Failure):
            raise trail.error(f"{path}: {outcome.message}")
        return outcome

    def _answered(self, job: Job, data: dict[str, Any], folder: str, trail: Trail) -> tuple[Job, str | Failure]:
        while isinstance(outcome := self._outcome(job), Question):
            function, _, argument = outcome.start.partition(" ")
            if function == "tpl":
                job = replace(job, texts=(*job.texts, _text_asked_for(outcome, job, data)))
                actions_in(job.texts[-1])
            elif digest_of(outcome.start) == outcome.digest:
                job = replace(job, answers=(*job.answers, self._answer(function, argument, folder, trail)))
            else:
                raise InputError(f"{function} was given a path that is too long.")
        return job, outcome

    def _outcome(self, job: Job) -> Outcome:
        if job not in self._known and (cached := _outcomes.find((self._generation, job))) is not None:
            self._known[job], is_lasting = cached
            if not is_lasting:
                note_transient()
        if job in self._known:
            return self._known[job]
        if self._obstacle:
            raise UnknownError(self._obstacle)
        self._pending[job] = None
        raise PendingError

    def _with_foreseen(self, job: Job, folder: str, trail: Trail) -> Job:
        """Answers the questions that can be read from the text, each of which would otherwise cost a run."""
        answers: dict[str, str] = {}
        texts: list[str] = []
        unread = [job.template, *job.helpers]
        while unread:
            for action in actions_in(unread.pop()):
                for function, argument in calls_in(action, FILE_FUNCTIONS):
                    if argument is None or f"{function} {argument}" in answers:
                        continue
                    # The call may lie in a branch that is not taken.
                    with suppress(InputError):
                        question, answer = self._answer(function, argument, folder, trail)
                        answers[question] = answer
                        if function == "readFile" and "tpl" in action.words and actions_in(text := json.loads(answer)):
                            texts.append(text)
                            unread.append(text)
        return replace(job, answers=tuple(answers.items()), texts=tuple(texts))

    def _answer(self, function: str, argument: str, folder: str, trail: Trail) -> tuple[str, str]:
        tree, question = self._tree, f"{function} {argument}"
        written = tree.joined(folder, argument)
        path = tree.resolve(written)
        if function == "readFile":
            trail.files |= files_behind(tree, written)
            return question, json.dumps(tree.text(path))
        if function in ("isFile", "isDir"):
            return question, json.dumps(path in (tree.files if function == "isFile" else tree.folders))
        if path not in tree.folders:
            raise InputError(f"There is no folder {path}.")
        entries = [{"Name": name, "IsDir": is_folder} for name, is_folder in sorted(set(_entries(tree, path)))]
        files = [posixpath.normpath(f"{argument}/{each['Name']}") for each in entries if not each["IsDir"]]
        return question, json.dumps(files if function == "readDir" else entries)

    def _run_pending(self) -> None:
        jobs, self._pending = list(self._pending), {}
        batches = [jobs[at : at + MAX_JOBS_IN_A_RUN] for at in range(0, len(jobs), MAX_JOBS_IN_A_RUN)]
        while batches:
            if monotonic() > self._deadline:
                self._obstacle = f"The helmfiles' templates took longer than {MAX_SECONDS} s."
                note_transient()
                return
            batch, earlier = batches.pop(), transients()
            outcomes = program.run(batch)
            self._known |= outcomes
            for job, outcome in outcomes.items():
                _outcomes.keep((self._generation, job), (outcome, transients() == earlier), len(repr((job, outcome))))
            if not outcomes:
                batches += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
            elif len(outcomes) < len(batch):
                # The jobs before the one that stopped the run are sound. They go last, so that they are not repeated.
                stop = batch.index(next(iter(outcomes)))
                batches.append([*batch[stop + 1 :], *batch[:stop]])


def _is_helper(path: str) -> bool:
    return posixpath.basename(path).startswith("_") and path.endswith(".tpl")


def _entries(tree: Tree, folder: str) -> Iterator[tuple[str, bool]]:
    for path in tree.under(folder):
        name, slash, _ = path.removeprefix(f"{folder}/").partition("/")
        yield name, bool(slash)


def _text_asked_for(question: Question, job: Job, data: dict[str, Any]) -> str:
    """A long text is known by its digest, among the files that the template has read and the values that it has."""
    files = (json.loads(answer) for _, answer in job.answers)
    for text in (question.start.removeprefix("tpl "), *files, *(value for _, value in leaves(data))):
        if isinstance(text, str) and digest_of(f"tpl {text}") == question.digest:
            return text
    raise UnknownError("It runs a long computed text with `tpl`, and that text may call a function that is never run.")
