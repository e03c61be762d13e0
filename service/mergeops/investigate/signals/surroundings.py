"""What stands around workloads, and what more must be read to judge it."""

from collections.abc import Iterator

from mergeops.core.resources import dig
from mergeops.investigate.signals.handoff import Handoff, StorageClasses, aliased_service, ingress_peers, peer_pods
from mergeops.investigate.signals.query import Query
from mergeops.kube.objects import Object

SURROUNDING_KINDS = (
    "Service",
    "EndpointSlice",
    "Ingress",
    "NetworkPolicy",
    "PersistentVolumeClaim",
    "HorizontalPodAutoscaler",
    "PodDisruptionBudget",
    "ResourceQuota",
)


def follow_ups(body: Object) -> Iterator[Query | Handoff]:
    namespace = body["metadata"]["namespace"]
    match body["kind"]:
        case "PersistentVolumeClaim" if dig(body, "status", "phase") != "Bound":
            yield from (Query.events_of(body), StorageClasses())
        case "Service" if service := aliased_service(body):
            yield service
        case "NetworkPolicy":
            for peer in ingress_peers(body):
                if pods := peer_pods(peer, namespace):
                    yield pods.query if pods.namespace == namespace else pods
