"""The server, and the handle that a test holds."""

import secrets
from pathlib import Path

from tests.fakes.github import app, git_data, rest, smart_http, webhooks  # noqa: F401 (git_data adds its routes)
from tests.fakes.github.administration import NEW_APP_PAGE, Registration
from tests.fakes.github.deliveries import Hook
from tests.fakes.github.description import REST, WEBHOOKS
from tests.fakes.github.errors import ApiError, ContractError, not_found
from tests.fakes.github.faults import Fault
from tests.fakes.github.repo import Repo
from tests.fakes.github.routes import ROUTES
from tests.fakes.server import FakeServer, Hold


class FakeGitHub(FakeServer):
    app_id = app.ID
    app_slug = app.SLUG

    def __init__(self, root_dir):
        _ = REST.document, WEBHOOKS.document  # If they are missing, say so here and not in a server thread.
        super().__init__()
        self.root_dir = Path(root_dir).absolute()
        self.private_key = app.private_key()
        self.webhook_secret = secrets.token_hex(20)
        self.grants = app.Grants()
        self.hook = Hook()
        self.registration = Registration()
        self.repos = {}
        self.requests = []
        self.down = False
        self._faults = []

    @property
    def tokens(self):
        return list(self.grants)

    def add_repo(self, full_name, files=None, private=True):
        """Create a repository and install the App on it."""
        repo = self.repos[full_name.lower()] = Repo(self, full_name, files or {}, private)
        return repo

    def find_repo(self, owner, name):
        if repo := self.repos.get(f"{owner}/{name}".lower()):
            return repo
        raise not_found()

    def installed(self, *repos, event="installation"):
        """The delivery that reports a new installation, or more repositories for one."""
        listed = [{key: each.as_json()[key] for key in ("id", "name", "full_name", "private")} for each in repos]
        payload = {"action": "created", "repositories": listed}
        if event == "installation_repositories":
            payload = {"action": "added", "repositories_added": listed}
        return webhooks.build(self, event, payload | {"installation": {"id": repos[0].installation_id}})

    def ping(self):
        return webhooks.build(self, "ping", {"zen": "Keep it logically awesome.", "hook_id": 1})

    def expire_tokens(self):
        """Act as if an hour had passed for every token issued so far."""
        for grant in self.grants.values():
            grant.expires = 0

    def fail(self, method, path_regex, status=502, times=1, after_effect=False, headers=None):
        """Answer the next matching requests with an error; with `after_effect`, having carried them out."""
        response = ApiError(status, "Injected failure", headers=headers).response
        self._faults.append(Fault(method, path_regex, response, times, after_effect))

    def hold(self, method, path_regex, after_effect=False):
        """Block the next matching request; with `after_effect`, having carried it out."""
        hold = Hold()
        self._faults.append(Fault(method, path_regex, hold, 1, after_effect))
        return hold

    def respond(self, request):
        self.requests.append((request.method, request.path))
        if self.down:
            return ApiError(503, "Service Unavailable").response
        if not (fault := self._take_fault(request)):
            return self._carry_out(request)
        response = self._carry_out(request) if fault.after_effect else None
        if not isinstance(fault.outcome, Hold):
            return fault.outcome
        self.pause(request, fault.outcome)
        return response or self._carry_out(request)

    def _take_fault(self, request):
        with self.lock:
            if fault := next((fault for fault in self._faults if fault.matches(request)), None):
                fault.times -= 1
            return fault

    def _carry_out(self, request):
        try:
            if smart_http.PATH.fullmatch(request.path):
                return smart_http.serve(self, request)
            if request.method == "POST" and NEW_APP_PAGE.fullmatch(request.path):
                return self.registration.submit(request)
            with self.lock:
                return rest.serve(self, ROUTES, request)
        except ApiError as error:
            if isinstance(error, ContractError):
                self.violations.append(f"{request.method} {request.path}: {error}")
            return error.response
