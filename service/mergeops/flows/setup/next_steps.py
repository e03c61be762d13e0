"""What is left to do once the App exists."""

import os
import shlex
from collections.abc import Iterator

from mergeops.flows.check_runs import PLAN_CHECK
from mergeops.flows.setup.choices import Choices
from mergeops.flows.setup.folder import Stored
from mergeops.flows.setup.proposal import Proposal
from mergeops.github.manifest import CreatedApp


def next_steps(app: CreatedApp, choices: Choices, stored: Stored, proposal: Proposal | None) -> Iterator[str]:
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
