"""Refuses an action whose own fields hold a secret, since an action is committed with its plan."""

from typing import Any

from mergeops.apps.display import secrets_in, shown
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, leaves
from mergeops.secrets.literals import is_literal
from mergeops.secrets.redactor import Redactor


def refuse_inline_secrets(resources: list[Resource]) -> None:
    """An action is committed with its plan, and shown in the PR."""
    for each in resources:
        has_data = each.kind == "Secret" and (each.body.get("data") or each.body.get("stringData"))
        if has_data or any(secrets_in([each])) or _holds_token(each.body):
            raise _holds_secret(each)


def refuse_secret_fields(resource: Resource) -> None:
    """Also a value that is too short or too plain to be known for a secret anywhere but in its place."""
    refuse_inline_secrets([resource])
    visible = shown(resource, (), resource.body, Redactor())
    if any(dig(visible, *path) != value and is_literal(str(value)) for path, value in leaves(resource.body)):
        raise _holds_secret(resource)


def _holds_secret(resource: Resource) -> InputError:
    return InputError(
        f"{resource.label} holds a secret value, which would be committed with the plan. "
        "Refer to a Secret that is managed elsewhere."
    )


def _holds_token(body: dict[str, Any]) -> bool:
    return bool(Redactor().json(body) != body)
