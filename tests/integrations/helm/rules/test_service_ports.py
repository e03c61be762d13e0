from tests.samples import application, dump, manifest

APP = "argo/web.yaml"


def app(port):
    values = {"valuesObject": {"service": {"ports": {"http": {"port": port}}}}}
    chart = {"repoURL": "https://charts.example", "chart": "web", "targetRevision": "1.0.0", "helm": values}
    return application("web", sources=[chart, {"repoURL": "https://github.com/acme/infra", "path": "web"}])


def route(port):
    rules = [{"backendRefs": [{"name": "web", "port": port}]}]
    return dump(manifest("HTTPRoute", "web", "gateway.networking.k8s.io/v1", spec={"rules": rules}))


def test_a_route_must_follow_the_port_of_an_unrendered_chart(reviewed):
    base = {APP: app(80), "web/route.yaml": route(80)}
    (found,) = reviewed(base, {APP: app(8080)}).findings
    assert (found.rule, found.severity, found.path) == ("reference/unresolved", "high", APP)
    assert reviewed(base, {APP: app(8080), "web/route.yaml": route(8080)}).findings == []
