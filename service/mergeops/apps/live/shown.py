"""Hides the secrets in a change to a live object."""

from dataclasses import replace
from typing import Any, Protocol

from mergeops.apps.diff import ResourceChange
from mergeops.apps.display import secrets_in, shown
from mergeops.apps.fields import Steps, value_at
from mergeops.core.resources import Resource, dig
from mergeops.core.text import REDACTED
from mergeops.kube.objects import Object
from mergeops.secrets.redactor import Redactor


class Mask(Protocol):
    """Hides the secrets that only a deployer knows of."""

    def object(self, resource: Resource) -> Object: ...

    def text(self, text: str) -> str: ...


def without_secrets(change: ResourceChange, redactor: Redactor, mask: Mask | None = None) -> ResourceChange:
    """Each side is redacted as a whole, since only its neighbours may tell that a value is a secret."""
    redactor = redactor.also(secrets_in(filter(None, (change.before, change.after))))
    before, after = (side and _masked(side, redactor, mask) for side in (change.before, change.after))

    def at(side: Resource | None, steps: Steps, value: Any) -> Any:
        if value is None or not side:
            return None
        return REDACTED if (visible := value_at(side.body, steps)) is None else visible

    fields = [
        replace(each, before=at(before, each.old_steps, each.before), after=at(after, each.steps, each.after))
        for each in change.fields
    ]
    return ResourceChange(before, after, fields)


def _masked(resource: Resource, redactor: Redactor, mask: Mask | None) -> Resource:
    body = shown(resource, (), mask.object(resource) if mask else resource.body, redactor)
    # Tools copy a Secret's data into its annotations.
    if resource.kind == "Secret" and (annotations := dig(body, "metadata", "annotations")):
        body["metadata"]["annotations"] = dict.fromkeys(annotations, REDACTED)
    return replace(resource, body=body)
