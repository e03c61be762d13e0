"""Runs the pipelines of an allowed line, one program at a time."""

import shlex
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from mergeops.core.errors import InputError
from mergeops.core.extension_settings import CommandSettings
from mergeops.kube.live import Live
from mergeops.secrets.redactor import Redactor
from mergeops.tools.commands.kubectl import Kubectl
from mergeops.tools.commands.process import Finished, Runner
from mergeops.tools.guard.shell import Pipeline
from mergeops.tools.structured import redacted_output

# Unless the settings say otherwise, a program may not take the machine's own cloud identity, prompt or install.
DEFAULTS = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_PAGER": "",
    "AZURE_CORE_COLLECT_TELEMETRY": "false",
    "AZURE_EXTENSION_USE_DYNAMIC_INSTALL": "no",
    "CLOUDSDK_CORE_CHECK_GCE_METADATA": "false",
    "CLOUDSDK_CORE_DISABLE_PROMPTS": "1",
}


def run_pipelines(
    pipelines: Sequence[Pipeline], settings: CommandSettings, live: Live, cluster: str | None, redactor: Redactor
) -> Iterator[tuple[str, Finished]]:
    """Each that ran, as a source for evidence, and its result. If any is refused, none runs."""
    reads = [each.commands[0] for each in pipelines]
    if off := next((program for program, *_ in reads if program not in settings.programs), None):
        raise InputError(f"{off} is not turned on for this repository. These are: {', '.join(settings.programs)}")
    kubectls = [Kubectl(words, live, cluster) if program == "kubectl" else None for program, *words in reads]
    env, status = DEFAULTS | settings.environment(), 0
    with tempfile.TemporaryDirectory(prefix="mergeops-", ignore_cleanup_errors=True) as scratch:
        runner = Runner(Path(scratch))
        for pipeline, kubectl in zip(pipelines, kubectls, strict=True):
            if pipeline.condition == ("after_success" if status else "after_failure"):
                continue
            read, *filters = pipeline.commands
            done = kubectl.run(runner, env, redactor) if kubectl else runner.run(read, env)
            done = _filtered(done, filters, runner, redactor)
            status, line = done.status, " | ".join(map(shlex.join, pipeline.commands))
            yield f"{kubectl.cluster}: {line}" if kubectl else line, done


def _filtered(read: Finished, filters: Sequence[Sequence[str]], runner: Runner, redactor: Redactor) -> Finished:
    """Redaction comes first, since a filter can cut or encode a secret past recognition."""
    done = Finished(read.status, redacted_output(read.out, redactor), read.err)
    for argv in filters:
        # Counting the lines of a read that failed would give a confident 0. grep's 1 only means that none matched.
        if read.status or done.status > 1:
            break
        step = runner.run(argv, {}, done.out)
        done = Finished(step.status, step.out, done.err + step.err)
    return done
