"""`tempo.instance`: writes a Tempo for the Tempo Operator to run."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, with_object, with_patch
from mergeops.apps.merge_patch import merge_patched
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.core.errors import InputError
from mergeops.core.resources import dig

GROUP = "tempo.grafana.com"
API_VERSION = f"{GROUP}/v1alpha1"
KINDS = {"monolithic": "TempoMonolithic", "stack": "TempoStack"}
# With static credentials.
SECRET_KEYS = {
    "s3": "bucket, endpoint, access_key_id and access_key_secret",
    "gcs": "bucketname and key.json",
    "azure": "container, account_name and account_key",
}


class Instance(AppObjectsAction):
    """Creates or changes a TempoMonolithic (one pod) or a TempoStack (scalable; needs object storage)."""

    op: Literal["tempo.instance"] = "tempo.instance"
    name: ObjectName
    mode: Literal["monolithic", "stack"]
    storage: Literal["memory", "pv", "s3", "gcs", "azure"]
    secret_name: ObjectName | None = None
    """The existing Secret that describes the object storage."""
    size: str | None = Field(None, pattern=r"^[1-9][0-9]{0,5}[MGT]i$")
    """Of its volume, such as `10Gi`."""
    retention_hours: int | None = Field(None, ge=1, le=87_600)
    """Only for a stack."""

    @model_validator(mode="after")
    def _has_suitable_storage(self) -> Self:
        if self.mode == "stack" and self.storage not in SECRET_KEYS:
            raise ValueError("a stack needs s3, gcs or azure")
        if (self.storage in SECRET_KEYS) != bool(self.secret_name):
            raise ValueError("s3, gcs and azure need a secret_name, and the others take none")
        if self.retention_hours and self.mode != "stack":
            raise ValueError("only a stack has a field for retention")
        return self

    def describe(self) -> str:
        return f"Configure the {KINDS[self.mode]} {self.name} of {self.place}, with {self.storage} storage"

    def warnings(self) -> list[str]:
        if self.storage in SECRET_KEYS:
            keys = SECRET_KEYS[self.storage]
            return [f"The Secret {self.secret_name} must exist already. With static credentials it needs {keys}."]
        return ["Traces in memory are lost whenever the pod restarts."] if self.storage == "memory" else []

    def written(self, draft: Draft) -> Draft:
        kind, spec = KINDS[self.mode], self._stack() if self.mode == "stack" else self._monolithic()
        if not (old := next((each for each in objects_of(draft, *KINDS.values()) if each.name == self.name), None)):
            header = {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": self.name}}
            return with_object(draft, header | {"spec": merge_patched({}, spec)})
        if old.kind != kind:
            raise InputError(f"{old.label} exists, and a {kind} cannot share its name.")
        storage = dig(old.body, "spec", "storage")
        if (was := dig(storage, "secret", "type") or dig(storage, "traces", "backend") or "memory") != self.storage:
            draft = draft.warning(f"The traces that {old.label} keeps in {was} storage are not moved.")
        return with_patch(draft, old, {"spec": spec})

    def _stack(self) -> dict[str, Any]:
        spec: dict[str, Any] = {"storage": {"secret": {"name": self.secret_name, "type": self.storage}}}
        spec |= {"storageSize": self.size} if self.size else {}
        return spec | (
            {"retention": {"global": {"traces": f"{self.retention_hours}h"}}} if self.retention_hours else {}
        )

    def _monolithic(self) -> dict[str, Any]:
        buckets = {each: {"secret": self.secret_name} if each == self.storage else None for each in SECRET_KEYS}
        return {
            "storage": {"traces": {"backend": self.storage, **buckets, **({"size": self.size} if self.size else {})}}
        }
