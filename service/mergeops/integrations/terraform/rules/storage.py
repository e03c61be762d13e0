"""Finds disks and other stores of data that are made smaller."""

from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import FieldPath, Resource, dig
from mergeops.integrations.kubernetes.rules import storage
from mergeops.integrations.terraform.rules.arguments import find, first, kind_of, name_of, shown, values

RULE = "loss/storage-shrunk"
# The arguments that give a size, separated by spaces. Templates for future machines hold no data, and are left out.
SIZES = {
    "aws_db_instance": "allocated_storage",
    "aws_rds_cluster": "allocated_storage",
    "aws_dms_replication_instance": "allocated_storage",
    "aws_ebs_volume": "size",
    "aws_instance": "root_block_device.volume_size ebs_block_device.volume_size",
    "aws_elasticsearch_domain": "ebs_options.volume_size",
    "aws_opensearch_domain": "ebs_options.volume_size",
    "aws_msk_cluster": "broker_node_group_info.storage_info.ebs_storage_info.volume_size",
    "aws_fsx_lustre_file_system": "storage_capacity",
    "aws_fsx_ontap_file_system": "storage_capacity",
    "aws_fsx_openzfs_file_system": "storage_capacity",
    "aws_fsx_windows_file_system": "storage_capacity",
    "module/rds": "allocated_storage",
    "module/rds/db_instance": "allocated_storage",
    "module/rds-aurora": "allocated_storage",
    "module/opensearch": "ebs_options.volume_size",
    "google_sql_database_instance": "settings.disk_size",
    "google_compute_disk": "size",
    "google_compute_region_disk": "size",
    "google_compute_instance": "boot_disk.initialize_params.size",
    "google_filestore_instance": "file_shares.capacity_gb",
    "azurerm_managed_disk": "disk_size_gb",
    "azurerm_linux_virtual_machine": "os_disk.disk_size_gb",
    "azurerm_windows_virtual_machine": "os_disk.disk_size_gb",
    "azurerm_postgresql_server": "storage_mb",
    "azurerm_postgresql_flexible_server": "storage_mb",
    "azurerm_mysql_flexible_server": "storage.size_gb",
    "azurerm_mssql_database": "max_size_gb",
    "kubernetes_persistent_volume": "spec.capacity.storage",
    "kubernetes_persistent_volume_claim": "spec.resources.requests.storage",
    "kubernetes_stateful_set": "spec.volume_claim_template.spec.resources.requests.storage",
}


def shrunk(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not before or not after:
        return
    ignored = [str(name).replace("[0]", "") for name in values(after.body, "lifecycle.ignore_changes")]
    for argument in SIZES.get(kind_of(after), "").split():
        if any(name == "all" or f"{argument}.".startswith(f"{name}.") for name in ignored):
            continue
        old_sizes = {_disk_name(before, field): size for field, size in find(before.body, argument)}
        for field, size in find(after.body, argument):
            old = Node(old_sizes.get(_disk_name(after, field)))
            for violation in storage.shrunk(old, Node(size, field), name_of(field)):
                message = (
                    f"`{name_of(field)}` shrinks from {shown(old.value)} to {shown(size)}. Unless the provider "
                    "refuses that, the data must fit in less room or is lost with the old storage."
                )
                yield replace(violation, message=message)


def _disk_name(resource: Resource, field: FieldPath) -> str | FieldPath:
    """Tells one of a resource's disks from the others, in whichever order they are written."""
    for length in range(len(field) - 1, 0, -1):
        block = dig(resource.body, *field[:length])
        if isinstance(block, dict) and (name := block.get("device_name") or first(block, "metadata.name")):
            return str(name)
    return field


RULES = RuleSet("terraform", {RULE: storage.RULES.ids[RULE]}, change=[shrunk])
