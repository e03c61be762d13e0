"""Ready-made roles and policies that hand over an account, a project or a cluster."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource, Unknown, leaves
from mergeops.core.severity import Severity
from mergeops.integrations.kubernetes.rules import bindings
from mergeops.integrations.terraform.rules import policies
from mergeops.integrations.terraform.rules.arguments import (
    blocks,
    find,
    first,
    is_true,
    kind_of,
    mappings,
    name_of,
    shown,
    values,
)

RULE = "access/admin-role"
EVERYONE = ("allUsers", "allAuthenticatedUsers")
AWS_POLICIES: dict[str, Severity] = {
    "AdministratorAccess": "critical",
    "IAMFullAccess": "critical",
    "PowerUserAccess": "high",
    "AmazonEKSClusterAdminPolicy": "high",
}
GOOGLE_ROLES: dict[str, Severity] = {
    "roles/owner": "critical",
    "roles/resourcemanager.organizationAdmin": "critical",
    "roles/resourcemanager.projectIamAdmin": "critical",
    "roles/iam.securityAdmin": "critical",
    "roles/editor": "high",
    "roles/container.admin": "high",
    "roles/iam.serviceAccountAdmin": "high",
    "roles/iam.serviceAccountKeyAdmin": "high",
    "roles/iam.serviceAccountTokenCreator": "high",
}
AZURE_ROLES: dict[str, Severity] = {
    "Owner": "critical",
    "User Access Administrator": "critical",
    "Role Based Access Control Administrator": "critical",
    "Contributor": "high",
}
MODULE_SWITCHES = ("attach_admin_policy", "create_admin_role", "attach_poweruser_policy", "create_poweruser_role")


def aws_admins(resource: Resource) -> Iterator[Violation]:
    if not resource.kind.startswith(("aws_", "module")) or first(resource.body, "access_scope.type") == "namespace":
        return
    for field, value in leaves(resource.body):
        if not isinstance(value, str) or "boundary" in name_of(field):
            continue
        issuer, _, policy = value.rpartition("/")
        if issuer.endswith((":aws:policy", ":aws:cluster-access-policy")) and policy in AWS_POLICIES:
            message = (
                f"`{policy}` is granted, which gives control of the {'cluster' if 'EKS' in policy else 'account'}."
            )
            yield Violation(RULE, AWS_POLICIES[policy], field, message, f"{name_of(field)}:{policy}")
    for field, entry in mappings(resource.body):
        for group_field, group in (*find(entry, "groups", field), *find(entry, "kubernetes_groups", field)):
            if group == "system:masters":
                holder = str(entry.get("username") or entry.get("rolearn") or entry.get("userarn") or "")
                yield Violation(RULE, "high", group_field, "`system:masters` gives control of the cluster.", holder)
    for switch in MODULE_SWITCHES:
        if kind_of(resource).startswith("module/iam") and is_true(resource.body.get(switch)):
            yield Violation(RULE, "high", (switch,), f"`{switch}` gives control of the account.", switch)


def google_admins(resource: Resource) -> Iterator[Violation]:
    if not resource.kind.startswith(("google_project_iam_", "google_folder_iam_", "google_organization_iam_")):
        return
    role = resource.body.get("role")
    if isinstance(role, str) and role in GOOGLE_ROLES:
        severity = "medium" if "condition" in resource.body else GOOGLE_ROLES[role]
        scope = resource.kind.split("_")[1]
        for member in values(resource.body, "members") + values(resource.body, "member"):
            message = f"`{role}` is granted to {_spelled(member)}, which gives control of the {scope} or its clusters."
            yield Violation(RULE, severity, ("role",), message, f"{role}:{_identity(member)}")


def google_everyone(resource: Resource) -> Iterator[Violation]:
    if not resource.kind.startswith("google_") or "_iam_" not in resource.kind or "_storage_" in resource.kind:
        return
    role = resource.body.get("role")
    for field, member in (*find(resource.body, "member"), *find(resource.body, "members")):
        if member in EVERYONE and isinstance(role, str):
            # An invoker role is how a public web service is published.
            severity: Severity = "low" if role.endswith(".invoker") else "high"
            yield Violation("access/any-principal", severity, field, f"Anyone in the world gets {shown(role)}.", role)


def azure_admins(resource: Resource) -> Iterator[Violation]:
    role, scope = resource.body.get("role_definition_name"), str(resource.body.get("scope")).lower()
    if resource.kind == "azurerm_role_assignment" and isinstance(role, str) and role in AZURE_ROLES:
        is_wide = ("subscription" in scope and "resourcegroups" not in scope) or "management" in scope
        holder = _spelled(resource.body.get("principal_id"))
        message = f"`{role}` is granted to {holder} on {'a whole subscription' if is_wide else 'its scope'}."
        yield Violation(RULE, AZURE_ROLES[role] if is_wide else "medium", ("role_definition_name",), message, role)
    if resource.kind == "azurerm_role_definition":
        for field, action in find(resource.body, "permissions.actions"):
            if action == "*":
                yield Violation("access/iam-wildcard", "high", field, "The role allows every action.")


def kubernetes_bindings(resource: Resource) -> Iterator[Violation]:
    kind = kind_of(resource)
    if kind not in ("kubernetes_cluster_role_binding", "kubernetes_role_binding"):
        return
    for role_field, role in find(resource.body, "role_ref.name"):
        is_admin = role == "cluster-admin" and kind == "kubernetes_cluster_role_binding"
        for subject_field, subject in blocks(resource.body, "subject"):
            name = subject.get("name")
            grant = f"{_spelled(role)} is granted to {_spelled(name)}"
            if is_admin:
                message = f"{grant}, which gives control of the cluster."
                yield Violation(RULE, "critical", role_field, message, _identity(name))
            if str(name) in bindings.EVERYONE and str(role) not in bindings.MEANT_FOR_EVERYONE:
                message = f"{grant}, which is {bindings.EVERYONE[str(name)]}."
                severity: Severity = "critical" if is_admin else "high"
                yield Violation("access/everyone", severity, (*subject_field, "name"), message, f"{role}:{name}")


def _spelled(member: object) -> str:
    """Spells a role or its holder as part of a sentence."""
    if isinstance(member, Unknown):
        return f"`{member.expression}`"
    return shown(member) if member else "someone"


def _identity(member: object) -> str:
    return "" if isinstance(member, Unknown) else str(member)


RULES = RuleSet(
    "terraform",
    {
        RULE: "An administrator's role or policy is granted.",
        "access/everyone": bindings.RULES.ids["access/everyone"],
        **{rule: policies.RULES.ids[rule] for rule in ("access/any-principal", "access/iam-wildcard")},
    },
    state=[aws_admins, google_admins, google_everyone, azure_admins, kubernetes_bindings],
)
