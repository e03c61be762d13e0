import pytest

from mergeops.core.errors import UnreachableError
from mergeops.integrations.kubernetes.schemas import catalog
from mergeops.integrations.kubernetes.schemas.catalog import schema_in_catalog
from tests.fakes.server import FakeServer, Response


class FakeCatalog(FakeServer):
    def __init__(self, answer):
        super().__init__()
        self.answer, self.paths = answer, []

    def respond(self, request):
        self.paths.append(request.path)
        return self.answer if request.path.endswith("/cart_v1.json") else Response(404)


@pytest.fixture(autouse=True)
def still_clock(monkeypatch, request):
    """Each test has a time of its own, so none is given what another downloaded from the same port."""
    now = request.node.location[1] * 10**6 + len(request.node.name) * catalog.REUSE_SECONDS
    monkeypatch.setattr(catalog, "monotonic", lambda: now)


def test_a_schema_and_the_lack_of_one_are_each_fetched_once():
    with FakeCatalog(Response.json(200, {"type": "object"})) as host:
        found = [schema_in_catalog(f"{host.url}/main/", "example.com/v1", kind) for kind in ["Cart", "Basket"] * 2]
    assert found == [{"type": "object"}, None] * 2
    assert host.paths == ["/main/example.com/cart_v1.json", "/main/example.com/basket_v1.json"]


@pytest.mark.parametrize(
    ("api_version", "kind"),
    [("../example.com/v1", "Cart"), ("../v1", "Cart"), ("example.com/v1", "../Cart"), ("example.com/v1?a=", "Cart")],
)
def test_only_plain_names_become_a_path(api_version, kind):
    with FakeCatalog(Response.json(200, {})) as host:
        assert schema_in_catalog(host.url, api_version, kind) is None
    assert host.paths == []


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Response(302, b"", {"Location": "/other"}), "answered 302"),
        (Response(200, b"<html>"), "is not JSON"),
        (Response(200, b" " * 2_000_001), "larger than 2 MB"),
    ],
)
def test_a_bad_answer_is_named_and_not_asked_for_again(monkeypatch, answer, said):
    monkeypatch.setattr(catalog, "MAX_SCHEMA_BYTES", 2_000_000)
    with FakeCatalog(answer) as host:
        for _ in range(2):
            with pytest.raises(UnreachableError, match=said):
                schema_in_catalog(host.url, "example.com/v1", "Cart")
    assert len(host.paths) == 1
