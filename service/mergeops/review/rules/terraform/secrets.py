"""Secrets that are spelled out in the repository, in the resource itself or in a variable that feeds it."""

import re
from collections.abc import Iterator

from mergeops.apps.resources import FieldPath, Resource, dig, leaves
from mergeops.review.rule import RuleSet, Violation
from mergeops.review.rules.terraform.arguments import kind_of, name_of, values
from mergeops.secrets.literals import is_literal
from mergeops.secrets.names import is_secret_name
from mergeops.secrets.redactor import PRIVATE_KEY, TOKENS

RULE = "secrets/clear-text"
SECRET_ARGUMENTS = {
    "aws_secretsmanager_secret_version": "secret_string",
    "google_secret_manager_secret_version": "secret_data",
    "azurerm_key_vault_secret": "value",
    "github_actions_secret": "plaintext_value",
    "github_actions_environment_secret": "plaintext_value",
    "github_actions_organization_secret": "plaintext_value",
}
# Arguments that end like a secret's name, but hold the name of one or an identifier.
NOT_SECRET = ("secret", "creation_token", "client_token", "idempotency_token", "version_token", "access_key")
REFERENCE = re.compile(
    r"arn:|alias/|projects/|https?://|[./~]+/|/[\w-]+/|[\w./-]+\.(?:json|pem|key|ya?ml|txt)$|\{\{|@Microsoft\.|vault:"
)
PLACEHOLDER = re.compile(
    r"change|dummy|placeholder|replace|to.?be.?set|todo|initial|^none$|^unset$|^x+$", re.IGNORECASE
)
URL_PASSWORD = re.compile(r"://[^\s/:@]{0,200}:([^\s/@]{1,200})@")


def clear_text(resource: Resource) -> Iterator[Violation]:
    for field, value in leaves(resource.body):
        if not isinstance(value, str):
            continue
        name = _name(resource, field)
        if _holds_credential(value):
            yield Violation(RULE, "critical", field, f"`{name}` holds a credential that is in the repository.", name)
        elif (
            _is_secret_field(resource, field, name)
            and _is_spelled_out(value)
            and not _is_filled_in_later(resource, field, value)
        ):
            yield Violation(RULE, "high", field, f"`{name}` is a secret whose value is in the repository.", name)


def _name(resource: Resource, field: FieldPath) -> str:
    """In a pair such as `set { name = "auth.password", value = "…" }`, it is the name that tells."""
    paired = dig(resource.body, *field[:-1], "name") if field[-1] == "value" else None
    return paired if type(paired) is str else name_of(field)


def _holds_credential(text: str) -> bool:
    key, password = PRIVATE_KEY.search(text), URL_PASSWORD.search(text)
    has_key = bool(key and (key[2] or key[3] or "").strip())
    return has_key or bool(password and is_literal(password[1])) or any(token.search(text) for token in TOKENS)


def _is_secret_field(resource: Resource, field: FieldPath, name: str) -> bool:
    if resource.kind == "aws_ssm_parameter" and field == ("value",) and resource.body.get("type") == "SecureString":
        return True
    if field == (SECRET_ARGUMENTS.get(resource.kind),):
        return True
    # Lists hold the names of secrets, and tags hold words about them.
    if isinstance(field[-1], int) or {"tags", "labels", "annotations"}.intersection(field):
        return False
    is_data = kind_of(resource) == "kubernetes_secret" or field[0] in SECRET_ARGUMENTS.values()
    return is_secret_name(name) and (is_data or name.rpartition(".")[2] not in NOT_SECRET)


def _is_spelled_out(value: str) -> bool:
    return is_literal(f'"{value}"') and not REFERENCE.match(value)


def _is_filled_in_later(resource: Resource, field: FieldPath, value: str) -> bool:
    is_store = resource.kind in SECRET_ARGUMENTS or resource.kind == "aws_ssm_parameter"
    is_ignored = field[0] in values(resource.body, "lifecycle.ignore_changes")
    return (is_store and is_ignored) or ((is_store or is_ignored) and bool(PLACEHOLDER.search(value)))


RULES = RuleSet("terraform", {RULE: "A secret is in the repository in clear text."}, state=[clear_text])
