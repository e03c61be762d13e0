"""Judges a command line: every pipeline must be one cloud read, followed by any number of filters."""

from dataclasses import dataclass, field

from mergeops.tools.guard import aws, az, filters, gcloud, kubectl
from mergeops.tools.guard.refusal import RefusedError, Why, by_name
from mergeops.tools.guard.shell import Pipeline, parse

READERS = {"aws": aws.check, "az": az.check, "gcloud": gcloud.check, "kubectl": kubectl.check}
# These only improve the reason: any program that is neither a reader nor a filter is refused.
REFUSED_PROGRAMS = by_name(
    {
        Why.RUNS: """. awk bash builtin command dash eval exec find fish ksh nice node nohup perl python python3 ruby
            sed sh source ssh sudo time timeout watch xargs zsh""",
        Why.DOWNLOADS: "apk apt apt-get brew curl dnf git npm npx pip pip3 wget yum",
        Why.LOCAL_FILE: "cat chmod cp dd less ls mkdir mv rm tee touch",
        Why.ENVIRONMENT: "env printenv set",
        Why.CONTENTS: "bq gsutil mysql psql",
    }
)


@dataclass(frozen=True)
class Verdict:
    """Whether a command line is an allowed read, and why."""

    allowed: bool
    reason: str
    pipelines: list[Pipeline] = field(default_factory=list)
    """Exactly what was checked, to be run without a shell. Empty when refused."""


def judge(command: str) -> Verdict:
    try:
        pipelines = parse(command)
        for pipeline in pipelines:
            for position, (program, *words) in enumerate(pipeline.commands):
                _check(program, words, follows_pipe=position > 0)
    except RefusedError as refusal:
        return Verdict(allowed=False, reason=str(refusal))
    return Verdict(allowed=True, reason="Every part is a read on the allow-list.", pipelines=pipelines)


def _check(program: str, words: list[str], *, follows_pipe: bool) -> None:
    if program in READERS:
        READERS[program](words)
        if follows_pipe:
            raise RefusedError(program, Why.PIPED_INTO)
    elif program in filters.FILTERS:
        filters.check(program, words)
        if not follows_pipe:
            raise RefusedError(program, Why.NO_INPUT)
    else:
        raise RefusedError(program, Why.PATH if "/" in program else REFUSED_PROGRAMS.get(program, Why.UNLISTED))
