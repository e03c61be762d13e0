"""Checks that Flux has applied the merged commit, or has done what an op asked of it."""

import re
from abc import ABC
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from mergeops.contracts.check import MISSING, Check, CheckContext, DeliveryCheck, Observation
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError
from mergeops.core.resources import dig
from mergeops.integrations.flux.client import Address, FluxObject, read, short
from mergeops.integrations.kubernetes.objects import annotation
from mergeops.kube.cluster import Ref
from mergeops.kube.objects import Object, condition

ORIGIN_ANNOTATION = "org.opencontainers.image.revision"
FLUX_FAILURES = ("BuildFailed", "ReconciliationFailed", "HealthCheckFailed", "PruneFailed")
# Ready is false for these reasons while Flux waits for something else, and it goes on by itself.
WAITING = ("DependencyNotReady", "SourceNotReady", "HealthCheckCanceled")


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

    @property
    def follows_commit(self) -> bool:
        return True

    def deployed(self, context: CheckContext) -> Sequence[Ref]:
        return _inventory(Address("Kustomization", self.kustomization, self.namespace), context)

    def observe(self, context: CheckContext) -> Observation:
        found = read(context.reader, Address("Kustomization", self.kustomization, self.namespace))
        return judge_kustomization(found.body, context.run, _artifact_of(found, context)) if found else MISSING


def _artifact_of(kustomization: FluxObject, context: CheckContext) -> Object | None:
    """Of an OCI source. Only it says which commit a revision that failed was built from."""
    source = kustomization.source
    if not source or source.kind != "OCIRepository" or kustomization.readiness == "Ready":
        return None
    with suppress(MergeopsError):
        return found.status("artifact") if (found := read(context.reader, source)) else None
    return None


class FluxObjectCheck(Check, ABC):
    kind: str
    object: str
    namespace: str

    @property
    def address(self) -> Address:
        return Address(self.kind, self.object, self.namespace)


class FluxSuspended(FluxObjectCheck):
    type: Literal["flux.suspended"] = "flux.suspended"

    @property
    def name(self) -> str:
        return f"{self.address} is suspended"

    def observe(self, context: CheckContext) -> Observation:
        if not (found := read(context.reader, self.address)):
            return MISSING
        if not found.is_suspended:
            return Observation("unready", "`spec.suspend` is not set. Has somebody, or its parent, resumed it?")
        return Observation("ok", f"It stays at {short(found.revision) or 'no revision'}.")


class FluxReconciled(FluxObjectCheck):
    """Ready alone proves nothing, since it may be left from before the request."""

    type: Literal["flux.reconciled"] = "flux.reconciled"
    requested_by: Literal["flux.reconcile", "flux.resume"] = "flux.reconcile"

    @property
    def name(self) -> str:
        return f"Flux has reconciled {self.address}"

    @property
    def covers_all_deployed(self) -> bool:
        """Unless a Kustomization has health checks, it is ready as soon as the API server has taken its objects."""
        return True

    def deployed(self, context: CheckContext) -> Sequence[Ref]:
        return _inventory(self.address, context)

    def observe(self, context: CheckContext) -> Observation:
        if not (found := read(context.reader, self.address)):
            return MISSING
        if not annotation(found.body, marker_key(self.requested_by)).startswith(request_token(context.run, "")):
            return Observation("undelivered", "It does not bear this plan's request.")
        # Flux marks a request to a suspended object as handled, and does nothing.
        if found.is_suspended:
            return Observation("failed", "It has been suspended, so Flux does not reconcile it.")
        # Somebody may have made a later request, which covers this one.
        if found.has_open_request:
            return Observation("undelivered", "Flux has not finished with the request.")
        if found.readiness != "Ready":
            return _not_ready(found)
        detail = f"It is ready at {short(found.revision)}."
        if found.is_remote:
            return Observation("skipped", f"{detail} Its workloads are in another cluster, and were not checked.")
        return Observation("ok", detail)


def _inventory(address: Address, context: CheckContext) -> list[Ref]:
    if not (found := read(context.reader, address)) or found.is_remote:
        return []
    return [each for each in found.inventory or () if context.scoped_reader.may_read(each.namespace or "")]


def marker_key(op: str) -> str:
    """The annotation in which an op leaves its token. Each op has its own, so a resume does not erase a suspend's."""
    return f"mergeops/{op}"


def request_token(run: Run, marker: str) -> str:
    """Flux takes any text as a request. This one lets a check, which has no marker, tell whose request it is."""
    return f"{run.plan_id}/{marker}"


def _not_ready(found: FluxObject) -> Observation:
    reason, detail = found.ready.get("reason"), f"Flux reports {found.explanation}"
    if found.readiness == "Progressing":
        return Observation("undelivered", "Flux is still reconciling it.")
    if found.readiness == "Stalled" or reason in FLUX_FAILURES:
        return Observation("failed", detail)
    return Observation("undelivered" if reason in WAITING else "unready", detail)


def judge_kustomization(body: Object, run: Run, artifact: Object | None = None) -> Observation:
    """The revision of an OCI artifact is its digest. The commit that it was built from is its origin."""
    applied = applied_commit(body)
    revision = dig(body, "status", "lastAttemptedRevision")
    origin = dig(artifact, "metadata", ORIGIN_ANNOTATION) if dig(artifact, "revision") == revision else None
    attempted = _commit(origin or revision)
    if run.containing([applied]):
        return Observation("ok", f"Flux has applied {applied[:12]}.", run.later_commit([applied]))
    ready = condition(body, "Ready")
    if ready.get("status") == "False" and ready.get("reason") in FLUX_FAILURES and run.containing([attempted]):
        return Observation("failed", f"Flux reports {ready['reason']}: {ready.get('message')}")
    suspended = " It is suspended." if dig(body, "spec", "suspend") else ""
    return Observation("undelivered", f"Flux last applied {applied[:12] or 'nothing'}.{suspended}")


def applied_commit(body: Object) -> str:
    return _commit(dig(body, "status", "lastAppliedOriginRevision") or dig(body, "status", "lastAppliedRevision"))


def _commit(revision: object) -> str:
    """From `main@sha1:…`, or the older `main/…`."""
    return re.split(r"[:/]", str(revision or ""))[-1]
