"""What a look for drift found. All of it is redacted."""

from typing import Any

from pydantic import BaseModel, computed_field

from mergeops.apps.targets import target_label


class DriftedField(BaseModel):
    path: str
    git: Any
    live: Any
    """On either side, None means that it is not set."""
    manager: str | None = None
    """The field manager that wrote the live value. Kubernetes does not record who removed one."""
    time: str | None = None
    """When that manager last wrote to the object."""
    diff: str | None = None
    """The lines that differ, from git to live, if the values are too long to compare at a glance."""
    hidden: bool = False
    """It is a secret."""


class InTarget(BaseModel):
    app: str
    environment: str
    cluster: str | None

    @property
    def target(self) -> str:
        return target_label(self.app, self.environment, self.cluster)


class DriftedObject(InTarget):
    kind: str
    namespace: str | None
    name: str
    missing: bool = False
    """Git has it, and the cluster does not."""
    fields: list[DriftedField] = []
    restore: str
    adopt: str | None
    """These two are commands. A secret cannot be adopted."""

    @property
    def resource(self) -> str:
        return f"{self.kind}/{self.name}"


class Undecided(InTarget):
    """Something that is known neither to have drifted, nor to be in step."""

    resource: str | None = None
    """None for the target as a whole."""
    reason: str
    is_partial: bool = False
    """The target's objects were compared, as far as they could be rendered."""


class DriftReport(BaseModel):
    commit: str
    in_step: int = 0
    """How many objects are as git says."""
    drift: list[DriftedObject] = []
    in_progress: list[Undecided] = []
    unknown: list[Undecided] = []
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        return not self.unknown
