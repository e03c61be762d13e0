"""Protections that a change switches off or leaves out, such as encryption, backups, TLS and audit logs."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource, Unknown, dig
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules.addresses import is_left_behind, settings_of
from mergeops.integrations.terraform.rules.arguments import field_of, first, integer, is_false, is_true, kind_of, values
from mergeops.integrations.terraform.rules.removal import stateful

ENCRYPTION, BACKUPS, VERSIONING = "loss/encryption", "loss/backups", "loss/versioning"
DELETION, TLS = "loss/deletion-protection", "exposure/lost-tls"
AUDIT, METADATA = "loss/audit-log", "access/instance-metadata"

CONSEQUENCES = {
    ENCRYPTION: "the data loses its encryption at rest",
    BACKUPS: "a backup that the data could be restored from is no longer made",
    VERSIONING: "what is overwritten or deleted cannot be brought back",
    DELETION: "a guard against deleting it by mistake is gone",
    TLS: "connections may go unencrypted",
    AUDIT: "an intrusion leaves less of a record, or raises no alarm",
    METADATA: "a forged request from an app can fetch the machine's credentials",
}
DECLINED = {ENCRYPTION: "encryption at rest", METADATA: "a guard on the credentials in its metadata service"}
RETENTIONS = ("backup_retention_period", "backup_retention_days", "snapshot_retention_limit")


def _is_positive(value: Any) -> bool:
    return (integer(value) or 0) > 0


def _is_enabled(value: Any) -> bool:
    return is_true(value) or str(value).lower() in ("enabled", "prevent", "tls")


def _is_set(value: Any) -> bool:
    return value not in ("", {})


def _is_audit(value: Any) -> bool:
    return bool(value == "audit")


def _is_required(value: Any) -> bool:
    return bool(value == "required")


class Protection(NamedTuple):
    rule: str
    argument: str
    kinds: str
    """Separated by spaces."""
    holds: Callable[[Any], bool] = _is_enabled
    by_default: bool = False
    needs_one: bool = False
    """The argument is a list, and it is enough that one of its items holds."""


_RDS = "aws_db_instance aws_rds_cluster aws_docdb_cluster aws_neptune_cluster"
_RDS_MODULES = "module/rds module/rds/db_instance module/rds-aurora"
_SEARCH = "aws_elasticsearch_domain aws_opensearch_domain"
_REDIS = "aws_elasticache_replication_group"
_CLOUD_SQL = "google_sql_database_instance"
_MACHINES = "aws_instance aws_spot_instance_request aws_launch_template aws_launch_configuration"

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
    Protection(AUDIT, "enable_logging", "aws_cloudtrail", by_default=True),
    Protection(AUDIT, "include_global_service_events", "aws_cloudtrail", by_default=True),
    Protection(AUDIT, "enable_log_file_validation", "aws_cloudtrail"),
    Protection(AUDIT, "is_multi_region_trail", "aws_cloudtrail"),
    Protection(AUDIT, "is_organization_trail", "aws_cloudtrail"),
    Protection(AUDIT, "enable", "aws_guardduty_detector", by_default=True),
    Protection(AUDIT, "is_enabled", "aws_config_configuration_recorder_status"),
    Protection(AUDIT, "enabled_cluster_log_types", "aws_eks_cluster", _is_audit, needs_one=True),
    Protection(AUDIT, "cluster_enabled_log_types", "module/eks", _is_audit, by_default=True, needs_one=True),
    Protection(AUDIT, "enabled_log_types", "module/eks", _is_audit, by_default=True, needs_one=True),
    Protection(AUDIT, "enable_flow_log", "module/vpc"),
    Protection(AUDIT, "audit_log_config", "google_project_iam_audit_config", _is_set),
    Protection(AUDIT, "disabled", "google_logging_project_sink", is_false, by_default=True),
    Protection(AUDIT, "logging_service", "google_container_cluster", lambda value: value != "none", by_default=True),
    Protection(AUDIT, "enabled", "azurerm_mssql_server_extended_auditing_policy", by_default=True),
    Protection(METADATA, "metadata_options.http_tokens", _MACHINES, _is_required),
    Protection(METADATA, "metadata_options.http_tokens", "module/ec2-instance", _is_required, by_default=True),
    Protection(METADATA, "http_tokens", "aws_ec2_instance_metadata_defaults", _is_required),
    Protection(
        METADATA, "eks_managed_node_groups.*.metadata_options.http_tokens", "module/eks", _is_required, by_default=True
    ),
    Protection(
        METADATA,
        "node_config.workload_metadata_config.mode",
        "google_container_cluster google_container_node_pool",
        lambda value: value != "GCE_METADATA",
        by_default=True,
    ),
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
    "aws_cloudtrail",
    "aws_guardduty_detector",
    "google_project_iam_audit_config",
}


def switched_off(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not before or not after:
        return
    for protection in _protections(after):
        is_lost = _holds(protection, before) and _holds(protection, after) is False
        if is_lost and not _has_own_resource(protection, after, change):
            field = field_of(protection.argument, after.body, before.body)
            old, new = dig(before.body, *field), dig(after.body, *field)
            cause = f"Without `{protection.argument}`" if new is None else f"With this `{protection.argument}`"
            fix = str(not new).lower() if isinstance(new, bool) and old != new else None
            message = f"{cause}, {CONSEQUENCES[protection.rule]}."
            yield Violation(protection.rule, _severity(protection, after), field, message, protection.argument, fix)


def taken_away(change: Transition) -> Iterator[Violation]:
    before = change.before
    if not before or change.after or before.kind not in PROTECTING_KINDS or not is_left_behind(before, change):
        return
    for protection in _protections(before):
        if protection.kinds != ANY_KIND and _holds(protection, before):
            message = f"With this removed, {CONSEQUENCES[protection.rule]}."
            yield Violation(protection.rule, _severity(protection, before), (), message)
            return


def never_on(change: Transition) -> Iterator[Violation]:
    """A new resource has nothing to lose yet, so it counts only if it expressly turns down one that matters most."""
    if change.before or not change.after:
        return
    for protection in _protections(change.after):
        is_declined = values(change.after.body, protection.argument) and _holds(protection, change.after) is False
        if is_declined and (protection.rule in DECLINED or protection.argument in RETENTIONS):
            what = DECLINED.get(protection.rule, "backups")
            field = field_of(protection.argument, change.after.body)
            yield Violation(protection.rule, "medium", field, f"It is created without {what}.", protection.argument)


def shorter_retention(change: Transition) -> Iterator[Violation]:
    if not change.before or not change.after:
        return
    for argument in RETENTIONS:
        old, new = (integer(first(side.body, argument)) for side in (change.before, change.after))
        if old and new and new < old:
            message = f"Backups are kept for {new} days instead of {old}, and older ones are deleted."
            yield Violation(BACKUPS, "medium" if change.is_production else "low", (argument,), message, argument)


def _protections(resource: Resource) -> list[Protection]:
    kind = kind_of(resource)
    return [found for found in PROTECTIONS if found.kinds == ANY_KIND or kind in found.kinds.split()]


def _holds(protection: Protection, resource: Resource) -> bool | None:
    """None if that is unknown."""
    found = values(resource.body, protection.argument)
    if any(isinstance(value, Unknown) for value in found):
        return None
    if protection.needs_one and protection.argument in resource.body:
        return any(map(protection.holds, found))
    combine = any if protection.argument.endswith("*") else all
    return combine(map(protection.holds, found)) if found else protection.by_default


def _has_own_resource(protection: Protection, resource: Resource, change: Transition) -> bool:
    """The AWS provider has been moving a bucket's blocks out into resources such as `aws_s3_bucket_versioning`."""
    kind = f"{resource.kind}_{protection.argument.partition('.')[0]}"
    settings = (setting for setting in settings_of(resource, change) if setting.kind == kind)
    return any(
        _holds(own, setting) is not False
        for setting in settings
        for own in _protections(setting)
        if own.rule == protection.rule
    )


def _severity(protection: Protection, resource: Resource) -> Severity:
    held = stateful(resource)
    holds_no_data = protection.rule == DELETION and not held and resource.kind not in PROTECTING_KINDS
    return "medium" if holds_no_data or (held and not held.is_precious) else "high"


RULES = RuleSet(
    "terraform",
    {
        ENCRYPTION: "Encryption at rest is switched off.",
        BACKUPS: "Backups are switched off or kept for less time.",
        VERSIONING: "A bucket's versioning is switched off.",
        DELETION: "A guard against deletion is lifted.",
        TLS: "Connections that had to use TLS no longer do.",
        AUDIT: "An audit log or threat detection is switched off.",
        METADATA: "A machine's metadata service hands out credentials to a plain request.",
    },
    change=[switched_off, taken_away, never_on, shorter_retention],
)
