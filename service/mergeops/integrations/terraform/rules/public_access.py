"""Functions, APIs, data sets and images that anyone may call, read or copy."""

from collections.abc import Iterator
from typing import NamedTuple

from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules.admin_roles import EVERYONE
from mergeops.integrations.terraform.rules.arguments import blocks, find, is_true, kind_of, mappings, shown

FUNCTION, DATA = "exposure/public-function", "exposure/public-data"
CALLER_ARGUMENTS = ("source_arn", "source_account", "principal_org_id", "organization_id", "event_source_token")


class Gate(NamedTuple):
    """An argument that decides whether callers must prove who they are."""

    argument: str
    open_value: str
    noun: str
    when_new: Severity | None
    """None for what is mostly created to be public."""
    is_open_by_default: bool = False


GATES = {
    "aws_lambda_function_url": Gate("authorization_type", "NONE", "function", "medium"),
    "aws_api_gateway_method": Gate("authorization", "NONE", "method", None),
    "aws_apigatewayv2_route": Gate("authorization_type", "NONE", "route", None, is_open_by_default=True),
    "google_cloud_run_v2_service": Gate("invoker_iam_disabled", "true", "service", "low"),
    "azurerm_linux_function_app": Gate("auth_settings_v2.require_authentication", "false", "function", None),
    "azurerm_windows_function_app": Gate("auth_settings_v2.require_authentication", "false", "function", None),
}
LAMBDA_MODULE_GATE = Gate("authorization_type", "NONE", "function", "medium", is_open_by_default=True)
# For each kind, the argument that shares it, and what anyone can then do.
SHARING = {
    "aws_ami_launch_permission": ("group", "launch the image and read its disk"),
    "aws_snapshot_create_volume_permission": ("account_id", "restore the snapshot"),
    "aws_ssm_document": ("permissions.account_ids", "read the document"),
}


def unauthenticated_calls(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not after or not (gate := _gate(after)) or not _is_open(after):
        return
    was_guarded = before is not None and _is_open(before) is False
    severity = "high" if was_guarded else None if before and _gate(before) else gate.when_new
    if severity:
        field = next((field for field, _ in find(after.body, gate.argument)), (gate.argument,))
        message = f"Anyone on the internet can call the {gate.noun}, without signing in."
        yield Violation(FUNCTION, severity, field, message, gate.argument)


def _gate(resource: Resource) -> Gate | None:
    if kind_of(resource) == "module/lambda" and is_true(resource.body.get("create_lambda_function_url")):
        return LAMBDA_MODULE_GATE
    return GATES.get(resource.kind)


def _is_open(resource: Resource) -> bool | None:
    """None if that is unknown, or there is nothing to call."""
    if not (gate := _gate(resource)):
        return None
    value = next((value for _, value in find(resource.body, gate.argument)), None)
    if value is None:
        return gate.is_open_by_default
    return str(value).lower() == gate.open_value.lower() if isinstance(value, str | bool) else None


def open_permissions(resource: Resource) -> Iterator[Violation]:
    if resource.kind in ("aws_lambda_permission", "aws_lambda_layer_version_permission"):
        grants = list(blocks(resource.body, ""))
    else:
        grants = list(blocks(resource.body, "allowed_triggers.*")) if kind_of(resource) == "module/lambda" else []
    for at, grant in grants:
        if grant.get("principal") != "*" or any(grant.get(argument) for argument in CALLER_ARGUMENTS):
            continue
        # A public URL needs such a permission, and the URL is a finding of its own.
        is_for_url = grant.get("function_url_auth_type") == "NONE" or is_true(grant.get("invoked_via_function_url"))
        what = "download the layer" if "layer" in resource.kind else "invoke the function"
        yield Violation(FUNCTION, "low" if is_for_url else "high", (*at, "principal"), f"Any AWS account can {what}.")


def public_data_sets(resource: Resource) -> Iterator[Violation]:
    if resource.kind not in ("google_bigquery_dataset", "google_bigquery_dataset_access"):
        return
    for at, entry in (((), resource.body), *blocks(resource.body, "access")):
        for field, member in (*find(entry, "special_group", at), *find(entry, "iam_member", at)):
            if member in EVERYONE:
                role = str(entry.get("role"))
                is_writable = any(word in role.lower() for word in ("writer", "owner", "editor", "admin"))
                message = (
                    f"{shown(member)} lets anyone in the world {'change' if is_writable else 'read'} the data set."
                )
                yield Violation(DATA, "critical" if is_writable else "high", field, message, f"{role}:{member}")


def public_bindings(resource: Resource) -> Iterator[Violation]:
    """Those of a whole policy. A single binding is judged with the roles."""
    if resource.kind != "data.google_iam_policy" and "policy_data" not in resource.body:
        return
    for at, binding in mappings(resource.body):
        for field, member in find(binding, "members", at):
            if member in EVERYONE:
                role = binding.get("role")
                name = role if isinstance(role, str) else ""
                # An invoker role is how a public web service is published.
                severity: Severity = "low" if name.endswith(".invoker") else "high"
                message = f"Anyone in the world gets {shown(role) if name else 'the role'} wherever the policy is set."
                yield Violation("access/any-principal", severity, field, message, name)


def shared_with_all(resource: Resource) -> Iterator[Violation]:
    if resource.kind in SHARING:
        argument, what = SHARING[resource.kind]
        for field, account in find(resource.body, argument):
            if isinstance(account, str) and account.lower() == "all":
                yield Violation(DATA, "high", field, f"Any AWS account can {what}.")


RULES = RuleSet(
    "terraform",
    {
        FUNCTION: "Anyone can call a function or an API.",
        DATA: "Anyone can read a data set, a machine image or a snapshot.",
    },
    state=[open_permissions, public_data_sets, public_bindings, shared_with_all],
    change=[unauthenticated_calls],
)
