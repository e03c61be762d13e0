"""The pod rules agree with the API server's own Pod Security Admission."""

import json
import os
import re
import ssl
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from http.client import HTTPSConnection
from pathlib import Path
from typing import Any
from uuid import uuid4

import pytest

from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.pods_baseline import baseline
from mergeops.integrations.kubernetes.rules.pods_restricted import restricted
from tests.lab.pod_specs import generate_pod

PODS = 500
BASELINE_CHECKS = {
    "pods/privileged": "privileged",
    "pods/host-process": "hostProcess",
    "pods/host-namespace": "host namespaces",
    "pods/host-path": "hostPath volumes",
    "pods/host-port": "hostPort",
    "pods/capabilities": "non-default capabilities",
    "pods/seccomp": "seccompProfile",
    "pods/apparmor": "forbidden AppArmor profile",
    "pods/selinux": "seLinuxOptions",
    "pods/proc-mount": "procMount",
    "pods/sysctls": "forbidden sysctls",
    "pods/probe-host": "probe or lifecycle host",
}
RESTRICTED_CHECKS = {
    **BASELINE_CHECKS,
    "pods/host-path": "restricted volume types",
    "pods/volume-type": "restricted volume types",
    "pods/capabilities": "unrestricted capabilities",
    "pods/drop-capabilities": "unrestricted capabilities",
    "pods/seccomp-unset": "seccompProfile",
    "pods/privilege-escalation": "allowPrivilegeEscalation != false",
    "pods/run-as-non-root": "runAsNonRoot != true",
    "pods/run-as-root": "runAsUser=0",
}
LEVELS = {"baseline": ([baseline], BASELINE_CHECKS), "restricted": ([baseline, restricted], RESTRICTED_CHECKS)}


@pytest.fixture
def api_server() -> Iterator[HTTPSConnection]:
    pki = Path(os.environ["MERGEOPS_LAB"], "state", "pki")
    context = ssl.create_default_context(cafile=pki / "ca.crt")
    context.load_cert_chain(pki / "admin.crt", pki / "admin.key")
    with closing(HTTPSConnection("127.0.0.1", 6443, context=context, timeout=30)) as connection:
        yield connection


@pytest.fixture
def namespace(kubectl: Callable[..., str], level: str) -> Iterator[str]:
    name = f"{level}-{uuid4().hex[:8]}"
    labels = {"pod-security.kubernetes.io/enforce": level, "pod-security.kubernetes.io/enforce-version": "v1.34"}
    manifest = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}
    kubectl("create", "-f", "-", stdin=json.dumps(manifest))
    kubectl("-n", name, "wait", "--for=create", "serviceaccount/default")
    yield name
    kubectl("delete", "namespace", name, "--wait=false")


def checks_failed_on_server(api_server: HTTPSConnection, namespace: str, pod: dict[str, Any]) -> set[str]:
    url = f"/api/v1/namespaces/{namespace}/pods?dryRun=All&fieldValidation=Strict"
    api_server.request("POST", url, json.dumps(pod), {"Content-Type": "application/json"})
    response = api_server.getresponse()
    answer = json.load(response)
    if response.status == 201:
        return set()
    refusal = re.search(r'violates PodSecurity "\w+:v1\.34": (.*)', answer["message"])
    assert refusal, answer["message"]
    # The message reads `check (details), check (details)`.
    return {check.replace("profiles", "profile") for check in re.sub(r" \([^)]*\)", "", refusal[1]).split(", ")}


def checks_failed_by_rules(level: str, pod: dict[str, Any]) -> set[str]:
    rules, checks = LEVELS[level]
    resource = Resource("kubernetes", "Pod", pod["metadata"]["name"], pod)
    return {checks[violation.rule] for rule in rules for violation in rule(resource)}


@pytest.mark.parametrize("level", LEVELS)
def test_rules_fail_the_same_checks_as_admission(api_server: HTTPSConnection, namespace: str, level: str) -> None:
    pods = {seed: generate_pod(seed) for seed in range(PODS)}

    on_server = {seed: checks_failed_on_server(api_server, namespace, pod) for seed, pod in pods.items()}

    assert {seed: checks_failed_by_rules(level, pod) for seed, pod in pods.items()} == on_server
    admitted = sum(not failed for failed in on_server.values())
    failures = Counter(check for failed in on_server.values() for check in failed)
    print(f"{level}: {admitted} of {PODS} admitted; {dict(failures)}")
    assert 0.2 * PODS <= admitted <= 0.8 * PODS
    assert failures.keys() == set(LEVELS[level][1].values())
    assert min(failures.values()) >= 5


@pytest.mark.parametrize("level", ["privileged"])
def test_every_generated_pod_is_valid(api_server: HTTPSConnection, namespace: str, level: str) -> None:
    assert not any(checks_failed_on_server(api_server, namespace, generate_pod(seed)) for seed in range(PODS))
