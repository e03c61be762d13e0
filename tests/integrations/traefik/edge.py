"""An app with some Services and Traefik's objects, in a folder of manifests."""

import yaml

from mergeops.integrations.traefik.objects import new_object

FOLDER = "apps/web"
MATCH = "Host(`shop.example.com`)"
NGINX = "nginx.ingress.kubernetes.io/"


def service(name, port=80):
    spec = {"selector": {"app": name}, "ports": [{"name": "http", "port": port, "targetPort": 8080}]}
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}


def backends(**weights):
    return [{"name": name, "port": 80, "weight": weight} for name, weight in weights.items()]


def nested(name, **more):
    return {"name": name, "kind": "TraefikService", **more}


def route(services=None, *, name="web", match=MATCH, kind="IngressRoute", **rule):
    rules = [{"match": match, "services": services or [{"name": "web", "port": 80}], **rule}]
    return new_object(kind, name, {"routes": rules})


def weighted(services, name="split"):
    return new_object("TraefikService", name, {"weighted": {"services": services}})


def mirroring(name="mirror", main=None, **percents):
    mirrors = [{"name": each, "port": 80, "percent": percent} for each, percent in percents.items()]
    main = main or {"name": "web", "port": 80}
    return new_object("TraefikService", name, {"mirroring": main | {"mirrors": mirrors}})


def ingress(*paths, name="web", host="shop.example.com", annotations=None, **spec):
    """Each path is the path, its type and its Service."""
    entries = [
        {"path": path, "pathType": path_type, "backend": {"service": {"name": to, "port": {"number": 80}}}}
        for path, path_type, to in paths or [("/", "Prefix", "web")]
    ]
    notes = {key if "/" in key else NGINX + key: value for key, value in (annotations or {}).items()}
    return {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "Ingress",
        "metadata": {"name": name, "annotations": notes},
        "spec": {"rules": [{"host": host, "http": {"paths": entries}}], **spec},
    }


def path_of(body):
    return f"{FOLDER}/{body['metadata']['name']}-{body['kind']}.yaml".lower()


def repository(*objects, namespace="shop", services=("web", "canary", "next")):
    app = {"name": "web", "environment": "staging", "path": FOLDER, "delivery": "kubectl", "namespace": namespace}
    files = {path_of(each): yaml.safe_dump(each) for each in (*map(service, services), *objects)}
    return files | {".github/mergeops.yaml": yaml.safe_dump({"apps": [app]})}


def op(name, /, **fields):
    return {"op": f"traefik.{name}", "app": "web", **fields}


def split(**weights):
    return op("split", backends=[{"service": name, "weight": weight} for name, weight in weights.items()])


def writing(body):
    return {"op": "file.write", "path": path_of(body), "content": yaml.safe_dump(body)}


def specs(draft):
    """Of Traefik's objects once the plan is merged, by their labels."""
    found = (each for target in draft.catalog.targets for each in draft.catalog.rendered(target).resources)
    return {each.label: each.body["spec"] for each in found if each.group == "traefik.io"}
