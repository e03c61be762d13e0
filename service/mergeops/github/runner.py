"""What a runner of GitHub Actions tells a step, and how the step answers."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from mergeops.core.errors import InputError
from mergeops.github.jobs import Job
from mergeops.github.webhooks import PullEvent, job_for
from mergeops.secrets.redactor import Redactor

AnnotationLevel = Literal["notice", "warning", "error"]


@dataclass(frozen=True)
class WorkflowEvent:
    name: str
    repo: str
    job: Job | None
    sender: str = ""
    """Known for a pull request only."""
    is_read_only: bool = False
    """It is a fork's `pull_request`, for which GitHub gives no secrets and a token that cannot write."""


def read_event(redactor: Redactor) -> WorkflowEvent:
    name, path, repo = map(_required, ("GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH", "GITHUB_REPOSITORY"))
    webhook = "pull_request" if name == "pull_request_target" else name
    try:
        body = Path(path).read_text("utf-8-sig").encode()
        job = job_for(webhook, f"run-{os.environ.get('GITHUB_RUN_ID', 'local')}", body, redactor)
        pulled = PullEvent.model_validate_json(body) if webhook == "pull_request" else None
    except ValidationError as error:
        first = error.errors()[0]
        problem = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
        raise InputError(f"{path} holds no {name} event: {problem}") from None
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read GITHUB_EVENT_PATH: {error}") from error
    if job and job.repo != repo.lower():
        raise InputError(f"The event is from {job.repo}, but GITHUB_REPOSITORY is {repo}.")
    if not pulled:
        return WorkflowEvent(name, repo.lower(), job)
    sender = pulled.sender.login if pulled.sender else ""
    return WorkflowEvent(name, repo.lower(), job, sender, name == "pull_request" and pulled.pull_request.is_from_fork)


def annotation(level: AnnotationLevel, message: str, **properties: object) -> str:
    """The line that makes the runner show a message, at a `file` and `line` if it is given those."""
    listed = ",".join(f"{name}={_escaped(str(value), ':,')}" for name, value in properties.items())
    return f"::{level}{' ' * bool(listed)}{listed}::{_escaped(message)}"


def add_to_summary(markdown: str) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8") as summary:
            summary.write(f"{markdown}\n")


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", text)


def _required(variable: str) -> str:
    if value := os.environ.get(variable):
        return value
    raise InputError(f"{variable} is not set. `mergeops action` runs as a step of a GitHub Actions workflow.")
