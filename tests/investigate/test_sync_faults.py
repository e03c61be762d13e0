"""What Argo CD reports is a cause only while a fresh read still shows it."""

from types import SimpleNamespace

import anyio
import pytest

from mergeops.core.errors import UnreachableError
from mergeops.integrations.argocd.client import Application, sync_fault
from mergeops.investigate.delivery import read_argo_cd
from mergeops.investigate.result import Subject
from mergeops.investigate.steps import StepRunner
from mergeops.secrets.redactor import Redactor

OLD, NEW = "a" * 40, "b" * 40


def application(sync="Synced", phase="Succeeded", tried=NEW, retries=0, **status):
    operation = {"phase": phase, "message": "Invalid value", "retryCount": retries, "syncResult": {"revision": tried}}
    resources = [{"kind": "Deployment", "name": "web", "namespace": "shop", "status": sync}]
    return {
        "metadata": {"name": "web", "namespace": "argocd"},
        "spec": {"destination": {"name": "in-cluster", "namespace": "shop"}},
        "status": {"sync": {"status": sync, "revision": NEW}, "operationState": operation, "resources": resources}
        | status,
    }


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        (application(), None),
        (application("OutOfSync"), "argocd-drift"),
        (application("OutOfSync", "Running"), None),
        (application("OutOfSync", "Running", retries=2), "argocd-sync-failed"),
        (application("OutOfSync", "Failed"), "argocd-sync-failed"),
        # A hook failed, and every object was applied.
        (application("Synced", "Failed"), "argocd-sync-failed"),
        # The bad commit was reverted, which left nothing to sync.
        (application("Synced", "Failed", tried=OLD), None),
        (application(conditions=[{"type": "ComparisonError", "message": "no such path"}]), "argocd-cannot-compare"),
    ],
)
def test_the_rule(body, rule):
    fault = sync_fault(Application(body))
    assert (fault and fault.rule) == rule


@pytest.mark.parametrize(
    ("second", "doubt"),
    [(application("OutOfSync"), None), (application(), "no longer"), (UnreachableError("Down."), "could not be read")],
)
def test_the_second_read(second, doubt):
    def get(*_):
        if isinstance(second, Exception):
            raise second
        return second

    reader = SimpleNamespace(name="lab", kind=lambda *_: None, list=lambda _: [application("OutOfSync")], get_named=get)

    async def read():
        live, subject = SimpleNamespace(argocd=lambda _: reader), Subject(cluster="lab", namespace="shop")
        return await read_argo_cd(live, subject, None, StepRunner(), Redactor())

    (cause,) = anyio.run(read).causes
    assert (doubt in cause.doubt and cause.confidence <= 0.4) if doubt else (not cause.doubt and cause.confidence > 0.4)
