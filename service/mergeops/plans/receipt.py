"""What came of a merged plan."""

from typing import Any

from pydantic import BaseModel, computed_field

from mergeops.contracts.results import CheckResult, Status

APPROVAL = "Approval"
VERIFICATION = "Verification"


class Receipt(BaseModel):
    plan_id: str
    status: Status
    commit: str | None = None
    approved_by: list[str] = []
    checks: list[CheckResult] = []
    """The approval, each step that ran, and each check."""
    not_checked: list[str] = []
    """The names of the checks that were skipped."""
    revert: str | None = None
    """On the command line, the branch of the plan that takes a failed one back."""
    investigation: dict[str, Any] | None = None
    not_investigated: str | None = None
    """Why a failed one has no investigation."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        """Whether all went well, and no check was skipped."""
        return self.status == "ok" and not self.not_checked

    @property
    def cause(self) -> CheckResult | None:
        return next((each for each in self.checks if each.status == self.status != "ok"), None)

    def ended(self, status: Status, name: str, detail: str) -> "Receipt":
        result = CheckResult(name=name, status=status, detail=detail)
        return self.model_copy(update={"status": status, "checks": [*self.checks, result]})

    def with_results(self, status: Status, results: list[CheckResult]) -> "Receipt":
        return self.model_copy(update={"status": status, "checks": [*self.checks, *results]})

    def with_verdict(self, status: Status, results: list[CheckResult]) -> "Receipt":
        """Unlike a step that was left to others, a skipped check leaves something unproven."""
        skipped = list(dict.fromkeys(each.name for each in results if each.status == "skipped"))
        return self.with_results(status, results).model_copy(update={"not_checked": skipped})
