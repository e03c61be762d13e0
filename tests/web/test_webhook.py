import hashlib
import hmac
import json
import subprocess
import sys
import tracemalloc

import anyio
import pytest
from fastapi.testclient import TestClient

from mergeops.core.errors import TransientError
from mergeops.store.inbox import Inbox
from mergeops.web.app import create_app
from mergeops.web.webhook import MAX_BODY_BYTES


@pytest.fixture
def client(bot):
    return TestClient(create_app(bot.services))


@pytest.fixture
def post(client, github):
    def send(event, body, **headers):
        signature = "sha256=" + hmac.new(github.webhook_secret.encode(), body, hashlib.sha256).hexdigest()
        headers = {"x-github-event": event, "x-github-delivery": "d-1", "x-hub-signature-256": signature, **headers}
        return client.post("/webhooks/github", content=body, headers=headers)

    return send


@pytest.mark.parametrize(
    ("event", "body", "status"),
    [
        ("ping", b'{"zen": "Hello"}', 200),
        ("star", b"{}", 200),
        ("", b"{}", 200),
        ("ping", b"{broken", 400),
        ("issue_comment", b"", 400),
        ("issue_comment", b"\xff\xfe{}", 400),
        ("issue_comment", b"[" * 100_000, 400),
        ("issue_comment", b"[]", 422),
        ("issue_comment", b"null", 422),
        ("issue_comment", b'{"action": "created"}', 422),
        ("push", b'{"ref": 1, "repository": {"full_name": "a/b"}}', 422),
        ("push", b'{"ref": "x", "repository": {"full_name": "../../etc"}}', 422),
    ],
    ids=lambda value: str(value)[:30],
)
def test_signed_bodies(post, bot, event, body, status):
    assert post(event, body).status_code == status
    assert bot.services.inbox.received() == []


@pytest.mark.parametrize("signature", ["", "sha256=", "sha256=" + "0" * 64, "sha1=abc", b"sha256=\xe9"])
def test_a_wrong_signature_is_refused_before_the_body_is_parsed(post, signature):
    assert post("ping", b"{broken", **{"x-hub-signature-256": signature}).status_code == 401


def test_a_request_is_stored_once_even_under_another_delivery_id(post, bot, issue):
    body = issue.comment("maintainer", "/mergeops help").body
    assert [post("issue_comment", body, **{"x-github-delivery": each}).status_code for each in "aab"] == [202] * 3
    assert len(bot.services.inbox.received()) == 1


def test_no_field_of_the_wrong_type_gives_a_500(post, issue):
    payload = issue.comment("maintainer", "/mergeops help").payload
    statuses = set()
    for parent, key in [
        *((payload, key) for key in ("action", "issue", "comment", "repository", "installation")),
        *((payload["comment"], key) for key in ("id", "body", "user")),
        *((payload["issue"], key) for key in ("number", "title", "body", "pull_request")),
    ]:
        original = parent.get(key)
        for parent[key] in (None, [], {}, "\0", "\ud800", 10**40, -1.5):
            statuses.add(post("issue_comment", json.dumps(payload).encode()).status_code)
        parent[key] = original
    assert statuses == {200, 202, 400, 422}


def test_an_event_that_cannot_be_stored_is_not_acknowledged(post, issue, monkeypatch):
    def unavailable(*_):
        raise TransientError("disk full")

    monkeypatch.setattr(Inbox, "add", unavailable)
    assert post("issue_comment", issue.comment("maintainer", "/mergeops help").body).status_code == 503


@pytest.mark.parametrize("headers", [[], [(b"content-length", str(MAX_BODY_BYTES + 1).encode())]])
def test_an_endless_body_is_refused_without_being_held(client, headers):
    sent = []

    async def receive():
        return {"type": "http.request", "body": b" " * 65536, "more_body": True}

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "POST", "path": "/webhooks/github", "query_string": b"", "headers": headers}
    tracemalloc.start()
    anyio.run(client.app, scope, receive, send)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sent[0]["status"] == 413
    assert peak < MAX_BODY_BYTES / 4


def test_it_is_not_ready_without_a_worker(client):
    assert client.get("/healthz").status_code == 200
    assert client.get("/readyz").status_code == 503


@pytest.mark.slow
def test_the_web_server_loads_nothing_that_only_a_worker_needs():
    command = [sys.executable, "-c", "import sys, mergeops.web.app; print(*sys.modules)"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "fastapi" in loaded
    assert not loaded & {"anthropic", "mcp", "kubernetes", "dbos", "mergeops.apps"}
