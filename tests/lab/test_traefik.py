"""Routes from the request to the real Traefik, measured by sending requests through it."""

import ssl
from base64 import b64encode
from collections import Counter
from hashlib import sha1

import httpx2
import pytest

from mergeops.apply.clusters import Clusters
from mergeops.apply.verify import verify
from mergeops.core.clusters import Endpoint
from mergeops.integrations.kubernetes.actions.apply import Apply
from mergeops.integrations.traefik.objects import API_VERSION, new_object
from tests.harness import eventually
from tests.integrations.traefik.edge import ingress, op, repository, route, service, split
from tests.lab.cluster_fixtures import create, deployment
from tests.lab.crds import install_kind
from tests.lab.desk import IN_PART
from tests.lab.story import CHART

OPERATOR = "app-operator"
WEB, API = ("127.0.0.1", 8000), Endpoint(url="http://127.0.0.1:8001")
PAGES = "index.html api/index.html apiary/index.html exact page.html"
USERS = "visitor:{SHA}" + b64encode(sha1(b"welcome").digest()).decode()


@pytest.fixture(scope="module")
def lab_cluster(lab_cluster, kubectl):
    for kind in ("IngressRoute", "IngressRouteTCP", "TraefikService", "Middleware"):
        install_kind(kubectl, API_VERSION, kind, f"{kind.lower()}s")
    return lab_cluster.model_copy(update={"traefik": API})


def server(name):
    """Each page says its Service and its own path."""
    pages = f"for page in {PAGES}; do echo -n {name} $page > $page; done"
    return deployment(name, script=f"mkdir -p /www/api /www/apiary; cd /www; {pages}; exec httpd -f -p 8080")


def secret(name, users):
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": {"users": users}}


def deploy(desk, *objects, live=()):
    files = repository(*objects, namespace=desk.namespace, services=("web", "canary"))
    desk.repo.push(dict.fromkeys(CHART) | files)
    running = (server("web"), server("canary"), service("web"), service("canary"), *live)
    create(desk.kubectl, *(each | {"metadata": each["metadata"] | {"namespace": desk.namespace}} for each in running))


@pytest.fixture
def get(namespace):
    with httpx2.Client(base_url="http://{}:{}".format(*WEB), trust_env=False) as client:

        def send(host, path="/", method="GET", headers=None, **details):
            return client.request(
                method, path, headers={"Host": f"{host}.{namespace}.test", **(headers or {})}, **details
            )

        yield send


def test_a_split_is_measured_a_limit_limits_and_each_op_takes_effect(desk, get):
    domain = f"{desk.namespace}.test"
    deploy(desk, route(match=f"Host(`shop.{domain}`)"), live=[secret("users", USERS)])
    odd_path = '/`)||PathPrefix(`/"'

    def on(host, does):
        return op("route", name=host, host=f"{host}.{domain}", service="web"), op(
            "middleware", name=host, route=host, does=does
        )

    receipt = desk.carry_out(
        OPERATOR,
        split(web=80, canary=20),
        op("mirror", service="canary", port="http", percent=20),
        *on("limited", {"type": "rate_limit", "requests": 3, "per_seconds": 3600}),
        *on("private", {"type": "basic_auth", "secret_name": "users"}),
        *on(
            "signed",
            {
                "type": "forward_auth",
                "address": f"http://{WEB[0]}:{WEB[1]}/{desk.namespace}",
                "response_headers": ["X-User"],
            },
        ),
        *on("headed", {"type": "headers", "response": {"X-Frame-Options": "DENY"}}),
        *on("moved", {"type": "redirect", "to": "https://new.example.com/$1/", "keep_path": True}),
        op("route", name="odd", host=f"odd.{domain}", path=odd_path, service="web"),
        op(
            "tcp_route",
            name="raw",
            entry_points=["web"],
            host=f"raw.{domain}",
            service="canary",
            tls={"secret_name": "none-yet"},
        ),
        request="Make these changes, with the TCP route.",
        outcome=IN_PART,
    )
    assert "Not proven: The right requests get through Middleware/limited" in receipt.splitlines()[0]
    assert f"enabled without errors, with {desk.namespace}-web-80 80, {desk.namespace}-canary-80 20" in receipt
    assert Counter(get("shop").text.split()[0] for _ in range(200))["canary"] == pytest.approx(40, abs=4)
    assert [get("limited").status_code for _ in range(5)] == [200, 200, 200, 429, 429]
    assert [get("private", auth=auth).status_code for auth in (None, ("visitor", "welcome"))] == [401, 200]
    assert get("signed").status_code == 404, "the auth service's refusal is the answer"
    assert get("headed").headers["X-Frame-Options"] == "DENY"
    assert get("moved", "/a?b=c").headers["Location"] == "https://new.example.com/$1/a?b=c"
    assert get("odd").text == get("odd", '/"').text == "404 page not found\n", "the path was read as code"
    assert over_tls(f"raw.{domain}").endswith("canary index.html")

    routes = desk.read(OPERATOR, "traefik_routes", contains="shop.")
    assert "| web 80%, canary 20%, canary 20% mirrored | enabled" in routes


