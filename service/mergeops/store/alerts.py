"""What is firing, and what GitHub was told of it.

Deliveries change a group and make it due. The worker alone changes responses and storms.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from mergeops.core.alert_groups import AlertGroup
from mergeops.store.database import Store
from mergeops.store.schema import alert_groups, alert_storms

BATCH_SIZE = 200

T = TypeVar("T")


class IssueState(BaseModel):
    key: str
    """The stem of its effects' keys."""
    number: int | None = None
    pages: list[tuple[int, str]] = []
    """The id and the digest of the description, and of each comment that continues it."""
    written_at: float = 0
    said_firing: bool
    """What its subscribers were last told."""
    notes: int = 0


class Briefing(BaseModel):
    text: str
    at: float
    about: set[str] = set()
    """The alerts that it was written for."""
    notes: list[str] = []
    playbook: str | None = None
    model_usd: float = 0
    """What the model may spend on following it."""
    rule: str | None = None
    """Of the root cause."""
    actions: list[dict[str, Any]] = []


class Response(BaseModel):
    """A group has an issue of its own, or a line in a storm's."""

    issue: IssueState | None = None
    storm: str | None = None
    briefing: Briefing | None = None
    firings: int = 0
    resolved_at: float | None = None
    """These two are the group's, as the worker last saw it."""


class StormLine(BaseModel):
    title: str
    severity: str
    is_firing: bool


class Storm(BaseModel):
    key: str
    repo: str
    started_at: float
    joined_at: float
    """When a group last joined it."""
    changed_at: float
    issue: IssueState
    lines: dict[str, StormLine] = {}
    """By group, in the order of joining."""

    @property
    def is_firing(self) -> bool:
        return any(each.is_firing for each in self.lines.values())


class DueGroup(NamedTuple):
    group: AlertGroup
    revision: int
    response: Response | None


class Alerts(Store):
    def record(self, delivered: AlertGroup) -> None:
        """Of two deliveries that race, one finds the revision changed, and goes round again."""
        while True:
            known = next(iter(self._groups(alert_groups.c.key == delivered.key)), None)
            group = known.group.after(delivered) if known else delivered
            if known and group == known.group:
                return
            row = {"alerts": group.model_dump_json(), "due_at": delivered.heard_at}
            statement: sa.Executable
            if known:
                unchanged = alert_groups.update().filter_by(key=group.key, revision=known.revision)
                statement = unchanged.values(**row, revision=known.revision + 1)
            else:
                statement = self._database.insert_new(alert_groups).values(**row, key=group.key, revision=1)
            if self._database.write(statement):
                return

    def group(self, key: str) -> AlertGroup | None:
        return next((each.group for each in self._groups(alert_groups.c.key == key)), None)

    def due_groups(self, now: float) -> list[DueGroup]:
        return self._groups(alert_groups.c.due_at <= now)

    def save_responses(self, by_group: Mapping[str, Response]) -> None:
        for batch in _batches(list(by_group)):
            response = sa.case({key: by_group[key].model_dump_json() for key in batch}, value=alert_groups.c.key)
            self._database.write(alert_groups.update().where(alert_groups.c.key.in_(batch)).values(response=response))

    def put_off(self, groups: Sequence[DueGroup], until: float | None) -> None:
        """With no time, until they change. A group that has changed since it was read stays due."""
        version = sa.tuple_(alert_groups.c.key, alert_groups.c.revision)
        for batch in _batches([(each.group.key, each.revision) for each in groups]):
            self._database.write(alert_groups.update().where(version.in_(batch)).values(due_at=until))

    def storm(self, key: str) -> Storm:
        return self._storms(alert_storms.c.key == key)[0]

    def storm_joined_since(self, repo: str, since: float) -> Storm | None:
        return next(iter(self._storms((alert_storms.c.repo == repo) & (alert_storms.c.joined_at >= since))), None)

    def due_storms(self, now: float) -> list[Storm]:
        return self._storms(alert_storms.c.due_at <= now)

    def save_storm(self, storm: Storm, due_at: float | None) -> None:
        row = {"repo": storm.repo, "joined_at": storm.joined_at, "due_at": due_at, "storm": storm.model_dump_json()}
        if not self._database.write(alert_storms.update().filter_by(key=storm.key).values(row)):
            self._database.write(alert_storms.insert().values(key=storm.key, **row))

    def waiting(self) -> int:
        """The groups and storms of which GitHub has yet to be told something."""
        counts = (sa.select(sa.func.count(table.c.due_at)) for table in (alert_groups, alert_storms))
        return sum(self._database.scalar(each) or 0 for each in counts)

    def _groups(self, condition: sa.ColumnElement[bool]) -> list[DueGroup]:
        rows = self._database.rows(alert_groups.select().where(condition).order_by(alert_groups.c.due_at))
        return [
            DueGroup(
                AlertGroup.model_validate_json(row.alerts),
                row.revision,
                Response.model_validate_json(row.response) if row.response else None,
            )
            for row in rows
        ]

    def _storms(self, condition: sa.ColumnElement[bool]) -> list[Storm]:
        query = sa.select(alert_storms.c.storm).where(condition).order_by(alert_storms.c.joined_at.desc())
        return [Storm.model_validate_json(row.storm) for row in self._database.rows(query)]


def _batches(items: list[T]) -> Iterator[list[T]]:
    return (items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE))
