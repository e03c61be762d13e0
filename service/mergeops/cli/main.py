"""Assembles the commands and turns errors into exit codes. Each command imports what it needs when it runs."""

import atexit
import copy
import gc
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import typer

from mergeops.cli import (
    action,
    apps,
    ask,
    audit,
    doctor,
    drift,
    evaluate,
    exact,
    investigate,
    plan,
    review,
    serve,
    setup,
    tools,
    verify,
)
from mergeops.cli.terminal import BAD_INPUT, UNFINISHED, load_settings, redactor_for, say, warn
from mergeops.core.errors import InputError, MergeopsError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
COMMANDS: dict[str, Callable[..., None]] = {
    "ask": ask.ask,
    "get": exact.get,
    "compare": exact.compare,
    "history": exact.history,
    "uses": exact.uses,
    "review": review.review,
    "apps": apps.apps,
    "plan": plan.plan,
    "apply": plan.apply,
    "drift": drift.drift,
    "verify": verify.verify,
    "investigate": investigate.investigate,
    "timeline": investigate.timeline,
    "guard": tools.guard,
    "setup": setup.setup,
    "doctor": doctor.doctor,
    "serve": serve.serve,
    "action": action.action,
    "eval": evaluate.evaluate,
    "operators": tools.operators,
    "mcp": tools.mcp,
}
for name, command in COMMANDS.items():
    app.command(name)(command)
app.add_typer(tools.playbooks_app, name="playbooks")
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
    # mergeops uses none, and looking for them reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        _app_for(sys.argv[1:2])()
    except Exception as error:
        warn(_redacted(f"mergeops: {error}" if isinstance(error, MergeopsError) else traceback.format_exc()))
        sys.exit(BAD_INPUT if isinstance(error, InputError) else UNFINISHED)


def _app_for(words: list[str]) -> typer.Typer:
    """With only the command that is named, since Typer works out the options of every one that it has."""
    if not (named := [each for each in app.registered_commands if each.name in words]):
        return app
    narrowed = copy.copy(app)
    narrowed.registered_commands, narrowed.registered_groups = named, []
    return narrowed


def _redacted(text: str) -> str:

    settings = None
    with suppress(InputError):
        settings = load_settings()
    return redactor_for(settings).text(text)
