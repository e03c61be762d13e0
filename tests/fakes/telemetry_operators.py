"""The OpenTelemetry and Tempo operators, for one namespace of a real API server. Their pods are stand-ins.

It keeps to their names, labels, owners and statuses, and injects pods through a real admission webhook.
"""

import base64
import hashlib
import json
import ssl
import subprocess
import threading
import traceback

from mergeops.kube.api import ApiError, Connection
from tests.fakes.server import FakeServer, Response
from tests.lab.cluster_fixtures import IMAGE, deployment

KINDS = {
    "OpenTelemetryCollector": ("opentelemetry.io/v1beta1", "opentelemetrycollectors"),
    "Instrumentation": ("opentelemetry.io/v1alpha1", "instrumentations"),
    "TempoMonolithic": ("tempo.grafana.com/v1alpha1", "tempomonolithics"),
    "TempoStack": ("tempo.grafana.com/v1alpha1", "tempostacks"),
}
MODES = {"deployment": "Deployment", "statefulset": "StatefulSet", "daemonset": "DaemonSet"}
S3_KEYS = {"bucket", "endpoint", "access_key_id", "access_key_secret"}
WEBHOOKS = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
INJECT = "instrumentation.opentelemetry.io/inject-"


class FakeTelemetryOperators(FakeServer):
    def __init__(self, identity, namespace, folder):
        super().__init__()
        self._api, self._namespace, self._stop = Connection("lab", identity), namespace, threading.Event()
        self._certificate, key = folder / "webhook.crt", folder / "webhook.key"
        subject = ["-subj", "/CN=webhook", "-addext", "subjectAltName=IP:127.0.0.1"]
        files = ["-keyout", key, "-out", self._certificate]
        command = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", *subject, *files]
        subprocess.run(command, check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._certificate, key)
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self._loop = threading.Thread(target=self._reconcile_until_stopped, daemon=True)

    def __enter__(self):
        trusted = base64.b64encode(self._certificate.read_bytes()).decode()
        webhook = {
            "name": "mpod.kb.io",
            "clientConfig": {"url": self.url.replace("http", "https"), "caBundle": trusted},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self._namespace}},
            "failurePolicy": "Ignore",
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        }
        self._api.request("POST", WEBHOOKS, body={"metadata": {"name": self._namespace}, "webhooks": [webhook]})
        self._loop.start()
        return super().__enter__()

    def __exit__(self, *exc_info):
        self._stop.set()
        self._loop.join()
        self._api.request("DELETE", f"{WEBHOOKS}/{self._namespace}")
        super().__exit__(*exc_info)

    def respond(self, request):
        review = json.loads(request.body)
        patch = base64.b64encode(json.dumps(self._injection(review["request"]["object"])).encode()).decode()
        response = {"uid": review["request"]["uid"], "allowed": True, "patchType": "JSONPatch", "patch": patch}
        return Response.json(200, {"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response})

    def _injection(self, pod):
        """A pod whose Instrumentation is missing is admitted as it is."""
        namespace = self._api.request("GET", f"/api/v1/namespaces/{self._namespace}").body
        annotations = namespace["metadata"].get("annotations", {}) | pod["metadata"].get("annotations", {})
        names = [each["metadata"]["name"] for each in self._list("Instrumentation")]
        asked = {key.removeprefix(INJECT): value for key, value in annotations.items() if key.startswith(INJECT)}
        agent = {"image": f"{IMAGE}:1", "imagePullPolicy": "Never", "command": ["true"]}
        added = [
            agent | {"name": f"opentelemetry-auto-instrumentation-{language}"}
            for language, value in asked.items()
            if value in names or (value == "true" and len(names) == 1)
        ]
        return [{"op": "add", "path": "/spec/initContainers", "value": added}] if added else []

    def _reconcile_until_stopped(self):
        try:
            while not self._stop.wait(0.3):
                for each in self._list("OpenTelemetryCollector"):
                    self._set_status(each, self._collector(each))
                for each in (*self._list("TempoMonolithic"), *self._list("TempoStack")):
                    self._set_status(each, self._tempo(each))
        except Exception:
            self.violations.append(traceback.format_exc())

    def _collector(self, body):
        spec, generation = body["spec"], body["metadata"]["generation"]
        config = spec["config"]
        for pipeline in config["service"]["pipelines"].values():
            for role in ("receivers", "exporters"):
                assert pipeline[role], pipeline
                assert set(pipeline[role]) <= {*config[role], *config.get("connectors", ())}, config
            assert set(pipeline.get("processors", ())) <= set(config.get("processors", ())), config
        kind, name = MODES[spec.get("mode", "deployment")], f"{body['metadata']['name']}-collector"
        ready = self._run(body, kind, name, "opentelemetry-operator")
        conditions = [_condition(body, "Ready", "Reconciled", "Successfully reconciled")]
        return {"observedGeneration": generation, "conditions": conditions, "scale": {"statusReplicas": f"{ready}/1"}}

    def _tempo(self, body):
        storage, name = body["spec"]["storage"], f"tempo-{body['metadata']['name']}"
        if body["kind"] == "TempoStack":
            # A real stack also has a compactor, a querier and a query frontend.
            secret, parts = storage["secret"]["name"], {"-ingester": "StatefulSet", "-distributor": "Deployment"}
        else:
            secret, parts = storage["traces"].get("s3", {}).get("secret"), {"": "StatefulSet"}
        if secret and not self._keys_of(secret) >= S3_KEYS:
            return {"conditions": [_condition(body, "ConfigurationError", "InvalidStorageConfig", "invalid secret")]}
        ready = [self._run(body, kind, name + suffix, "tempo-operator") for suffix, kind in parts.items()]
        state = ("Ready", "Ready") if all(ready) else ("Pending", "PendingComponents")
        return {"conditions": [_condition(body, *state, "components")]}

    def _run(self, owner, kind, name, operator):
        """Gives the number of ready pods."""
        workload = deployment(name, kind=kind)
        link = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "controller": True}
        link |= {key: owner["metadata"][key] for key in ("name", "uid")}
        workload["metadata"] |= {"ownerReferences": [link], "labels": {"app.kubernetes.io/managed-by": operator}}
        digest = hashlib.sha256(json.dumps(owner["spec"]).encode()).hexdigest()
        workload["spec"]["template"]["metadata"]["annotations"] = {f"{operator}-config/sha256": digest}
        path = f"/apis/apps/v1/namespaces/{self._namespace}/{kind.lower()}s/{name}"
        headers = {"Content-Type": "application/apply-patch+yaml"}
        status = self._api.request("PATCH", path, {"fieldManager": operator}, workload, headers).body["status"]
        return status.get("readyReplicas") or status.get("numberReady", 0)

    def _keys_of(self, secret):
        try:
            return set(self._api.request("GET", f"/api/v1/namespaces/{self._namespace}/secrets/{secret}").body["data"])
        except ApiError:
            return set()

    def _set_status(self, body, status):
        path = f"{self._path(body['kind'])}/{body['metadata']['name']}/status"
        headers = {"Content-Type": "application/merge-patch+json"}
        self._api.request("PATCH", path, {"fieldValidation": "Strict"}, {"status": status}, headers)

    def _list(self, kind):
        return self._api.request("GET", self._path(kind)).body["items"]

    def _path(self, kind):
        version, plural = KINDS[kind]
        return f"/apis/{version}/namespaces/{self._namespace}/{plural}"


def _condition(body, type_, reason, message):
    since = body["metadata"]["creationTimestamp"]
    return {"type": type_, "status": "True", "reason": reason, "message": message, "lastTransitionTime": since}
