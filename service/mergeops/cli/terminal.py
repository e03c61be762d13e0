"""What the commands share: options, exit codes, and printing."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from mergeops.core.settings import Settings
    from mergeops.flows.services import Services
    from mergeops.secrets.redactor import Redactor

NEGATIVE_VERDICT = 1
BAD_INPUT = 2
UNFINISHED = 3

RepoOption = Annotated[
    Path | None,
    typer.Option("--repo", metavar="DIR", help="Read this folder's HEAD commit.", show_default="this checkout"),
]
ContextOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="A context of your kubeconfig.", show_default="the current one")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]

# A file's text could otherwise move the cursor or retitle the window.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", *, bold: bool = False, dim: bool = False, color: str | None = None) -> None:
    typer.secho(CONTROL_CHARACTERS.sub("\ufffd", text), bold=bold or None, dim=dim or None, fg=color)


def warn(text: str) -> None:
    typer.echo(CONTROL_CHARACTERS.sub("\ufffd", text), err=True)


def say_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2))


def load_settings() -> "Settings":
    """This and `load_services` import what they need when they are called, so that `--help` stays quick.

    From here on, the process uses the cache that the settings describe.
    """
    from mergeops.core import results, settings

    loaded = settings.load_settings()
    results.keep_on_disk(loaded.data_dir, loaded.cache_megabytes)
    return loaded


def load_services() -> "Services":
    from mergeops.flows.services import Services

    return Services(load_settings())


def redactor_for(settings: "Settings | None") -> "Redactor":
    from mergeops.secrets.redactor import Redactor

    return Redactor(settings.secrets() if settings else [])
