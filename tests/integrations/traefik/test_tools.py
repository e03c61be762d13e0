from dataclasses import replace
from hashlib import sha256

import anyio
import pytest

from mergeops.core.clusters import Binding
from mergeops.integrations.traefik.objects import new_object
from mergeops.kube.live import Live
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests.fakes.kubernetes import FakeKubernetes
from tests.fakes.traefik import FakeTraefik
from tests.integrations.traefik.edge import MATCH, backends, mirroring, nested, route, service, weighted

KEYED = f"{MATCH} && Header(`X-Api-Key`, `hidden-1`)"
MIDDLEWARES = {
    "login": {"basicAuth": {"secret": "users"}},
    "sso": {"forwardAuth": {"address": "https://me:hidden-2@sso.example.com/check?k=hidden-3"}},
    "headers": {"headers": {"customRequestHeaders": {"X-Origin-Verify": "hidden-4", "X-Debug": ""}, "frameDeny": True}},
    "bouncer": {"plugin": {"bouncer": {"lapi": "hidden-5"}}},
}


def within(namespace, *objects):
    return (each | {"metadata": each["metadata"] | {"namespace": namespace}} for each in objects)


def router(name, match):
    return f"{name}-{sha256(match.encode()).hexdigest()[:20]}"


@pytest.fixture(scope="module")
def api():
    shop = [
        *map(service, ("web", "canary", "next")),
        route([nested("mirror")], middlewares=[{"name": "login"}]),
        route([{"name": "web", "port": 81}], name="wrong", middlewares=[{"name": "gone"}]),
        route(name="keyed", match=KEYED),
        route([nested("theirs", namespace="shop-eu")], name="across"),
        mirroring(main=nested("split"), next=5),
        weighted(backends(web=4, canary=1)),
        *(new_object("Middleware", name, spec) for name, spec in MIDDLEWARES.items()),
    ]
    with FakeKubernetes() as fake:
        fake.add(*within("shop", *shop))
        fake.add(*within("shop-eu", route(match="Host(`private.test`)"), weighted(backends(private=1), "theirs")))
        yield fake


@pytest.fixture
def traefik():
    with FakeTraefik() as fake:
        fake.load("routers", router("shop-web", MATCH))
        fake.load("routers", router("shop-keyed", KEYED), f"error while parsing rule {KEYED}: unsupported")
        fake.load("routers", router("shop-eu-web", "Host(`private.test`)"), "private trouble")
        fake.load("services", "shop-split")
        fake.load("middlewares", "shop-login", "error parsing BasicUser: hidden-6", basicAuth={"users": ["hidden-6"]})
        yield fake


@pytest.fixture
def use(api, traefik, workspace_of, tmp_path):
    workspace = workspace_of({"README.md": "Infrastructure"})

    def call(tool, endpoint=traefik.endpoint, **arguments):
        cluster = api.cluster(tmp_path).model_copy(update={"traefik": endpoint})
        live = Live({"prod": cluster}, Binding(clusters=["*"], namespaces=["shop"]))
        return anyio.run(Toolbox(replace(workspace, live=live), built_in_tools("traefik").tools).call, tool, arguments)

    return call


def test_routes_show_shares_through_nested_services_and_troubles_first(use):
    result = use("traefik_routes")
    *troubled, last = result.text.splitlines()[2:]
    assert last.endswith("| login | web 80%, canary 20%, next 5% mirrored | enabled")
    assert troubled[0].endswith("| Middleware/gone does not exist; Service/web has no port 81")
    assert '-->|"80%"|' in result.evidence[0].diagram
    assert "IngressRoute/web" not in use("traefik_routes", contains="KEYED").text


def test_services_and_middleware_say_what_uses_them(use):
    row = "split | weighted | web:80 weight 4, canary:80 weight 1 | TraefikService/mirror | enabled"
    assert row in use("traefik_services").text
    text = use("traefik_middlewares", namespace="shop").text
    assert "users from Secret/users | IngressRoute/web | disabled: error parsing BasicUser: [redacted]" in text
    assert "X-Origin-Verify [redacted], customRequestHeaders.X-Debug removed, frameDeny True | nothing in view" in text


@pytest.mark.parametrize("tool", [each.name for each in built_in_tools("traefik").tools])
def test_no_credential_and_nothing_of_another_namespace_is_shown(use, tool):
    result = use(tool)
    assert result.evidence
    assert [word for word in ("hidden-", "private") if word in result.model_dump_json()] == []
    assert "outside this repository's scope" in use(tool, namespace="shop-eu").text


def test_without_the_api_a_status_is_unknown_and_the_reason_is_given(use, traefik):
    traefik.is_down = True
    down, unset = use("traefik_routes"), use("traefik_routes", endpoint=None)
    assert down.unavailable[0].startswith("Traefik answered 503.")
    assert "not configured" in unset.text
    assert all("mirrored | unknown" in each.text and "enabled" not in each.text for each in (down, unset))
