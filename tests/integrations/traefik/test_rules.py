"""Each rule at its edge and past it, however the change is spelled."""

from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mergeops.apps.fields import spell
from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.context import Context
from mergeops.core.clusters import Binding
from mergeops.core.resources import dig, leaves
from mergeops.integrations.traefik.checks import traefik_items
from mergeops.integrations.traefik.objects import API_VERSION, new_object
from mergeops.plans.build import build_plan
from mergeops.plans.enforcement import asks_for
from mergeops.plans.ops import parse_action
from mergeops.registry import integrations
from mergeops.review.engine import rule_sets
from tests.fakes.kubernetes import FakeKubernetes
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
    split,
    weighted,
    writing,
)
from tests.planning import NOW, scope_of

SPELLINGS = ["typed", "file.write", "value.set", "kubernetes.apply", "kubernetes.update"]


def in_shop(body):
    return body | {"metadata": body["metadata"] | {"namespace": "shop", "uid": "1"}}


@pytest.fixture(scope="module")
def api():
    with FakeKubernetes() as fake:
        fake.add(*(in_shop(service(name)) for name in ("web", "canary", "next")))
        yield fake


@pytest.fixture(params=SPELLINGS)
def changing(request, api, catalog_of, tmp_path):
    """Gives a function from a request to the risk of turning one object into another, in each spelling."""
    spelling, cluster = request.param, api.cluster(tmp_path)
    binding = Binding(clusters=["staging"], namespaces=["shop"])
    scope = scope_of("staging", cluster, binding)

    def change(old, new, typed, *beside):
        changed = [(path, value) for path, value in leaves(new) if dig(old, *path) != value]
        where = {"kind": old["kind"], "name": old["metadata"]["name"], "namespace": "shop"}
        actions = {
            "typed": [typed],
            "file.write": [writing(new)],
            "value.set": [
                {"op": "value.set", "path": path_of(old), "key": spell(path), "value": str(value)}
                for path, value in changed
            ],
            "kubernetes.apply": [{"op": "kubernetes.apply", "manifest": new, "namespace": "shop"}],
            "kubernetes.update": [{"op": "kubernetes.update", **where, "patch": {"spec": new["spec"]}}],
        }[spelling]
        is_live = spelling.startswith("kubernetes")
        api.add(*map(in_shop, (old, *beside)))
        catalog = catalog_of({"README.md": "Infrastructure"} if is_live else repository(old, *beside))
        typed_actions = list(map(parse_action, actions))
        return lambda text="Do it": build_plan("p", text, typed_actions, catalog, scope, NOW, timedelta(1)).plan.risk

    return change


def assert_needs_approval(risk_of, request, reason):
    unasked, asked = risk_of(), risk_of(request)
    assert unasked.denied
    assert (asked.denied, asked.level) == (False, "high")
    assert all(reason in " ".join(each.reasons) for each in (unasked, asked)), asked.reasons


def assert_ordinary(risk):
    assert (risk.denied, risk.level == "high") == (False, False), risk.reasons


def test_a_step_may_reach_half_of_the_traffic_and_no_more(changing):
    def step(web, canary):
        old, new = weighted(backends(web=90, canary=10)), weighted(backends(web=web, canary=canary))
        return changing(old, new, split(web=web, canary=canary), route([nested("split")]))

    assert_ordinary(step(500, 500)())
    assert_needs_approval(step(49, 51), "Send 51% to the canary", "canary would go from 10% to 51%")


def test_mirroring_may_reach_a_fifth_in_all_and_no_more(changing):
    def mirror(percent):
        typed = op("mirror", service="next", percent=percent)
        return changing(
            mirroring(canary=15, next=1), mirroring(canary=15, next=percent), typed, route([nested("mirror")])
        )

    assert_ordinary(mirror(5)())
    assert_needs_approval(mirror(6), "Mirror 21% in all", "mirrors 21% of its requests")


