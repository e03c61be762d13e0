"""Checks the webhook from GitHub's side: how it is set up, and how its latest deliveries fared."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import urlsplit

from mergeops.core.settings import Settings
from mergeops.flows.doctor.results import Result, failed, ok, unknown, warning
from mergeops.github.api import PAGE_SIZE
from mergeops.github.app import GitHubApp
from mergeops.github.deliveries import attempts
from mergeops.github.profile import WEBHOOK_PATH, Webhook, profile, webhook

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


def check_config(app: GitHubApp, settings: Settings) -> Iterator[Result]:
    if not settings.github_webhook_secret:
        fix = "Set MERGEOPS_GITHUB_WEBHOOK_SECRET to the App's webhook secret."
        yield failed("webhook", "The server has no secret for it, and will not start.", fix)
    hook = webhook(app)
    faults = list(_faults(hook, profile(app).settings_url(app.api_url)))
    yield from faults or [ok("webhook", f"Signed JSON goes to {_shown(hook.url)}")]


def check_deliveries(app: GitHubApp) -> Iterator[Result]:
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


def _faults(hook: Webhook, page: str) -> Iterator[Result]:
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
