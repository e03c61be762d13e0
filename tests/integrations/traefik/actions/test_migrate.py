"""From an NGINX Ingress: what is carried over, what is named as lost, and what is refused."""

import pytest

from mergeops.apps.render.rendered import as_resources
from mergeops.core.errors import InputError
from mergeops.integrations.traefik.actions.nginx.annotations import may_control_access
from mergeops.integrations.traefik.actions.nginx.translation import translate
from tests.integrations.traefik.edge import NGINX, ingress, op, path_of, repository, specs

MIGRATE = op("migrate_ingress")
TLS = [{"hosts": ["*.example.com"], "secretName": "shop-tls"}]


def translated(*paths, **details):
    return translate(as_resources([ingress(*paths, **details)], "shop")[0])


def middlewares_on(spec):
    return [each["name"] for each in spec["routes"][0].get("middlewares", [])]


def test_the_plan_names_each_lost_annotation_and_keeps_the_ingress(planned):
    notes = {"limit-rps": "10", "proxy-read-timeout": "120", "cert-manager.io/cluster-issuer": "acme"}
    notes |= {"auth-type": "basic", "auth-secret": "shop/users", "whitelist-source-range": "10.0.0.0/8, 192.0.2.1"}
    draft = planned(repository(ingress(annotations=notes, tls=TLS)), MIGRATE)
    assert [each for each in draft.plan.warnings if each.startswith("Not carried over")] == [
        "Not carried over: cert-manager.io/cluster-issuer; cert-manager renews the certificate only while the "
        "Ingress exists.",
        f"Not carried over: {NGINX}proxy-read-timeout.",
    ]
    assert {each.change for each in draft.plan.changes} == {"added"}
    assert draft.plan.risk.level != "high", draft.plan.risk.reasons
    found, guards = specs(draft), ["web-allow", "web-limit-rps", "web-auth"]
    assert found["IngressRoute/web"]["tls"] == {"secretName": "shop-tls"}
    assert middlewares_on(found["IngressRoute/web"]) == guards
    assert middlewares_on(found["IngressRoute/web-http"]) == ["web-https", *guards]
    assert found["Middleware/web-allow"] == {"ipAllowList": {"sourceRange": ["10.0.0.0/8", "192.0.2.1/32"]}}
    assert found["Middleware/web-limit-rps"] == {"rateLimit": {"average": 10, "period": "1s", "burst": 50}}
    assert found["Middleware/web-auth"] == {"basicAuth": {"secret": "users"}}


def test_the_ingress_goes_in_the_same_plan_if_that_is_asked_for(planned):
    plan = planned(repository(ingress()), MIGRATE, {"op": "file.delete", "path": path_of(ingress())}).plan
    assert {(each.kind, each.change) for each in plan.changes} == {("Ingress", "removed"), ("IngressRoute", "added")}


@pytest.mark.parametrize(
    "notes",
    [
        {"configuration-snippet": "deny all;"},
        {"denylist-source-range": "192.0.2.0/24"},
        {"whitelist-source-range": "10.0.0.0/8, office"},
        {"auth-url": "https://$host/oauth2/auth"},
        {"auth-type": "digest"},
        {"auth-type": "basic", "auth-secret": "elsewhere/users"},
        {"auth-type": "basic", "auth-secret": "users", "auth-secret-type": "auth-map"},
        {"auth-tls-secret": "shop/ca"},
        {"limit-rps": "ten"},
        {"ssl-redirect": "yes"},
        {"not-invented-yet": "on"},
        {"nginx.org/basic-auth-secret": "users"},
        {"ingress.kubernetes.io/whitelist-source-range": "10.0.0.0/8"},
    ],
    ids=str,
)
def test_what_may_keep_someone_out_is_never_taken_for_carried_or_harmless(notes):
    lost = translated(annotations=notes).lost
    assert len(lost) == len(notes)
    assert all(map(may_control_access, lost))


def test_an_access_control_is_lost_only_by_name_and_at_high_risk(planned):
    files, key = repository(ingress(annotations={"enable-modsecurity": "true"})), f"{NGINX}enable-modsecurity"
    with pytest.raises(InputError, match=f"may control access: {key}"):
        planned(files, MIGRATE)
    plan = planned(files, MIGRATE | {"without": [key]}).plan
    assert plan.risk.level == "high"
    assert key in " ".join(plan.risk.reasons)


def test_a_guarded_path_of_another_ingress_is_not_opened(planned):
    admin = ingress(("/admin", "Prefix", "web"), name="admin", annotations={"auth-url": "http://sso/check"})
    files = repository(ingress(), admin)
    with pytest.raises(InputError, match="Migrate admin first"):
        planned(files, MIGRATE)
    found = specs(planned(files, MIGRATE | {"ingress": "admin"}, MIGRATE))
    assert found["IngressRoute/admin"]["routes"][0]["priority"] > found["IngressRoute/web"]["routes"][0]["priority"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (ingress(ingressClassName="nginx-internal"), "may not be public"),
        (ingress(annotations={"canary": "true"}), "is a canary"),
        (ingress(("/(?!admin).*", "Prefix", "web"), annotations={"use-regex": "true"}), "cannot express"),
        (ingress(defaultBackend={"resource": {"kind": "Bucket", "name": "pages"}}), "not a Service"),
    ],
)
def test_what_would_behave_differently_is_refused(planned, body, message):
    with pytest.raises(InputError, match=message):
        planned(repository(body), MIGRATE)


def test_each_certificate_gets_a_route_and_plain_http_follows_ssl_redirect():
    body = ingress(annotations={"ssl-redirect": "false"}, tls=[*TLS, {"hosts": ["b.test"], "secretName": "b"}])
    body["spec"]["rules"] += [body["spec"]["rules"][0] | {"host": host} for host in ("b.test", "c.test")]
    translation = translate(as_resources([body], "shop")[0])
    summary = {name: (spec.get("tls"), len(spec["routes"])) for name, spec in translation.routes.items()}
    assert summary == {"web": ({"secretName": "shop-tls"}, 1), "web-2": ({"secretName": "b"}, 1), "web-http": (None, 3)}
    assert (translation.middlewares, translation.lost) == ({}, [])
