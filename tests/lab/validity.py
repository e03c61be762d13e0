"""Gives the same objects to the real API server's strict dry run and to the rules of validity."""

import json
import os
import ssl
from collections import Counter
from contextlib import closing, contextmanager
from functools import cache
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

from mergeops.apps.render.rendered import is_object, missing_header
from mergeops.core.versions import minor_of
from tests.integrations.kubernetes.rules.validation.judging import violations_of
from tests.integrations.kubernetes.rules.validation.mutations import Mutator


class ApiServer:
    """Only reads, and dry runs."""

    def __init__(self, connection, namespace):
        self._connection, self._namespace = connection, namespace
        self._resources = cache(lambda root: self._request("GET", root)[1].get("resources", []))
        self.minor = minor_of(self._request("GET", "/version")[1]["gitVersion"])
        self.crds = self._request("GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions")[1]["items"]
        for crd in self.crds:
            crd.update(apiVersion="apiextensions.k8s.io/v1", kind="CustomResourceDefinition")

    def refusal_of(self, body):
        """None if it would create the object. As with kubectl, the kind decides where the object is sent."""
        if not is_object(body):
            return "apiVersion or kind is not set"
        root = ("/apis/" if "/" in body["apiVersion"] else "/api/") + quote(body["apiVersion"])
        served = (each for each in self._resources(root) if each["kind"] == body["kind"] and "/" not in each["name"])
        if not (resource := next(served, None)):
            return "no matches for kind"
        place = f"{root}/namespaces/{self._namespace}" if resource["namespaced"] else root
        status, answer = self._request("POST", f"{place}/{resource['name']}?dryRun=All&fieldValidation=Strict", body)
        return None if status == 201 else answer["message"]

    def _request(self, method, path, body=None):
        self._connection.request(method, path, body and json.dumps(body), {"Content-Type": "application/json"})
        response = self._connection.getresponse()
        content = response.read()
        return response.status, json.loads(content) if content.startswith(b"{") else {}


@contextmanager
def api_server(kubectl):
    pki, namespace = Path(os.environ["MERGEOPS_LAB"], "state", "pki"), f"validity-{uuid4().hex[:8]}"
    context = ssl.create_default_context(cafile=pki / "ca.crt")
    context.load_cert_chain(pki / "admin.crt", pki / "admin.key")
    kubectl("create", "namespace", namespace)
    kubectl("-n", namespace, "wait", "--for=create", "serviceaccount/default")
    with closing(HTTPSConnection("127.0.0.1", 6443, context=context, timeout=30)) as connection:
        yield ApiServer(connection, namespace)
    kubectl("delete", "namespace", namespace, "--wait=false")


def reasons_invalid(body, server):
    if not is_object(body):
        return list(filter(None, [missing_header([body])]))
    found = violations_of(body, server.minor, server.crds)
    return [each.message for each in found if each.rule.startswith("invalid/")]


def compare(server, objects, seed, count):
    """Gives how often each outcome came, and the mutations on which the two differ."""
    mutator, outcomes, differences = Mutator(objects, seed), Counter(), []
    for original in mutator.choose(count):
        body, mistake = mutator.mutated(original)
        refusal, reasons = server.refusal_of(body), reasons_invalid(body, server)
        outcome = ("found" if reasons else "missed") if refusal else "false alarm" if reasons else "accepted"
        outcomes[outcome] += 1
        if bool(refusal) != bool(reasons):
            differences.append(f"{outcome}: {original['kind']}, {mistake}: {refusal or reasons}")
    return outcomes, differences
