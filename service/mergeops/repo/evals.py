"""An eval file: questions about a repository, each with what a right answer holds."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    StringConstraints,
    TypeAdapter,
    ValidationInfo,
    model_validator,
)

from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.typed_yaml import TypedYaml
from mergeops.core.yaml_mistakes import Location, did_you_mean
from mergeops.repo.commands import git
from mergeops.repo.playbooks import Playbooks
from mergeops.repo.search.query import MAX_QUESTION_CHARS
from mergeops.repo.snapshot import File, Snapshot

MAX_FILE_BYTES = 2_000_000
MAX_QUESTIONS = 2000
NO_PLAYBOOK = "none"
PLACE = re.compile(r"(?P<path>.+?)(?:(?:: ?L?|#L)(?P<start>\d{1,9})(?: ?[-\u2013] ?L?(?P<end>\d{1,9}))?)?")


@dataclass(frozen=True)
class UnderTest:
    snapshot: Snapshot
    playbooks: Playbooks


@dataclass(frozen=True)
class ExpectedPlace:
    """A file, or some of its lines."""

    path: str
    lines: range | None

    def __str__(self) -> str:
        if not self.lines:
            return self.path
        return f"{self.path}:{self.lines[0]}" + (f"-{self.lines[-1]}" if len(self.lines) > 1 else "")


def _place(typed: object, info: ValidationInfo) -> ExpectedPlace:
    if not isinstance(typed, str) or not (found := PLACE.fullmatch(typed.strip())):
        raise ValueError("write PATH, PATH:LINE or PATH:FIRST-LAST, with no space after the colon")
    path, lines = posixpath.normpath(found["path"].replace("\\", "/")).lstrip("/"), None
    if found["start"]:
        lines = range(int(found["start"]), int(found["end"] or found["start"]) + 1)
        if not lines or not lines[0]:
            raise ValueError(f"{typed} names no lines; they count from 1, and the lower comes first")
    return _existing(ExpectedPlace(path, lines), info.context.snapshot) if info.context else ExpectedPlace(path, lines)


def _existing(place: ExpectedPlace, snapshot: Snapshot) -> ExpectedPlace:
    try:
        path, length = snapshot.file(place.path).path, len(snapshot.lines(place.path))
    except InputError as error:
        raise ValueError(str(error).rstrip(".") + did_you_mean(place.path, snapshot.files)) from None
    if place.lines and place.lines[-1] > length:
        raise ValueError(f"{place} is past the end of the file, which has {length} lines")
    return ExpectedPlace(path, place.lines)


def _playbook(typed: str, info: ValidationInfo) -> str:
    name = typed.lower().removeprefix("playbooks/").removesuffix(".md")
    if info.context and name not in (known := [NO_PLAYBOOK, *info.context.playbooks.by_name]):
        fix = did_you_mean(name, known) or "; commit it, and see `mergeops playbooks list`"
        raise ValueError(f"there is no playbook {name} at commit {info.context.snapshot.commit[:7]}{fix}")
    return name


def _alone(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _one_phrase(value: Any) -> Any:
    """`14 days` is one fact. `14, staging` could be two, and is left to be refused."""
    return [value] if isinstance(value, str) and ", " not in value else value


def _says_something(fact: str) -> str:
    if not re.sub(r"\*\*|[`\s]", "", fact):
        raise ValueError("a fact cannot be empty")
    return fact


Question = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_CHARS),
    # The wording picks the model, and text from a web page must pick the same one.
    AfterValidator(lambda text: text.replace("\xa0", " ")),
]
Fact = Annotated[str, StringConstraints(strip_whitespace=True), AfterValidator(_says_something)]
AnyFact = Annotated[list[Fact], BeforeValidator(_alone), Field(min_length=1)]
AnyPlace = Annotated[
    list[Annotated[ExpectedPlace, PlainValidator(_place)]], BeforeValidator(_alone), Field(min_length=1)
]


class Expectation(BaseModel):
    """Each item of `facts` and `citations` must be met. An item that is a list is met by any one of its own."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    question: Question
    facts: Annotated[list[AnyFact], BeforeValidator(_one_phrase)] = []
    never: Annotated[list[Fact], BeforeValidator(_one_phrase)] = []
    citations: Annotated[list[AnyPlace], BeforeValidator(_one_phrase)] = []
    playbook: Annotated[str, AfterValidator(_playbook)] | None = None
    refuse: bool = False

    @model_validator(mode="after")
    def _can_pass_and_can_fail(self) -> Self:
        if self.refuse and (self.facts or self.citations):
            raise ValueError("a question that should be refused cannot also expect facts or citations")
        if not (self.facts or self.never or self.citations or self.playbook or self.refuse):
            raise ValueError("nothing is expected of this question; add facts, citations, never, playbook or refuse")
        return self


