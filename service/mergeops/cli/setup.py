"""`mergeops setup`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.terminal import (
    JsonOption,
    RepoOption,
    load_settings,
    redactor_for,
    say,
    say_json,
    warn,
)
from mergeops.core.errors import InputError

if TYPE_CHECKING:
    from mergeops.flows.setup.choices import Choices
    from mergeops.flows.setup.proposal import ConfigProposal
    from mergeops.flows.setup.registration import Registration


def setup(
    webhook_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where GitHub will reach `mergeops serve`.")
    ] = None,
    org: Annotated[
        str | None, typer.Option(metavar="LOGIN", help="The organisation that will own the App.", show_default="you")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The App's name.", show_default="mergeops-OWNER")] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="OWNER/NAME", help="A repository to serve; repeat it.", show_default="the origin"),
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--dir", metavar="DIR", help="For the key and the settings.", show_default="~/.config/mergeops"),
    ] = None,
    github_api_url: Annotated[
        str | None, typer.Option(metavar="URL", help="For Enterprise Server, https://HOST/api/v3.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Use a browser on another machine.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Of the local page.", show_default="a free one")] = 0,
    code: Annotated[str | None, typer.Option(help="Finish a setup that broke off after GitHub made the App.")] = None,
    config_only: Annotated[bool, typer.Option("--config-only", help="Only propose the repository's config.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Save the config as .github/mergeops.yaml.")] = False,
    repo: RepoOption = None,
    as_json: JsonOption = False,
) -> None:
    """Create the GitHub App, keep its secrets, and propose a config for the repository."""
    from mergeops.flows.setup.choices import choose, webhook_address
    from mergeops.flows.setup.folder import default_folder, prepare
    from mergeops.flows.setup.proposal import propose
    from mergeops.flows.setup.registration import Registration, claim, next_steps
    from mergeops.github.manifest import require_api
    from mergeops.repo.snapshot import Snapshot

    settings = load_settings()
    checkout = Snapshot.local_if_any(repo, redactor_for(settings), is_needed=config_only or write)
    if checkout and config_only:
        alone = propose(checkout, settings, write=write)
        if as_json:
            say_json({"config": alone.model_dump(mode="json")})
        else:
            _print_config(alone)
        return

    api_url = github_api_url or settings.github_api_url
    choices = choose(name=name, organization=org, api_url=api_url, allowed=allow or [], checkout=checkout)
    hook_url = None if code else webhook_address(webhook_url or _ask_for_webhook_url(), choices.api_url)
    folder = prepare(folder or default_folder())
    proposal = propose(checkout, settings, write=write) if checkout else None
    if hook_url:
        require_api(choices.api_url)
        registration = Registration(choices, hook_url)
        _announce(choices)
        code = _code_by_paste(registration) if no_browser else _code_by_browser(registration, port)
    app, stored = claim((code or "").strip(), choices, folder)

    steps = list(next_steps(app, choices, stored, proposal))
    if as_json:
        files = {"key_file": str(stored.key_file), "settings_file": str(stored.settings_file)}
        created = {"id": app.id, "slug": app.slug, "owner": app.owner.login, "install_url": app.install_url}
        say_json(
            {"app": created, **files, "config": proposal and proposal.model_dump(mode="json"), "next_steps": steps}
        )
        return
    say(f"Created the GitHub App {app.slug}.", bold=True)
    say(f"  Its key:      {stored.key_file}\n  Its settings: {stored.settings_file}")
    if proposal:
        say("\nConfig", bold=True)
        _print_config(proposal)
    say("\nNext", bold=True)
    for number, step in enumerate(steps, 1):
        say(f"  {number}. {step}".replace("\n", "\n       "))


def _ask_for_webhook_url() -> str:
    if not sys.stdin.isatty():
        raise InputError(
            "Give --webhook-url, the address at which GitHub will reach the server. It need not answer yet, and can be "
            "changed later. For the repository's config alone, give --config-only."
        )
    return str(typer.prompt("At which address will GitHub reach the server? It can be changed later", err=True))


def _announce(choices: "Choices") -> None:
    warn(f"Creating the GitHub App {choices.name} for {choices.organization or 'your personal account'}.")
    if not choices.organization:
        warn("It can serve only your own repositories. For an organisation's, stop here and give --org.")


def _code_by_browser(registration: "Registration", port: int) -> str:
    import webbrowser

    from mergeops.github.manifest import CODE_SECONDS
    from mergeops.web.setup_page import SetupPage

    with SetupPage(registration, port) as page:
        warn(f"\nOpen this if no browser does:\n  {page.url}")
        warn("If there is none on this machine, stop here and give --no-browser. Waiting for GitHub…")
        webbrowser.open(page.url)
        return page.wait_for_code(CODE_SECONDS)


def _code_by_paste(registration: "Registration") -> str:
    from mergeops.flows.setup.registration import RESUMING
    from mergeops.web.setup_page import portable_page

    warn(f"\nPaste this whole line into the address bar of a browser, anywhere:\n\n{portable_page(registration)}\n")
    warn("After GitHub's page, the browser fails to open an address at 127.0.0.1. Paste that address here:")
    for line in filter(str.strip, sys.stdin):
        try:
            return registration.code_in(line)
        except InputError as error:
            warn(f"{error} Try again:")
    raise InputError(f"No address was pasted. {RESUMING}")


def _print_config(proposal: "ConfigProposal") -> None:
    if proposal.text and not proposal.written_to:
        # Nothing but the file, so that it can be redirected. Its comments hold the decisions.
        say(proposal.text.rstrip())
        return
    say(
        f"Wrote {proposal.written_to}."
        if proposal.written_to
        else "The repository has a config, which is left as it is."
    )
    say(proposal.summary)
    for decision in proposal.decisions:
        say(f"To decide: {decision.text}")
