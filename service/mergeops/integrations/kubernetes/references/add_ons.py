"""KEDA, the vertical autoscaler, CloudNativePG and VolSync, and the add-ons whose objects create nothing."""

from collections.abc import Iterator

from mergeops.contracts.references import Provided, ReferenceTable, itself, to
from mergeops.core.resources import Resource

DEPLOYMENT = "apps/v1/Deployment"
NO_SCALING = "It will scale nothing."
POSTGRES = "postgresql.cnpg.io/v1/Cluster"


def database_cluster(cluster: Resource) -> Iterator[Provided]:
    yield from itself(cluster)
    for kind, suffixes in (("Service", "rw ro r"), ("Secret", "app superuser ca server replication")):
        yield from (Provided(kind, f"{cluster.name}-{each}", cluster.namespace) for each in suffixes.split())


TABLE = ReferenceTable(
    refers={
        "ScaledObject": [to(DEPLOYMENT, "spec.scaleTargetRef", NO_SCALING, need="accessory")],
        "ScaledObject ScaledJob": [
            to("keda.sh/v1alpha1/TriggerAuthentication", "spec.triggers.*.authenticationRef", "That trigger will fail.")
        ],
        "TriggerAuthentication": [
            to("Secret", "spec.secretTargetRef.*", "Its triggers will fail.", part=("key", "key"))
        ],
        "VerticalPodAutoscaler": [to(DEPLOYMENT, "spec.targetRef", NO_SCALING, need="accessory")],
        "ScheduledBackup": [to(POSTGRES, "spec.cluster", "No backup will be made.")],
        "Pooler Database": [to(POSTGRES, "spec.cluster", "It will have no database server.")],
        "ReplicationSource": [
            to("PersistentVolumeClaim", "spec.sourcePVC", "No backup will be made.", need="accessory"),
            to("Secret", "spec.*.repository", "No backup will be made."),
        ],
    },
    provides={"TriggerAuthentication ClusterTriggerAuthentication": itself, "Cluster": database_cluster},
    open_ended=["Cluster", "Pooler", "ReplicationDestination", "Grafana"],
)
