"""What came of a merge that mergeops did not plan."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, computed_field

from mergeops.contracts.results import CheckResult, Status

State = Literal["failed", "already_broken", "not_arrived", "unknown", "waiting", "superseded", "live"]
"""The worst comes first."""


class TargetReceipt(BaseModel):
    app: str
    environment: str
    cluster: str | None = None
    """As the repository names it."""
    state: State = "waiting"
    is_final: bool = False
    detail: str = ""
    arrived_at: datetime | None = None
    """The time of the first look that found the change in the cluster."""
    checks: list[CheckResult] = []
    left_running: list[str] = []
    """The objects that left git, and are still in the cluster."""
    blame: str | None = None
    """After a failure, whether the merge caused it, as a sentence."""
    investigation: dict[str, Any] | None = None
    next_step: str | None = None
    """The `revert` or `promote` command to offer."""

    @property
    def unproven(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.checks if each.status == "skipped"))


class MergeReceipt(BaseModel):
    commit: str
    targets: list[TargetReceipt]
    not_watched: list[str] = []
    """The changed targets that reach none of the clusters, such as a Terraform root."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def checks(self) -> list[CheckResult]:
        return [check for target in self.targets for check in target.checks]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Status:
        states = {each.state for each in self.targets}
        if any(each.status == "failed" for each in self.checks):
            return "failed"
        if not states or states & {"not_arrived", "unknown", "waiting"}:
            return "pending"
        return "superseded" if "superseded" in states else "ok"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        """Whether all is live, and nothing was skipped or left behind."""
        has_gaps = self.not_watched or any(each.unproven or each.left_running for each in self.targets)
        return self.status == "ok" and not has_gaps

    @property
    def is_final(self) -> bool:
        return all(each.is_final for each in self.targets)
