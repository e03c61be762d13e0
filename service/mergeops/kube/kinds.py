"""Reads the many spellings of a built-in kind, so that policy sees one."""

import re
from typing import NamedTuple

NEVER_DELETED = {"Namespace": "a namespace", "CustomResourceDefinition": "a CRD", "Node": "a node"}


class Kind(NamedTuple):
    name: str
    api_version: str
    plural: str
    namespaced: bool
    short_names: tuple[str, ...] = ()

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    def is_called(self, text: str) -> bool:
        """As kubectl reads it: `deploy`, `Deployment`, `deployments.apps` or `deployments.v1.apps`."""
        word, _, qualifier = text.strip().lower().partition(".")
        group = re.sub(r"^v\d+((alpha|beta)\d+)?(\.|$)", "", qualifier).rstrip(".")
        # kubectl also takes the start of a group's name.
        is_in_group = f"{self.group or 'core'}.".startswith(f"{group}.") or not group
        return is_in_group and word in (self.name.lower(), self.plural, *self.short_names)


# Each entry is a kind, then its short names.
NAMESPACED = {
    "v1": "ConfigMap cm, Endpoints ep, Event ev, LimitRange limits, PersistentVolumeClaim pvc, Pod po, PodTemplate, "
    "ReplicationController rc, ResourceQuota quota, Secret, Service svc, ServiceAccount sa",
    "apps/v1": "ControllerRevision, DaemonSet ds, Deployment deploy, ReplicaSet rs, StatefulSet sts",
    "autoscaling/v2": "HorizontalPodAutoscaler hpa",
    "batch/v1": "CronJob cj, Job",
    "coordination.k8s.io/v1": "Lease",
    "discovery.k8s.io/v1": "EndpointSlice",
    "networking.k8s.io/v1": "Ingress ing, NetworkPolicy netpol",
    "policy/v1": "PodDisruptionBudget pdb",
    "rbac.authorization.k8s.io/v1": "Role, RoleBinding",
}
CLUSTER_WIDE = {
    "v1": "Namespace ns, Node no, PersistentVolume pv",
    "admissionregistration.k8s.io/v1": "MutatingWebhookConfiguration, ValidatingAdmissionPolicy, "
    "ValidatingAdmissionPolicyBinding, ValidatingWebhookConfiguration",
    "apiextensions.k8s.io/v1": "CustomResourceDefinition crd crds",
    "apiregistration.k8s.io/v1": "APIService",
    "certificates.k8s.io/v1": "CertificateSigningRequest csr",
    "flowcontrol.apiserver.k8s.io/v1": "FlowSchema, PriorityLevelConfiguration",
    "networking.k8s.io/v1": "IngressClass",
    "node.k8s.io/v1": "RuntimeClass",
    "rbac.authorization.k8s.io/v1": "ClusterRole, ClusterRoleBinding",
    "scheduling.k8s.io/v1": "PriorityClass pc",
    "storage.k8s.io/v1": "CSIDriver, CSINode, StorageClass sc, VolumeAttachment",
}


def _plural(kind: str) -> str:
    word = kind.lower()
    return word if word == "endpoints" else re.sub(r"y$", "ie", re.sub(r"s$", "se", word)) + "s"


BUILT_IN = [
    Kind(name, api_version, _plural(name), table is NAMESPACED, tuple(short_names))
    for table in (NAMESPACED, CLUSTER_WIDE)
    for api_version, entries in table.items()
    for name, *short_names in map(str.split, entries.split(","))
]


def built_in_kind(text: str) -> Kind | None:
    return next((kind for kind in BUILT_IN if kind.is_called(text)), None)


def canonical_kind(text: str) -> str:
    """A kind that is not built in stays as written, for a cluster's discovery to resolve."""
    kind = built_in_kind(text)
    return kind.name if kind else text.strip()
