"""How a step or a check of a plan went."""

from typing import Literal

from pydantic import BaseModel, Field

Status = Literal["ok", "failed", "pending", "refused", "superseded"]


class FailureSite(BaseModel):
    """Where to investigate when a check fails: one object in a namespace, or else an app by its name."""

    cluster: str | None = None
    namespace: str | None = None
    object: str | None = None
    """As `Kind/name`."""
    app: str | None = None


class CheckResult(BaseModel):
    name: str
    status: Literal["ok", "failed", "pending", "refused", "superseded", "skipped"]
    detail: str
    """The evidence, or the cause. It may hold what was read from a cluster, but never a secret's value."""
    site: FailureSite | None = Field(None, exclude_if=lambda site: site is None)
    """Only of a check that failed."""
