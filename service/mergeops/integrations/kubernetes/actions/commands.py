"""The ops that run a command at most once: in a running container, or in a new pod with restricted rights."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.documents import overlay
from mergeops.contracts.action import Level, LiveAction, Touch
from mergeops.contracts.check import Check, about
from mergeops.contracts.fields import Name, Namespace, Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import ChoiceNeededError, InputError, MergeopsError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.actions.secrets import refuse_secret_fields
from mergeops.integrations.kubernetes.checks.objects import text_digest
from mergeops.integrations.kubernetes.checks.pods import PodSucceeded
from mergeops.integrations.kubernetes.objects import annotation, existing, replaced
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object
from mergeops.kube.pods import CONTAINER_SECURITY, POD_SECURITY, container_statuses
from mergeops.kube.writer import Writer

MAX_COMMAND_CHARS = 4000

MAX_EXEC_SECONDS = 600
SUCCEEDED = "succeeded"
EXEC_DONE = "The command exited with 0."

RUN_MARKER = "mergeops/run"
MAX_RUN_SECONDS = 3600
RUN_RESOURCES = {"requests": {"cpu": "10m", "memory": "32Mi"}, "limits": {"cpu": "500m", "memory": "256Mi"}}


def _spelled(command: Sequence[str]) -> str:
    """Exactly, so that whoever approves sees each boundary, line break and invisible character."""
    return json.dumps(command)


def _is_short_enough(command: list[str]) -> list[str]:
    if len(_spelled(command)) > MAX_COMMAND_CHARS:
        raise ValueError(f"a command may have at most {MAX_COMMAND_CHARS} characters")
    return command


Command = Annotated[list[str], Field(min_length=1), AfterValidator(_is_short_enough)]


class Exec(LiveAction):
    """Runs a command once in a running pod, for its effect. It must exit with 0. Nobody sees its output, so it is no
    way to read anything. Always high risk."""

    is_told_by_touches = True
    at_most_once = True

    op: Literal["kubernetes.exec"] = "kubernetes.exec"
    pod: Name
    namespace: Namespace
    container: Name | None = None
    """Needed if the pod has several."""
    command: Command
    """The program and its arguments. No shell reads them."""
    timeout_seconds: int = Field(default=60, ge=1, le=MAX_EXEC_SECONDS)
    uid: Pinned[str] = None

    def describe(self) -> str:
        place = f"the container {self.container} of {self._ref}" if self.container else self._ref
        return f"Run {_spelled(self.command)} in {place}"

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
        return EXEC_DONE if annotation(reader.get(self._ref), self._claim(run)) == SUCCEEDED else None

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
        return EXEC_DONE

    def _claim(self, run: Run) -> str:
        """An annotation on the pod, since the server and someone's `mergeops apply` share no database."""
        return f"mergeops/exec-{text_digest(_spelled([run.plan_id, self.container or '', *self.command]))[:16]}"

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


class RunPod(LiveAction):
    """Runs a command once in a new pod, which must exit with 0 and then stays for its logs. It runs as a non-root
    user, can write only to /tmp, and gets no Secret or API token. For more than that, apply a Job."""

    is_told_by_touches = True
    at_most_once = True
    is_known_by_marker = True

    op: Literal["kubernetes.run"] = "kubernetes.run"
    name: Name
    """Of the new pod."""
    namespace: Namespace
    image: str = Field(pattern=r"^\S+$")
    command: Command
    """The program and its arguments. No shell reads them."""
    env: dict[str, str] = Field(default_factory=dict)
    """Never a secret's value."""
    timeout_seconds: int = Field(default=300, ge=1, le=MAX_RUN_SECONDS)

    def describe(self) -> str:
        return f"Run {_spelled(self.command)} with the image {self.image} as the new {self._ref}"

    def risks(self) -> list[tuple[Level, str]]:
        return [("medium", f"It runs a command with the network access of a pod in {self.namespace}.")]

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        refuse_secret_fields(Resource("kubernetes", "Pod", self.name, {"command": self.command, "env": self.env}))
        if reader and (taken := self._name_is_taken(reader)):
            raise InputError(taken)
        return self

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        return [Touch("create", "Pod", self.name, self.namespace, body=self._body)]

    def checks(self, catalog: Catalog) -> list[Check]:
        return [PodSucceeded(**about(self._ref, self.cluster))]

    def rollback_note(self) -> str:
        return f"What the command does cannot be undone. {self._ref} stays until it is deleted."

    def moved(self, reader: Reader, run: Run) -> str | None:
        return self._name_is_taken(reader)

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return writer.create(self._ref, self._body, dry_run=True)

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return f"Started {self._ref}." if annotation(reader.get(self._ref), RUN_MARKER) == marker else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        writer.create(
            self._ref, overlay(self._body, {"metadata": {"annotations": {RUN_MARKER: marker}}}), dry_run=False
        )
        return f"Started {self._ref}."

    def _name_is_taken(self, reader: Reader) -> str | None:
        return f"There is already a {self._ref}. Choose another name." if reader.get(self._ref) else None

    @property
    def _ref(self) -> Ref:
        return Ref("v1", "Pod", self.name, self.namespace)

    @property
    def _body(self) -> Object:
        container = {
            "name": "run",
            "image": self.image,
            "command": [_verbatim(each) for each in self.command],
            "env": [{"name": name, "value": _verbatim(value)} for name, value in self.env.items()],
            "resources": RUN_RESOURCES,
            "securityContext": CONTAINER_SECURITY,
            "volumeMounts": [{"name": "tmp", "mountPath": "/tmp"}],
        }
        spec = {
            "restartPolicy": "Never",
            "activeDeadlineSeconds": self.timeout_seconds,
            "terminationGracePeriodSeconds": 5,
            "automountServiceAccountToken": False,
            "securityContext": POD_SECURITY,
            "containers": [container],
            "volumes": [{"name": "tmp", "emptyDir": {"sizeLimit": "256Mi"}}],
        }
        metadata = {"name": self.name, "labels": {"app.kubernetes.io/managed-by": "mergeops"}}
        return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def _verbatim(text: str) -> str:
    """The kubelet would expand `$(NAME)`, and turn `$$` into `$`."""
    return text.replace("$", "$$")