def test_one_weight_must_be_above_zero(changing):
    def weigh(web):
        return changing(route(backends(web=9, canary=1)), route(backends(web=web, canary=0)), split(web=web, canary=0))

    assert_ordinary(weigh(1)())
    assert weigh(0)("All to 0%").denied
    assert "all zero" in " ".join(weigh(0)().reasons)


def test_a_backend_and_its_port_must_exist(changing):
    def send(name, port):
        old = route(backends(web=9, canary=1))
        new = route([*backends(web=9), {"name": name, "port": port, "weight": 1}])
        typed = op("split", backends=[{"service": "web", "weight": 9}, {"service": name, "port": port, "weight": 1}])
        return changing(old, new, typed)()

    assert_ordinary(send("next", "http"))
    for risk, reason in ((send("nxet", 80), "Service/nxet, which does not exist"), (send("next", 81), "the port 81")):
        assert risk.denied
        assert reason in " ".join(risk.reasons)


def test_a_new_or_changed_tcp_route_needs_approval(changing):
    old, new = (route(kind="IngressRouteTCP", match=f"HostSNI(`{host}`)") for host in ("db.example.com", "*"))
    typed = op("tcp_route", name="db", entry_points=["postgres"], service="web")
    assert_needs_approval(changing(old, new, typed), "Expose it over TCP", "TCP route")


def test_a_tcp_route_that_is_left_alone_needs_none(planned):
    tcp = route(kind="IngressRouteTCP", match="HostSNI(`*`)")
    assert_ordinary(planned(repository(tcp, route()), split(web=80, canary=20)).plan.risk)


SHIFTS = {
    "the old backend stays at 80": ([route()], [route(backends(canary=20, web=80))], None),
    "back to the stable one": ([route(backends(web=80, canary=20))], [route(backends(web=1, canary=0))], None),
    "back from half": ([route(backends(web=5, canary=5))], [route(backends(web=1, canary=0))], None),
    "back from nearly all": ([route(backends(web=1, canary=99))], [route(backends(web=1))], None),
    "back, though the canary is first": ([route(backends(canary=9, web=1))], [route(backends(web=1))], None),
    "on, though the canary is first": ([route(backends(canary=6, web=4))], [route(backends(canary=1))], "100%"),
    "on from an approved step": ([route(backends(web=4, canary=6))], [route(backends(web=0, canary=1))], "100%"),
    "relative weights": ([route()], [route(backends(web=1, canary=3))], "75%"),
    "barely": ([route()], [route(backends(web=4999, canary=5001))], "50.1%"),
    "spread over two": ([route()], [route(backends(web=40, canary=30, next=30))], "60%"),
    "named twice": ([route()], [route([*backends(web=4, canary=3), *backends(canary=3)])], "60%"),
    "another Service": ([route()], [route(backends(canary=1))], "100%"),
    "and another match": (
        [route()],
        [route(backends(canary=1), match="Host(`shop.example.com`) && Path(`/`)")],
        "100%",
    ),
    "a second route for the match": ([route()], [route(backends(canary=1), name="over", priority=999)], "100%"),
    "the same, said longer": (
        [route()],
        [route(backends(canary=1), name="over", match=f"{MATCH} && PathPrefix(`/`)")],
        "100%",
    ),
    "a new host": ([route()], [route(backends(canary=1), name="other", match="Host(`new.example.com`)")], None),
    "a split with no past": ([], [weighted(backends(web=3, canary=7))], "70%"),
    "a new service that lists the canary first": (
        [route()],
        [route([nested("split")]), weighted(backends(canary=2, web=8))],
        None,
    ),
    "nested, to half": (
        [route()],
        [route([*backends(web=1), nested("split", weight=2)]), weighted(backends(web=1, canary=3))],
        None,
    ),
    "nested, past half": (
        [route()],
        [route([*backends(web=1), nested("split", weight=4)]), weighted(backends(web=1, canary=3))],
        "60%",
    ),
    "mirrors in mirrors": ([], [mirroring(canary=15), mirroring("outer", nested("mirror"), next=10)], "25%"),
}


