"""Finds kinds and APIs that do not exist, that the environment's Kubernetes no longer has, or that it soon will not."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.context import Context
from mergeops.contracts.node import annotations, body
from mergeops.contracts.rule import Violation, failure, warning
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.validation.formats import LABEL, SUBDOMAIN
from mergeops.integrations.kubernetes.rules.validation.misspelt_kinds import misspelt_custom_kind
from mergeops.integrations.kubernetes.schemas import built_in
from mergeops.integrations.kubernetes.schemas.near_names import is_slip, nearest
from mergeops.integrations.kubernetes.schemas.problems import is_placeholder

API_VERSION = rf"{SUBDOMAIN}/(?=[a-z]){LABEL}"
WORKLOADS = "DaemonSet Deployment ReplicaSet StatefulSet"
ROLES = "ClusterRole ClusterRoleBinding Role RoleBinding"
# The minor version that removed each API which is older than all the schemas.
REMOVED_IN = {
    (api_version, kind): minor
    for minor, api_version, kinds in (
        (16, "apps/v1beta1", WORKLOADS),
        (16, "apps/v1beta2", WORKLOADS),
        (16, "extensions/v1beta1", "DaemonSet Deployment NetworkPolicy PodSecurityPolicy ReplicaSet"),
        (22, "admissionregistration.k8s.io/v1beta1", "MutatingWebhookConfiguration ValidatingWebhookConfiguration"),
        (22, "apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"),
        (22, "apiregistration.k8s.io/v1beta1", "APIService"),
        (22, "certificates.k8s.io/v1beta1", "CertificateSigningRequest"),
        (22, "coordination.k8s.io/v1beta1", "Lease"),
        (22, "extensions/v1beta1", "Ingress"),
        (22, "networking.k8s.io/v1beta1", "Ingress IngressClass"),
        (22, "rbac.authorization.k8s.io/v1beta1", ROLES),
        (22, "scheduling.k8s.io/v1beta1", "PriorityClass"),
        (22, "storage.k8s.io/v1beta1", "CSIDriver CSINode StorageClass VolumeAttachment"),
        (25, "autoscaling/v2beta1", "HorizontalPodAutoscaler"),
        (25, "batch/v1beta1", "CronJob"),
        (25, "discovery.k8s.io/v1beta1", "EndpointSlice"),
        (25, "events.k8s.io/v1beta1", "Event"),
        (25, "node.k8s.io/v1beta1", "RuntimeClass"),
        (25, "policy/v1beta1", "PodDisruptionBudget PodSecurityPolicy"),
    )
    for kind in kinds.split()
}
# For these, the newer API has the same fields, so only the `apiVersion` line needs to change.
SAME_FIELDS = frozenset(f"{ROLES} CronJob PodDisruptionBudget PriorityClass StorageClass IngressClass".split())
# A kubeconfig, and the kinds that OpenShift's client still takes in `v1`.
READ_BY_CLIENTS = frozenset({"Config", "List", "BuildConfig", "DeploymentConfig", "ImageStream", "Route", "Template"})


def is_for_a_cluster(resource: Resource) -> bool:
    """Tools keep their own settings in the same shape, and a chart's values may only refer to an object."""
    root = body(resource)
    return not (
        annotations(resource).at("config.kubernetes.io/local-config").is_true
        or resource.group.endswith((".config.k8s.io", "kubeadm.k8s.io"))
        or root.at("apiVersion").value in (None, "builtin")
        or any(is_placeholder(root.at(key).value) for key in ("apiVersion", "kind"))
        or (resource.is_embedded and not root.at("metadata", "name"))
    )


def versions_with(resource: Resource) -> list[int]:
    """The minor versions of Kubernetes that have the object's kind in its API."""
    api_version = body(resource).at("apiVersion").text
    return [each for each in built_in.minor_versions() if built_in.name_of_kind(each, api_version, resource.kind)]


def unserved_api(resource: Resource, context: Context) -> Iterator[Violation]:
    if not is_for_a_cluster(resource):
        return
    api_version, kind = body(resource).at("apiVersion").text, resource.kind
    if resource.group not in built_in.PACKAGES:
        yield from _outside_built_in_groups(resource, context)
        return
    minor = context.kubernetes_version()
    is_stable = "alpha" not in api_version and "beta" not in api_version
    if is_stable and built_in.name_of_kind(built_in.nearest_version(minor), api_version, kind):
        return
    having = versions_with(resource)
    if removed_in := REMOVED_IN.get((api_version, kind)):
        yield _retired(resource, removed_in, minor)
    elif not having:
        yield from _unknown(resource, context)
    elif minor is not None and minor < having[0] and having[0] != built_in.minor_versions()[0]:
        message = f"`{api_version}` has {kind} only from Kubernetes 1.{having[0]}, and this environment runs 1.{minor}."
        yield failure("invalid/api", ("apiVersion",), f"{message} {resource.label} cannot be applied.")
    elif having[-1] != built_in.minor_versions()[-1]:
        yield _retired(resource, having[-1] + 1, minor)


