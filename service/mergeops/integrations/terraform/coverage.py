"""Finds changes to Terraform resources that hand their work to a chart, a template or a script.

mergeops sees the arguments of such a resource, but not what they deploy.
"""

import re
from collections.abc import Iterator

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.apps.fields import Steps
from mergeops.apps.hcl.file_names import VARIABLES
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import Unseen
from mergeops.core.resources import Resource, Unknown, leaves
from mergeops.integrations.kubernetes.installers import installs_nothing
from mergeops.integrations.terraform.render.evaluate import MODULE_SOURCE, UNREAD_FILES
from mergeops.integrations.terraform.rules.arguments import values
from mergeops.integrations.terraform.rules.kubernetes_objects import declared_by, is_unknown_at

CHART = "installs a chart, which was not rendered. Compare what `helm template` gives before and after."
MANIFESTS = "holds Kubernetes manifests, which could not be judged in full. Read them."
SOURCE = "deploys from a source that was not rendered. Check what it deploys."
TEMPLATE = "deploys a template, which was not expanded. Preview it with the tool that it is written for."
COMMANDS = "runs commands, and only a run could tell their effect. Read them."
REMOVED = "is removed, and what it deployed was not rendered. Check that no data goes with it."

UNRENDERED_KINDS = {
    "helm_release": CHART,
    "rancher2_app_v2": CHART,
    "data.kubectl_file_documents": MANIFESTS,
    "data.kubectl_path_documents": MANIFESTS,
    "data.kustomization_build": MANIFESTS,
    "data.kustomization_overlay": MANIFESTS,
    "k8s_manifest": MANIFESTS,
    "kubectl_manifest": MANIFESTS,
    "kubernetes_manifest": MANIFESTS,
    "kustomization_resource": MANIFESTS,
    "argocd_application": SOURCE,
    "argocd_application_set": SOURCE,
    "azurerm_kubernetes_flux_configuration": SOURCE,
    "flux_bootstrap_git": SOURCE,
    "aws_cloudformation_stack": TEMPLATE,
    "aws_cloudformation_stack_instances": TEMPLATE,
    "aws_cloudformation_stack_set": TEMPLATE,
    "aws_cloudformation_stack_set_instance": TEMPLATE,
    "aws_serverlessapplicationrepository_cloudformation_stack": TEMPLATE,
    "aws_servicecatalog_provisioned_product": TEMPLATE,
    "azurerm_management_group_template_deployment": TEMPLATE,
    "azurerm_resource_group_template_deployment": TEMPLATE,
    "azurerm_subscription_template_deployment": TEMPLATE,
    "azurerm_template_deployment": TEMPLATE,
    "azurerm_tenant_template_deployment": TEMPLATE,
    "google_deployment_manager_deployment": TEMPLATE,
    "nomad_job": TEMPLATE,
    "ansible_playbook": COMMANDS,
    "azurerm_virtual_machine_run_command": COMMANDS,
    "data.external": COMMANDS,
    "shell_script": COMMANDS,
}
# These say when and how patiently Terraform deploys, and have no say in what is deployed.
INERT_ARGUMENTS = {
    "atomic",
    "cleanup_on_fail",
    "depends_on",
    "description",
    "lifecycle",
    "lint",
    "max_history",
    "timeout",
    "timeout_in_minutes",
    "timeouts",
    "wait",
    "wait_for",
    "wait_for_jobs",
    "wait_for_rollout",
}
# These say what a provisioner runs and where, or make it run again.
PROVISIONING_ARGUMENTS = {"provisioner", "connection", "triggers", "triggers_replace", "input", "count", "for_each"}


def unrendered_deployments(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    """Lists each file that changes what such a resource deploys."""
    for change in target.changes:
        if change.resource.family == "terraform":
            reason, fields = _unseen_effect(change, target)
            for path in sorted({tracer.cause(change, steps).path for steps in fields}):
                yield Unseen(path, reason, [target.target.environment])


def unused_variables(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    """A root that declares no resource only checks a tfvars file. What uses the file is elsewhere."""
    if target.target.is_terraform and not (target.now.error or target.was.resources or target.now.resources):
        reason = "The Terraform root that it seems to be for deploys nothing. Run a plan where it is used."
        paths = target.paths or [target.target.home]
        yield from (Unseen(path, reason, [target.target.environment]) for path in paths if path.endswith(VARIABLES))


def unread_parts_of_modules(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    """What a comparison of two versions of a remote module does not show."""
    environments, unread_before = [target.target.environment], {gap.release for gap in target.was.gaps}
    for change in (each for each in target.changes if each.resource.kind == MODULE_SOURCE and each.after):
        name = change.resource.name
        if name in unread_before:
            reason = f"The earlier version of {name} was not read, so all that it holds counts as new. Run a plan."
            yield Unseen(tracer.cause(change).path, reason, environments)
        elif any(field.steps == (UNREAD_FILES,) for field in change.fields) and change.before:
            reason = f"Files of {name} that are not Terraform change too, such as scripts. Read its changelog."
            yield Unseen(tracer.cause(change).path, reason, environments)


def _unseen_effect(change: ResourceChange, target: TargetChange) -> tuple[str, list[Steps]]:
    """Why a change's effect may be unseen, and the changed fields of which that is so."""
    resource = change.resource
    if resource.kind in UNRENDERED_KINDS and not all(map(_is_judged, filter(None, (change.before, change.after)))):
        problem = UNRENDERED_KINDS[resource.kind] if change.after else REMOVED
        return f"{resource.label} {problem}", _deploying_fields(change)
    if change.kind == "modified" and (reader := _unrendered_reader(resource, target)):
        reason = f"{resource.label} feeds {reader.label}. That {UNRENDERED_KINDS[reader.kind]}"
        return reason, _deploying_fields(change)
    return f"{resource.label} {COMMANDS}", _provisioning_fields(change)


def _is_judged(resource: Resource) -> bool:
    """Whether it is a manifest that is fully known, of a kind that installs nothing further."""
    declared = declared_by(resource)
    if not declared or is_unknown_at(declared.object.body, ()):
        return False
    return installs_nothing(declared.object)


def _unrendered_reader(source: Resource, target: TargetChange) -> Resource | None:
    """A data source's result is unknown, so a resource that takes its values from one looks unchanged."""
    if not source.kind.startswith("data."):
        return None
    reference = re.compile(rf"(?<![\w.]){re.escape(source.name)}(?![\w-])")
    for reader in target.now.resources:
        if reader.kind in UNRENDERED_KINDS:
            expressions = (value.expression for _, value in leaves(reader.body) if isinstance(value, Unknown))
            if any(map(reference.search, expressions)):
                return reader
    return None


def _deploying_fields(change: ResourceChange) -> list[Steps]:
    """The changed fields that may alter what is deployed. No steps stand for the whole resource."""
    if change.kind != "modified":
        return [()]
    return [field.steps for field in change.fields if field.steps[0] not in INERT_ARGUMENTS]


def _provisioning_fields(change: ResourceChange) -> list[Steps]:
    """The changed fields that may make a provisioner run, or run something else."""
    if not change.after:
        return [()] if _provisions_on_destroy(change.resource) else []
    if "provisioner" not in change.after.body:
        return []
    if not change.before:
        return [()]
    return [field.steps for field in change.fields if field.steps[0] in PROVISIONING_ARGUMENTS]


def _provisions_on_destroy(resource: Resource) -> bool:
    # The keyword is written bare, so it is evaluated to an unknown value of that name.
    return any("destroy" in str(when) for when in values(resource.body, "provisioner.when"))
