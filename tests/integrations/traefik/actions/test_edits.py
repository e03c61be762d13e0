"""What each op writes."""

import pytest
import yaml
from pydantic import ValidationError

from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.integrations.traefik.objects import new_object
from mergeops.plans.build import NothingToChangeError
from mergeops.plans.ops import parse_action
from tests.integrations.traefik.edge import (
    MATCH,
    backends,
    mirroring,
    nested,
    op,
    path_of,
    repository,
    route,
    service,
    specs,
    split,
)

LIMIT = {"type": "rate_limit", "requests": 100, "per_seconds": 60}


def test_a_route_is_added_and_then_changed_without_losing_what_it_had(planned):
    draft = planned(
        repository(),
        op("route", name="web", host="shop.example.com", service="web", tls={"cert_resolver": "acme"}),
        op("middleware", name="login", does={"type": "basic_auth", "secret_name": "shop-users-2"}),
        op("route", name="web", host="*.example.com", path="/api", service="next", entry_points=["websecure"]),
        op("route", name="web", host="shop.example.com", tls={"secret_name": "shop-tls"}),
    )
    first = {"kind": "Rule", "match": MATCH, "services": [{"name": "web", "port": 80}]}
    second = {"kind": "Rule", "match": r"HostRegexp(`^[^.]+\.example\.com$`) && PathPrefix(`/api`)"}
    assert specs(draft) == {
        "Middleware/login": {"basicAuth": {"secret": "shop-users-2"}},
        "IngressRoute/web": {
            "routes": [
                first | {"middlewares": [{"name": "login"}]},
                second | {"services": [{"name": "next", "port": 80}]},
            ],
            "tls": {"secretName": "shop-tls"},
            "entryPoints": ["websecure"],
        },
    }
    assert "IngressRoute/web needs Secret/shop-tls, which was not seen in git or in the cluster." in draft.plan.warnings
    assert [each.rule for each in draft.plan.findings] == ["exposure/ingress"] * len(draft.plan.findings)


def test_a_split_keeps_comments_and_reaches_the_new_backend_as_it_does_the_old(planned):
    body = route([{"name": "web", "port": 80, "scheme": "h2c"}])
    files = repository() | {path_of(body): "# Ours.\r\n" + yaml.safe_dump(body).replace("\n", "\r\n").rstrip()}
    draft = planned(files, split(web=80, canary=20))
    wanted = [each | {"scheme": "h2c"} for each in backends(web=80, canary=20)]
    assert specs(draft)["IngressRoute/web"]["routes"][0]["services"] == wanted
    assert draft.catalog.tree.content(path_of(body)).startswith(b"# Ours.\r\n")
    (check,) = (each for each in draft.plan.checks if each.type == "traefik.loaded")
    assert check.items[0].weights == {"shop-web-80": 80, "shop-canary-80": 20}


def test_splits_and_mirrors_combine_in_either_order(planned):
    mirror, weights = op("mirror", service="next", percent=10), split(web=9, canary=1)
    one, other = (specs(planned(repository(route()), *each)) for each in ((mirror, weights), (weights, mirror)))
    mirrors = {"maxBodySize": 1048576, "mirrors": [{"name": "next", "port": 80, "percent": 10}]}
    assert one == other
    assert one == {
        "IngressRoute/web": route([nested("web-mirrored")])["spec"],
        "TraefikService/web-mirrored": {"mirroring": nested("web-mirrored-split") | mirrors},
        "TraefikService/web-mirrored-split": {"weighted": {"services": backends(web=9, canary=1)}},
    }
    stopped = planned(repository(route()), mirror, mirror | {"percent": 0})
    assert specs(stopped)["TraefikService/web-mirrored"]["mirroring"]["mirrors"] == []


def test_a_mirror_is_warned_of_unless_it_is_being_stopped(planned):
    files = repository(route([nested("mirror")]), mirroring(next=5, canary=5))
    raised, stopped = (planned(files, op("mirror", service="next", percent=each)).plan for each in (10, 0))
    assert raised.warnings == ["next gets real requests with their credentials, and repeats any write that they cause."]
    assert stopped.warnings == []


