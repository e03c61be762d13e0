"""Checks the App from GitHub's side: its rights, its installations, its webhook, and how its deliveries fared."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import urlsplit

from pydantic import ValidationError

from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.settings import Settings
from mergeops.core.wording import listed
from mergeops.flows.doctor.diagnostics import DiagnosticResult, failed, ok, unknown, warning
from mergeops.github.api import PAGE_SIZE, GitHubError
from mergeops.github.app import GitHubApp
from mergeops.github.manifest import OPTIONAL, Difference, compare_events, compare_permissions
from mergeops.github.profile import WEBHOOK_PATH, Installation, Webhook, attempts, installations, profile, webhook

API_URL_FIX = "Correct MERGEOPS_GITHUB_API_URL. Enterprise Server's is https://HOST/api/v3."
AGAIN = "comment `/mergeops help` on an issue, and run doctor again"
UNREACHED = "Start `mergeops serve`, and check the DNS, the certificate and the firewall in front of it"
FIXES = {
    400: "Set the webhook's content type to JSON, and let no proxy drop GitHub's headers",
    401: "Make MERGEOPS_GITHUB_WEBHOOK_SECRET the same as the App's webhook secret, and let no proxy ask for a login",
    403: "Let GitHub's addresses through whatever is in front of the server",
    404: f"Route the webhook's address to the server's {WEBHOOK_PATH}",
    413: "Let the proxy in front of the server pass bodies of up to 25 MB",
    500: "Look in the server's log for the delivery's id",
    503: "Check that the server runs, and that its /readyz answers 200",
    **dict.fromkeys((301, 302, 307, 308), "GitHub follows no redirect, so give the webhook the final address"),
}


def unusable(settings: Settings, error: InputError) -> DiagnosticResult:
    if not settings.github_app_id and not settings.github_private_key_file:
        fix = "Run `mergeops setup`, and export MERGEOPS_SETTINGS_FILE. The other commands need no App."
        return failed("App", "None is configured, so the server cannot start.", fix)
    return failed("App", str(error), "The App's settings page on GitHub shows its id, and generates a key.")


def check_app(app: GitHubApp) -> Iterator[DiagnosticResult]:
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


def check_installations(app: GitHubApp, settings: Settings) -> Iterator[DiagnosticResult]:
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


def _compared(name: str, difference: Difference, page: str) -> Iterator[DiagnosticResult]:
    if needed := _needed(difference):
        yield failed(name, f"Missing: {', '.join(needed)}.", f"Add them at {page}")
    yield from _lost_features(name, difference.missing, f"Add it at {page}")
    if difference.surplus:
        yield warning(name, f"More than mergeops uses: {', '.join(difference.surplus)}.", f"Remove them at {page}")
    if not difference.missing and not difference.surplus:
        yield ok(name, "Those that mergeops uses, and no more.")


def _needed(difference: Difference) -> list[str]:
    return [each for each in difference.missing if each not in OPTIONAL]


def _lost_features(name: str, missing: list[str], fix: str) -> Iterator[DiagnosticResult]:
    for each in (each for each in missing if each in OPTIONAL):
        yield warning(name, f"Without {each}, {OPTIONAL[each]}. All else works.", fix)


def _faults(name: str, installation: Installation) -> Iterator[DiagnosticResult]:
    page = installation.html_url
    permissions, events = compare_permissions(installation.permissions), compare_events(installation.events)
    if installation.suspended_at:
        yield failed(
            name, f"It has been suspended since {installation.suspended_at:%Y-%m-%d}.", f"Unsuspend it at {page}"
        )
    fix = f"Once the App asks for them, an owner of the account must accept at {page}"
    if missing := [*_needed(permissions), *(f"the event {each}" for each in _needed(events))]:
        yield failed(name, f"Not granted: {listed(missing)}.", fix)
    yield from _lost_features(name, [*permissions.missing, *events.missing], fix)
    if surplus := [*permissions.surplus, *(f"the event {each}" for each in events.surplus)]:
        yield warning(name, f"More than mergeops uses: {listed(surplus)}.", "Remove them from the App.")
    if installation.repository_selection == "all":
        detail = "It covers all of the account's repositories, so the App's key can write to every one."
        yield warning(name, detail, f"Select only those that mergeops serves or links to, at {page}")


def check_webhook(app: GitHubApp, settings: Settings) -> Iterator[DiagnosticResult]:
    if not settings.github_webhook_secret:
        fix = "Set MERGEOPS_GITHUB_WEBHOOK_SECRET to the App's webhook secret."
        yield failed("webhook", "The server has no secret for it, and will not start.", fix)
    hook = webhook(app)
    faults = list(_webhook_faults(hook, profile(app).settings_url(app.api_url)))
    yield from faults or [ok("webhook", f"Signed JSON goes to {_shown(hook.url)}")]


def check_deliveries(app: GitHubApp) -> Iterator[DiagnosticResult]:
    name, recent = "webhook deliveries", list(islice(attempts(app), PAGE_SIZE))
    if not recent:
        yield unknown(name, "GitHub has sent nothing in the last three days.", f"To find out, {AGAIN}.", by_hand=True)
        return
    latest = recent[0]
    described = f"The latest, {latest.event} at {latest.delivered_at:%Y-%m-%d %H:%M %Z},"
    if not latest.succeeded:
        fix = f"{FIXES.get(latest.status_code, UNREACHED)}. Then {AGAIN}."
        yield failed(name, f"{described} failed: {latest.status} (delivery {latest.guid}).", fix)
    elif lost := {each.guid for each in recent} - {each.guid for each in recent if each.succeeded}:
        detail = f"{described} arrived. Earlier events that have not: {len(lost)}."
        yield warning(name, detail, "The server asks for them again by itself. If they stay, look in its log.")
    else:
        yield ok(name, f"{described} arrived, and no recent event is missing.")


def _webhook_faults(hook: Webhook, page: str) -> Iterator[DiagnosticResult]:
    name, url = "webhook", urlsplit(hook.url)
    if not hook.url:
        yield failed(name, "It is switched off.", f"Make it active, with https://YOUR-HOST{WEBHOOK_PATH}, at {page}")
        return
    if not hook.secret:
        yield failed(name, "GitHub does not sign its deliveries.", f"Enter the server's webhook secret at {page}")
    if hook.content_type != "json":
        yield failed(name, "GitHub sends forms, not JSON.", "Set `content_type` to `json` with PATCH /app/hook/config.")
    if url.scheme != "https" or hook.insecure_ssl != "0":
        detail = "Deliveries, which quote your repositories, are not protected by verified TLS."
        yield warning(name, detail, f"Use an https address with SSL verification, at {page}")
    if not url.path.endswith(WEBHOOK_PATH):
        detail = f"Its address at {url.hostname} does not end in {WEBHOOK_PATH}."
        yield warning(name, detail, f"Unless a proxy or a relay forwards it there, correct it at {page}")


def _shown(url: str) -> str:
    """A login or a query may hold a credential."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
