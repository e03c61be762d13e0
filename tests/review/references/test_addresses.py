"""Services that are named by an address, by hand-written endpoints, or by a field of an unknown kind."""

import pytest

from tests.review.references.objects import service, severities, thing, violations, workload

API = service("{name: http, port: 80}, {name: sql, port: 5432}", name="api")


def caller(value, name="UPSTREAM"):
    return workload(f"env: [{{name: {name}, value: '{value}'}}]")


@pytest.mark.parametrize(
    "address",
    [
        "http://api",
        "http://api.shop:80/v1",
        "postgres://user:word@api:5432/orders",
        "api:5432",
        "--to=api.shop.svc",
        "api-0.api.shop.svc.cluster.local:5432",
    ],
)
def test_an_address_breaks_when_either_end_is_renamed(address):
    before = [caller(address), API]
    assert violations([], before) == []
    assert severities(before, [caller(address), service(name="backend")]) == ["high"]
    (found,) = violations(before, [caller(address.replace("api", "apis")), API])
    assert (found.severity, found.fix, found.in_plan) == ("high", None, "risk")
    assert "Service/apis" in found.message and "word" not in found.message


def test_an_address_needs_its_port_unless_the_service_is_headless():
    before = [caller("http://api"), API]
    (found,) = violations(before, [caller("http://api:8080"), API])
    assert "the listening port 8080, which it does not have" in found.message
    assert severities(before, [caller("http://api"), service("{name: http, port: 81}", name="api")]) == ["high"]
    headless = thing("Service", "api", "spec: {clusterIP: None, ports: [{port: 80}]}")
    assert violations([caller("http://api"), headless], [caller("http://api:8080"), headless]) == []


@pytest.mark.parametrize(
    "address",
    [
        "https://example.com",
        "https://api.example.org/a",
        "http://localhost:80",
        "http://10.0.0.1",
        "http://api-$(ZONE)",
    ],
)
def test_an_address_may_leave_the_cluster(address):
    assert violations([caller("http://api"), API], [caller(address), API]) == []


def test_a_bare_word_is_an_address_only_under_a_name_for_a_host():
    assert violations([caller("api", "MODE"), API], [caller("worker", "MODE"), API]) == []
    assert violations([workload(), API], [caller("http://elsewhere"), API]) == []


def test_written_endpoints_follow_their_service():
    endpoints = thing("EndpointSlice", "a", "ports: [{name: http}]", "labels: {kubernetes.io/service-name: api}")
    assert violations([], [endpoints, API]) == []
    assert severities([endpoints, API], [endpoints, service(name="backend")]) == ["high"]
    assert severities([endpoints, API], [endpoints, service("{name: web, port: 80}", name="api")]) == ["high"]


def test_a_webhook_calls_443_by_default():
    hook = thing("ValidatingWebhookConfiguration", "a", "webhooks: [{clientConfig: {service: {name: web}}}]")
    assert severities([hook, service("{port: 443}")], [hook, service("{port: 8443}")]) == ["high"]


def test_two_services_may_ask_for_one_address_only_if_they_share_it():
    def balancer(name, notes=""):
        asked = f"annotations: {{metallb.io/loadBalancerIPs: 192.0.2.7, {notes}}}"
        return thing("Service", name, "spec: {type: LoadBalancer}", asked)

    (found,) = violations([balancer("a")], [balancer("a"), balancer("b")])
    assert (found.rule, found.severity) == ("conflict/address", "high")
    shared = [balancer(name, "metallb.io/allow-shared-ip: x") for name in "ab"]
    assert violations(shared[:1], shared) == []


@pytest.mark.parametrize(
    ("fields", "used", "broken"),
    [
        ("backend: {service: {name: api, port: {number: 80}}}", API, service("{port: 81}", name="api")),
        ("auth: {passwordSecretRef: {name: login}}", thing("Secret", "login"), thing("Secret", "sign-in")),
        ("issuerRef: {kind: Issuer, name: own}", thing("Issuer", "own"), thing("Issuer", "ours")),
    ],
)
def test_an_unknown_kind_refers_by_the_usual_names_but_only_to_what_was_there(fields, used, broken):
    widget = thing("Widget", "a", f"spec: {{{fields}}}")
    assert violations([], [widget]) == []
    assert severities([widget, used], [widget, broken]) == ["high"]


def test_an_nginx_upstream_is_no_service():
    config = thing("ConfigMap", "nginx", "data: {a: 'upstream api { server 127.0.0.1:3000; } proxy_pass http://api;'}")
    assert violations([config, API], [config]) == []


def test_a_network_policy_follows_the_port_of_its_pods():
    policy = thing(
        "NetworkPolicy", "a", "spec: {podSelector: {matchLabels: {app: web}}, ingress: [{ports: [{port: 80}]}]}"
    )
    before, after = (workload(f"ports: [{{containerPort: {each}}}]") for each in (80, 81))
    assert violations([], [policy, after]) == []
    assert severities([policy, before], [policy, after]) == ["high"]


def test_a_token_needs_its_account():
    token = thing("Secret", "a", metadata="annotations: {kubernetes.io/service-account.name: dex}")
    assert severities([token, thing("ServiceAccount", "dex")], [token, thing("ServiceAccount", "login")]) == ["high"]
