"""What the server knows of a plan that its file cannot be trusted to say."""

from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel

from mergeops.store.database import Store
from mergeops.store.schema import plan_checks, plans


class PlanRecord(BaseModel):
    repo: str
    plan_id: str
    requesters: list[str]
    origin: int | None = None
    """The issue or PR in which it was asked for."""
    pull: int | None = None
    reverts: str | None = None
    state: Literal["open", "cancelled", "merged"] = "open"


class Plans(Store):
    def save(self, record: PlanRecord) -> None:
        key = {"repo": record.repo, "plan_id": record.plan_id}
        self._database.write(self._database.insert_new(plans).values(**key, record=record.model_dump_json()))
        self._database.write(plans.update().filter_by(**key).values(record=record.model_dump_json()))

    def get(self, repo: str, plan_id: str) -> PlanRecord | None:
        return next(iter(self._select(repo=repo, plan_id=plan_id)), None)

    def of(self, repo: str) -> list[PlanRecord]:
        return self._select(repo=repo)

    def open_in(self, repo: str, thread: int) -> list[PlanRecord]:
        """The plan of a PR, or else those asked for in a thread."""
        still_open = [each for each in self.of(repo) if each.state == "open" and each.pull]
        return [each for each in still_open if each.pull == thread] or [
            each for each in still_open if each.origin == thread
        ]

    def record_check(self, repo: str, commit: str, digest: str | None) -> None:
        """With no digest, the check failed, and any earlier pass of this commit is withdrawn."""
        self._database.write(plan_checks.delete().filter_by(repo=repo, commit=commit))
        if digest:
            self._database.write(self._database.insert_new(plan_checks).values(repo=repo, commit=commit, digest=digest))

    def checked_digest(self, repo: str, commit: str) -> str | None:
        return self._database.scalar(sa.select(plan_checks.c.digest).filter_by(repo=repo, commit=commit))

    def _select(self, **columns: str) -> list[PlanRecord]:
        rows = self._database.rows(sa.select(plans.c.record).filter_by(**columns))
        return [PlanRecord.model_validate_json(row.record) for row in rows]
