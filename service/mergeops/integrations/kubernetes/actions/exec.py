"""Runs one command in a running container, at most once."""

from contextlib import suppress
from typing import Literal, Self

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Level, LiveAction, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Name, Namespace, Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import ChoiceNeededError, InputError, MergeopsError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.actions.fields import Command, refuse_secret_fields, spelled
from mergeops.integrations.kubernetes.checks.objects import text_digest
from mergeops.integrations.kubernetes.objects import annotation, existing, replaced
from mergeops.kube.cluster import Object, Reader, Ref
from mergeops.kube.pods import container_statuses
from mergeops.kube.writer import Writer

MAX_SECONDS = 600
SUCCEEDED = "succeeded"
DONE = "The command exited with 0."


class Exec(LiveAction):
    """Runs a command once in a running pod, for its effect. It must exit with 0. Nobody sees its output, so it is no
    way to read anything. Always high risk."""

    at_most_once = True

    op: Literal["kubernetes.exec"] = "kubernetes.exec"
    pod: Name
    namespace: Namespace
    container: Name | None = None
    """Needed if the pod has several."""
    command: Command
    """The program and its arguments. No shell reads them."""
    timeout_seconds: int = Field(default=60, ge=1, le=MAX_SECONDS)
    uid: Pinned[str] = None

    def describe(self) -> str:
        place = f"the container {self.container} of {self._ref}" if self.container else self._ref
        return f"Run {spelled(self.command)} in {place}"

    def risks(self) -> list[tuple[Level, str]]:
        return [("high", f"It runs a command in {self._ref}, with all of that pod's data and credentials.")]

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        refuse_secret_fields(Resource("kubernetes", "Pod", self.pod, {"command": self.command}))
        if not reader:
            raise InputError(f"This is planned from the live {self._ref}, which cannot be read from here.")
        pod = existing(reader, self._ref)
        found = self.model_copy(update={"container": self._chosen(pod), "uid": pod["metadata"]["uid"]})
        if obstacle := found._obstacle(pod):
            raise InputError(obstacle)
        return found

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        return [Touch("exec", "Pod", self.pod, self.namespace)]

    def checks(self, catalog: Catalog) -> list[Check]:
        return []

    def proof(self) -> str:
        return f"The command exits with 0 within {self.timeout_seconds} s"

    def rollback_note(self) -> str:
        return "What the command does cannot be undone by mergeops."

    def moved(self, reader: Reader, run: Run) -> str | None:
        return self._obstacle(reader.get(self._ref))

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        if obstacle := self.moved(writer, run):
            raise MergeopsError(obstacle)
        if not writer.may_exec(self._ref):
            raise MergeopsError(f"The applier may not exec in {self._ref}. It needs get and create on pods/exec.")
        claim = {"metadata": {"annotations": {self._claim(run): "started"}}}
        return [*writer.patch(self._ref, claim, dry_run=True), "The command itself was not tried."]

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return DONE if annotation(reader.get(self._ref), self._claim(run)) == SUCCEEDED else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        pod, claim = existing(writer, self._ref, self.uid), self._claim(run)
        if earlier := annotation(pod, claim):
            if earlier == SUCCEEDED:
                return "This plan has run the command already, and it exited with 0."
            raise MergeopsError("This plan has started the command already. It is not run again.")
        if obstacle := self._obstacle(pod):
            raise MergeopsError(obstacle)
        # Exec takes no precondition, but this does: only one applier gets past it, and only for this very pod.
        stamp = {"resourceVersion": pod["metadata"]["resourceVersion"], "annotations": {claim: "started"}}
        writer.patch(self._ref, {"metadata": stamp}, dry_run=False)
        if code := writer.exec(self._ref, self.container or "", self.command, self.timeout_seconds):
            raise MergeopsError(f"The command exited with {code}. Its output is not kept.")
        with suppress(MergeopsError):  # The command may have ended the pod.
            writer.patch(self._ref, {"metadata": {"uid": self.uid, "annotations": {claim: SUCCEEDED}}}, dry_run=False)
        return DONE

    def _claim(self, run: Run) -> str:
        """An annotation on the pod, since the server and someone's `mergeops apply` share no database."""
        return f"mergeops/exec-{text_digest(spelled([run.plan_id, self.container or '', *self.command]))[:16]}"

    @property
    def _ref(self) -> Ref:
        return Ref("v1", "Pod", self.pod, self.namespace)

    def _chosen(self, pod: Object) -> str:
        sidecars = (each for each in pod["spec"].get("initContainers", ()) if each.get("restartPolicy") == "Always")
        names = [str(each["name"]) for each in (*pod["spec"]["containers"], *sidecars)]
        if self.container in names or (not self.container and len(names) == 1):
            return self.container or names[0]
        raise ChoiceNeededError(f"Which container of {self._ref} do you mean?", names)

    def _obstacle(self, pod: Object | None) -> str | None:
        if not self.uid or not self.container:
            return f"The plan does not pin {self._ref} and its container. Plan it again."
        if gone := replaced(self._ref, pod, self.uid):
            return gone
        states = {each["name"]: each.get("state", {}) for each in container_statuses(pod or {})}
        if "running" not in states.get(self.container, ()) or dig(pod, "metadata", "deletionTimestamp"):
            return f"The container {self.container} of {self._ref} is not running."
        return None
