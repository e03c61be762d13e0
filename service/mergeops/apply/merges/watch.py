"""All that is kept between two looks at a merge. It is stored, so it holds no secret, and new fields need defaults."""

from datetime import datetime

from pydantic import BaseModel

from mergeops.apply.baseline import Baseline
from mergeops.apply.verify import Settling
from mergeops.apps.targets import Chain
from mergeops.contracts.check import AnyCheck, Check, DeliveryCheck, ObjectCheck
from mergeops.contracts.results import CheckResult
from mergeops.plans.merge_receipt import MergeReceipt, TargetReceipt


class TargetWatch(BaseModel):
    receipt: TargetReceipt
    key: Chain
    checks: list[AnyCheck] = []
    removals: list[AnyCheck] = []
    """That each object which left git is gone. Where none of them is awaited, they are only reported."""
    awaits_removals: bool = False
    """Nothing else would show that the change has arrived."""
    pruned: list[str] = []
    """The names of the removals that a controller is set to carry out."""
    baseline: Baseline = Baseline()
    awaited: str = ""
    """Who is to deploy it."""
    files: list[str] = []
    """Those that feed or declare the target."""
    previous_commit: str | None = None
    """The last that touched those files before the merge."""

    has_begun: bool = False
    """The first look has been taken."""
    refused: list[CheckResult] = []
    """The checks on objects that the reader may not read."""
    follows_undelivered: bool = False
    """The previous commit had not arrived by the merge, so the two come together."""
    worked_before: dict[str, bool] = {}
    """For each workload's check, what it showed last before the change arrived."""
    obstacle: str | None = None
    """What keeps the deployer from going ahead, such as a sync window."""
    noted_at: float | None = None
    """When `worked_before` and `obstacle` were read."""
    successors: list[AnyCheck] = []
    """What would show that a later change to the target has arrived."""
    successors_as_of: str | None = None
    settling: Settling | None = None

    @property
    def signs(self) -> list[Check]:
        """The checks that hold only once the change has arrived."""
        return [*self.removals] if self.awaits_removals else [*filter(shows_arrival, self.checks)]

    @property
    def is_told_by_commit(self) -> bool:
        return any(isinstance(each, DeliveryCheck) and each.follows_commit for each in self.checks)


class MergeWatch(BaseModel):
    base: str
    commits: list[str]
    """What the merge landed, newest first. Only a rebase lands several."""
    merged_at: datetime
    targets: list[TargetWatch]
    not_watched: list[str] = []
    descendants: dict[str, bool] = {}
    """For each revision that a controller has reported, whether it contains the merge."""

    @property
    def commit(self) -> str:
        return self.commits[0]

    @property
    def receipt(self) -> MergeReceipt:
        targets = [each.receipt for each in self.targets]
        return MergeReceipt(commit=self.commit, targets=targets, not_watched=self.not_watched)


def shows_arrival(check: Check) -> bool:
    if isinstance(check, DeliveryCheck):
        return check.follows_commit
    return isinstance(check, ObjectCheck) and check.proves_arrival
