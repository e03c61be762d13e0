"""What the pods of any workload need in order to start, and the labels and ports that they offer."""

from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.node import Node, annotations, body
from mergeops.contracts.references import (
    Provided,
    Reference,
    ReferenceTable,
    each_at,
    itself,
    named,
    names_in,
    selecting,
)
from mergeops.core.resources import Resource
from mergeops.kube.pod_specs import CONTAINER_LISTS, pod_spec_path

NO_START = "New pods will not start."
NOT_CREATED = "New pods will not be created."
# Controllers put these on pods, so no template shows them.
CONTROLLERS_LABELS = frozenset(
    """
    statefulset.kubernetes.io/pod-name apps.kubernetes.io/pod-index controller-revision-hash pod-template-hash
    rollouts-pod-template-hash job-name batch.kubernetes.io/job-name deploymentconfig
    """.split()  # noqa: SIM905
)
# A task is often renamed with each release, and leaves no pods behind.
TASKS = ("Job", "PodTemplate")


def pod_references(resource: Resource) -> Iterator[Reference]:
    if not (path := pod_spec_path(resource)) or annotations(resource).at("helm.sh/hook").text.startswith("test"):
        return
    spec = body(resource).at(*path)
    containers = [each for key in CONTAINER_LISTS for each in spec.at(key)]
    account = spec.at("serviceAccountName") or spec.at("serviceAccount")
    yield named(resource, account, "ServiceAccount", NOT_CREATED)
    yield named(resource, spec.at("priorityClassName"), "scheduling.k8s.io/v1/PriorityClass", NOT_CREATED)
    yield named(resource, spec.at("runtimeClassName"), "node.k8s.io/v1/RuntimeClass", NOT_CREATED)
    for secret in spec.at("imagePullSecrets"):
        yield named(resource, secret, "Secret", "Private images will not be pulled.", need="expected")
    for container in containers:
        yield from _environment(resource, container)
    # A claim template takes the place of a volume with its name.
    replaced = names_in(each_at(body(resource), "spec.volumeClaimTemplates.*.metadata.name"))
    mounts = [mount for container in containers for mount in container.at("volumeMounts")]
    for volume in spec.at("volumes"):
        if (name := volume.at("name").text) not in replaced:
            yield from _volume(resource, volume, [each for each in mounts if each.at("name").text == name])


def _environment(resource: Resource, container: Node) -> Iterator[Reference]:
    for kind, prefix in (("ConfigMap", "configMap"), ("Secret", "secret")):
        for source in each_at(container, f"envFrom.*.{prefix}Ref"):
            yield named(resource, source, kind, NO_START)
        for source in each_at(container, f"env.*.valueFrom.{prefix}KeyRef"):
            yield named(resource, source, kind, NO_START).with_part("key", source.at("key"))


def _volume(resource: Resource, volume: Node, mounts: list[Node]) -> Iterator[Reference]:
    claim = volume.at("persistentVolumeClaim", "claimName")
    yield named(resource, claim, "PersistentVolumeClaim", "New pods will stay pending.")
    if not mounts:
        return  # The kubelet leaves out a volume that no container mounts.
    for kind, key in (("ConfigMap", "configMap"), ("Secret", "secret")):
        for source in each_at(volume, key):
            yield from _files(resource, kind, source, [each.at("subPath") for each in mounts])
        for source in each_at(volume, f"projected.sources.*.{key}"):
            yield from _files(resource, kind, source, [])
    for provider in each_at(volume, "csi.volumeAttributes.secretProviderClass"):
        yield named(resource, provider, "secrets-store.csi.x-k8s.io/v1/SecretProviderClass", NO_START)


def _files(resource: Resource, kind: str, source: Node, sub_paths: list[Node]) -> Iterator[Reference]:
    whole = named(resource, source.at("secretName") or source, kind, NO_START)
    if source.at("optional").is_true:
        whole = replace(whole, need="optional")
    yield whole
    yield from (whole.with_part("key", item.at("key")) for item in source.at("items"))
    if not source.at("items") and whole.need == "required":
        one_file = replace(whole, need="expected", effect="An empty folder will be mounted in place of the file.")
        yield from (one_file.with_part("key", each) for each in sub_paths if each and "/" not in each.text)


def pods_of(resource: Resource) -> Iterator[Provided]:
    if not (path := pod_spec_path(resource)):
        return
    spec, labels = body(resource).at(*path), body(resource).at(*path[:-1], "metadata", "labels")
    ports = [port for key in CONTAINER_LISTS for port in each_at(spec, f"{key}.*.ports.*")]
    declared = names_in(port.at(key) for key in ("name", "containerPort") for port in ports)
    yield Provided(
        "Pod",
        resource.name,
        resource.namespace,
        labels.value if isinstance(labels.value, dict) else {},
        {"port": declared},
        labels_path=labels.path,
        is_watched=resource.kind not in TASKS,
    )


def selected_pods(referrer: Resource, selector: Node, effect: str, **options: object) -> Reference:
    """Without the labels that only a controller sets."""
    reference = selecting(referrer, selector, "Pod", effect, **options)
    wanted = Node(reference.selector)
    labels = {each.key: each.value for each in wanted.at("matchLabels") if each.key not in CONTROLLERS_LABELS}
    expressions = [
        each.value for each in wanted.at("matchExpressions") if each.at("key").text not in CONTROLLERS_LABELS
    ]
    kept = {"matchLabels": labels, "matchExpressions": expressions}
    return replace(reference, selector=kept if labels or expressions else None)


def own_namespace(resource: Resource) -> Iterator[Reference]:
    if resource.family == "kubernetes" and itself(resource)[0].namespace:
        namespace = Node(resource.namespace, ("metadata", "namespace"))
        yield named(resource, namespace, "Namespace", "It cannot be created there.", need="expected")


# Custom workloads hold pods too, so this table is for every API group.
TABLE = ReferenceTable(
    refers={"*": [pod_references, own_namespace]},
    provides={"*": pods_of},
    always_there={
        "ServiceAccount": ["default", "builder", "deployer"],
        "ConfigMap": ["kube-root-ca.crt", "openshift-service-ca.crt", "istio-ca-root-cert"],
        "Service": ["kubernetes"],
        "Namespace": [
            "default",
            "kube-system",
            "kube-public",
            "kube-node-lease",
            "openshift*",
            "flux-system",
            "argocd",
        ],
        "PriorityClass": ["system-cluster-critical", "system-node-critical", "openshift-user-critical"],
        "ClusterRole": ["cluster-admin", "admin", "edit", "view", "system:*"],
        "Role": ["extension-apiserver-authentication-reader", "system:*"],
    },
)
