"""Failures that no pod or workload shows."""

import pytest

from mergeops.kube.kinds import Kind
from tests.fakes.kubernetes import manifest, pod
from tests.integrations.argocd.objects import application, live
from tests.integrations.helm.stored import revision


def service(name, endpoints, ports=({"port": 8080},), **spec):
    spec = {"selector": {"app": name}, "ports": [{"port": 80, "targetPort": "http"}]} | spec
    owner = {"labels": {"kubernetes.io/service-name": name}}
    listed = [{"conditions": {"ready": each}, "targetRef": {"name": "api-0"}} for each in endpoints]
    endpoint_slice = manifest("EndpointSlice", f"{name}-1", "shop", metadata=owner, endpoints=listed, ports=ports)
    return manifest("Service", name, "shop", spec=spec), endpoint_slice


@pytest.mark.parametrize("call", [{"tool": "cluster_health"}, {"tool": "list_resources", "kind": "svc"}])
def test_services_that_lead_nowhere(api, use, call):
    api.add(*service("well", [False, True]), *service("manual", [], selector=None))
    api.add(*service("empty", []), *service("unready", [False]), *service("misnamed", [True], ports=None))
    api.add(*service("astray", [True], ports=[{"port": 9999}]), pod("api-0", ports=[{"containerPort": 8080}]))
    text = use(**call).text
    assert "6 in all, 4 with a problem" in text and "port 9999, but its pods serve port 8080" in text
    assert all(each in text for each in ("matches no running pod", "none of its pods is ready", "have no port http"))
    api.forbidden = {"EndpointSlice"}
    assert "Not read: the endpoints of services" in use(**call).text


def test_failed_syncs_and_releases(api, tools_for):
    failure = {"phase": "Failed", "message": "admission denied", "operation": {"sync": {"revision": "abc"}}}
    status = {"health": {"status": "Healthy"}, "sync": {"status": "OutOfSync", "revision": "abc"}}
    api.add(live(application("web"), status=status | {"operationState": failure}))
    api.add(live(application("waiting"), status=status), live(application("far", namespace="other"), status=status))
    api.add(revision(1), revision(2, "failed"), revision(1, "failed", name="db"), revision(2, name="db"))
    api.kinds.append(Kind("HelmRelease", "helm.toolkit.fluxcd.io/v2", "helmreleases", True))
    ready = {"type": "Ready", "status": "False", "reason": "UpgradeFailed", "message": "timed out"}
    api.add(
        {"kind": "HelmRelease", "metadata": {"name": "cache", "namespace": "shop"}, "status": {"conditions": [ready]}}
    )
    use = tools_for(projects=["shop"])
    text = use("cluster_health", namespace="shop").text
    assert "Argo CD applications: 2 in all, 1 with a problem" in text and "web to abc failed: admission denied" in text
    assert "Helm releases: 2 in all, 1 with a problem" in text and "web in shop: revision 2 is failed" in text
    assert "HelmRelease/cache in shop: UpgradeFailed: timed out" in text
    api.forbidden = {"Application", "Secret"}
    text = use("cluster_health").text
    assert "Not read: Argo CD applications" in text and "Not read: Helm releases" in text