@pytest.mark.parametrize(("old", "new", "words"), SHIFTS.values(), ids=list(SHIFTS))
def test_shares_are_worked_out_before_they_are_judged(planned, old, new, words):
    risk = planned(repository(*old), *map(writing, new)).plan.risk
    assert risk.denied == bool(words), risk.reasons
    assert not words or f'does not say "{words}"' in " ".join(risk.reasons)


def test_a_new_order_does_not_make_a_backend_the_stable_one_unasked(planned):
    files = repository(route(backends(web=9, green=1)), service("green"))
    risk = planned(files, writing(route(backends(green=1, web=9)))).plan.risk
    assert risk.denied and "green would become the stable backend" in " ".join(risk.reasons)


@pytest.mark.parametrize(
    ("selected", "deletes_the_old", "is_denied"), [("web", True, False), ("web", False, True), ("next", True, True)]
)
def test_renaming_a_service_moves_no_traffic(planned, selected, deletes_the_old, is_denied):
    renamed = service(selected) | {"metadata": {"name": "frontend"}}
    actions = [writing(renamed), writing(route(backends(frontend=1)))]
    actions += [{"op": "file.delete", "path": path_of(service("web"))}] * deletes_the_old
    risk = planned(repository(route()), *actions).plan.risk
    assert ("would go from 0% to 100%" in " ".join(risk.reasons), risk.denied) == (is_denied, is_denied)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (op("middleware", name="login"), "Middleware/login, which does not exist"),
        (writing(route([*backends(web=9), nested("gone", weight=1)])), "TraefikService/gone, which does not exist"),
        ({"op": "file.delete", "path": path_of(service("web"))}, "Service/web, which does not exist"),
        (writing(weighted([*backends(web=9), nested("split", weight=1)])), "round in a circle"),
        (writing(route(backends(web=1, canary="99"))), "not a whole number"),
    ],
)
def test_a_route_that_would_lead_nowhere_is_denied(planned, action, reason):
    risk = planned(repository(route()), action).plan.risk
    assert risk.denied
    assert reason in " ".join(risk.reasons)


@pytest.mark.parametrize("is_in_git", [False, True], ids=["kubernetes.delete", "file.delete"])
@pytest.mark.parametrize(("name", "is_denied"), [("canary", True), ("next", False)])
def test_the_backend_of_a_route_that_is_only_live_is_not_deleted(api, catalog_of, tmp_path, is_in_git, name, is_denied):
    cluster, binding = api.cluster(tmp_path), Binding(clusters=["staging"], namespaces=["shop"])
    scope = scope_of("staging", cluster, binding)
    api.add(in_shop(route(backends(web=9, canary=1), name="by-hand")))
    in_git, live = {"op": "file.delete", "path": path_of(service(name))}, {"op": "kubernetes.delete", "kind": "Service"}
    action = parse_action(in_git if is_in_git else live | {"name": name, "namespace": "shop"})
    catalog = catalog_of(repository() if is_in_git else {"README.md": "Infrastructure"})
    risk = build_plan("test", "Delete it", [action], catalog, scope, NOW, timedelta(hours=1)).plan.risk
    assert (f"IngressRoute/by-hand uses Service/{name}, which does not exist" in " ".join(risk.reasons)) == is_denied


def test_a_port_that_a_live_route_uses_is_not_taken_away(api, catalog_of, tmp_path):
    cluster, binding = api.cluster(tmp_path), Binding(clusters=["staging"], namespaces=["shop"])
    scope = scope_of("staging", cluster, binding)
    api.add(in_shop(route(backends(web=9, canary=1), name="by-hand")))
    update = {"op": "kubernetes.update", "kind": "Service", "name": "canary", "namespace": "shop"}
    action = parse_action(update | {"patch": {"spec": {"ports": [{"name": "http", "port": 8080}]}}})
    risk = build_plan("test", "Do it", [action], catalog_of({"README.md": "."}), scope, NOW, timedelta(1)).plan.risk
    assert "IngressRoute/by-hand gives Service/canary the port 80" in " ".join(risk.reasons)


