"""Replaces a workload's pods, as `kubectl rollout restart` does. Controllers leave that alone."""

from datetime import UTC, datetime
from typing import Literal, Self

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target
from mergeops.contracts.action import LiveAction, Touch
from mergeops.contracts.check import Check, about
from mergeops.contracts.fields import Namespace, Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.checks.workloads import WorkloadReady
from mergeops.integrations.kubernetes.objects import annotation, existing, ref_of, render_problem, replaced
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.kinds import canonical_kind
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer

MARKER = "mergeops/restarted"
RESTARTABLE = ("Deployment", "StatefulSet", "DaemonSet")


class Restart(LiveAction):
    """Restarts the pods of a Deployment, StatefulSet or DaemonSet, one after another."""

    is_told_by_touches = True
    is_known_by_marker = True

    op: Literal["kubernetes.restart"] = "kubernetes.restart"
    name: str
    """A workload. With no `namespace`, it may also be an app."""
    kind: str | None = None
    namespace: Namespace | None = None
    environment: str | None = None
    uid: Pinned[str] = None

    def describe(self) -> str:
        what = f"{canonical_kind(self.kind)}/{self.name}" if self.kind else self.name
        return f"Restart {what}" + (f" in {place}" if (place := self.environment or self.namespace) else "")

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        ref = self._workload(catalog, reader)
        uid = self.uid or (_restartable(reader, ref)["metadata"]["uid"] if reader else None)
        return self.model_copy(update={"kind": ref.kind, "name": ref.name, "namespace": ref.namespace, "uid": uid})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        _, kind, name, namespace = self._workload(catalog, reader)
        return [Touch("restart", kind, name, namespace)]

    def checks(self, catalog: Catalog) -> list[Check]:
        return [WorkloadReady(**about(self._workload(catalog, None), self.cluster))]

    def rollback_note(self) -> str:
        return "A restart changes no configuration, so there is nothing to undo."

    def moved(self, reader: Reader, run: Run) -> str | None:
        ref = self._workload(run.catalog, reader)
        return replaced(ref, reader.get(ref), self.uid)

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return self._restart(writer, self._workload(run.catalog, writer), "dry-run", dry_run=True)

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        ref = self._workload(run.catalog, reader)
        return f"Restarted {ref}." if annotation(reader.get(ref), MARKER) == marker else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        ref = self._workload(run.catalog, writer)
        self._restart(writer, ref, marker, dry_run=False)
        return f"Restarted {ref}."

    def _restart(self, writer: Writer, ref: Ref, marker: str, *, dry_run: bool) -> list[str]:
        uid = _restartable(writer, ref)["metadata"]["uid"]
        template = {"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": datetime.now(UTC).isoformat()}}}
        patch = {"metadata": {"uid": self.uid or uid, "annotations": {MARKER: marker}}, "spec": {"template": template}}
        return writer.patch(ref, patch, dry_run=dry_run)

    def _workload(self, catalog: Catalog, reader: Reader | None) -> Ref:
        kinds = (canonical_kind(self.kind),) if self.kind else RESTARTABLE
        if kinds[0] not in RESTARTABLE:
            raise InputError(f"Only a Deployment, StatefulSet or DaemonSet can be restarted, not a {kinds[0]}.")
        if not self.namespace:
            return self._only(self._in_catalog(catalog, kinds))
        refs = [Ref("apps/v1", kind, self.name, self.namespace) for kind in kinds]
        return self._only([ref for ref in refs if reader.get(ref)]) if reader and not self.kind else refs[0]

    def _in_catalog(self, catalog: Catalog, kinds: tuple[str, ...]) -> list[Ref]:
        target = find_target(catalog, self.name, self.environment)
        rendered = catalog.rendered(target)
        refs = [ref_of(each) for each in rendered.resources if each.kind in kinds]
        if not refs and (problem := render_problem(rendered)):
            raise InputError(f"Name the workload of {target.label} and its namespace. {problem}")
        if any(not ref.namespace for ref in refs):
            raise InputError(f"The repository does not say which namespace {target.label} runs in. Name it.")
        return [ref for ref in refs if ref.name == self.name] or refs

    def _only(self, refs: list[Ref]) -> Ref:
        if len(refs) > 1:
            raise ChoiceNeededError(f"{self.name} has several workloads. Which do you mean?", [str(r) for r in refs])
        if not refs:
            raise InputError(f"No Deployment, StatefulSet or DaemonSet was found for {self.name}.")
        return refs[0]


def _restartable(reader: Reader, ref: Ref) -> Object:
    live = existing(reader, ref)
    if dig(live, "spec", "paused") or dig(live, "spec", "updateStrategy", "type") == "OnDelete":
        raise InputError(f"{ref} is paused or updates on delete, so a restart would replace no pod.")
    return live