def _retired(resource: Resource, removed_in: int, minor: int | None) -> Violation:
    api_version, kind = body(resource).at("apiVersion").text, resource.kind
    current = _kinds(max(minor or removed_in, removed_in)).get(kind, [None])[0]
    removal = f"Kubernetes 1.{removed_in} removed {kind} from `{api_version}`"
    advice = f"Use `{current}`." if current else "No API replaces it."
    if minor is not None and minor < removed_in:
        message = f"{removal}. {resource.label} works on this environment's 1.{minor}, but not after that upgrade."
        violation = warning("api/deprecated", ("apiVersion",), f"{message} {advice}")
    elif minor is None and removed_in > built_in.minor_versions()[0]:
        message = f"{removal}, so {resource.label} cannot be applied from that version on. {advice}"
        violation = warning("api/deprecated", ("apiVersion",), message, "medium")
    else:
        message = f"{removal}, so {resource.label} cannot be applied. {advice}"
        violation = failure("invalid/api", ("apiVersion",), message)
    return replace(violation, fix=current if kind in SAME_FIELDS or api_version == "autoscaling/v2beta2" else None)


def _unknown(resource: Resource, context: Context) -> Iterator[Violation]:
    """No version of Kubernetes that has schemas here has this kind in this API."""
    api_version, minor = body(resource).at("apiVersion").text, context.kubernetes_version()
    kinds, is_newer = _kinds(minor), (minor or 0) > built_in.minor_versions()[-1]
    own = [kind for kind, apis in kinds.items() if api_version in apis]
    if (is_newer and resource.group and not own) or (api_version == "v1" and resource.kind in READ_BY_CLIENTS):
        return
    if resource.kind in kinds:
        yield _wrong_api(resource, nearest(api_version, kinds[resource.kind], 0.9) or kinds[resource.kind][0])
    elif meant := nearest(resource.kind, own, 0.85):
        yield _wrong_kind(resource, meant)
    elif own and not is_newer:
        message = f"Kubernetes has no kind `{resource.kind}` in `{api_version}`, so this object cannot be applied."
        yield failure("invalid/api", ("kind",), message)
    else:
        yield from misspelt_custom_kind(resource, context)


def _outside_built_in_groups(resource: Resource, context: Context) -> Iterator[Violation]:
    """A custom kind's group has a dot in it. It may have a kind that is named like a built-in one."""
    group = resource.group
    may_be_custom = "." in group and re.fullmatch(API_VERSION, body(resource).at("apiVersion").text)
    if not may_be_custom or any(_is_mistaken_for(group, each) for each in built_in.PACKAGES):
        apis = _kinds(context.kubernetes_version()).get(resource.kind, ())
        if meant := next((each for each in apis if not may_be_custom or _is_mistaken_for(group, _group(each))), None):
            return iter([_wrong_api(resource, meant)])
    return misspelt_custom_kind(resource, context)


def _is_mistaken_for(group: str, real: str) -> bool:
    """Such as `networking.k8s.oi` or `rbac.k8s.io`."""
    is_variant = group.endswith(".k8s.io") and group.count(".") == 2 and group.split(".")[0] == real.split(".")[0]
    return bool(real) and (is_slip(group, real) or is_variant)


def _wrong_api(resource: Resource, meant: str) -> Violation:
    typed = body(resource).at("apiVersion").text
    message = f"Kubernetes has no {resource.kind} in `{typed}`, so {resource.label} cannot be applied. Use `{meant}`."
    return replace(failure("invalid/api", ("apiVersion",), message), fix=meant)


def _wrong_kind(resource: Resource, meant: str) -> Violation:
    message = f"Kubernetes has no kind `{resource.kind}`, so this object cannot be applied. Did you mean `{meant}`?"
    return replace(failure("invalid/api", ("kind",), message), fix=meant)


def _kinds(minor: int | None) -> dict[str, list[str]]:
    return built_in.api_versions_by_kind(built_in.nearest_version(minor))


def _group(api_version: str) -> str:
    return api_version.rpartition("/")[0]
