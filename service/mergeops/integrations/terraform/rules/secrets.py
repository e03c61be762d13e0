"""Secrets that are spelled out in the repository, in the resource itself or in a variable that feeds it."""

import re
from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import FieldPath, Resource, Sensitive
from mergeops.integrations.terraform.rules.arguments import values
from mergeops.secrets.in_data import placed_values, secrets_in_value
from mergeops.secrets.leaks import RULE, leaks_among, subject_of
from mergeops.secrets.places import Place, Storage
from mergeops.secrets.syntaxes import URL_PASSWORD

PLACEHOLDER = re.compile(
    r"change|dummy|placeholder|replace|to.?be.?set|todo|initial|^none$|^unset$|^x+$", re.IGNORECASE
)
GITLAB_SUBJECT = re.compile(r"project_path:[^:]+:ref_type:[^:]+:ref(?::[^:]+)?")
# Teams keep these in a secret store only to hand them on.
AWS_RESOURCE_ID = re.compile(r"(?:ami|eni|fs|i|lt|sg|snap|subnet|tgw|vol|vpc|vpce)-[0-9a-f]{8}(?:[0-9a-f]{9})?")


def clear_text(resource: Resource) -> Iterator[Violation]:
    for field, place, value in placed_values(resource.body, Place(kind=resource.kind)):
        if not isinstance(value, str) or _is_keyword(resource, field, value) or AWS_RESOURCE_ID.fullmatch(value):
            continue
        if isinstance(value, Sensitive) and not place.storage:
            place = place._replace(storage=Storage.FEEDS)
        for leak in leaks_among(secrets_in_value(place, value)):
            if leak.is_issued or leak.description == URL_PASSWORD:
                message = f"`{place.key}` holds a credential that is in the repository."
                yield Violation(RULE, "critical", field, message, subject_of(leak))
            elif not _is_filled_in_later(resource, field, place, leak.value):
                message = f"`{place.key}` is a secret whose value is in the repository."
                yield Violation(RULE, "high", field, message, subject_of(leak))


def _is_keyword(resource: Resource, field: FieldPath, value: str) -> bool:
    """A method's `authorization` names a scheme, and GitLab's OIDC subject can look like a line of `.pgpass`."""
    is_scheme = (resource.kind, field) == ("aws_api_gateway_method", ("authorization",))
    return is_scheme or bool(GITLAB_SUBJECT.fullmatch(value))


def _is_filled_in_later(resource: Resource, field: FieldPath, place: Place, value: str) -> bool:
    """A store is often created with a first value, which someone then replaces by hand."""
    is_store = place.storage is Storage.STORED
    is_ignored = field[0] in values(resource.body, "lifecycle.ignore_changes")
    return (is_store and is_ignored) or ((is_store or is_ignored) and bool(PLACEHOLDER.search(value)))


RULES = RuleSet("terraform", {RULE: "A secret is in the repository in clear text."}, state=[clear_text])