class _Opening(Expectation):
    follow_ups: list[Expectation] = []


class _EvalFile(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    questions: list[_Opening]


@dataclass(frozen=True)
class Case:
    line: int
    expected: Expectation
    follows_up: bool
    """It is asked in the thread of the case before it."""


def parse_evals(content: bytes, name: str, under_test: UnderTest | None = None) -> list[Case]:
    """With a repository, a file, line or playbook that is expected and is not there is the file's mistake."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than {MAX_FILE_BYTES // 1_000_000} MB.")
    file = TypedYaml(content, name)
    cases = []
    if root := file.document():
        is_wrapped = isinstance(root, yaml.MappingNode) and any(key.value == "questions" for key, _ in root.value)
        wanted: Any = _EvalFile if is_wrapped else list[_Opening]
        read: Any = file.read(root, wanted, TypeAdapter(wanted), under_test)
        cases = list(_cases(file, read.questions, ("questions",)) if is_wrapped else _cases(file, read, ()))
    if not 1 <= len(cases) <= MAX_QUESTIONS:
        raise InputError(f"{name} must list between 1 and {MAX_QUESTIONS:,} questions.")
    return cases


def _cases(file: TypedYaml, openings: list[_Opening], location: Location) -> Iterator[Case]:
    for index, opening in enumerate(openings):
        yield Case(file.line_of((*location, index)), opening, follows_up=False)
        for position, each in enumerate(opening.follow_ups):
            yield Case(file.line_of((*location, index, "follow_ups", position)), each, follows_up=True)


class WithoutAnswers(Snapshot):
    """A commit with its eval files left out, in its history too, so that nothing can look the answers up."""

    def __init__(self, snapshot: Snapshot, hidden: frozenset[str]) -> None:
        super().__init__(snapshot.directory, snapshot.commit, snapshot.redactor, snapshot.source)
        self._whole, self.hidden = snapshot, hidden

    @classmethod
    def of(cls, snapshot: Snapshot, running: Path) -> Self:
        """The file that is being run is left out whatever was committed under its name."""
        candidates = [each for each in snapshot.files.values() if each.path.lower().endswith((".yaml", ".yml"))]
        found = {each.path for each, content in snapshot.scan(candidates) if _is_eval_file(content)}
        with suppress(ValueError):
            found.add(running.resolve().relative_to(snapshot.directory).as_posix())
        return cls(snapshot, frozenset(name for path in found for name in _names_in_history(snapshot, path)))

    @cached_property
    def files(self) -> dict[str, File]:
        return {path: file for path, file in self._whole.files.items() if path not in self.hidden}

    def at(self, revision: str) -> Snapshot:
        return WithoutAnswers(self._whole.at(revision), self.hidden)


def _is_eval_file(content: bytes) -> bool:
    if b"question" in content:
        with suppress(InputError):
            return bool(parse_evals(content, ""))
    return False


def _names_in_history(snapshot: Snapshot, path: str) -> list[str]:
    listing = ("--follow", "--name-only", "--relative", "--format=", "-z")
    return list(filter(None, git(snapshot.directory, "log", *listing, snapshot.commit, "--", path).split("\0")))