@pytest.mark.parametrize(("percent", "is_denied"), [(20, False), (21, True)])
def test_turning_a_rule_to_a_mirror_that_is_there_already(planned, percent, is_denied):
    draft = planned(repository(route(), mirroring(canary=percent)), writing(route([nested("mirror")])))
    assert draft.plan.risk.denied == is_denied


@pytest.mark.parametrize(
    ("path", "written"), [(None, "PathPrefix(`/`)"), ("/api", "(Path(`/api`) || PathPrefix(`/api/`))")]
)
def test_a_migrated_rule_is_updated_and_not_doubled(planned, path, written):
    files = repository(route(match=f"{MATCH} && {written}"))
    plan = planned(
        files, op("route", name="web", host="shop.example.com", path=path, service="next"), request="100%"
    ).plan
    assert {each.path.split("services")[0] for each in plan.changes[0].fields} == {"spec.routes[0]."}


@pytest.mark.parametrize(
    ("words", "text", "is_asked"),
    [
        *(("80%", each, True) for each in ("80 percent", "split 20:80", "80/20", "steps 20-50-80", "setWeight: 80")),
        *(("80%", each, True) for each in ("20, 50 and 80%", "It shows no errors, go to 80%", "No errors. Go to 80%")),
        *(
            ("80%", each, False)
            for each in ("20% on port 80", "80 requests a minute", "180%", "1.80%", "v80%", "80.5%")
        ),
        *(("80%", each, False) for each in ("do not go to 80%", "stay below 80%", "don't use weight 80")),
        ("80%", "Promote it without going to 80%", False),
        *(("TCP", each, True) for each in ("Add an IngressRouteTCP", "Expose it without TLS over tcp")),
        *(("TCP", each, False) for each in ("not over TCP", "without a TCP route", "run tcpdump")),
    ],
)
def test_what_counts_as_asking(words, text, is_asked):
    assert asks_for(words, text) == is_asked


def test_what_was_wrong_before_does_not_stop_a_plan_and_what_is_unknown_is_said(planned):
    plan = planned(repository(route(middlewares=[{"name": "gone"}])), op("middleware", name="sso@file")).plan
    assert not plan.risk.denied
    assert "IngressRoute/web uses Middleware/sso@file, and whether that exists could not be told." in plan.warnings


def test_a_route_that_loses_its_login_says_so(planned):
    login = new_object("Middleware", "login", {"forwardAuth": {"address": "http://sso"}})
    chain = new_object("Middleware", "all", {"chain": {"middlewares": [{"name": "login"}]}})
    files = repository(route(middlewares=[{"name": "all"}]), login, chain)
    for change in (route(), login | {"spec": {"compress": {}}}, route(name="api", match=f"{MATCH} && Path(`/api`)")):
        warnings = planned(files, writing(change)).plan.warnings
        assert "lacks the forwardAuth of Middleware/login, which its requests had to pass" in " ".join(warnings)


KEYS = "routes services match weighted mirroring mirrors failover name kind port weight percent middlewares tls chain"
ANYTHING = st.recursive(
    st.sampled_from([None, True, -1, 0, 60, 1.5, "", "a", "TraefikService"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
)


@settings(max_examples=100)
@given(st.sampled_from(["IngressRoute", "IngressRouteTCP", "TraefikService", "Middleware"]), ANYTHING, ANYTHING)
def test_no_shape_crashes_a_rule(kind, old, new):
    bodies = ({"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": "a"}, "spec": each} for each in (old, new))
    was, now = as_resources(bodies, "shop")
    context = Context([now], was, Context([was]))
    rules = (rule for each in rule_sets(integrations()) for rule in each.context)
    assert all(each.message for rule in rules for each in rule(now, context))
    assert all(each.name for each in traefik_items(now))
