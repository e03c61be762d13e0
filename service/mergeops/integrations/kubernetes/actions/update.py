"""The ops that patch one live object which is not in git, and which nothing else owns."""

import json
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, JsonValue, field_validator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.diff import ResourceChange, diff_values
from mergeops.apps.display import secrets_in, shown
from mergeops.apps.documents import overlay
from mergeops.contracts.action import Level, LiveAction, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import MAX_REPLICAS, Name, Namespace, Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.actions.ownership import refuse_if_autoscaled, refuse_if_in_git, refuse_if_owned
from mergeops.integrations.kubernetes.actions.patches import as_merge_patch, merged, merges_by_name, reversed_patch
from mergeops.integrations.kubernetes.actions.secrets import refuse_secret_fields
from mergeops.integrations.kubernetes.checks.workloads import WorkloadReady
from mergeops.integrations.kubernetes.expectations import object_checks
from mergeops.integrations.kubernetes.objects import (
    annotation,
    existing,
    namespace_for,
    replaced,
    secret_use_warnings,
    without_secrets,
)
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.kinds import built_in_kind, canonical_kind
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer

MARKER = "mergeops/updated"
MAX_CONFLICTS = 5

MAX_PATCH_CHARS = 100_000


class PatchAction(LiveAction, ABC):
    is_told_by_touches = True
    is_known_by_marker = True
    git_action: ClassVar[str]
    """The op to use for an object that is in git."""

    kind: str
    name: Name
    namespace: Namespace | None = None
    api_version: Pinned[str] = None
    uid: Pinned[str] = None
    previous: Pinned[dict[str, Any]] = None
    """The patch that takes it back, unless that would hold a secret."""

    @property
    @abstractmethod
    def _patch(self) -> Object: ...

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        if self._ref.kind == "Secret":
            raise InputError("A plan never changes a Secret in place. Change it where it is managed.")
        refuse_secret_fields(self._resource(self._patch))
        found = self._resolved(reader)
        refuse_if_in_git(found._ref, self.cluster, catalog, self.git_action)
        if not reader:
            raise InputError(f"This is planned from the live {found._ref}, which cannot be read from here.")
        live = existing(reader, found._ref)
        refuse_if_owned(found._ref, live)
        # An autoscaler leaves a workload with no replicas alone.
        if dig(live, "spec", "replicas") and dig(self._patch, "spec", "replicas"):
            refuse_if_autoscaled(found._ref, reader)
        if merged(live, self._patch) == merged(live, {}):
            raise InputError(f"Nothing would change: {found._ref} is already as you ask.")
        previous = reversed_patch(live, self._patch)
        redactor = catalog.tree.snapshot.redactor.also(secrets_in([found._resource(live)]))
        is_safe = shown(found._resource(live), (), previous, redactor) == previous
        return found.model_copy(update={"uid": live["metadata"]["uid"], "previous": previous if is_safe else None})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        found = self._resolved(reader)
        _, kind, name, namespace = ref = found._ref
        live = reader.get(ref) if reader and kind != "Secret" else None
        body = merged(live or found._identity, self._patch)
        project = dig(body, "spec", "project") if kind == "Application" else None
        return [Touch("apply", kind, name, namespace, project and str(project), body, live)]

    def checks(self, catalog: Catalog) -> list[Check]:
        before, after = (merged(self._identity, each) for each in (self.previous or {}, self._patch))
        resource = self._resource(after)
        # Named items are merged into the live list where they stand, so their order in a patch means nothing.
        fields = [
            each
            for each in diff_values(before, after)
            if not (each.is_reorder and merges_by_name(each.before, each.after))
        ]
        found = object_checks([ResourceChange(None, resource, fields)], [], self.cluster)
        rolls_out = "spec" in self._patch and self.kind != "Job"
        return [each for each in found if rolls_out or not isinstance(each, WorkloadReady)]

    def moved(self, reader: Reader, run: Run) -> str | None:
        live = reader.get(self._ref)
        if gone := replaced(self._ref, live, self.uid):
            return gone
        if self.previous is not None and reversed_patch(live, self._patch) != self.previous:
            return f"The fields that this sets in {self._ref} have been changed since it was planned."
        return None

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return self._send(writer, "dry-run", dry_run=True)

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return f"Updated {self._ref}." if annotation(reader.get(self._ref), MARKER) == marker else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        self._send(writer, marker, dry_run=False)
        return f"Updated {self._ref}."

    @property
    def _ref(self) -> Ref:
        return Ref(self.api_version or "", canonical_kind(self.kind), self.name, self.namespace)

    @property
    def _identity(self) -> Object:
        return {"apiVersion": self.api_version or "v1", "kind": self._ref.kind, "metadata": {"name": self.name}}

    def _resource(self, body: Object) -> Resource:
        group = (self.api_version or "").rpartition("/")[0]
        return Resource("kubernetes", self._ref.kind, self.name, body, self.namespace, group)

    def _resolved(self, reader: Reader | None) -> Self:
        if not (kind := reader.kind(self._ref.kind, self.api_version) if reader else built_in_kind(self.kind)):
            return self
        namespace = namespace_for(kind, self.name, self.namespace)
        version = self.api_version or kind.api_version
        return self.model_copy(update={"kind": kind.name, "api_version": version, "namespace": namespace})

    def _send(self, writer: Writer, marker: str, *, dry_run: bool) -> list[str]:
        """Lists are sent whole, so the server must still hold the version that they were merged with."""
        for _ in range(MAX_CONFLICTS):
            live = existing(writer, self._ref, self.uid)
            stamp = {"resourceVersion": live["metadata"]["resourceVersion"], "annotations": {MARKER: marker}}
            patch, secrets = overlay(as_merge_patch(live, self._patch), {"metadata": stamp}), [self._resource(live)]
            try:
                warnings = writer.patch(self._ref, patch, dry_run=dry_run, is_strict=True)
            except ApiError as error:
                if error.status != 409:
                    raise ApiError(error.status, without_secrets(str(error), secrets)) from None
            else:
                return [without_secrets(each, secrets) for each in warnings]
        raise MergeopsError(f"{self._ref} kept changing, so it was not updated.")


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


class ScaleWorkload(PatchAction):
    """Sets the replicas of a live workload that is not in git. For one that is, use `scale`."""

    git_action = "scale"

    op: Literal["kubernetes.scale"] = "kubernetes.scale"
    kind: Literal["Deployment", "StatefulSet"] = "Deployment"
    namespace: Namespace
    replicas: int = Field(ge=0, le=MAX_REPLICAS)

    @property
    def _patch(self) -> Object:
        return {"spec": {"replicas": self.replicas}}

    def describe(self) -> str:
        return f"Scale {self._ref} to {self.replicas}"

    def rollback_note(self) -> str:
        return f"{undo.describe()}." if (undo := self.undo()) else "Scale it back."

    def undo(self) -> LiveAction | None:
        replicas = dig(self.previous, "spec", "replicas")
        return None if replicas is None else self.unpinned().model_copy(update={"replicas": replicas})
