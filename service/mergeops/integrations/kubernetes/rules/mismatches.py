"""Finds objects that name each other rightly, and still do not fit together."""

from collections.abc import Iterator, Sequence

from mergeops.contracts.node import Node, body
from mergeops.contracts.references import each_at
from mergeops.contracts.rule import RuleSet
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.conflicts import Conflict, Setting, introduced
from mergeops.integrations.kubernetes.rules.pod_admission import ENFORCE
from mergeops.integrations.kubernetes.rules.pod_parts import pod_of
from mergeops.integrations.kubernetes.rules.pods_baseline import baseline
from mergeops.integrations.kubernetes.rules.pods_restricted import restricted
from mergeops.kube.pod_specs import POD_SPEC_PATHS, template_of
from mergeops.kube.quantities import quantity
from mergeops.kube.selectors import selects

UNFIT_VOLUME = "harm/unfit-volume"
PORT_PROTOCOL = "harm/port-protocol"
NOT_ADMITTED = "harm/not-admitted"
CHECKS_BY_LEVEL = {"baseline": [baseline], "restricted": [baseline, restricted]}


def unfit_volumes(objects: Sequence[Resource]) -> Iterator[Conflict]:
    volumes = {each.name: each for each in objects if each.kind == "PersistentVolume"}
    for claim in (each for each in objects if each.kind == "PersistentVolumeClaim"):
        if volume := volumes.get(body(claim).at("spec", "volumeName").text):
            for asked, offered in _differences(body(claim).at("spec"), body(volume).at("spec")):
                message = f"{claim.label} and {volume.label} do not agree on `{asked.key}`, so the claim cannot bind."
                settings = [Setting(claim, asked.path), Setting(volume, offered.path)]
                yield Conflict(UNFIT_VOLUME, "high", message, f"{claim.name}:{asked.key}", settings)


def _differences(claim: Node, volume: Node) -> Iterator[tuple[Node, Node]]:
    size, capacity = claim.at("resources", "requests", "storage"), volume.at("capacity", "storage")
    if (asked := quantity(size.text)) and asked > (quantity(capacity.text) or asked):
        yield size, capacity
    if not set(claim.at("accessModes").texts) <= set(volume.at("accessModes").texts):
        yield claim.at("accessModes"), volume.at("accessModes")
    # A claim that names no class gets the cluster's default, which git does not tell.
    named, has = claim.at("storageClassName"), volume.at("storageClassName")
    if named.value is not None and named.text != has.text:
        yield named, has


def wrong_protocols(objects: Sequence[Resource]) -> Iterator[Conflict]:
    pods = ((each, pod) for each in objects if (pod := pod_of(each)))
    workloads = [(each, [port for one in pod.containers for port in one.node.at("ports")]) for each, pod in pods]
    for service in (each for each in objects if each.kind == "Service"):
        ports = list(each_at(body(service), "spec.ports.*"))
        for workload, declared in workloads:
            # Nearly all ports are TCP, and matching selectors costs far more than seeing that.
            if len(set(map(_protocol, (*ports, *declared)))) < 2 or not _serves(service, workload):
                continue
            for port in ports:
                target = (port.at("targetPort") or port.at("port")).text
                meant = [each for each in declared if target in (each.at("containerPort").text, each.at("name").text)]
                # A container that serves both protocols on one port often declares only one.
                twins = [each for each in ports if each.at("port").text == port.at("port").text]
                if meant and _protocol(port) not in map(_protocol, meant) and len(twins) == 1:
                    message = (
                        f"{service.label} sends {_protocol(port)} to port {target}, "
                        f"where {workload.label} takes only {_protocol(meant[0])}."
                    )
                    settings = [Setting(service, port.at("protocol").path), Setting(workload, meant[0].path)]
                    yield Conflict(PORT_PROTOCOL, "medium", message, f"{service.name}:{target}", settings)


def _serves(service: Resource, workload: Resource) -> bool:
    wanted = body(service).at("spec", "selector").value
    if not wanted or not isinstance(wanted, dict):
        return False
    labels = Node(template_of(workload.body)).at("metadata", "labels").value
    return workload.namespace == service.namespace and selects({"matchLabels": wanted}, labels or {})


def _protocol(port: Node) -> str:
    return port.at("protocol").text or "TCP"


def refused_pods(objects: Sequence[Resource]) -> Iterator[Conflict]:
    for namespace in (each for each in objects if each.kind == "Namespace"):
        level = body(namespace).at(*ENFORCE).text
        for workload in (each for each in objects if each.namespace == namespace.name):
            if faults := [fault for check in CHECKS_BY_LEVEL.get(level, ()) for fault in check(workload)]:
                message = (
                    f"{namespace.label} enforces the `{level}` Pod Security Standard, so new pods of {workload.label} "
                    f"will be refused. {faults[0].message}"
                )
                settings = [Setting(namespace, ENFORCE), *(Setting(workload, each.field) for each in faults)]
                yield Conflict(NOT_ADMITTED, "high", message, workload.label, settings)


RULES = RuleSet(
    "kubernetes",
    {
        UNFIT_VOLUME: "A claim names a volume that is too small, or has another class or access mode.",
        PORT_PROTOCOL: "A Service sends TCP to a UDP port, or the reverse.",
        NOT_ADMITTED: "A workload breaks the Pod Security level that its namespace enforces.",
    },
    change=[
        introduced(unfit_volumes, {"PersistentVolume", "PersistentVolumeClaim"}),
        introduced(wrong_protocols, {"Service", *POD_SPEC_PATHS}),
        introduced(refused_pods, {"Namespace", *POD_SPEC_PATHS}),
    ],
)
