"""Assembles the commands and turns errors into exit codes. Each command imports what it needs when it runs."""

import atexit
import gc
import sys
import traceback
from contextlib import suppress
from typing import Annotated

import typer

from mergeops.cli import (
    action,
    apps,
    ask,
    audit,
    doctor,
    evaluate,
    guard,
    investigate,
    operators,
    plan,
    playbooks,
    review,
    serve,
    setup,
)
from mergeops.cli.terminal import BAD_INPUT, UNFINISHED, say, warn
from mergeops.core.errors import InputError, MergeopsError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(ask.ask)
app.command()(review.review)
app.command()(apps.apps)
app.command()(plan.plan)
app.command()(plan.apply)
app.command()(investigate.investigate)
app.command()(investigate.timeline)
app.command()(guard.guard)
app.command()(setup.setup)
app.command()(doctor.doctor)
app.command()(serve.serve)
app.command()(action.action)
app.command("eval")(evaluate.evaluate)
app.command()(operators.operators)
app.command()(operators.mcp)
app.add_typer(playbooks.app, name="playbooks")
app.add_typer(audit.app, name="audit")


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        say(f"mergeops {version('mergeops')}")
        raise typer.Exit


@app.callback()
def main_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Ask in an issue. Get reviewed in a pull request. Merge to apply."""


def run() -> None:
    # Imports and parsing make many objects and almost no cycles; the default collects far too often, and again at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app()
    except Exception as error:
        warn(_redacted(f"mergeops: {error}" if isinstance(error, MergeopsError) else traceback.format_exc()))
        sys.exit(BAD_INPUT if isinstance(error, InputError) else UNFINISHED)


def _redacted(text: str) -> str:
    from mergeops.core.settings import load_settings
    from mergeops.secrets.redactor import Redactor

    configured: list[str] = []
    with suppress(InputError):
        configured = load_settings().secrets()
    return Redactor(configured).text(text)
