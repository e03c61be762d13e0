"""The arguments that keep data safe, and what providers do when they are left out."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mergeops.integrations.terraform.rules.arguments import integer, is_false, is_true

ENCRYPTION, BACKUPS, VERSIONING = "loss/encryption", "loss/backups", "loss/versioning"
DELETION, TLS = "loss/deletion-protection", "exposure/lost-tls"


def _is_positive(value: Any) -> bool:
    return (integer(value) or 0) > 0


def _is_enabled(value: Any) -> bool:
    return is_true(value) or str(value).lower() in ("enabled", "prevent", "tls")


def _is_set(value: Any) -> bool:
    return value not in ("", {})


class Protection(NamedTuple):
    rule: str
    argument: str
    kinds: str
    """Separated by spaces."""
    holds: Callable[[Any], bool] = _is_enabled
    by_default: bool = False


_RDS = "aws_db_instance aws_rds_cluster aws_docdb_cluster aws_neptune_cluster"
_RDS_MODULES = "module/rds module/rds/db_instance module/rds-aurora"
_SEARCH = "aws_elasticsearch_domain aws_opensearch_domain"
_REDIS = "aws_elasticache_replication_group"
_CLOUD_SQL = "google_sql_database_instance"

ANY_KIND = "*"
PROTECTIONS = (
    Protection(ENCRYPTION, "storage_encrypted", _RDS),
    Protection(ENCRYPTION, "storage_encrypted", _RDS_MODULES, by_default=True),
    Protection(ENCRYPTION, "encrypted", "aws_ebs_volume aws_efs_file_system"),
    Protection(ENCRYPTION, "encrypted", "aws_redshift_cluster module/efs", by_default=True),
    Protection(ENCRYPTION, "root_block_device.encrypted", "aws_instance aws_launch_configuration"),
    Protection(ENCRYPTION, "ebs_block_device.encrypted", "aws_instance aws_launch_configuration"),
    Protection(ENCRYPTION, "block_device_mappings.ebs.encrypted", "aws_launch_template"),
    Protection(ENCRYPTION, "enabled", "aws_ebs_encryption_by_default", by_default=True),
    Protection(ENCRYPTION, "at_rest_encryption_enabled", _REDIS),
    Protection(ENCRYPTION, "encrypt_at_rest.enabled", _SEARCH),
    Protection(ENCRYPTION, "encryption_config", "aws_eks_cluster", _is_set),
    Protection(ENCRYPTION, "kms_master_key_id", "aws_sns_topic", _is_set),
    Protection(ENCRYPTION, "encryption_type", "aws_kinesis_stream", lambda value: value != "NONE"),
    Protection(ENCRYPTION, "server_side_encryption_configuration", "aws_s3_bucket module/s3-bucket", _is_set),
    Protection(ENCRYPTION, "rule", "aws_s3_bucket_server_side_encryption_configuration", _is_set),
    Protection(ENCRYPTION, "database_encryption.state", "google_container_cluster", lambda value: value != "DECRYPTED"),
    Protection(BACKUPS, "backup_retention_period", "aws_db_instance", _is_positive),
    Protection(
        BACKUPS,
        "backup_retention_period",
        f"aws_rds_cluster aws_docdb_cluster aws_neptune_cluster {_RDS_MODULES}",
        _is_positive,
        by_default=True,
    ),
    Protection(BACKUPS, "automated_snapshot_retention_period", "aws_redshift_cluster", _is_positive, by_default=True),
    Protection(BACKUPS, "snapshot_retention_limit", f"{_REDIS} aws_elasticache_cluster", _is_positive),
    Protection(BACKUPS, "point_in_time_recovery.enabled", "aws_dynamodb_table"),
    Protection(BACKUPS, "point_in_time_recovery_enabled", "module/dynamodb-table"),
    Protection(BACKUPS, "backup_policy.status", "aws_efs_backup_policy"),
    Protection(BACKUPS, "rule", "aws_backup_plan", _is_set),
    Protection(BACKUPS, "state", "aws_dlm_lifecycle_policy", by_default=True),
    Protection(
        BACKUPS, "skip_final_snapshot", f"{_RDS} {_RDS_MODULES} aws_redshift_cluster", is_false, by_default=True
    ),
    Protection(BACKUPS, "settings.backup_configuration.enabled", _CLOUD_SQL),
    Protection(BACKUPS, "settings.backup_configuration.point_in_time_recovery_enabled", _CLOUD_SQL),
    Protection(VERSIONING, "versioning.enabled", "aws_s3_bucket google_storage_bucket"),
    Protection(VERSIONING, "versioning.*", "module/s3-bucket"),
    Protection(VERSIONING, "versioning_configuration.status", "aws_s3_bucket_versioning"),
    Protection(VERSIONING, "blob_properties.versioning_enabled", "azurerm_storage_account"),
    Protection(DELETION, "lifecycle.prevent_destroy", ANY_KIND),
    Protection(DELETION, "deletion_protection", f"{_RDS} {_RDS_MODULES} aws_eks_cluster module/eks"),
    Protection(DELETION, "deletion_protection", "aws_cognito_user_pool", lambda value: value == "ACTIVE"),
    Protection(
        DELETION,
        "deletion_protection",
        f"{_CLOUD_SQL} google_container_cluster google_bigquery_table google_spanner_database google_bigtable_instance",
        by_default=True,
    ),
    Protection(DELETION, "deletion_protection", "google_compute_instance"),
    Protection(DELETION, "settings.deletion_protection_enabled", _CLOUD_SQL),
    Protection(
        DELETION, "deletion_protection_enabled", "aws_dynamodb_table module/dynamodb-table google_filestore_instance"
    ),
    Protection(DELETION, "enable_deletion_protection", "aws_lb aws_alb"),
    Protection(DELETION, "disable_api_termination", "aws_instance"),
    Protection(
        DELETION,
        "force_destroy",
        "aws_s3_bucket module/s3-bucket aws_backup_vault aws_route53_zone google_storage_bucket",
        is_false,
        by_default=True,
    ),
    Protection(DELETION, "force_delete", "aws_ecr_repository", is_false, by_default=True),
    Protection(DELETION, "delete_contents_on_destroy", "google_bigquery_dataset", is_false, by_default=True),
    Protection(DELETION, "deletion_policy", "google_project", lambda value: value != "DELETE", by_default=True),
    Protection(DELETION, "purge_protection_enabled", "azurerm_key_vault"),
    Protection(DELETION, "lock_level", "azurerm_management_lock", _is_set),
    Protection(TLS, "transit_encryption_enabled", _REDIS),
    Protection(TLS, "node_to_node_encryption.enabled", _SEARCH),
    Protection(TLS, "domain_endpoint_options.enforce_https", _SEARCH, by_default=True),
    Protection(TLS, "encryption_info.encryption_in_transit.client_broker", "aws_msk_cluster", by_default=True),
    Protection(TLS, "require_tls", "aws_db_proxy"),
    Protection(TLS, "attach_deny_insecure_transport_policy", "module/s3-bucket"),
    Protection(
        TLS,
        "default_cache_behavior.viewer_protocol_policy",
        "aws_cloudfront_distribution",
        lambda value: value != "allow-all",
    ),
    Protection(
        TLS, "settings.ip_configuration.ssl_mode", _CLOUD_SQL, lambda value: value != "ALLOW_UNENCRYPTED_AND_ENCRYPTED"
    ),
    Protection(TLS, "https_traffic_only_enabled", "azurerm_storage_account", by_default=True),
    Protection(TLS, "enable_https_traffic_only", "azurerm_storage_account", by_default=True),
    Protection(TLS, "ssl_enforcement_enabled", "azurerm_postgresql_server azurerm_mysql_server"),
    Protection(TLS, "https_only", "azurerm_linux_web_app azurerm_windows_web_app azurerm_linux_function_app"),
    Protection(TLS, "non_ssl_port_enabled", "azurerm_redis_cache", is_false, by_default=True),
)

# Resources that are nothing but a protection of something else.
PROTECTING_KINDS = {
    "aws_s3_bucket_versioning",
    "aws_s3_bucket_server_side_encryption_configuration",
    "aws_ebs_encryption_by_default",
    "aws_efs_backup_policy",
    "aws_backup_plan",
    "aws_dlm_lifecycle_policy",
    "azurerm_management_lock",
}
