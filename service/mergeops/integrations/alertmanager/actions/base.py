"""What the Alertmanager ops share."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from mergeops.contracts.action import LiveAction
from mergeops.contracts.run import Run
from mergeops.core.clusters import Cluster
from mergeops.core.errors import InputError
from mergeops.integrations.alertmanager.matchers import (
    matchers_from,
)
from mergeops.kube.writer import Writer

# With a label of its own, it can never stand in for a real alert, or resolve one.
PLAN_LABEL = "mergeops_test"

UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes", "s": "seconds"}
SHORTEST = timedelta(minutes=1)
NOT_READ = "It is read only for a known cluster, and only where live data may be shown."


def _are_matchers(written: dict[str, str]) -> dict[str, str]:
    try:
        matchers_from(written)
    except InputError as error:
        raise ValueError(str(error)) from None
    return written


def _is_duration(written: object) -> object:
    if not isinstance(written, str) or not re.fullmatch(r"([0-9]{1,7}[wdhms]){1,5}", written):
        raise ValueError("write a duration in whole units, such as 2h or 1h30m")
    return written


Duration = Annotated[str, BeforeValidator(_is_duration)]
LabelName = Annotated[str, StringConstraints(pattern=r"^[a-zA-Z_][a-zA-Z0-9_]{0,127}$")]
LabelSet = Annotated[dict[LabelName, Annotated[str, StringConstraints(max_length=256)]], Field(max_length=20)]
Matchers = Annotated[LabelSet, AfterValidator(_are_matchers)]


class AlertmanagerAction(LiveAction):
    needs_kubernetes = False
    writer_name = "Alertmanager that mergeops may write to"

    def can_write(self, cluster: Cluster) -> bool:
        return cluster.alertmanager_for_writing is not None

    def denials(self) -> Iterator[str]:
        """The limits that it breaks, in any repository."""
        yield from ()

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return ["Alertmanager has no dry run, so it was only read."]


def length_of(duration: str) -> timedelta:
    parts = re.findall(r"(\d+)(\w)", duration)
    return sum((timedelta(**{UNITS[unit]: int(number)}) for number, unit in parts), timedelta())


def author(run: Run) -> str:
    return f"mergeops (plan {run.plan_id})"


def counted(items: Sequence[object] | int, noun: str) -> str:
    number = items if isinstance(items, int) else len(items)
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
