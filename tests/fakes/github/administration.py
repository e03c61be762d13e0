"""What an App's owner and a repository's admins set up: the App from a manifest, its installations, branch rules."""

import json
import re
import secrets
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.fakes.github import app
from tests.fakes.github.description import REST, WEBHOOKS
from tests.fakes.github.errors import ApiError, ContractError, not_found
from tests.fakes.github.objects import account
from tests.fakes.github.rest import ANYONE, APP_JWT
from tests.fakes.github.routes import REPO, route
from tests.fakes.server import Response

NEW_APP_PAGE = re.compile(r"(?:/organizations/(?P<organization>[^/]+))?/settings/apps/new")
MANIFEST_KEYS = {
    *("name", "url", "hook_attributes", "redirect_url", "callback_urls", "setup_url", "description", "public"),
    *("default_events", "default_permissions", "request_oauth_on_install", "setup_on_update"),
}


class Registration:
    def __init__(self):
        self.manifests = []
        self.codes = {}  # From one that is still unused, to the App's owner.
        self.webhook = {"url": "https://mergeops.example.com/webhooks/github", "content_type": "json"}
        self.webhook |= {"secret": "********", "insecure_ssl": "0"}
        self.installation = {}  # How every installation differs from one that has accepted all that the App asks.

    @property
    def permissions(self):
        return self.installation.get("permissions", app.PERMISSIONS)

    def submit(self, request):
        """The page that takes a manifest, with someone called `octocat` at it who accepts."""
        manifest = json.loads(dict(parse_qsl(request.body.decode()))["manifest"])
        if problem := next(_problems(manifest), None):
            raise ContractError(422, "Invalid GitHub App configuration", problem)
        organization, code = NEW_APP_PAGE.fullmatch(request.path)["organization"], secrets.token_hex(20)
        self.manifests.append(manifest)
        self.codes[code] = account(organization, "Organization") if organization else account("octocat")
        self.webhook["url"] = manifest["hook_attributes"]["url"]
        answer = {"code": code} | {name: value for name, value in parse_qsl(request.query) if name == "state"}
        return Response(302, headers={"Location": f"{manifest['redirect_url']}?{urlencode(answer)}"})


def webhook_events():
    operations = (each["post"] for each in WEBHOOKS.document["webhooks"].values())
    return {
        each["x-github"]["subcategory"] for each in operations if "app" in each["x-github"]["supported-webhook-types"]
    }


def _problems(manifest):
    yield from (f"{key} is not a permitted key" for key in manifest.keys() - MANIFEST_KEYS)
    for url in (manifest.get("url"), manifest.get("redirect_url"), manifest["hook_attributes"].get("url")):
        if urlsplit(url or "").scheme not in ("http", "https"):
            yield f"{url} is not a valid URL"
    if len(manifest["name"]) > 34:
        yield "Name cannot be longer than 34 characters"
    permissions, schema = manifest["default_permissions"], REST.component("app-permissions")
    yield from filter(None, [REST.mismatch(schema, permissions), *REST.unknown_fields(schema, permissions)])
    yield from (f"Default events unsupported: {each}" for each in set(manifest["default_events"]) - webhook_events())


@route("POST", "/app-manifests/{code}/conversions", ANYONE)
def convert_manifest(call):
    github = call.github
    if not (owner := github.registration.codes.pop(call.params["code"], None)):
        raise not_found()
    handed_over = {"pem": github.private_key, "webhook_secret": github.webhook_secret}
    return 201, app.PROFILE | {"owner": owner, "client_secret": secrets.token_hex(20), **handed_over}


@route("GET", "/app/hook/config", APP_JWT)
def get_webhook(call):
    if not call.github.registration.webhook:
        raise not_found()
    return 200, call.github.registration.webhook


@route("GET", "/app/installations", APP_JWT)
def list_installations(call):
    owners = {repo.installation_id: repo.owner for repo in call.github.repos.values()}
    granted = {"permissions": app.PERMISSIONS, "events": app.EVENTS, "repository_selection": "selected"}
    granted |= call.github.registration.installation
    return 200, call.page([{"id": id, "account": account(owners[id], "Organization"), **granted} for id in owners])


@route("GET", REPO + "/branches/{branch}", "contents")
def get_branch(call):
    """Of classic protection it shows only the required checks."""
    repo, name = call.repo, call.params["branch"]
    if name not in repo.branches:
        raise not_found()
    checks = repo.classic_checks or {}
    required = {
        "enforcement_level": "non_admins" if checks else "off",
        "contexts": list(checks),
        "checks": [{"context": context, "app_id": app_id} for context, app_id in checks.items()],
    }
    protection = {"enabled": repo.classic_checks is not None, "required_status_checks": required}
    return 200, {"name": name, "protected": protection["enabled"] or bool(repo.rules), "protection": protection}


@route("GET", REPO + "/rules/branches/{branch}", "metadata")
def list_rules(call):
    if call.repo.rules is None:
        raise ApiError(403, "Upgrade to GitHub Pro or make this repository public to enable this feature.")
    return 200, call.page(call.repo.rules if call.params["branch"] == "main" else call.repo.rules_elsewhere)


@route("GET", REPO + "/rulesets/{ruleset_id}", "metadata")
def get_ruleset(call):
    number = int(call.params["ruleset_id"])
    bypass = "always" if number in call.repo.bypassed_rulesets else "never"
    return 200, {"id": number, "name": f"Ruleset {number}", "enforcement": "active", "current_user_can_bypass": bypass}
