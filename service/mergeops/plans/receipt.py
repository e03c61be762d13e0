"""What came of a merged plan."""

from typing import Any

from pydantic import BaseModel

from mergeops.contracts.results import CheckResult, Status

APPROVAL = "Approval"


class Receipt(BaseModel):
    plan_id: str
    status: Status
    commit: str | None = None
    approved_by: list[str] = []
    checks: list[CheckResult] = []
    """The approval, each step that ran, and each check."""
    revert: str | None = None
    """On the command line, the branch of the plan that takes a failed one back."""
    investigation: dict[str, Any] | None = None
    not_investigated: str | None = None
    """Why a failed one has no investigation."""

    @property
    def cause(self) -> CheckResult | None:
        return next((each for each in self.checks if each.status == self.status != "ok"), None)

    def ended(self, status: Status, name: str, detail: str) -> "Receipt":
        result = CheckResult(name=name, status=status, detail=detail)
        return self.model_copy(update={"status": status, "checks": [*self.checks, result]})

    def with_results(self, status: Status, results: list[CheckResult]) -> "Receipt":
        return self.model_copy(update={"status": status, "checks": [*self.checks, *results]})
