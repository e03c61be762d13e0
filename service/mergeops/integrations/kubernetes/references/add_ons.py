"""KEDA, the vertical autoscaler, Cilium, CloudNativePG and VolSync, and the add-ons whose objects create nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.node import body
from mergeops.contracts.references import Provided, Reference, ReferenceTable, each_at, itself, to
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.references.pods import selected_pods

DEPLOYMENT = "apps/v1/Deployment"
NO_SCALING = "It will scale nothing."
POSTGRES = "postgresql.cnpg.io/v1/Cluster"


def database_cluster(cluster: Resource) -> Iterator[Provided]:
    yield from itself(cluster)
    for kind, suffixes in (("Service", "rw ro r"), ("Secret", "app superuser ca server replication")):
        yield from (Provided(kind, f"{cluster.name}-{each}", cluster.namespace) for each in suffixes.split())


def policed_endpoints(policy: Resource) -> Iterator[Reference]:
    """Cilium also selects by labels that no pod has, such as `io.kubernetes.pod.namespace` or `k8s:app`."""
    selector = body(policy).at("spec", "endpointSelector")
    if not re.search(r"io\.kubernetes|io\.cilium|\w:\w", str(selector.value)):
        pods = selected_pods(policy, selector, "It applies to nothing.", need="accessory")
        yield pods
        admitted = replace(pods, need="presumed", effect="It does not let traffic reach their other ports.")
        for port in each_at(body(policy), "spec.ingress.*.toPorts.*.ports.*"):
            if not port.at("endPort"):
                yield admitted.with_part("port", port.at("port"))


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
        "CiliumNetworkPolicy": [policed_endpoints],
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
