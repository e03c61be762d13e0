import json
import time

import pytest
from fastapi.testclient import TestClient

from mergeops.flows.alerts.observe import observe_repository
from mergeops.flows.alerts.publish import PublishingRound
from mergeops.integrations.alertmanager.webhook import delivered_group
from mergeops.web.app import create_app
from tests.fakes.alertmanager import delivery
from tests.fakes.kubernetes import FakeKubernetes
from tests.harness import Bot

TOKEN = "a-token-for-alertmanager"
BINDING = {"clusters": ["prod"], "namespaces": ["shop"]}


class OnCall:
    """The webhook handler and the worker's timers in this process, on a clock that the test moves."""

    def __init__(self, github, cluster, monkeypatch, folder):
        self.github, self._monkeypatch, self.now = github, monkeypatch, time.time()
        self.repo = github.add_repo("acme/infra", {"README.md": "# Infra\n"})
        self.repo.roles["maintainer"] = "write"
        self.token_file = folder / "token"
        self.token_file.write_text(f"{TOKEN}\n")
        self.write_times = []
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"prod": cluster.model_dump(mode="json")}))
        self.configure()

    def configure(self, binding=None, **alerts):
        """Also restarts the server."""
        receiver = {"token_file": str(self.token_file), "repo": "acme/infra", "cluster": "prod"}
        self._monkeypatch.setenv("MERGEOPS_ALERTS", json.dumps({"receivers": [receiver], **alerts}))
        self._monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": BINDING | (binding or {})}))
        self.services = Bot().services
        self.client = TestClient(create_app(self.services, lambda: self.now))

    def post(self, body, authorization=f"Bearer {TOKEN}"):
        content = json.dumps(body) if isinstance(body, dict) else body
        return self.client.post("/webhooks/alertmanager", content=content, headers={"authorization": authorization})

    def send(self, *alerts, **options):
        assert self.post(delivery(*alerts, **options)).status_code == 202

    def store(self, *alerts):
        """As `send`, but spares the time of HTTP."""
        body, (receiver,) = json.dumps(delivery(*alerts)).encode(), self.services.settings.alerts.receivers
        self.services.alerts.record(delivered_group(body, receiver, self.services.redactor, self.now))

    def fire(self, *alerts, **options):
        self.send(*alerts, **options)
        self.wait(0)

    def wait(self, seconds):
        self.now += seconds
        before = self.writes
        PublishingRound(self.services, lambda: self.now).run()
        Bot().run_jobs(self.services)
        self.write_times += [self.now] * (self.writes - before)

    def observe(self):
        self.now += 300
        observe_repository(self.services, "acme/infra", lambda: self.now)
        self.wait(0)

    @property
    def writes(self):
        return sum(method != "GET" and path.startswith("/repos/") for method, path in self.github.requests)

    @property
    def issue(self):
        (issue,) = self.repo.issues
        return issue

    @property
    def notes(self):
        return [each.split("**")[1] for each in self.issue.replies]


@pytest.fixture
def cluster():
    with FakeKubernetes() as fake:
        yield fake


@pytest.fixture
def on_call(github, cluster, monkeypatch, tmp_path):
    return OnCall(github, cluster.cluster(tmp_path), monkeypatch, tmp_path)