def test_a_migrated_ingress_serves(desk, get):
    domain = f"{desk.namespace}.test"
    default = {"service": {"name": "canary", "port": {"name": "http"}}}
    paths = [("/api", "Prefix", "web"), ("/exact", "Exact", "web"), ("/exact", "Prefix", "canary")]
    notes = {"enable-cors": "true", "cors-allow-origin": "https://*.example.com", "proxy-body-size": "1k"}
    notes |= {"limit-connections": "50", "limit-rpm": "600", "affinity": "cookie", "proxy-read-timeout": "90"}
    ingresses = [
        ingress(*paths, host=f"shop.{domain}", annotations=notes, defaultBackend=default),
        ingress(
            ("/v1(/|$)(.*)", "ImplementationSpecific", "web"),
            name="old",
            host=f"*.old.{domain}",
            annotations={"rewrite-target": "/$2"},
        ),
        ingress(name="secure", host=f"secure.{domain}", tls=[{"hosts": [f"secure.{domain}"]}]),
        ingress(name="office", host=f"office.{domain}", annotations={"allowlist-source-range": "192.0.2.0/24"}),
    ]
    deploy(desk, *ingresses)
    desk.carry_out(
        OPERATOR, *(op("migrate_ingress", ingress=each["metadata"]["name"]) for each in ingresses), outcome=IN_PART
    )

    assert "proxy-read-timeout" in desk.repo.pulls[-1].body
    answers = [get("shop", path).text for path in ("/api/", "/apiary/", "/exact", "/")]
    assert answers == ["web api/index.html", "canary apiary/index.html", "web exact", "canary index.html"]
    allowed = [get("shop", headers={"Origin": f"https://a.{each}.com"}).headers for each in ("example", "other")]
    assert [each.get("Access-Control-Allow-Origin") for each in allowed] == ["https://a.example.com", None]
    assert [get("shop", method="POST", content=b"x" * size).status_code == 413 for size in (1024, 1025)] == [
        False,
        True,
    ]
    assert get("eu.old", "/V1/page.html").text == "web page.html"
    assert get("secure", "/api/").headers["Location"] == f"https://secure.{domain}/api/"
    assert over_tls(f"secure.{domain}").endswith("web index.html")
    assert get("office").status_code == 403


def test_what_traefik_refuses_fails_verification_without_showing_the_secret(live, lab_cluster, namespace, kubectl):
    host = f"Host(`broken.{namespace}.test`)"
    to_nothing = [{"name": "noop@internal", "kind": "TraefikService"}]
    objects = [
        route(to_nothing, match=host, middlewares=[{"name": "login"}]),
        route(name="idle", match=f"{host} && Path(`/idle`)"),
        new_object("Middleware", "login", {"basicAuth": {"secret": "users"}}),
    ]
    kubectl("create", "secret", "generic", "users", "-n", namespace, "--from-literal=users=only-a-password")
    run = live.repository.merge(repository(*objects, namespace=namespace, services=["web"]))
    apply = Apply(app="web").prepared(run.catalog, live.reader)
    apply.apply(live.writer, run, "test")
    checks = [each for each in apply.checks(run.catalog) if getattr(each, "kind", None) == "IngressRoute"]
    eventually(lambda: "BasicUser" in str(live.verify(checks, run, timeout=0)))

    status, results = live.verify(checks, run, timeout=0)
    failed = {each.name.split()[3]: each.detail for each in results if each.status == "failed"}
    assert status == "failed"
    assert "is disabled: error parsing BasicUser: [redacted]" in failed["IngressRoute/web"]
    assert "no ready pod" in failed["IngressRoute/idle"]

    blind = Clusters({"lab": lab_cluster.model_copy(update={"traefik": None})})
    _, results = verify(checks, blind, run, timeout=0, settle=0)
    assert [each.status for each in results if each.name.startswith("Traefik has")] == ["skipped"] * 2
    assert [each.detail for each in results if each.status == "failed"] == ["No pod has its selector's app=web."]


def over_tls(host):
    """The lab's Traefik has only its self-signed certificate."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with httpx2.Client(verify=context, trust_env=False) as client:
        return client.get("https://{}:{}/".format(*WEB), headers={"Host": host}, extensions={"sni_hostname": host}).text
