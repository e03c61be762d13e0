"""Weighs each verdict against the others of its round, and sums them up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mergeops.actions.checks import (
    ArgoSynced,
    Check,
    FieldsHold,
    FluxApplied,
    ObjectCheck,
    ObjectExists,
    OperatorReady,
    PodsInjected,
    ReleaseDeployed,
    RulesLoaded,
    TargetsUp,
    TraefikLoaded,
    WorkloadReady,
)
from mergeops.actions.results import Status
from mergeops.apply.reporting import Outcome
from mergeops.apply.verify.verdict import Verdict

Round = Sequence[tuple[Check, Verdict]]
AfterDelivery = WorkloadReady | OperatorReady | PodsInjected | TraefikLoaded | RulesLoaded | TargetsUp
"""Checks on what an object does, which say nothing until the object itself has changed."""

WORST_FIRST: tuple[Status, ...] = ("failed", "pending", "superseded")


def weighed(found: Round) -> Round:
    controllers = {
        check.key: verdict for check, verdict in found if isinstance(check, ArgoSynced | FluxApplied | ReleaseDeployed)
    }
    # Once Argo CD has synced the merge, nothing more is on its way. Flux may still be installing a HelmRelease.
    synced = {
        check.key for check, each in found if isinstance(check, ArgoSynced) and check.at_commit and each.state == "ok"
    }

    def in_context(check: Check, verdict: Verdict) -> Verdict:
        if not isinstance(check, ObjectCheck) or verdict.is_unread:
            return verdict
        controller = controllers.get(check.via or "")
        if not isinstance(check, AfterDelivery):
            verdict = _unless_superseded(verdict, controller)
            is_overdue = verdict.state == "undelivered" and check.via in synced
            return replace(verdict, state="unready") if is_overdue else verdict
        beside = [_unless_superseded(each, controller) for other, each in found if _is_beside(other, check)]
        # Its own fields tell first: a controller may hold back its word until the pods are healthy.
        return _once_delivered(verdict, beside or ([controller] if controller else []))

    return [(check, in_context(check, verdict)) for check, verdict in found]


def final_status(verdict: Verdict, *, is_time_up: bool) -> Outcome:
    if verdict.state == "unready":
        return "failed" if is_time_up else "pending"
    return "pending" if verdict.state == "undelivered" else verdict.state


def overall(statuses: Iterable[str]) -> Status:
    present = set(statuses)
    return next((each for each in WORST_FIRST if each in present), "ok")


def _is_beside(other: Check, workload: ObjectCheck) -> bool:
    return isinstance(other, FieldsHold | ObjectExists) and (other.cluster, other.ref) == (
        workload.cluster,
        workload.ref,
    )


def _unless_superseded(verdict: Verdict, controller: Verdict | None) -> Verdict:
    if verdict.state != "undelivered" or verdict.is_unread or not controller or not controller.later_commit:
        return verdict
    detail = f"The later commit {controller.later_commit[:12]} is live. {verdict.detail}"
    return replace(verdict, state="superseded", detail=detail)


def _once_delivered(pods: Verdict, delivery: Sequence[Verdict]) -> Verdict:
    """Until the change arrives, the pods are the old ones, whether they are ready or crashing."""
    states = {each.state for each in delivery}
    if "superseded" in states:
        return Verdict("superseded", "Its pods are those of a later commit.")
    return pods if states <= {"ok"} else Verdict("undelivered", "The change has not reached it.")
