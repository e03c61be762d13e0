"""Databases, snapshots and cluster APIs that can be reached from the internet."""

from collections.abc import Iterator
from typing import NamedTuple

from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource, Unknown
from mergeops.integrations.terraform.rules.arguments import (
    field_of,
    find,
    first,
    is_true,
    is_worldwide,
    kind_of,
    values,
)

DATABASE, CLUSTER = "exposure/public-database", "exposure/public-cluster"
AWS_DATABASES = {
    *("aws_db_instance", "aws_rds_cluster_instance", "aws_redshift_cluster", "aws_redshiftserverless_workgroup"),
    *("aws_neptune_cluster_instance", "aws_dms_replication_instance", "aws_mq_broker", "aws_lightsail_database"),
    *("module/rds", "module/rds/db_instance", "module/rds-aurora", "module/redshift"),
}


class ClusterApi(NamedTuple):
    switch: str
    public_when: bool
    is_public_by_default: bool
    allow_list: str


CLUSTER_APIS = {
    "aws_eks_cluster": [ClusterApi("vpc_config.endpoint_public_access", True, True, "vpc_config.public_access_cidrs")],
    "module/eks": [
        ClusterApi("cluster_endpoint_public_access", True, False, "cluster_endpoint_public_access_cidrs"),
        ClusterApi("endpoint_public_access", True, False, "endpoint_public_access_cidrs"),
    ],
    "google_container_cluster": [
        ClusterApi(
            "private_cluster_config.enable_private_endpoint",
            False,
            True,
            "master_authorized_networks_config.cidr_blocks.cidr_block",
        )
    ],
    "azurerm_kubernetes_cluster": [
        ClusterApi("private_cluster_enabled", False, True, "api_server_access_profile.authorized_ip_ranges")
    ],
}


def public_databases(resource: Resource) -> Iterator[Violation]:
    kind, body = kind_of(resource), resource.body
    if kind in AWS_DATABASES:
        for field, switch in (*find(body, "publicly_accessible"), *find(body, "instances.*.publicly_accessible")):
            if is_true(switch):
                yield Violation(DATABASE, "high", field, "The database gets a public address.", fix="false")
    if kind in ("aws_db_snapshot", "aws_db_cluster_snapshot") and "all" in values(body, "shared_accounts"):
        yield Violation(DATABASE, "critical", ("shared_accounts",), "Every AWS account can restore the snapshot.")
    if kind == "google_sql_database_instance":
        for field, network in find(body, "settings.ip_configuration.authorized_networks.value"):
            if is_worldwide(network):
                yield Violation(DATABASE, "high", field, "The database accepts connections from the whole internet.")
    if kind.startswith("azurerm_") and kind.endswith("_firewall_rule"):
        end = "end_ip_address" if "end_ip_address" in body else "end_ip"
        if (body.get(end.replace("end", "start")), body.get(end)) == ("0.0.0.0", "255.255.255.255"):
            yield Violation(DATABASE, "high", (end,), "The database accepts connections from the whole internet.")


def public_clusters(change: Transition) -> Iterator[Violation]:
    """A public API is the clouds' default and still asks for credentials, so it is opening one up that counts most."""
    before, after = change.before, change.after
    if not after or kind_of(after) not in CLUSTER_APIS or (before and kind_of(before) != kind_of(after)):
        return
    if _is_open(after) and (not before or _is_open(before) is False):
        api, earlier = _api(after), before.body if before else {}
        is_switched = values(earlier, api.switch) != values(after.body, api.switch)
        field = field_of(api.switch if is_switched else api.allow_list, after.body, earlier)
        message = "The cluster's API can be reached from the whole internet."
        yield Violation(CLUSTER, "high" if before else "medium", field, message)


def _api(cluster: Resource) -> ClusterApi:
    spellings = CLUSTER_APIS[kind_of(cluster)]
    return next((api for api in spellings if values(cluster.body, api.switch)), spellings[0])


def _is_open(cluster: Resource) -> bool | None:
    api = _api(cluster)
    switch, allowed = first(cluster.body, api.switch), values(cluster.body, api.allow_list)
    if isinstance(switch, Unknown):
        return None
    is_public = api.is_public_by_default if switch is None else is_true(switch) == api.public_when
    return is_public and (not allowed or any(map(is_worldwide, allowed)))


RULES = RuleSet(
    "terraform",
    {
        DATABASE: "A database or its snapshot can be reached from the internet.",
        CLUSTER: "A cluster's API can be reached from the whole internet.",
    },
    state=[public_databases],
    change=[public_clusters],
)
