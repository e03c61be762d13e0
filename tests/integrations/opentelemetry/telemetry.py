"""An app with a workload and a collector, in a folder of manifests."""

import yaml

from tests.lab.cluster_fixtures import deployment

JAVA = "instrumentation.opentelemetry.io/inject-java"
ENDPOINT = "http://gateway-collector:4318"
TEMPO = {"name": "tempo", "endpoint": "http://tempo-main:4317"}


def config(pipelines=None, **sections):
    defaults = {"receivers": {"otlp": {"protocols": {"grpc": {}}}}, "exporters": {"debug": {}}}
    merged = {key: defaults.get(key, {}) | sections.get(key, {}) for key in (*defaults, *sections)}
    return merged | {"service": {"pipelines": {"traces": pipeline()} if pipelines is None else pipelines}}


def pipeline(receivers="otlp", processors="", exporters="debug"):
    return {"receivers": receivers.split(), "processors": processors.split(), "exporters": exporters.split()}


def collector(written=None, **spec):
    header = {"apiVersion": "opentelemetry.io/v1beta1", "kind": "OpenTelemetryCollector"}
    return header | {"metadata": {"name": "gateway"}, "spec": {"config": written or config(), **spec}}


def instrumentation(name="web"):
    header = {"apiVersion": "opentelemetry.io/v1alpha1", "kind": "Instrumentation"}
    return header | {"metadata": {"name": name}, "spec": {"exporter": {"endpoint": ENDPOINT}}}


def workload(java=None, name="web", replicas=2):
    body = deployment(name, replicas=replicas)
    body["spec"]["template"]["metadata"] |= {"annotations": {JAVA: java}} if java else {}
    return body


def namespace_object(java=None):
    metadata = {"name": "shop"} | ({"annotations": {JAVA: java}} if java else {})
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}


def pod(name, app="web", agent=None):
    metadata = {"name": name, "namespace": "shop", "labels": {"app": app}}
    agents = [{"name": f"opentelemetry-auto-instrumentation-{agent}"}] if agent else []
    spec = {"containers": [{"name": "app"}], "initContainers": agents}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": {"phase": "Running"}}


def live(body, namespace="shop"):
    place = {} if body["kind"] == "Namespace" else {"namespace": namespace}
    return body | {"metadata": body["metadata"] | place | {"uid": "1", "generation": 1}}


def path_of(body):
    return f"apps/web/{body['metadata']['name']}-{body['kind']}.yaml".lower()


def repository(*objects, namespace="shop", delivery="kubectl"):
    app = {"name": "web", "environment": "staging", "path": "apps/web", "delivery": delivery, "namespace": namespace}
    files = {path_of(each): yaml.safe_dump(each) for each in objects}
    return files | {".github/mergeops.yaml": yaml.safe_dump({"apps": [app]})}


def op(kind, /, **fields):
    return {"op": kind if "." in kind else f"opentelemetry.{kind}", "app": "web", **fields}
