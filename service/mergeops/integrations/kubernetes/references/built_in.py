"""What Kubernetes' own kinds refer to and provide, apart from pods and Services."""

from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.node import annotations, body
from mergeops.contracts.references import (
    ANY,
    Provided,
    Reference,
    ReferenceTable,
    each_at,
    itself,
    keys_in,
    named,
    to,
)
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.references import ingresses, services
from mergeops.integrations.kubernetes.references.pods import selected_pods

STORAGE_CLASS = "storage.k8s.io/v1/StorageClass"
UNBOUND = "A new claim will stay pending."
NO_RIGHTS = "The binding grants nothing."
# Labels and annotations with these words have a controller add keys to a Secret or a ConfigMap.
FILLING_WORDS = ("inject", "secret-generator", "replicate-from", "/reflects", "service-account.name", "argocd-secret")
COPYING_ANNOTATIONS = ("/reflection-auto-enabled", "/replicate-to", "/replicate-to-matching", "kubed.appscode.com/sync")
WORKLOADS = ["apps/v1/Deployment", "apps/v1/StatefulSet", "apps/v1/DaemonSet", "batch/v1/CronJob"]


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


def token_account(secret: Resource) -> Iterator[Reference]:
    name = annotations(secret).at("kubernetes.io/service-account.name")
    yield named(secret, name, "ServiceAccount", "Kubernetes deletes a token that has no account.")


def budgeted_pods(budget: Resource) -> Iterator[Reference]:
    yield selected_pods(budget, body(budget).at("spec", "selector"), "It protects nothing.", need="accessory")


def policed_pods(policy: Resource) -> Iterator[Reference]:
    pods = selected_pods(policy, body(policy).at("spec", "podSelector"), "It applies to nothing.", need="accessory")
    yield pods
    for port in each_at(body(policy), "spec.ingress.*.ports.*"):
        if not port.at("endPort"):
            admitted = replace(pods, need="presumed", effect="It does not let traffic reach their other ports.")
            yield admitted.with_part("port", port.at("port"))
    # With a `namespaceSelector`, the pods may be anywhere.
    for path in ("spec.ingress.*.from.*", "spec.egress.*.to.*"):
        for peer in each_at(body(policy), path):
            if peer.at("namespaceSelector").value is None:
                yield selected_pods(policy, peer.at("podSelector"), "It lets no traffic through.", need="accessory")


TABLE = ReferenceTable(
    refers={
        "Service": [services.service_targets],
        "Endpoints EndpointSlice": [services.served_service],
        "Ingress": [ingresses.backends, *ingresses.OTHER_REFERENCES],
        "StatefulSet": [
            to(
                "Service",
                "spec.serviceName",
                "Its pods may have no DNS names.",
                need="expected",
                condition=services.Headless(),
            ),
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
        "Secret": [token_account],
        "PodDisruptionBudget": [budgeted_pods],
        "NetworkPolicy": [policed_pods],
        "RoleBinding ClusterRoleBinding": [
            to("rbac.authorization.k8s.io/v1/Role", "roleRef", NO_RIGHTS),
            bound_accounts,
        ],
        "MutatingWebhookConfiguration ValidatingWebhookConfiguration": [
            services.called_by_api_server("webhooks.*.clientConfig.service", "Calls to the webhook will fail.")
        ],
        "APIService": [services.called_by_api_server("spec.service", "Its API will be unavailable.")],
        "ValidatingAdmissionPolicyBinding": [
            to("admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy", "spec.policyName", "It enforces nothing.")
        ],
    },
    provides={
        "Service": services.service_and_certificate,
        "ConfigMap Secret": keys_and_copies,
        "StatefulSet": stateful_set_and_claims,
        "Ingress": ingresses.certificates,
        "Deployment DaemonSet ReplicaSet ServiceAccount PersistentVolumeClaim PersistentVolume Namespace": itself,
        "Role ClusterRole StorageClass PriorityClass RuntimeClass IngressClass ValidatingAdmissionPolicy": itself,
    },
    claims={"Ingress": ingresses.hosts_and_paths, "Service": services.claims},
    live_referrers={
        "Service": ["networking.k8s.io/v1/Ingress"],
        **dict.fromkeys(["ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim"], WORKLOADS),
    },
)
