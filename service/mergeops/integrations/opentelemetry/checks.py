"""Checks that a collector or a Tempo runs, and that pods were given their instrumentation.

`expectations` says which changes get these checks, and `needs_dry_run` which the API server must try first.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

from mergeops.contracts.check import MISSING, Check, CheckContext, ObjectCheck, Observation
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.checks.workloads import WorkloadState, judge_workload, new_pods
from mergeops.integrations.opentelemetry.config import COLLECTOR, GROUP
from mergeops.integrations.opentelemetry.injection import in_effect, injections_of, is_injected
from mergeops.integrations.tempo import actions as tempo
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, condition, is_owned_by

ROLLING_KINDS = ("Deployment", "StatefulSet", "DaemonSet")


NOT_SEEN = Observation(
    "unready", "Its operator has not taken up the change. Is it running, and watching this namespace?"
)

OPERATED = {(GROUP, COLLECTOR), *((tempo.GROUP, each) for each in tempo.KINDS.values())}


class OperatorReady(ObjectCheck):
    """Of a collector or a Tempo."""

    awaits_arrival = judges_health = True

    type: Literal["operator.ready"] = "operator.ready"

    @property
    def name(self) -> str:
        return f"The operator runs {self.ref}, and its pods stay ready"

    def observe(self, context: CheckContext) -> Observation:
        if not (body := self.read(context.reader)):
            return MISSING
        workloads = operated_workloads(body, context.reader)
        return judge_operated(body, [WorkloadState.read(each, context.reader) for each in workloads])


class PodsInjected(ObjectCheck):
    awaits_arrival = True

    type: Literal["opentelemetry.injected"] = "opentelemetry.injected"
    languages: list[str]

    @property
    def name(self) -> str:
        return f"The pods of {self.ref} carry the instrumentation for {', '.join(self.languages)}"

    def observe(self, context: CheckContext) -> Observation:
        body = self.read(context.reader)
        return judge_injection(self, WorkloadState.read(body, context.reader)) if body else MISSING


def operated_workloads(body: Object, reader: Reader) -> Iterator[Object]:
    operator = "opentelemetry-operator" if body["kind"] == COLLECTOR else "tempo-operator"
    metadata, labels = body["metadata"], {"app.kubernetes.io/managed-by": operator}
    for kind in ROLLING_KINDS:
        for each in reader.select("apps/v1", kind, metadata["namespace"], labels):
            if is_owned_by(each, body):
                yield each | {"kind": kind}


def judge_operated(body: Object, workloads: Sequence[WorkloadState]) -> Observation:
    management = dig(body, "spec", "managementState") or dig(body, "spec", "management")
    if str(management).lower() == "unmanaged":
        return Observation("skipped", "Not checked: it is unmanaged, so its operator leaves its pods as they are.")
    seen = dig(body, "status", "observedGeneration")
    if not body.get("status") or (seen and seen < body["metadata"]["generation"]):
        return NOT_SEEN
    if objection := _objection(body):
        return Observation("unready", f"Its operator reports {objection.get('reason')}: {objection.get('message')}")
    if dig(body, "spec", "mode") == "sidecar":
        return Observation(
            "skipped", "Not checked: its operator has taken it up, but a sidecar starts only with new pods."
        )
    if not workloads:
        return Observation("unready", "Its operator has made no workload for it.")
    observations = [_named(each) for each in workloads]
    if worst := next((each for each in observations if each.state != "ok"), None):
        # With no generation in the status, failing pods may still be those from before the change.
        return worst if seen else replace(worst, state="unready")
    if body["kind"] != COLLECTOR and condition(body, "Ready").get("status") != "True":
        return Observation("unready", "Its pods are ready, but its operator does not report it as Ready.")
    restarts = sum(each.restarts or 0 for each in observations)
    return Observation("ok", " ".join(each.detail for each in observations), restarts=restarts)


def judge_injection(check: PodsInjected, workload: WorkloadState) -> Observation:
    if dig(workload.body, "spec", "replicas") == 0:
        return Observation("skipped", "Not checked: it has no pods.")
    is_seen = (dig(workload.body, "status", "observedGeneration") or 0) >= workload.body["metadata"]["generation"]
    if not is_seen or not (pods := new_pods(workload)):
        return Observation("undelivered", "It has no up-to-date pod yet.")
    for language in check.languages:
        if bare := [pod["metadata"]["name"] for pod in pods if not is_injected(pod, language)]:
            causes = "The operator, or the Instrumentation, was missing when they started, or the language is disabled."
            return Observation("failed", f"These pods lack the {language} injection: {', '.join(bare)}. {causes}")
    return Observation("ok", f"{len(pods)} of {len(pods)} up-to-date pods carry it.")


def _objection(body: Object) -> Object | None:
    if body["kind"] == COLLECTOR:
        return ready if (ready := condition(body, "Ready")).get("status") == "False" else None
    faults = (condition(body, name) for name in ("ConfigurationError", "Failed"))
    return next((each for each in faults if each.get("status") == "True"), None)


def _named(workload: WorkloadState) -> Observation:
    observation, body = judge_workload(workload), workload.body
    return replace(observation, detail=f"{body['kind']}/{body['metadata']['name']}: {observation.detail}")


def needs_dry_run(before: Resource | None, after: Resource, is_live: bool) -> bool:
    """The operators' webhooks reject much that no schema does, and injection can keep a pod from starting."""
    changes_injection = (before is not None or is_live) and injections_of(before) != injections_of(after)
    return after.group in (GROUP, tempo.GROUP) or changes_injection


def expectations(
    before: Resource | None, after: Resource, beside: list[Resource], where: dict[str, Any]
) -> Iterator[Check]:
    if (after.group, after.kind) in OPERATED:
        yield OperatorReady(**where)
    elif after.kind in ROLLING_KINDS and injections_of(before) != injections_of(after):
        languages = sorted(in_effect(injections_of(after)))
        yield from [PodsInjected(**where, languages=languages)] if languages else []
