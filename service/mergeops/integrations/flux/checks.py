"""Checks that Flux has applied the merged commit."""

import re
from typing import Literal

from mergeops.contracts.check import MISSING, CheckContext, DeliveryCheck, Observation
from mergeops.contracts.run import Run
from mergeops.core.resources import dig
from mergeops.kube.cluster import Ref
from mergeops.kube.objects import Object, condition

FLUX_FAILURES = ("BuildFailed", "ReconciliationFailed", "HealthCheckFailed", "PruneFailed")


class FluxApplied(DeliveryCheck):
    type: Literal["flux.applied"] = "flux.applied"
    kustomization: str
    namespace: str = "flux-system"

    @property
    def key(self) -> str:
        return f"flux:{self.cluster or ''}/{self.namespace}/{self.kustomization}"

    @property
    def name(self) -> str:
        return f"Flux has applied the merged commit to {self.kustomization}"

    def observe(self, context: CheckContext) -> Observation:
        ref = Ref("kustomize.toolkit.fluxcd.io/v1", "Kustomization", self.kustomization, self.namespace)
        body = context.reader.get(ref)
        return judge_kustomization(body, context.run) if body else MISSING


def judge_kustomization(body: Object, run: Run) -> Observation:
    applied, attempted = (_commit(dig(body, "status", key)) for key in ("lastAppliedRevision", "lastAttemptedRevision"))
    if run.containing([applied]):
        return Observation("ok", f"Flux has applied {applied[:12]}.", run.later_commit([applied]))
    ready = condition(body, "Ready")
    if ready.get("status") == "False" and ready.get("reason") in FLUX_FAILURES and run.containing([attempted]):
        return Observation("failed", f"Flux reports {ready['reason']}: {ready.get('message')}")
    suspended = " It is suspended." if dig(body, "spec", "suspend") else ""
    return Observation("undelivered", f"Flux last applied {applied[:12] or 'nothing'}.{suspended}")


def _commit(revision: object) -> str:
    """From `main@sha1:…`, or the older `main/…`."""
    return re.split(r"[:/]", str(revision or ""))[-1]
