"""How a step or a check of a plan went."""

from typing import Literal

from pydantic import BaseModel

Status = Literal["ok", "failed", "pending", "refused", "superseded"]


class CheckResult(BaseModel):
    name: str
    status: Literal["ok", "failed", "pending", "refused", "superseded", "skipped"]
    detail: str
    """The evidence, or the cause. It may hold what was read from a cluster, but never a secret's value."""
