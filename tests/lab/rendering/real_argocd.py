"""Asks the lab's Argo CD what it renders, without letting its controller reconcile anything."""

import json
from base64 import b64decode
from urllib.parse import quote

import httpx2

SKIP_RECONCILE = {"argocd.argoproj.io/skip-reconcile": "true"}
TRACKING = "argocd.argoproj.io/tracking-id"


class RejectedError(Exception):
    pass


class RealArgoCd:
    def __init__(self, kubectl, label, chart_url=None):
        self._kubectl, self._label, self._created = kubectl, label, {}
        secret = json.loads(kubectl("get", "secret", "argocd-initial-admin-secret", "-n", "argocd", "-o", "json"))
        self._client = httpx2.Client(base_url="http://127.0.0.1:8080/api/v1", timeout=120)
        login = {"username": "admin", "password": b64decode(secret["data"]["password"]).decode()}
        self._client.headers["Authorization"] = f"Bearer {self._call('POST', '/session', json=login)['token']}"
        self._chart_url = chart_url
        if chart_url:
            self._call("POST", "/repositories", json={"repo": chart_url, "type": "helm", "name": label})

    def close(self):
        if self._chart_url:
            self._call("DELETE", f"/repositories/{quote(self._chart_url, safe='')}", json={})
        self._client.close()
        self._kubectl(
            "delete",
            "--raw",
            f"/apis/argoproj.io/v1alpha1/namespaces/argocd/applications?labelSelector=run%3D{self._label}",
        )

    def generate(self, application_set):
        """What `argocd appset generate` prints."""
        fresh = {"argocd.argoproj.io/application-set-refresh": "true"}
        body = application_set | {"metadata": application_set["metadata"] | {"annotations": fresh}}
        return self._call("POST", "/applicationsets/generate", json={"applicationSet": body}).get("applications", [])

    def objects(self, application):
        """What `argocd app manifests` prints, less the annotation by which Argo CD tracks each object."""
        name = application["metadata"]["name"]
        if self._created.get(name) != application["spec"]:
            metadata = {"name": name, "annotations": SKIP_RECONCILE, "labels": {"run": self._label}}
            body = {"metadata": metadata, "spec": application["spec"]}
            self._call("POST", "/applications", params={"validate": "false", "upsert": "true"}, json=body)
            self._created[name] = application["spec"]
        answer = self._call("GET", f"/applications/{name}/manifests", params={"noCache": "true"})
        objects = [json.loads(each) for each in answer.get("manifests", [])]
        for metadata in (each.get("metadata", {}) for each in objects):
            metadata.get("annotations", {}).pop(TRACKING, None)
        return objects

    def sync_windows(self, name):
        """Those that are assigned to an Application and those that are active, and whether a person can sync it."""
        return self._call("GET", f"/applications/{name}/syncwindows")

    def _call(self, method, path, **request):
        response = self._client.request(method, path, **request)
        if not response.is_success:
            raise RejectedError(response.text)
        return response.json()
