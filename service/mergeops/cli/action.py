"""`mergeops action`"""

import os
import secrets
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.review import CoversOption, PlansOption, RenderedOption
from mergeops.cli.terminal import NEGATIVE_VERDICT, UNFINISHED, redactor_for, say, warn
from mergeops.core.errors import InputError
from mergeops.core.programs import ESSENTIAL, PROGRAMS

if TYPE_CHECKING:
    from mergeops.core.settings import Settings
    from mergeops.github.runner import WorkflowEvent
    from mergeops.jobs.action_run import ActionOutcome


def action(
    minutes: Annotated[float, typer.Option(min=0.01, max=1440, help="Give up, and say so, after this long.")] = 20,
    plans: PlansOption = None,
    rendered: RenderedOption = None,
    covers: CoversOption = None,
    cache: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", file_okay=False, help="A push to the default branch fills it, and other events read it."
        ),
    ] = None,
) -> None:
    """Handle the event of the GitHub Actions workflow that this is a step of."""
    from mergeops.apps.render import sandbox
    from mergeops.apps.supplied import SuppliedInputs
    from mergeops.core.settings import load_settings
    from mergeops.github.jobs import MergeGroup, Message, PullUpdate
    from mergeops.github.runner import read_event
    from mergeops.jobs.action_cache import use_cache
    from mergeops.jobs.action_run import ActionRun, ActionServices
    from mergeops.secrets.logs import configure_logging

    # The data directory's cache stays off, since other workflows on the runner could read and write it.
    settings = load_settings()
    if api_url := os.environ.get("GITHUB_API_URL"):
        settings = settings.model_copy(update={"github_api_url": api_url})
    event = read_event(redactor_for(settings))
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ""))
    inputs = SuppliedInputs.from_options(plans or (), rendered, covers or (), workspace)
    if inputs.inputs and isinstance(event.job, Message):
        raise InputError("Supply plans and manifests on `pull_request` or `merge_group`, which name their commit.")
    with tempfile.TemporaryDirectory(prefix="mergeops-", dir=os.environ.get("RUNNER_TEMP")) as data_dir:
        services = ActionServices(settings, event.repo, Path(data_dir), _workflow_token(settings, event))
        if inputs.inputs and isinstance(event.job, PullUpdate | MergeGroup):
            services.supplied = {event.job.head: inputs}
        if cache:
            use_cache(cache.absolute(), event.job, services.settings)
        configure_logging(services.redactor)
        sandbox.protect([Path(data_dir), *settings.private_paths()])
        # Reading the key now turns a mistake in it into an error here, not into a job that fails.
        _ = services.github
        # The log can quote a stranger, and the runner would obey the commands in it. Ours share its stream.
        warn(f"::stop-commands::{(resume := secrets.token_hex(16))}")
        outcome = ActionRun(services, event).run(minutes * 60)
        warn(f"::{resume}::")
    _show(outcome)
    if outcome.problems:
        raise typer.Exit(UNFINISHED)
    if outcome.review and outcome.review.check.conclusion == "failure":
        raise typer.Exit(NEGATIVE_VERDICT)


def _workflow_token(settings: "Settings", event: "WorkflowEvent") -> str | None:
    """None to act as the App. Runs for forks and for Dependabot get no secrets, so its key may be missing in those."""
    lacks_secrets = os.environ.get("GITHUB_ACTOR") == "dependabot[bot]" and not settings.github_private_key_file
    if (settings.github_app_id or settings.github_private_key_file) and not (event.is_read_only or lacks_secrets):
        return None
    if token := os.environ.get("GITHUB_TOKEN", "").strip():
        return token
    raise InputError("Set GITHUB_TOKEN, or else MERGEOPS_GITHUB_APP_ID and MERGEOPS_GITHUB_PRIVATE_KEY_FILE.")


def _show(outcome: "ActionOutcome") -> None:
    from mergeops.github.runner import add_to_summary, annotation
    from mergeops.report.comments import render

    missing = {} if outcome.skipped else {each: PROGRAMS[each] for each in ESSENTIAL if not shutil.which(each)}
    add_to_summary(render("action_run", outcome=outcome, missing=missing))
    for program, advice in missing.items():
        warn(annotation("warning", f"{program} is not on this runner's PATH. {advice}"))
    for finding in outcome.review.findings if outcome.review else ():
        place = {"file": finding.path, "line": finding.line} if finding.side == "head" else {}
        is_serious = finding.severity in ("high", "critical")
        warn(annotation("error" if is_serious else "warning", finding.message, title=finding.rule, **place))
    for problem in outcome.problems:
        warn(annotation("error", problem))
    if outcome.skipped:
        say(outcome.skipped)
