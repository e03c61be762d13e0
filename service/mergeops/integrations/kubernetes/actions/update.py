"""Changes some fields of an object that is not in git."""

import json
from typing import Literal

from pydantic import Field, JsonValue, field_validator

from mergeops.contracts.action import Level, LiveAction
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.actions.patching import PatchAction
from mergeops.integrations.kubernetes.objects import secret_use_warnings
from mergeops.kube.cluster import Object

MAX_PATCH_CHARS = 100_000


class Update(PatchAction):
    """Changes fields of an existing live object that is not in git. For one that is, use `value.set`."""

    git_action = "value.set"

    op: Literal["kubernetes.update"] = "kubernetes.update"
    patch: dict[str, JsonValue] = Field(min_length=1)
    """A merge patch: only what changes, with null to remove a key. List items that have a `name`, such as containers
    and env, merge by it, and `{"name": …, "$patch": "delete"}` removes one. Other lists are replaced."""

    @field_validator("patch")
    @classmethod
    def _leaves_identity_alone(cls, patch: Object) -> Object:
        if len(json.dumps(patch)) > MAX_PATCH_CHARS:
            raise ValueError(f"a patch may have at most {MAX_PATCH_CHARS} characters")
        if fixed := next((key for key in ("apiVersion", "kind", "status") if key in patch), None):
            raise ValueError(f"leave out {fixed}, which a patch cannot change")
        metadata = patch.get("metadata", {})
        if not isinstance(metadata, dict) or not all(map(_is_changeable, metadata, metadata.values())):
            raise ValueError("of the metadata, a patch may change only single labels and annotations, and finalizers")
        return patch

    @property
    def _patch(self) -> Object:
        return self.patch

    def describe(self) -> str:
        return f"Update {self._ref}"

    def risks(self) -> list[tuple[Level, str]]:
        if "finalizers" in (dig(self.patch, "metadata") or ()):
            return [("high", f"It changes the finalizers of {self._ref}, which decide what its deletion cleans up.")]
        return []

    def warnings(self) -> list[str]:
        return secret_use_warnings([self._resource(self.patch)])

    def rollback_note(self) -> str:
        if self.previous is None:
            return f"Set the fields of {self._ref} back by hand. They may hold a secret, so the plan has no copy."
        return f"Update {self._ref} with the earlier values, which the plan file keeps."

    def undo(self) -> LiveAction | None:
        return self.unpinned().model_copy(update={"patch": self.previous}) if self.previous else None


def _is_changeable(key: str, value: object) -> bool:
    """Other metadata says which object it is. An owner that does not exist would have the object deleted."""
    return key == "finalizers" or (key in ("labels", "annotations") and isinstance(value, dict))
