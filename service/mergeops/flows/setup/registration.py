"""One run of the manifest flow: the form that goes to GitHub, the answer that comes back, and what is left to do."""

import json
import os
import secrets
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import parse_qsl

from mergeops.core.errors import InputError, MergeopsError, TransientError
from mergeops.flows.setup.choices import Choices
from mergeops.flows.setup.folder import Stored, store
from mergeops.flows.setup.proposal import ConfigProposal
from mergeops.github.checks import PLAN_CHECK
from mergeops.github.manifest import CreatedApp, convert, manifest
from mergeops.github.profile import apps_url

RESUMING = "If GitHub made the App, run this again within the hour with --code and the browser address's `code`."
NEW_SECRETS = "generate a private key and set a webhook secret at {}, or delete the App there and start again"


@dataclass(frozen=True)
class Registration:
    choices: Choices
    webhook_url: str
    state: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    """Without it, any web page could hand this process the code of a stranger's App."""

    def form(self, redirect_url: str) -> str:
        """GitHub takes a manifest only as a form, from a browser that is signed in."""
        choices = self.choices
        action = f"{apps_url(choices.api_url, choices.organization)}/new?state={self.state}"
        described = manifest(choices.name, choices.homepage, self.webhook_url, redirect_url)
        # In single quotes, the JSON's own can stay, which keeps the page short enough to copy.
        value = escape(json.dumps(described, separators=(",", ":")), quote=False).replace("'", "&#39;")
        return (
            f"<form method=post action=\"{escape(action)}\"><input type=hidden name=manifest value='{value}'>"
            "<button>Continue to GitHub</button></form>"
        )

    def is_own(self, address: str) -> bool:
        return secrets.compare_digest(_parameter(address, "state").encode(), self.state.encode())

    def code_in(self, address: str) -> str:
        if not (code := _parameter(address, "code")):
            raise InputError("That address has no `code`. It is the one that the browser shows after GitHub's page.")
        if not self.is_own(address):
            raise InputError("That address is not from this run of `mergeops setup`: its `state` differs.")
        return code


def claim(code: str, choices: Choices, folder: Path) -> tuple[CreatedApp, Stored]:
    """Trades the code for the App's secrets, and keeps them."""
    try:
        app = convert(choices.api_url, code)
    except TransientError as error:
        raise MergeopsError(f"{error}\n{RESUMING}") from None
    except InputError as error:
        remedy = NEW_SECRETS.format(apps_url(choices.api_url, choices.organization))
        raise InputError(f"{error}\nA code works once, and for an hour. If the App exists, {remedy}.") from None
    try:
        return app, store(folder, app, choices)
    except OSError as error:
        remedy = NEW_SECRETS.format(app.settings_url(choices.api_url))
        raise MergeopsError(
            f"The App's secrets could not be kept in {folder}: {error.strerror}. Now {remedy}."
        ) from None


def _parameter(address: str, name: str) -> str:
    return dict(parse_qsl(address.strip().partition("?")[2].partition("#")[0])).get(name, "")


def next_steps(app: CreatedApp, choices: Choices, stored: Stored, proposal: ConfigProposal | None) -> Iterator[str]:
    settings_url = app.settings_url(choices.api_url)
    if foreign := choices.out_of_reach(app.owner.login):
        yield (
            f"The App belongs to {app.owner.login}, so it cannot be installed on {', '.join(foreign)}. "
            f"Transfer it to that owner: {settings_url}/advanced"
        )
    yield f"Install the App on {', '.join(choices.repos) or 'your repositories'}: {app.install_url}"
    if not choices.repos:
        yield f"List them as `repos` in {stored.settings_file}. Until then, every request is refused."
    if not app.webhook_secret:
        yield f"GitHub gave no webhook secret. Set one at {settings_url}, and in {stored.settings_file}."
    if not proposal:
        yield "In a checkout of each repository, run `mergeops setup --config-only` for a config to start from."
    elif proposal.text:
        saving = "" if proposal.written_to else "Save the config with `mergeops setup --config-only --write`. "
        yield f"{saving}Look over .github/mergeops.yaml, and merge it. It is optional."
    overriding = [name for key in stored.keys if os.environ.get(name := f"MERGEOPS_{key.upper()}")]
    commands = [
        *([f"unset {' '.join(overriding)}  # these would win over the file"] if overriding else []),
        f"export MERGEOPS_SETTINGS_FILE={shlex.quote(str(stored.settings_file))}",
        "mergeops serve",
    ]
    yield "\n".join(
        ["Start the server behind the webhook's address. For a model, set ANTHROPIC_API_KEY too.", *commands]
    )
    yield "Comment `/mergeops help` on an issue."
    yield f"On the default branch, require pull requests and the {PLAN_CHECK} check."
    yield "Run `mergeops doctor`, with the server's settings."
