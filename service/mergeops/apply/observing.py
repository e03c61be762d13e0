"""Observes checks, and reads each beside the others: ready pods prove nothing while they are still the old ones."""

from collections.abc import Sequence
from dataclasses import replace

from mergeops.apply.clusters import Clusters
from mergeops.contracts.check import Check, DeliveryCheck, ObjectCheck, Observation
from mergeops.contracts.health import is_refusal
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError

Observations = Sequence[tuple[Check, Observation]]


def observe(check: Check, clusters: Clusters, run: Run, *, is_planned: bool = True) -> Observation:
    """A check that someone approved is never skipped for lack of rights. It leaves the change unverified."""
    try:
        return check.observe(clusters.context_for(check, run))
    except MergeopsError as error:
        if is_refusal(error) and not is_planned:
            return Observation("skipped", f"Not checked: {error}")
        return unread(error)


def unread(error: MergeopsError) -> Observation:
    return Observation("undelivered", f"It could not be read: {error}", is_unread=True)


def fault_key(check: Check) -> str:
    return f"{check.cluster or ''}: {check.name}"


def read_together(found: Observations) -> Observations:
    """Reads each observation beside the others of its round."""
    deliveries = [(check, each) for check, each in found if isinstance(check, DeliveryCheck)]
    controllers = {check.key: each for check, each in deliveries}
    synced = {check.key for check, each in deliveries if check.is_last_step and each.state == "ok"}

    def in_context(check: Check, observation: Observation) -> Observation:
        if not isinstance(check, ObjectCheck) or observation.is_unread:
            return observation
        controller = controllers.get(check.via or "")
        if not check.awaits_arrival:
            observation = _unless_superseded(observation, controller)
            is_overdue = observation.state == "undelivered" and check.via in synced
            return replace(observation, state="unready") if is_overdue else observation
        beside = [_unless_superseded(each, controller) for other, each in found if _is_beside(other, check)]
        # Its own fields tell first: a controller may hold back its word until the pods are healthy.
        return _once_delivered(observation, beside or ([controller] if controller else []))

    return [(check, in_context(check, observation)) for check, observation in found]


def _is_beside(other: Check, workload: ObjectCheck) -> bool:
    if not isinstance(other, ObjectCheck) or not other.proves_arrival:
        return False
    return (other.cluster, other.ref) == (workload.cluster, workload.ref)


def _unless_superseded(observation: Observation, controller: Observation | None) -> Observation:
    if observation.state != "undelivered" or observation.is_unread or not controller or not controller.later_commit:
        return observation
    detail = f"The later commit {controller.later_commit[:12]} is live. {observation.detail}"
    return replace(observation, state="superseded", detail=detail)


def _once_delivered(pods: Observation, delivery: Sequence[Observation]) -> Observation:
    """Until the change arrives, the pods are the old ones, whether they are ready or crashing."""
    states = {each.state for each in delivery}
    if "superseded" in states:
        return Observation("superseded", "Its pods are those of a later commit.")
    return pods if states <= {"ok"} else Observation("undelivered", "The change has not reached it.")
