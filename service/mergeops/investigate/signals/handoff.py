"""What more a worker needs read. What lies outside its namespace, it may only ask the coordinator for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mergeops.core.resources import dig
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.workload import Workload
from mergeops.kube.objects import Object, condition, each_at
from mergeops.kube.pods import NOT_YET_CREATED
from mergeops.kube.selectors import selector_text
from mergeops.kube.workloads import wanted_pods

NAMESPACE_LABEL = "kubernetes.io/metadata.name"
SERVICE_HOST = re.compile(r"([a-z0-9-]+)\.([a-z0-9-]+)\.svc(\.cluster\.local)?\.?")


@dataclass(frozen=True)
class Nodes:
    name: str = ""
    """Empty for all."""

    @property
    def query(self) -> Query:
        return Query("Node", name=self.name)


@dataclass(frozen=True)
class StorageClasses:
    @property
    def query(self) -> Query:
        return Query("StorageClass")


@dataclass(frozen=True)
class ServiceElsewhere:
    namespace: str
    name: str

    @property
    def query(self) -> Query:
        return Query("Service", self.namespace, self.name)


@dataclass(frozen=True)
class PeerPods:
    namespace: str
    labels: str

    @property
    def query(self) -> Query:
        return Query("Pod", self.namespace, labels=self.labels, whole=False)


Handoff = Nodes | StorageClasses | ServiceElsewhere | PeerPods


def nodes_for(workload: Workload) -> Iterator[Nodes]:
    if workload.kind == "DaemonSet" and not wanted_pods(workload.body):
        yield Nodes()
    for pod in workload.sampled_pods:
        if condition(pod, "PodScheduled").get("reason") == "Unschedulable":
            yield Nodes()
        elif (node := pod["spec"].get("nodeName")) and _may_be_its_node(pod):
            yield Nodes(node)


def aliased_service(service: Object) -> ServiceElsewhere | None:
    host = SERVICE_HOST.fullmatch(dig(service, "spec", "externalName") or "")
    return ServiceElsewhere(host[2], host[1]) if host else None


def peer_pods(peer: Object, own_namespace: str) -> PeerPods | None:
    """None unless a NetworkPolicy's peer is some pods of one namespace."""
    namespace = own_namespace
    if "namespaceSelector" in peer:
        namespace = dig(peer, "namespaceSelector", "matchLabels", NAMESPACE_LABEL)
    labels = selector_text(peer.get("podSelector") or {})
    return PeerPods(namespace, labels) if namespace and labels else None


def ingress_peers(policy: Object) -> list[Object]:
    return [peer for rule in each_at(policy, "spec", "ingress") for peer in each_at(rule, "from")]


def _may_be_its_node(pod: Object) -> bool:
    reasons = {each.waiting_reason for each in Container.all_of(pod) if not each.is_ready}
    return bool(dig(pod, "status", "reason")) or reasons <= NOT_YET_CREATED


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
