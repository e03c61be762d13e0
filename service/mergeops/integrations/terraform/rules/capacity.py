"""Production that is left with nothing to run on."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.integrations.terraform.rules.arguments import find, integer, kind_of, name_of, values

# A minimum of zero is not here: an autoscaler still adds what is needed.
CAPACITIES = {
    "aws_autoscaling_group": "desired_capacity max_size",
    "aws_ecs_service": "desired_count",
    "aws_appautoscaling_target": "max_capacity",
    "aws_eks_node_group": "scaling_config.desired_size scaling_config.max_size",
    "aws_lambda_function": "reserved_concurrent_executions",
    "module/autoscaling": "desired_capacity max_size",
    "module/ecs/service": "desired_count",
    "module/eks": "eks_managed_node_groups.*.max_size self_managed_node_groups.*.max_size",
    "google_container_node_pool": "node_count autoscaling.max_node_count",
    "google_compute_instance_group_manager": "target_size",
    "google_compute_region_instance_group_manager": "target_size",
    "azurerm_kubernetes_cluster_node_pool": "node_count max_count",
    "azurerm_linux_virtual_machine_scale_set": "instances",
    "azurerm_windows_virtual_machine_scale_set": "instances",
    "kubernetes_deployment": "spec.replicas",
    "kubernetes_stateful_set": "spec.replicas",
}


def scaled_to_zero(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not before or not after or not change.is_production:
        return
    ignored = [str(name).replace("[0]", "") for name in values(after.body, "lifecycle.ignore_changes")]
    for argument in CAPACITIES.get(kind_of(after), "").split():
        earlier = dict(find(before.body, argument))
        for field, size in find(after.body, argument):
            if integer(size) == 0 and (old := integer(earlier.get(field))) and argument not in ignored:
                message = f"`{name_of(field)}` goes from {old} to 0 in production, which stops what runs there."
                yield Violation("loss/scaled-to-zero", "high", field, message, name_of(field))


RULES = RuleSet("terraform", {"loss/scaled-to-zero": "Production is scaled to zero."}, change=[scaled_to_zero])
