"""Runs a one-off pod that meets the restricted Pod Security Standard."""

from typing import Literal, Self

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.documents import overlay
from mergeops.contracts.action import Level, LiveAction, Touch
from mergeops.contracts.check import Check, about
from mergeops.contracts.fields import Name, Namespace
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.actions.fields import Command, refuse_secret_fields, spelled
from mergeops.integrations.kubernetes.checks.pods import PodSucceeded
from mergeops.integrations.kubernetes.objects import annotation
from mergeops.kube.cluster import Object, Reader, Ref
from mergeops.kube.pods import CONTAINER_SECURITY, POD_SECURITY
from mergeops.kube.writer import Writer

MARKER = "mergeops/run"
MAX_SECONDS = 3600
RESOURCES = {"requests": {"cpu": "10m", "memory": "32Mi"}, "limits": {"cpu": "500m", "memory": "256Mi"}}


class RunPod(LiveAction):
    """Runs a command once in a new pod, which must exit with 0 and then stays for its logs. It runs as a non-root
    user, can write only to /tmp, and gets no Secret or API token. For more than that, apply a Job."""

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
    timeout_seconds: int = Field(default=300, ge=1, le=MAX_SECONDS)

    def describe(self) -> str:
        return f"Run {spelled(self.command)} with the image {self.image} as the new {self._ref}"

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
        return f"Started {self._ref}." if annotation(reader.get(self._ref), MARKER) == marker else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        writer.create(self._ref, overlay(self._body, {"metadata": {"annotations": {MARKER: marker}}}), dry_run=False)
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
            "resources": RESOURCES,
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
