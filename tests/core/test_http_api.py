import json

import pytest

from mergeops.core.clusters import Endpoint
from mergeops.core.errors import InputError, UnreachableError
from mergeops.core.http_api import MAX_RESPONSE_BYTES
from mergeops.core.settings import load_settings
from mergeops.integrations.prometheus.client import Prometheus
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Hold, Response

VECTOR = {"status": "success", "data": {"resultType": "vector", "result": [{"metric": {}, "value": [1, "+Inf"]}]}}


def test_it_sends_the_present_token_and_the_tenant_and_repeats_no_token(tmp_path, monkeypatch):
    (token := tmp_path / "token").write_text("first-token\n")
    with FakeMonitoring(Response.json(200, VECTOR)) as fake:
        endpoint = Endpoint(url=f"{fake.url}/prom/", token_file=token, tenant="shop")
        client = Prometheus(endpoint)
        assert client.query("up")[0].number == float("inf")
        token.write_text("renewed-token")
        fake.answer = Response(401, b"renewed-token has expired")
        with pytest.raises(UnreachableError, match=r"Prometheus answered 401\. \S+ has expired") as raised:
            client.query("up")
    assert "renewed-token" not in str(raised.value)
    sent = [(path, headers["Authorization"], headers["X-Scope-OrgID"]) for path, _, headers in fake.requests]
    assert sent == [("/prom/api/v1/query", f"Bearer {each}-token", "shop") for each in ("first", "renewed")]
    monkeypatch.setenv(
        "MERGEOPS_CLUSTERS", json.dumps({"a": {"reader": {}, "prometheus": endpoint.model_dump(mode="json")}})
    )
    assert "renewed-token" in load_settings().secrets()


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (Response(302, headers={"Location": "/login"}), UnreachableError, "Prometheus answered 302"),
        (Response(200, b"<html>Sign in</html>"), UnreachableError, "is not Prometheus"),
        (
            Response.json(400, {"status": "error", "error": "parse error"}),
            InputError,
            "refused the request: parse error",
        ),
        (Response(200, b" " * (MAX_RESPONSE_BYTES + 1)), InputError, "larger than 8 MB"),
    ],
    ids=["redirect", "another server", "bad query", "too large"],
)
def test_a_bad_answer_is_named(answer, error, message):
    with FakeMonitoring(answer) as fake, pytest.raises(error, match=message):
        Prometheus(Endpoint(url=fake.url)).query("up")
    assert len(fake.requests) == 1


def test_one_that_is_slow_or_down_is_named():
    with FakeMonitoring(Hold()) as fake, pytest.raises(UnreachableError, match=r"did not answer within 0\.2 s"):
        Prometheus(Endpoint(url=fake.url), 0.2).query("up")
    with pytest.raises(UnreachableError, match="Prometheus is unreachable"):
        Prometheus(Endpoint(url=fake.url)).query("up")