def test_a_middleware_goes_on_every_rule_unless_one_is_chosen(planned):
    files = repository(route(), route(backends(next=1), name="api", match=f"{MATCH} && PathPrefix(`/api`)"))

    def limited(**choice):
        found = specs(planned(files, op("middleware", name="limit", does=LIMIT, **choice)))
        assert found.pop("Middleware/limit") == {"rateLimit": {"average": 100, "period": "60s", "burst": 100}}
        return sorted(label for label, spec in found.items() if spec["routes"][0].get("middlewares"))

    assert limited() == ["IngressRoute/api", "IngressRoute/web"]
    assert limited(path="/api") == limited(route="api") == ["IngressRoute/api"]
    for action in (op("middleware", name="limit", does=LIMIT, path="/ap"), op("mirror", service="canary", percent=5)):
        with pytest.raises(ChoiceNeededError, match="PathPrefix"):
            planned(files, action)


def test_a_redirect_to_https_comes_before_a_login(planned):
    login = op("middleware", name="login", does={"type": "basic_auth", "secret_name": "users"})
    redirect = op("middleware", name="https", does={"type": "redirect", "to": "https"})
    (rule,) = specs(planned(repository(route()), login, redirect))["IngressRoute/web"]["routes"]
    assert rule["middlewares"] == [{"name": "https"}, {"name": "login"}]


def test_an_overlay_gets_its_own_patch_and_leaves_the_other_environment_alone(planned):
    files = {
        "web/base/kustomization.yaml": "resources: [all.yaml]\n",
        "web/base/all.yaml": yaml.safe_dump_all([service("web"), service("canary"), route()]),
        **{
            f"web/overlays/{each}/kustomization.yaml": f"namespace: {each}\nresources:\n- ../../base\n"
            for each in ("staging", "prod")
        },
    }
    actions = (split(web=80, canary=20), op("middleware", name="limit", does=LIMIT))
    plan = planned(files, *(each | {"environment": "staging"} for each in actions)).plan
    assert not plan.risk.denied
    assert {(each.environment, each.kind) for each in plan.changes} == {
        ("staging", "IngressRoute"),
        ("staging", "Middleware"),
    }


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (split(canary=1, next=1), InputError, "List the present Service too"),
        (op("middleware", name="login", does=LIMIT), InputError, "is a basicAuth already"),
        (op("middleware", name="login"), NothingToChangeError, "already"),
        (op("mirror", service="next", percent=0), InputError, "no mirror to stop"),
        (op("route", name="web", host="new.example.com"), InputError, "give a `service`"),
        (op("route", name="new", host="new.example.com", service="far"), InputError, "Give its `port`"),
    ],
)
def test_what_cannot_be_done_says_why(planned, action, error, message):
    login = new_object("Middleware", "login", {"basicAuth": {"secret": "users"}})
    with pytest.raises(error, match=message):
        planned(repository(route(middlewares=[{"name": "login"}]), login), action)


@pytest.mark.parametrize(
    "action",
    [
        op("route", name="web", service="web", host="a.example.com`) || Host(`b.example.com"),
        op("route", name="web", service="web", host="a.example.com", tls={}),
        op("middleware", name="a", does={"type": "headers", "request": {"X-Api-Key": "abc"}}),
        op("middleware", name="a", does={"type": "headers", "request": {"X-A": "1\r\nX-B: 2"}}),
        op("middleware", name="a", does={"type": "forward_auth", "address": "https://me:abc@sso.example.com"}),
        op("middleware", name="a", does={"type": "allow_list", "ranges": ["10.0.0.0/33"]}),
        op("tcp_route", name="db", entry_points=["db"], service="web", host="db.example.com"),
        op("split", backends=[{"service": "web", "weight": 1}] * 2),
    ],
)
def test_bad_input_is_refused(action):
    with pytest.raises(ValidationError):
        parse_action(action)
