"""An app that is a folder of manifests, and the objects that monitor it."""

import yaml

API = "monitoring.coreos.com/v1"
APP = {"app": "web"}


def thing(kind, name, spec, **labels):
    metadata = {"name": name} | ({"labels": labels} if labels else {})
    return {"apiVersion": "v1" if kind == "Service" else API, "kind": kind, "metadata": metadata, "spec": spec}


def service(*ports, **labels):
    listed = [{"port": 80 + at} | ({"name": name} if name else {}) for at, name in enumerate(ports)]
    return thing("Service", "web", {"selector": {"app": "web"}, "ports": listed}, **labels)


def monitor(name="web", labels=None, **endpoint):
    spec = {"selector": {"matchLabels": {"app": "web"}}, "endpoints": [{"port": "metrics", **endpoint}]}
    return thing("ServiceMonitor", name, spec, **labels or {})


def rules(*listed):
    return thing("PrometheusRule", "web", {"groups": [{"name": "web", "rules": list(listed)}]})


def app(name, *objects, namespace="shop", **source):
    spec = {
        "project": "default",
        "source": source or {"repoURL": "https://example.com/infra", "path": name},
        "destination": {"namespace": namespace},
    }
    declared = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name}, "spec": spec}
    files = {f"{name}/{each['kind'].lower()}.yaml": yaml.safe_dump(each) for each in objects}
    return files | {f"argocd/{name}.yaml": yaml.safe_dump(declared)}


SERVICE = service("http", "metrics", app="web", version="1")
SHOP = app("web", SERVICE)


def written(draft, kind):
    assert not draft.plan.risk.denied, draft.plan.risk.reasons
    targets = [each for each in draft.catalog.targets if each.app == draft.plan.actions[0].app]
    (found,) = [each.body for one in targets for each in draft.catalog.rendered(one).resources if each.kind == kind]
    return found
