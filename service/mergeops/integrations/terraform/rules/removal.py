"""Changes after which Terraform destroys something that holds data."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Planned, Resource, Unknown
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules.addresses import may_live_on
from mergeops.integrations.terraform.rules.arguments import field_of, is_false, is_true, kind_of, name_of, values

# Left out, these are off. What other arguments default to is up to the provider, and may be what the PR spells out.
OFF_BY_DEFAULT = ("storage_encrypted", "encrypted", "multi_region", "is_hns_enabled", "private_cluster_enabled")
MODULE_SWITCHES = ("create", "create_bucket", "create_db_instance", "create_table")


class Stateful(NamedTuple):
    noun: str
    force_new: str = ""
    """Argument paths, separated by spaces."""
    is_precious: bool = True
    """False for what is usually rebuilt or refilled at little cost."""


_RDS = "engine db_name username storage_encrypted kms_key_id availability_zone character_set_name"
_AURORA = "engine database_name master_username storage_encrypted kms_key_id db_subnet_group_name"
_AZURE = "name location resource_group_name"

STATEFUL = {
    "aws_db_instance": Stateful("database", _RDS),
    "aws_rds_cluster": Stateful("database", f"cluster_identifier {_AURORA}"),
    "aws_docdb_cluster": Stateful("database", "cluster_identifier master_username storage_encrypted kms_key_id"),
    "aws_neptune_cluster": Stateful("database", "cluster_identifier storage_encrypted kms_key_arn"),
    "aws_redshift_cluster": Stateful("database", "cluster_identifier master_username cluster_subnet_group_name"),
    "aws_dynamodb_table": Stateful("table", "name hash_key range_key"),
    "aws_elasticache_cluster": Stateful("cache", "cluster_id subnet_group_name", is_precious=False),
    "aws_elasticache_replication_group": Stateful(
        "Redis group", "replication_group_id at_rest_encryption_enabled kms_key_id subnet_group_name"
    ),
    "aws_memorydb_cluster": Stateful("database", "name kms_key_arn tls_enabled"),
    "aws_elasticsearch_domain": Stateful("search domain", "domain_name encrypt_at_rest.kms_key_id"),
    "aws_opensearch_domain": Stateful("search domain", "domain_name encrypt_at_rest.kms_key_id"),
    "aws_msk_cluster": Stateful("Kafka cluster", "cluster_name"),
    "aws_s3_bucket": Stateful("bucket", "bucket bucket_prefix"),
    "aws_ebs_volume": Stateful("disk", "availability_zone encrypted kms_key_id snapshot_id"),
    "aws_efs_file_system": Stateful("file system", "creation_token encrypted kms_key_id performance_mode"),
    "aws_fsx_lustre_file_system": Stateful("file system", "deployment_type kms_key_id"),
    "aws_backup_vault": Stateful("backup vault", "name kms_key_arn"),
    "aws_ecr_repository": Stateful("image repository", "name encryption_configuration.kms_key"),
    "aws_kms_key": Stateful("key", "key_usage customer_master_key_spec multi_region"),
    "aws_cognito_user_pool": Stateful("user pool"),
    "aws_route53_zone": Stateful("DNS zone", "name"),
    "aws_eks_cluster": Stateful("cluster", "name role_arn kubernetes_network_config.service_ipv4_cidr"),
    "aws_secretsmanager_secret": Stateful("secret", "name", is_precious=False),
    "aws_cloudwatch_log_group": Stateful("log group", "name", is_precious=False),
    "aws_kinesis_stream": Stateful("stream", "name", is_precious=False),
    "aws_sqs_queue": Stateful("queue", "name fifo_queue", is_precious=False),
    "module/rds": Stateful("database", _RDS),
    "module/rds/db_instance": Stateful("database", _RDS),
    "module/rds-aurora": Stateful("database", f"name {_AURORA}"),
    "module/dynamodb-table": Stateful("table", "name hash_key range_key"),
    "module/s3-bucket": Stateful("bucket", "bucket bucket_prefix"),
    "module/efs": Stateful("file system", "creation_token encrypted kms_key_arn"),
    "module/kms": Stateful("key", "key_usage"),
    "module/eks": Stateful("cluster", "cluster_name name"),
    "google_sql_database_instance": Stateful("database", "name region encryption_key_name"),
    "google_sql_database": Stateful("database", "name instance"),
    "google_spanner_instance": Stateful("database", "name"),
    "google_spanner_database": Stateful("database", "name instance"),
    "google_bigtable_instance": Stateful("database", "name"),
    "google_bigquery_dataset": Stateful("dataset", "dataset_id location"),
    "google_bigquery_table": Stateful("table", "table_id dataset_id"),
    "google_redis_instance": Stateful("cache", "name region tier", is_precious=False),
    "google_storage_bucket": Stateful("bucket", "name location"),
    "google_compute_disk": Stateful("disk", "name zone type image snapshot"),
    "google_compute_region_disk": Stateful("disk", "name region type"),
    "google_filestore_instance": Stateful("file system", "name location tier"),
    "google_artifact_registry_repository": Stateful("image repository", "repository_id location format"),
    "google_kms_crypto_key": Stateful("key", "name purpose"),
    "google_dns_managed_zone": Stateful("DNS zone", "name dns_name"),
    "google_container_cluster": Stateful("cluster", "name location network subnetwork"),
    "google_project": Stateful("project", "project_id"),
    "azurerm_resource_group": Stateful("resource group", "name location"),
    "azurerm_postgresql_server": Stateful("database", f"{_AZURE} administrator_login"),
    "azurerm_postgresql_flexible_server": Stateful("database", f"{_AZURE} administrator_login"),
    "azurerm_postgresql_flexible_server_database": Stateful("database", "name charset collation"),
    "azurerm_mysql_flexible_server": Stateful("database", f"{_AZURE} administrator_login"),
    "azurerm_mssql_server": Stateful("database", f"{_AZURE} administrator_login"),
    "azurerm_mssql_database": Stateful("database", "name collation"),
    "azurerm_cosmosdb_account": Stateful("database", f"{_AZURE} kind"),
    "azurerm_storage_account": Stateful("storage account", f"{_AZURE} account_tier is_hns_enabled"),
    "azurerm_storage_container": Stateful("bucket", "name"),
    "azurerm_storage_share": Stateful("file share", "name enabled_protocol"),
    "azurerm_managed_disk": Stateful("disk", f"{_AZURE} zone"),
    "azurerm_key_vault": Stateful("key vault", _AZURE),
    "azurerm_key_vault_key": Stateful("key", "name key_type key_size"),
    "azurerm_dns_zone": Stateful("DNS zone", "name resource_group_name"),
    "azurerm_kubernetes_cluster": Stateful("cluster", f"{_AZURE} dns_prefix private_cluster_enabled"),
    "kubernetes_namespace": Stateful("namespace", "metadata.name"),
    "kubernetes_persistent_volume": Stateful("volume", "metadata.name", is_precious=False),
    "kubernetes_persistent_volume_claim": Stateful(
        "volume claim", "metadata.name metadata.namespace spec.storage_class_name spec.access_modes"
    ),
}


def stateful(resource: Resource) -> Stateful | None:
    is_replica = "replicate_source_db" in resource.body or "master_instance_name" in resource.body
    found = STATEFUL.get(kind_of(resource))
    return found._replace(noun="replica", is_precious=False) if found and is_replica else found


def removed(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not before or not (held := stateful(before)) or _switched_off(before):
        return
    if after:
        for switch in _switched_off(after):
            message = f"With `{switch}` off, Terraform will destroy the {held.noun}."
            yield Violation("loss/removed", _severity(held, change), (switch,), message)
    elif (before.planned or not may_live_on(before, change)) and not is_true(before.body.get("skip_destroy")):
        message = f"Terraform will destroy the {held.noun} and what it holds."
        if successor := _successor(before, change):
            message = f"{message[:-1]}; if it is only renamed to `{successor}`, add a `moved` block."
        yield Violation("loss/removed", _severity(held, change), (), message)


def replaced(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not before or not after or kind_of(before) != kind_of(after) or not (held := stateful(after)):
        return
    if after.planned:
        yield from _replaced_by_plan(after.planned, held, change)
        return
    ignored = values(after.body, "lifecycle.ignore_changes")
    for argument in held.force_new.split():
        name = argument.partition(".")[0]
        if name in ignored or "all" in ignored:
            continue
        field = field_of(argument, after.body, before.body)
        if _differs(before, after, argument):
            message = f"Changing `{argument}` makes Terraform destroy the {held.noun} and create an empty one."
            yield Violation("loss/replaced", _severity(held, change), field, message, argument)
        elif held.is_precious and _may_differ(before, after, argument):
            message = (
                f"`{argument}` is worked out in another way. If that gives another value, Terraform destroys the "
                f"{held.noun} and creates an empty one. Run a plan to see."
            )
            yield Violation("loss/replaced", "medium", field, message, argument, is_guess=True)


def _replaced_by_plan(planned: Planned, held: Stateful, change: Transition) -> Iterator[Violation]:
    loss = f"destroy the {held.noun} and create an empty one."
    for field in planned.forced_by if planned.is_replaced else ():
        message = f"Changing `{name_of(field)}` makes Terraform {loss}"
        yield Violation("loss/replaced", _severity(held, change), field, message, name_of(field))
    if planned.is_replaced and not planned.forced_by:
        cause = "It is tainted, so Terraform will" if planned.is_tainted else "Terraform will"
        yield Violation("loss/replaced", _severity(held, change), (), f"{cause} {loss}")


def _severity(held: Stateful, change: Transition) -> Severity:
    return "medium" if not held.is_precious else "critical" if change.is_production else "high"


def _switched_off(resource: Resource) -> list[str]:
    return [switch for switch in MODULE_SWITCHES if resource.kind == "module" and is_false(resource.body.get(switch))]


def _successor(removed: Resource, change: Transition) -> str | None:
    """An added resource that looks like the removed one under a new address."""
    earlier = {other.name for other in change.all_before}
    for added in change.all_after:
        if added.kind == removed.kind and added.name not in earlier:
            shared = sum(added.body.get(name) == value for name, value in removed.body.items())
            if 2 * shared > len(removed.body):
                return added.name
    return None


def _differs(before: Resource, after: Resource, argument: str) -> bool:
    default = [False] if argument in OFF_BY_DEFAULT and after.kind != "module" else []
    old, new = (values(side.body, argument) or default for side in (before, after))
    if not old or not new or any(isinstance(value, Unknown) for value in (*old, *new)):
        return False
    return _spelled(old, argument) != _spelled(new, argument)


def _may_differ(before: Resource, after: Resource, argument: str) -> bool:
    """Whether it changes from or to a value that only a run could tell."""
    old, new = (values(side.body, argument) for side in (before, after))
    return bool(old and new) and old != new and any(isinstance(value, Unknown) for value in (*old, *new))


def _spelled(found: list[Any], argument: str) -> set[str]:
    """`West Europe` is `westeurope`, and `"true"` is `true`."""
    texts = (str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".") for value in found)
    return {text.lower().replace(" ", "") if argument in ("location", "engine") else text for text in texts}


RULES = RuleSet(
    "terraform",
    {
        "loss/removed": "A resource that holds data is removed, or renamed without a `moved` block.",
        "loss/replaced": "An argument changes that makes Terraform replace a resource that holds data.",
    },
    change=[removed, replaced],
)
