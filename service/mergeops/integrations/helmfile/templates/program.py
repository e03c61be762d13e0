"""Runs Helmfile on a helmfile of mergeops' own, whose values are the results of some templates.

A template can get a file, or have a computed text run as a template, only by asking a question such as
`readFile a.txt`. Its job brings the answers. An open question ends the run, and the caller answers it for the next.
"""

import hashlib
import re
import secrets
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from json import dumps

from mergeops.apps.documents import load_mapping
from mergeops.apps.render import sandbox, unstable
from mergeops.core import results
from mergeops.integrations.helmfile.templates.stand_ins import REPLACED_FUNCTIONS, rewritten
from mergeops.repo.snapshot import decode

TIMEOUT_SECONDS = 30
# A question comes back in an error message, which the sandbox cuts short.
MAX_QUESTION_BYTES = 400
PREFIX_ENTRY = "the prefix of Helmfile's templates"
END_OF_HELPERS = "<end of helpers>"
NEEDS_REWRITING = rf"\b({'|'.join(REPLACED_FUNCTIONS)})\b"

PLACE = re.compile(r"""template: stringTemplate:(\d+)(?::\d+)?: (?:executing "[^"]*" at <.*?>: )?""")


@dataclass(frozen=True)
class Job:
    template: str
    data: str
    """JSON."""
    helpers: tuple[str, ...]
    """The texts of the `_*.tpl` files beside it."""
    answers: tuple[tuple[str, str], ...] = ()
    """Questions about files, each with its answer in JSON."""
    texts: tuple[str, ...] = ()
    """The computed texts that it may run with `tpl`."""


@dataclass(frozen=True)
class Question:
    digest: str
    start: str
    """All of it, unless it is long."""


@dataclass(frozen=True)
class Failure:
    message: str


Outcome = str | Question | Failure


def digest_of(question: str) -> str:
    return hashlib.sha256(question.encode()).hexdigest()


def run(jobs: Sequence[Job]) -> dict[Job, Outcome]:
    """The results of all the jobs, or else the outcome of the one that stopped the run. Empty if that is not known."""
    # A template that knew the names of those defined here could call them. So no template ever gets to see this.
    # It is remembered because it is part of the input, by which the output is found again. Anyone could read
    # it from a shared cache, so there each run makes its own.
    prefix = results.remembered(PREFIX_ENTRY, lambda: f"m{secrets.token_hex(8)}", lambda: not results.is_shared())
    named_jobs = [(job, f"{prefix}-{number}") for number, job in enumerate(jobs)]
    lines = [f'- "{_call(job, name)}"' for job, name in named_jobs]
    state = "\n".join(["values:", "- results:", *(f"  {line}" for line in lines), "releases: []"])
    definitions = "".join(text for job, name in named_jobs for text in _definitions(job, name))
    try:
        output = sandbox.run(
            ["helmfile", "print-env"],
            {"helmfile.yaml.gotmpl": state.encode(), "_definitions.tpl": definitions.encode()},
            variables={"HELMFILE_DISABLE_INSECURE_FEATURES": "true", "HELMFILE_UPGRADE_NOTICE_DISABLED": "true"},
            seconds=TIMEOUT_SECONDS,
            may_run=("helm",),  # Helmfile asks it for its version.
            needs_confinement=True,
            is_lasting=not any(map(_reads_clock, jobs)),
        )
    except sandbox.RenderError as error:
        named = re.search(rf"{prefix}-(\d+)", str(error))
        stopped = jobs[int(named[1])] if named else jobs[0] if len(jobs) == 1 else None
        return {stopped: _outcome_of(str(error), stopped, prefix)} if stopped else {}
    encoded = load_mapping(output)["values"]["results"]
    return {job: decode(b64decode(each.removeprefix("="))) for job, each in zip(jobs, encoded, strict=True)}


def _reads_clock(job: Job) -> bool:
    """With `tpl`, a template may run any text that it is given."""
    texts = (job.template, job.data, *job.helpers, *job.texts, *(answer for _, answer in job.answers))
    return any(unstable.reads_clock(each.encode()) for each in texts)


def _call(job: Job, name: str) -> str:
    """The `=` keeps a result that happens to look like a number a string."""
    template, data = _literal(rewritten(job.template, name)), _literal(job.data)
    return "=" + _actions(
        f"$data := fromYaml {data}",
        '$_ := set $data "StateValues" $data.Values',
        f"$job := list {template} $data",
        f'include "{name}.run" $job | b64enc',
    )


def _definitions(job: Job, name: str) -> Iterator[str]:
    # The helpers come first. After a computed text that leaves a string open, their own strings would be read as code.
    helpers = _literal("".join(rewritten(each, name) + END_OF_HELPERS for each in job.helpers))
    yield _define(f"{name}.run", f'tpl (print {helpers} (first .)) (last .) | splitList "{END_OF_HELPERS}" | last')
    if not any(re.search(NEEDS_REWRITING, each) for each in (job.template, *job.helpers)):
        return
    yield _define(
        f"{name}.tpl",
        "$text := first .",
        f'if and (contains "{{{{" $text) (regexMatch `{NEEDS_REWRITING}` $text)',
        f'$text = print "tpl " $text | include "{name}.ask" | fromJson',
        "end",
        f'list $text (last .) | include "{name}.run"',
    )
    texts = ((f"tpl {each}", dumps(rewritten(each, name))) for each in job.texts)
    table = " ".join(f'"{digest_of(question)}" {_literal(answer)}' for question, answer in (*job.answers, *texts))
    yield _define(
        f"{name}.ask",
        f"with sprigGet (dict {table}) (sha256sum .)",
        ".",
        "else",
        f'printf "{name} asks %s %s" (sha256sum .) (trunc {MAX_QUESTION_BYTES} . | b64enc) | fail',
        "end",
    )


def _define(name: str, *actions: str) -> str:
    return _actions(f'define "{name}"', *actions, "end")


def _actions(*actions: str) -> str:
    return "".join(f"{{{{ {each} }}}}" for each in actions)


def _literal(text: str) -> str:
    return f'(b64dec "{b64encode(text.encode()).decode()}")'


def _outcome_of(message: str, job: Job, prefix: str) -> Outcome:
    job_name = rf"{prefix}-\d+"
    if question := re.search(rf"{job_name} asks (\w+) (\S+)$", message):
        return Question(question[1], decode(b64decode(question[2])))
    own = message.partition("error calling tpl: ")[2]
    places = list(PLACE.finditer(own))
    if not places:
        return Failure(re.sub(job_name, "", message))
    line = int(places[0][1]) - sum(each.count("\n") for each in job.helpers)
    cause = re.sub(job_name, "", own[places[-1].end() :])
    return Failure(f"line {line}: {cause}" if line > 0 else cause)
