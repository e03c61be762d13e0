"""Every field of Flux's objects that mergeops knows: those it models, and those that leave the objects as they are.

A field on neither list may change what is deployed, so it is a gap. A name covers everything below it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.apps.render.rendered import Gap
from mergeops.contracts.node import Node


@dataclass(frozen=True)
class Fields:
    modelled: frozenset[str]
    without_effect: frozenset[str]
    """They say when, how or with which credentials Flux works, but not what the objects are."""


def _fields(modelled: str, without_effect: str) -> Fields:
    return Fields(frozenset(modelled.split()), frozenset(without_effect.split()))


def _below(parent: str, names: str) -> str:
    return "".join(f" {parent}.{name} " for name in names.split())


REFERENCE = "apiVersion kind name namespace"
IMAGE = "name newName newTag digest"
FETCHING = (
    "accessFrom certSecretRef insecure interval provider proxySecretRef secretRef serviceAccountName suspend timeout"
)
CHART = "chart ignoreMissingValuesFiles reconcileStrategy valuesFiles version" + _below("sourceRef", REFERENCE)
HELM_ACTION = """
    disableOpenAPIValidation disableTakeOwnership disableWait disableWaitForJobs remediation serverSideApply strategy
    timeout
"""

FIELDS = {
    "Kustomization": _fields(
        "buildMetadata components decryption ignoreMissingComponents namePrefix nameSuffix path targetNamespace"
        + _below("commonMetadata", "annotations labels")
        + _below("images", IMAGE)
        + _below("patches", "patch target")
        + _below("postBuild", "substitute substituteStrategy")
        + _below("postBuild.substituteFrom", "kind name optional")
        + _below("sourceRef", REFERENCE),
        """
        deletionPolicy dependsOn force healthCheckExprs healthChecks ignore interval kubeConfig prune retryInterval
        serviceAccountName suspend timeout wait
        """,
    ),
    "HelmRelease": _fields(
        "postRenderStrategy releaseName storageNamespace targetNamespace test.enable test.filters values"
        + _below("chart.spec", CHART)
        + _below("chartRef", REFERENCE)
        + _below("commonMetadata", "annotations labels")
        + _below("install", "crds disableHooks disableSchemaValidation skipCRDs")
        + _below("postRenderers.kustomize.images", IMAGE)
        + _below("postRenderers.kustomize.patches", "patch target")
        + _below("upgrade", "chartNameChangeStrategy crds disableHooks disableSchemaValidation preserveValues")
        + _below("valuesFrom", "kind literal name optional targetPath valuesKey"),
        """
        chart.metadata chart.spec.interval chart.spec.verify dependsOn driftDetection healthCheckExprs interval
        kubeConfig maxHistory persistentClient rollback serviceAccountName suspend test.ignoreFailures test.timeout
        timeout uninstall waitStrategy
        """
        + _below("install", f"{HELM_ACTION} createNamespace replace")
        + _below("upgrade", f"{HELM_ACTION} cleanupOnFail force"),
    ),
    "GitRepository": _fields(
        "ignore include recurseSubmodules sparseCheckout url" + _below("ref", "branch commit name semver tag"),
        f"{FETCHING} verify",
    ),
    "OCIRepository": _fields(
        "ignore layerSelector.mediaType url" + _below("ref", "digest semver semverFilter tag"),
        f"{FETCHING} layerSelector.operation verify",
    ),
    "Bucket": _fields("bucketName endpoint ignore prefix", f"{FETCHING} region sts"),
    "HelmRepository": _fields("type url", f"{FETCHING} passCredentials"),
    "HelmChart": _fields(CHART, "accessFrom interval suspend verify"),
}


def known_fields(kind: str) -> frozenset[str]:
    return FIELDS[kind].modelled | FIELDS[kind].without_effect if kind in FIELDS else frozenset()


def unknown_field_gaps(kind: str, name: str, spec: Any) -> list[Gap]:
    return [
        Gap(
            f"{kind} {name} sets `spec.{field}`, which mergeops does not model. "
            "Check its effect yourself, or remove it if Flux does not know it either."
        )
        for field in dict(unknown_fields(kind, Node(spec)))
    ]


def unknown_fields(kind: str, node: Node, prefix: str = "") -> Iterator[tuple[str, Node]]:
    """Each with its dotted name below `spec`."""
    known = known_fields(kind)
    for member in node:
        field = f"{prefix}{member.path[-1]}"
        if isinstance(node.value, list):
            yield from unknown_fields(kind, member, prefix)
        elif any(each.startswith(f"{field}.") for each in known) and field not in known:
            yield from unknown_fields(kind, member, f"{field}.")
        elif field not in known and member.value is not None:
            yield field, member
