"""Names, labels, annotations and selectors."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.core.resources import CLUSTER_SCOPED
from mergeops.integrations.kubernetes.rules.validation.checks import (
    FUTURE,
    Check,
    Table,
    fields,
    forbidden,
    in_versions,
    keys,
    one_of,
    required,
    when,
)
from mergeops.integrations.kubernetes.rules.validation.formats import (
    ANNOTATION_KEY,
    DNS_LABEL,
    DNS_NAME,
    LABEL_KEY,
    LABEL_VALUE,
    PATH_SEGMENT,
    at_most_chars,
    matching,
)
from mergeops.integrations.kubernetes.schemas.problems import Problem

MAX_ANNOTATION_BYTES = 256 * 1024
POLICY_LEVEL = one_of("privileged baseline restricted")
POLICY_VERSION = matching(r"latest|v1\.(0|[1-9][0-9]*)", "`latest`, or a version such as `v1.34`")
SERVICE_NAME_START = in_versions(0, 35, matching(r"[^0-9].*", "a name that starts with a letter"))
# Built-in kinds that are not listed here take nearly any name. A custom kind takes a DNS name.
NAMES: dict[str, list[Check]] = {
    **{
        kind: [DNS_NAME]
        for kind in """
        ConfigMap DaemonSet Deployment EndpointSlice Endpoints HorizontalPodAutoscaler Ingress IngressClass Job Lease
        LimitRange MutatingWebhookConfiguration NetworkPolicy PersistentVolume PersistentVolumeClaim Pod PodTemplate
        PriorityClass ReplicaSet ReplicationController ResourceQuota RuntimeClass Secret ServiceAccount StorageClass
        ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
        """.split()  # noqa: SIM905
    },
    "CronJob": [DNS_NAME, at_most_chars(52)],
    "Namespace": [DNS_LABEL],
    "Service": [DNS_LABEL, SERVICE_NAME_START],
    "StatefulSet": [DNS_LABEL],
}


def labels(name: str) -> Check:
    """For a field that holds labels."""
    return lambda node: (*keys(name, LABEL_KEY)(node), *fields(**{name: LABEL_VALUE})(node))


def labels_and_annotations(metadata: Node) -> Iterator[Problem]:
    yield from labels("labels")(metadata)
    yield from keys("annotations", ANNOTATION_KEY)(metadata)
    annotations = metadata.at("annotations")
    if sum(len(each.key) + len(each.text) for each in annotations) > MAX_ANNOTATION_BYTES:
        yield Problem("value", annotations, "must hold at most 256 KiB")


def object_metadata(root: Node, *, is_custom: bool) -> Iterator[Problem]:
    """For the metadata of a whole object. That of a template has no name, and is checked less."""
    metadata, kind = root.at("metadata"), root.at("kind").text
    # The server makes up a name for a LimitRange.
    if not metadata.at("generateName") and kind != "LimitRange":
        yield from required("name")(metadata)
    for check in [DNS_NAME] if is_custom else NAMES.get(kind, [PATH_SEGMENT]):
        yield from fields(name=check)(metadata)
    if kind not in CLUSTER_SCOPED:
        yield from fields(namespace=DNS_LABEL)(metadata)
    yield from fields(finalizers=LABEL_KEY)(metadata)
    yield from labels_and_annotations(metadata)


def pod_security_labels(namespace: Node) -> Iterator[Problem]:
    """Pod Security Admission, which is on by default, rejects a level or a version that it cannot read."""
    for label in namespace.at("metadata", "labels"):
        if known := re.fullmatch(r"pod-security\.kubernetes\.io/(?:enforce|audit|warn)(-version)?", label.key):
            yield from (POLICY_VERSION if known[1] else POLICY_LEVEL)(label)


TABLE: Table = {
    "core.Namespace": [pod_security_labels],
    "meta.LabelSelector": [labels("matchLabels")],
    "meta.LabelSelectorRequirement": [
        fields(key=LABEL_KEY, operator=one_of("In NotIn Exists DoesNotExist")),
        in_versions(27, FUTURE, fields(values=LABEL_VALUE)),
        when("operator", "In NotIn", required("values")),
        when("operator", "Exists DoesNotExist", forbidden("values")),
    ],
}
