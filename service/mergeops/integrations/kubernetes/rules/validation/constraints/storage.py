"""Claims, volumes and storage classes."""

from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    Table,
    at_most_one_of,
    fields,
    inside,
    keys,
    not_blank,
    one_of,
    required,
)
from mergeops.integrations.kubernetes.rules.validation.formats import (
    ANNOTATION_KEY,
    CSI_DRIVER,
    DNS_NAME,
    NO_PARENT_STEPS,
    POSITIVE_AMOUNT,
)
from mergeops.integrations.kubernetes.schemas.problems import Problem

ACCESS_MODE = one_of("ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod")
VOLUME_MODE = one_of("Filesystem Block")
# What a PersistentVolume's spec may hold as a mapping, besides its source.
NOT_SOURCES = ("capacity", "claimRef", "nodeAffinity")


def one_pod_only(spec: Node) -> Iterator[Problem]:
    modes = spec.at("accessModes")
    if "ReadWriteOncePod" in modes.texts and len(set(modes.texts)) > 1:
        yield Problem("value", modes, "must not have other modes beside `ReadWriteOncePod`", rests_on=(modes,))


def one_volume_source(spec: Node) -> Iterator[Problem]:
    sources = [each.key for each in spec if isinstance(each.value, dict) and each.key not in NOT_SOURCES]
    yield from at_most_one_of(*sources)(spec)
    if not sources:
        yield Problem("required", spec, "needs a source, such as `csi` or `nfs`")
    if "local" in sources and not spec.at("nodeAffinity"):
        yield Problem("required", spec.at("nodeAffinity"), "is required for a local volume")


TABLE: Table = {
    "core.PersistentVolumeClaim": [required("spec")],
    "core.PersistentVolumeClaimSpec": [
        required("accessModes", "resources.requests.storage"),
        inside("resources.requests", fields(storage=POSITIVE_AMOUNT)),
        fields(accessModes=ACCESS_MODE, volumeMode=VOLUME_MODE, storageClassName=DNS_NAME),
        not_blank("volumeMode"),
        one_pod_only,
    ],
    "core.PersistentVolume": [required("spec")],
    "core.PersistentVolumeSpec": [
        required("accessModes", "capacity.storage"),
        keys("capacity", one_of("storage")),
        fields(accessModes=ACCESS_MODE, volumeMode=VOLUME_MODE, storageClassName=DNS_NAME, capacity=POSITIVE_AMOUNT),
        fields(persistentVolumeReclaimPolicy=one_of("Retain Delete Recycle")),
        not_blank("volumeMode"),
        one_pod_only,
        one_volume_source,
    ],
    "core.VolumeNodeAffinity": [required("required")],
    "core.CSIPersistentVolumeSource": [fields(driver=CSI_DRIVER)],
    "core.LocalVolumeSource": [fields(path=NO_PARENT_STEPS)],
    "storage.CSIDriverSpec": [
        fields(fsGroupPolicy=one_of("File None ReadWriteOnceWithFSType")),
        fields(volumeLifecycleModes=one_of("Persistent Ephemeral")),
    ],
    "storage.StorageClass": [
        fields(provisioner=ANNOTATION_KEY, reclaimPolicy=one_of("Delete Retain")),
        fields(volumeBindingMode=one_of("Immediate WaitForFirstConsumer")),
        not_blank("volumeBindingMode"),
    ],
}
