"""What Kubernetes' own kinds refer to and provide, apart from their pods."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from mergeops.contracts.node import annotations, body
from mergeops.contracts.references import (
    ANY,
    Claim,
    Provided,
    Reference,
    ReferenceTable,
    created,
    each_at,
    itself,
    keys_in,
    named,
    names_in,
    to,
)
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.references import ingresses
from mergeops.integrations.kubernetes.references.pods import selected_pods

STORAGE_CLASS = "storage.k8s.io/v1/StorageClass"
HAS_ADDRESS = "has an address"
UNBOUND = "A new claim will stay pending."
NO_RIGHTS = "The binding grants nothing."
# Labels and annotations with these words have a controller add keys to a Secret or a ConfigMap.
FILLING_WORDS = ("inject", "secret-generator", "replicate-from", "/reflects", "service-account.name", "argocd-secret")
COPYING_ANNOTATIONS = ("/reflection-auto-enabled", "/replicate-to", "/replicate-to-matching", "kubed.appscode.com/sync")
WORKLOADS = ["apps/v1/Deployment", "apps/v1/StatefulSet", "apps/v1/DaemonSet", "batch/v1/CronJob"]


def service_targets(service: Resource) -> Iterator[Reference]:
    spec = body(service).at("spec")
    if spec.at("type").text == "ExternalName":
        return
    pods = selected_pods(service, spec.at("selector"), "Requests to it will fail.", need="expected")
    yield pods
    ports = list(spec.at("ports"))
    for port in ports:
        target = port.at("targetPort") or port.at("port")
        to_port = replace(pods.with_part("port", target), effect="Requests to that port will fail.")
        if target.text.isdecimal():
            yield replace(to_port, need="presumed")  # A container may listen on a port that it does not declare.
        else:
            # Charts list ports that only an option or an injected sidecar opens.
            yield replace(to_port, need="required" if len(ports) == 1 else "expected")


def service_and_certificate(service: Resource) -> Iterator[Provided]:
    spec = body(service).at("spec")
    ports = [each for key in ("port", "name") for each in each_at(spec, f"ports.*.{key}")]
    targets = [*ports, *each_at(spec, "ports.*.targetPort")]
    parts = {"port": names_in(ports), "target port": names_in(targets)}
    terms = None if spec.at("clusterIP").text == "None" or spec.at("clusterIP").is_placeholder else HAS_ADDRESS
    yield from itself(service, parts={} if spec.at("type").text == "ExternalName" else parts, terms=terms)
    for note in annotations(service):
        if note.key.endswith("openshift.io/serving-cert-secret-name"):
            yield created(service, "Secret", note)


def node_ports(service: Resource) -> Iterator[Claim]:
    for port in each_at(body(service), "spec.ports.*"):
        if number := port.at("nodePort"):
            effect = "The API server will reject the second."
            description = f"the node port {number.text}"
            yield Claim(number.text, number.text, description, number.path, effect, "conflict/node-port")


def keys_and_copies(holder: Resource) -> Iterator[Provided]:
    """A ConfigMap or a Secret. One with no keys at all is there for something else to fill."""
    whole = body(holder)
    keys = keys_in(whole.at("data"), whole.at("stringData"), whole.at("binaryData"))
    marks = [holder.name, *keys_in(annotations(holder), whole.at("metadata", "labels"))]
    is_filled = not keys or any(word in mark for mark in marks for word in FILLING_WORDS)
    (own,) = itself(holder, parts={} if is_filled else {"key": keys})
    yield own
    if any(note.key.endswith(COPYING_ANNOTATIONS) and not note.is_false for note in annotations(holder)):
        yield replace(own, namespace=ANY)


def stateful_set_and_claims(stateful_set: Resource) -> Iterator[Provided]:
    yield from itself(stateful_set)
    for name in each_at(body(stateful_set), "spec.volumeClaimTemplates.*.metadata.name"):
        pattern = f"{name.text}-{stateful_set.name}-*"
        yield Provided("PersistentVolumeClaim", pattern, stateful_set.namespace, is_watched=False)


def bound_accounts(binding: Resource) -> Iterator[Reference]:
    for subject in body(binding).at("subjects"):
        if subject.at("kind").text == "ServiceAccount":
            yield named(binding, subject, "ServiceAccount", "The binding grants it nothing.", need="accessory")


def budgeted_pods(budget: Resource) -> Iterator[Reference]:
    yield selected_pods(budget, body(budget).at("spec", "selector"), "It protects nothing.", need="accessory")


def policed_pods(policy: Resource) -> Iterator[Reference]:
    yield selected_pods(policy, body(policy).at("spec", "podSelector"), "It applies to nothing.", need="accessory")
    # With a `namespaceSelector`, the pods may be anywhere.
    for path in ("spec.ingress.*.from.*", "spec.egress.*.to.*"):
        for peer in each_at(body(policy), path):
            if peer.at("namespaceSelector").value is None:
                yield selected_pods(policy, peer.at("podSelector"), "It lets no traffic through.", need="accessory")


@dataclass(frozen=True)
class Headless:
    """Kubernetes promises each pod a DNS name only under a Service with no address of its own."""

    def objection(self, terms: Any) -> str | None:
        return "is not headless" if terms == HAS_ADDRESS else None


TABLE = ReferenceTable(
    refers={
        "Service": [service_targets],
        "Ingress": [ingresses.backends, *ingresses.OTHER_REFERENCES],
        "StatefulSet": [
            to("Service", "spec.serviceName", "Its pods may have no DNS names.", need="expected", condition=Headless()),
            to(STORAGE_CLASS, "spec.volumeClaimTemplates.*.spec.storageClassName", UNBOUND, need="expected"),
        ],
        "PersistentVolumeClaim": [
            # A volume that is made by hand may name a class that is no object.
            to(STORAGE_CLASS, "spec.storageClassName", UNBOUND, need="expected"),
            to("PersistentVolume", "spec.volumeName", UNBOUND),
        ],
        "ServiceAccount": [to("Secret", "imagePullSecrets.*", "Private images will not be pulled.", need="expected")],
        "HorizontalPodAutoscaler": [
            to("apps/v1/Deployment", "spec.scaleTargetRef", "It will scale nothing.", need="accessory")
        ],
        "PodDisruptionBudget": [budgeted_pods],
        "NetworkPolicy": [policed_pods],
        "RoleBinding ClusterRoleBinding": [
            to("rbac.authorization.k8s.io/v1/Role", "roleRef", NO_RIGHTS),
            bound_accounts,
        ],
        "MutatingWebhookConfiguration ValidatingWebhookConfiguration": [
            to("Service", "webhooks.*.clientConfig.service", "Calls to the webhook will fail.", part=("port", "port"))
        ],
        "APIService": [to("Service", "spec.service", "Its API will be unavailable.", part=("port", "port"))],
        "ValidatingAdmissionPolicyBinding": [
            to("admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy", "spec.policyName", "It enforces nothing.")
        ],
    },
    provides={
        "Service": service_and_certificate,
        "ConfigMap Secret": keys_and_copies,
        "StatefulSet": stateful_set_and_claims,
        "Ingress": ingresses.certificates,
        "Deployment DaemonSet ReplicaSet ServiceAccount PersistentVolumeClaim PersistentVolume Namespace": itself,
        "Role ClusterRole StorageClass PriorityClass RuntimeClass IngressClass ValidatingAdmissionPolicy": itself,
    },
    claims={"Ingress": ingresses.hosts_and_paths, "Service": node_ports},
    live_referrers={
        "Service": ["networking.k8s.io/v1/Ingress"],
        **dict.fromkeys(["ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim"], WORKLOADS),
    },
)
