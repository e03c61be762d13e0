"""Checks that the App, and each of its installations, has the rights that mergeops uses and no others."""

from collections.abc import Iterator

from pydantic import ValidationError

from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.settings import Settings
from mergeops.flows.doctor.results import Result, failed, ok, warning
from mergeops.flows.listing import listed
from mergeops.github.api import GitHubError
from mergeops.github.app import GitHubApp
from mergeops.github.needs import Difference, compare_events, compare_permissions
from mergeops.github.profile import Installation, installations, profile

API_URL_FIX = "Correct MERGEOPS_GITHUB_API_URL. Enterprise Server's is https://HOST/api/v3."


def unusable(settings: Settings, error: InputError) -> Result:
    if not settings.github_app_id and not settings.github_private_key_file:
        fix = "Run `mergeops setup`, and export MERGEOPS_SETTINGS_FILE. The other commands need no App."
        return failed("App", "None is configured, so the server cannot start.", fix)
    return failed("App", str(error), "The App's settings page on GitHub shows its id, and generates a key.")


def check_app(app: GitHubApp) -> Iterator[Result]:
    if not app.api_url.startswith(("https://", "http://")):
        yield failed("App", f"{app.api_url} is not a web address.", API_URL_FIX)
        return
    try:
        found = profile(app)
    except ValidationError:
        yield failed("App", f"What answers at {app.api_url} is not GitHub's API.", API_URL_FIX)
        return
    except MergeopsError as error:
        if isinstance(error, GitHubError) and error.status in (401, 404):
            fix = "Check that the App's id, its key and the API's address belong together, and this machine's clock."
        else:
            fix = f"Check that this machine can reach {app.api_url}, and that GitHub is up."
        yield failed("App", str(error), fix)
        return
    yield ok("App", f"{found.slug}, owned by {found.owner.login}.")
    page = f"{found.settings_url(app.api_url)}/permissions"
    yield from _compared("App permissions", compare_permissions(found.permissions), page)
    yield from _compared("App events", compare_events(found.events), page)


def check_installations(app: GitHubApp, settings: Settings) -> Iterator[Result]:
    found = installations(app)
    if not found:
        yield failed("installations", "The App is installed nowhere.", f"Install it: {profile(app).install_url}")
    repos = settings.repos | {each for linked in settings.links.values() for each in linked}
    owners = {each.partition("/")[0] for each in repos}
    for each in found:
        owner = each.account.login if each.account else "a deleted account"
        name = f"installation on {owner}"
        if owners and owner.lower() not in owners:
            fix = f"Uninstall it there, or add to MERGEOPS_REPOS. See {each.html_url}"
            yield warning(name, "None of that account's repositories is on the allow-list.", fix)
        else:
            yield from list(_faults(name, each)) or [ok(name, "It has what mergeops uses, and no more.")]


def _compared(name: str, difference: Difference, page: str) -> Iterator[Result]:
    if difference.missing:
        yield failed(name, f"Missing: {', '.join(difference.missing)}.", f"Add them at {page}")
    if difference.surplus:
        yield warning(name, f"More than mergeops uses: {', '.join(difference.surplus)}.", f"Remove them at {page}")
    if not difference.missing and not difference.surplus:
        yield ok(name, "Those that mergeops uses, and no more.")


def _faults(name: str, installation: Installation) -> Iterator[Result]:
    page = installation.html_url
    permissions, events = compare_permissions(installation.permissions), compare_events(installation.events)
    if installation.suspended_at:
        yield failed(
            name, f"It has been suspended since {installation.suspended_at:%Y-%m-%d}.", f"Unsuspend it at {page}"
        )
    if missing := [*permissions.missing, *(f"the event {each}" for each in events.missing)]:
        fix = f"Once the App asks for them, an owner of the account must accept at {page}"
        yield failed(name, f"Not granted: {listed(missing)}.", fix)
    if surplus := [*permissions.surplus, *(f"the event {each}" for each in events.surplus)]:
        yield warning(name, f"More than mergeops uses: {listed(surplus)}.", "Remove them from the App.")
    if installation.repository_selection == "all":
        detail = "It covers all of the account's repositories, so the App's key can write to every one."
        yield warning(name, detail, f"Select only those that mergeops serves or links to, at {page}")
