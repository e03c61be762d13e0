"""What Traefik loaded earlier is enabled too, and must not pass for what was planned."""

import pytest

from mergeops.apps.render.rendered import as_resources
from mergeops.integrations.kubernetes.expectations import presence_checks
from mergeops.integrations.traefik.checks import look_at_traefik
from mergeops.integrations.traefik.objects import new_object
from tests.fakes.traefik import FakeTraefik
from tests.integrations.traefik.edge import backends, mirroring, route


@pytest.fixture(scope="module")
def traefik():
    with FakeTraefik() as fake:
        yield fake


def check_of(body):
    return presence_checks(as_resources([body], "shop"), None)[-1]


def test_a_router_needs_its_middleware_and_its_weights(traefik):
    check = check_of(route(backends(web=80, canary=20), middlewares=[{"name": "login"}]))

    def verdict(canary=20, middlewares=("logs@file", "shop-login@kubernetescrd"), error=None):
        weights = [{"name": "shop-web-80", "weight": 80}, {"name": "shop-canary-80", "weight": canary}]
        traefik.load("routers", check.items[0].name, service="inline", middlewares=middlewares)
        traefik.load("services", "inline", error, weighted={"services": weights})
        return look_at_traefik(check, traefik.endpoint)

    assert verdict().state == "ok"
    faults = {"the weight 10, not 20": verdict(10), "not behind shop-login": verdict(middlewares=[])}
    for words, each in (faults | {"disabled: broken": verdict(error="broken")}).items():
        assert each.state == "unready"
        assert words in each.detail


@pytest.mark.parametrize(("live", "state"), [(10, "ok"), (5, "unready")])
def test_a_mirror_and_a_rate_limit_need_their_numbers(traefik, live, state):
    traefik.load("services", "shop-mirror", mirroring={"mirrors": [{"name": "shop-next-80", "percent": live}]})
    traefik.load("middlewares", "shop-limit", rateLimit={"average": live, "period": "1m0s"})
    limit = new_object("Middleware", "limit", {"rateLimit": {"average": 10, "period": "60s"}})
    assert [look_at_traefik(check_of(each), traefik.endpoint).state for each in (mirroring(next=10), limit)] == [
        state
    ] * 2
