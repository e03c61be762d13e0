"""One run of the manifest flow: the form that goes to GitHub, and the answer that comes back."""

import json
import secrets
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import parse_qsl

from mergeops.core.errors import InputError, MergeopsError, TransientError
from mergeops.flows.setup.choices import Choices
from mergeops.flows.setup.folder import Stored, store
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
