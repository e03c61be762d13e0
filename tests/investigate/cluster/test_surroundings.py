"""Services, Ingresses, NetworkPolicies, autoscalers and disruption budgets."""

import pytest

from tests.fakes.kubernetes import ago
from tests.investigate.cluster.shop import ended, first_suspect

HTTP = [{"name": "http", "containerPort": 8080}]
TARGET = {"kind": "Deployment", "name": "api"}


def test_a_selector_is_blamed_on_the_workload_that_it_was_meant_for(shop):
    shop.deploy("api")
    shop.deploy("web")
    shop.service("front", selector={"app": "wbe"}, ready=None)

    assert first_suspect(shop.cause("web")) == ("Service/front", "spec.selector.app", "web")
    assert shop.diagnose("api").causes == []


def test_a_service_of_a_workload_at_rest_is_a_finding_only_when_it_is_called(shop):
    shop.deploy("db", replicas=0)
    shop.service("db", ready=None)
    assert shop.diagnose().causes == shop.diagnose("db").causes == []

    shop.deploy("api", ended())
    shop.logs["api-0", "app"] = "dial db:80: connection refused"
    assert first_suspect(shop.cause("api"))[:2] == ("Deployment/db", "spec.replicas")


@pytest.mark.parametrize(
    ("target", "container", "field", "better"),
    [
        (80, {"ports": HTTP}, "targetPort", 8080),
        ("web", {"ports": HTTP}, "targetPort", "http"),
        (80, {"args": ["--port=3000"]}, "targetPort", 3000),
        (53, {"ports": [{"containerPort": 53, "protocol": "UDP"}]}, "protocol", "UDP"),
    ],
)
def test_a_wrong_service_port(shop, target, container, field, better):
    shop.deploy("api", **container)
    shop.service("api", target)

    assert first_suspect(shop.cause("api")) == ("Service/api", f"spec.ports[port=80].{field}", better)


@pytest.mark.parametrize(
    "container",
    [
        {},
        {"ports": [{"name": "metrics", "containerPort": 9090}]},
        {"ports": HTTP, "args": ["--grpc=:9000"]},
        {"ports": HTTP, "readinessProbe": {"tcpSocket": {"port": 9000}}},
    ],
)
def test_a_port_need_not_be_declared(shop, container):
    shop.deploy("api", **container)
    shop.service("api", 9000)

    assert shop.diagnose("api").causes == []


def route(shop, service, port):
    backend = {"service": {"name": service, "port": port}}
    shop.put(
        "Ingress",
        "front",
        spec={"rules": [{"host": "a.example", "http": {"paths": [{"path": "/", "backend": backend}]}}]},
    )


@pytest.mark.parametrize(
    ("service", "port", "field", "better"), [("apis", 80, "name", "api"), ("api", 8080, "port.number", 80)]
)
def test_a_wrong_ingress_backend(shop, service, port, field, better):
    shop.deploy("api")
    shop.service("api")
    route(shop, service, {"number": port})

    steps = f"spec.rules[host=a.example].http.paths[path=/].backend.service.{field}"
    assert first_suspect(shop.cause("api")) == ("Ingress/front", steps, better)

    shop.forbidden = {"Service"}
    assert shop.diagnose().causes == []


def test_a_backend_that_an_annotation_defines_is_no_finding(shop):
    route(shop, "ssl-redirect", {"name": "use-annotation"})

    assert shop.diagnose().causes == []


def clients(app, namespace=None):
    where = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}}} if namespace else {}
    return [{"from": [{"podSelector": {"matchLabels": {"app": app}}, **where}]}]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ([], "no rule lets anything in"),
        ([{"ports": [{"port": 80}]}], "only port 80 is open, and its pods serve on 8080"),
        (clients("wbe"), "There are pods with app=web"),
        (clients("nginx", "edge"), "only Pods with app=nginx in edge may connect"),
        (clients("web"), None),
        (clients("traefik", "edge"), None),
        ([{"ports": [{"port": "http"}]}], None),
        ([{"ports": [{"port": 8000, "endPort": 9000}], "from": [{"ipBlock": {"cidr": "10.0.0.0/8"}}]}], None),
    ],
)
def test_network_policies_that_shut_a_service_off(shop, rules, words):
    shop.deploy("api", ports=HTTP)
    shop.deploy("web", replicas=0)
    shop.put("Pod", "traefik", "edge", labels={"app": "traefik"})
    shop.service("api")
    shop.put("NetworkPolicy", "guard", spec={"podSelector": {}, "policyTypes": ["Ingress"], "ingress": rules})

    if words:
        assert words in shop.cause("api").finding.message
    else:
        assert shop.diagnose("api").causes == []


@pytest.mark.parametrize(("protocol", "rule"), [("TCP", "network-policy"), ("UDP", "crash-loop")])
def test_a_network_policy_that_forgets_dns(shop, protocol, rule):
    shop.deploy("api", ended())
    shop.logs["api-0", "app"] = "Error: getaddrinfo EAI_AGAIN db"
    egress = [{"ports": [{"port": 53, "protocol": protocol}]}]
    shop.put("NetworkPolicy", "guard", spec={"podSelector": {}, "policyTypes": ["Egress"], "egress": egress})

    assert shop.cause("api").finding.rule == rule


def scale(shop, type, status, reason, *, target=TARGET, resource="cpu"):
    metrics = [{"resource": {"name": resource, "target": {"type": "Utilization"}}}]
    conditions = [
        {"type": type, "status": status, "reason": reason, "message": "no data", "lastTransitionTime": ago(hours=1)}
    ]
    shop.deploy("api", resources={"requests": {"cpu": "1"}})
    spec = {"scaleTargetRef": target, "maxReplicas": 5, "metrics": metrics}
    shop.put("HorizontalPodAutoscaler", "api", spec=spec, status={"conditions": conditions})


@pytest.mark.parametrize(
    "state", [("ScalingLimited", "True", "TooFewReplicas"), ("ScalingActive", "False", "ScalingDisabled")]
)
def test_an_autoscaler_at_its_minimum_or_switched_off_is_no_finding(shop, state):
    scale(shop, *state)

    diagnosis = shop.diagnose("api")

    assert (diagnosis.causes, diagnosis.degraded) == ([], [])


@pytest.mark.parametrize(
    ("state", "options", "words"),
    [
        (("ScalingLimited", "True", "TooManyReplicas"), {}, "maxReplicas of 5"),
        (("ScalingActive", "False", "FailedGetResourceMetric"), {"resource": "memory"}, "has no memory request"),
        (("ScalingActive", "False", "FailedGetResourceMetric"), {}, "does not scale: no data"),
        (("AbleToScale", "False", "FailedGetScale"), {"target": TARGET | {"name": "apis"}}, "The nearest is api"),
    ],
)
def test_an_autoscaler_that_cannot_do_its_job(shop, state, options, words):
    scale(shop, *state, **options)

    assert words in shop.cause("api").finding.message


def test_a_budget_that_never_allows_an_eviction(shop):
    shop.deploy("api", replicas=2)
    counts = {"disruptionsAllowed": 0, "expectedPods": 2, "desiredHealthy": 2}
    shop.put(
        "PodDisruptionBudget",
        "api",
        spec={"selector": {"matchLabels": {"app": "api"}}, "maxUnavailable": 0},
        status=counts,
    )

    assert "its maxUnavailable is 0" in shop.cause("api").finding.message
