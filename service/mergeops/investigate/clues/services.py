"""How Services, their endpoints and workloads belong together."""

from collections import defaultdict
from collections.abc import Iterator

from mergeops.core.resources import dig
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.signals import Signals
from mergeops.kube.endpoints import SERVICE_LABEL
from mergeops.kube.objects import Object, each_at, labels_of, name_of
from mergeops.kube.pod_specs import template_of

SERVING_KINDS = ("Deployment", "StatefulSet", "DaemonSet")
# Controllers add these to pods, so no template has them.
ADDED_LABELS = frozenset(
    {"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "controller-revision-hash"}
    | {"pod-template-hash", "rollouts-pod-template-hash"}
)


def selector_of(service: Object) -> dict[str, str]:
    selector = {} if dig(service, "spec", "type") == "ExternalName" else dig(service, "spec", "selector") or {}
    return {key: value for key, value in selector.items() if key not in ADDED_LABELS}


def serves(service: Object, body: Object) -> bool:
    return bool(selector := selector_of(service)) and selector.items() <= labels_of(template_of(body)).items()


def known_workloads(signals: Signals) -> list[Object]:
    """Also those that are not the subject."""
    others = (each for kind in (*SERVING_KINDS, "CronJob", "Job") for each in signals.all(kind))
    return list(
        {each["metadata"]["uid"]: each for each in (*others, *(each.body for each in signals.workloads))}.values()
    )


def concerns(signals: Signals, service: Object) -> bool:
    return signals.is_subject(service) or any(serves(service, each.body) for each in signals.workloads)


def served(signals: Signals) -> Iterator[tuple[Object, list[Object]]]:
    """Each Service that concerns the subject, with all the workloads behind it."""
    labelled = [(each, labels_of(template_of(each)).items()) for each in known_workloads(signals)]
    for service in signals.all("Service"):
        wanted = selector_of(service).items() if concerns(signals, service) else None
        if wanted and (behind := [each for each, labels in labelled if wanted <= labels]):
            yield service, behind


def slices_query(service: Object) -> Query:
    return Query("EndpointSlice", service["metadata"]["namespace"], labels=f"{SERVICE_LABEL}={name_of(service)}")


def slices_by_service(signals: Signals) -> dict[str, list[Object]]:
    slices = defaultdict(list)
    for each in signals.all("EndpointSlice"):
        slices[labels_of(each).get(SERVICE_LABEL, "")].append(each)
    return slices


def endpoints_in(slices: list[Object]) -> list[Object]:
    return [endpoint for each in slices for endpoint in each_at(each, "endpoints")]
