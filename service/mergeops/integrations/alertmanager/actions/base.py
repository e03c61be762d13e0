"""What the Alertmanager ops share."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Annotated

from pydantic import BeforeValidator

from mergeops.contracts.action import LiveAction
from mergeops.contracts.run import Run
from mergeops.core.clusters import Cluster
from mergeops.kube.writer import Writer

UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes", "s": "seconds"}
SHORTEST = timedelta(minutes=1)
NOT_READ = "It is read only for a known cluster, and only where live data may be shown."


def _is_duration(written: object) -> object:
    if not isinstance(written, str) or not re.fullmatch(r"([0-9]{1,7}[wdhms]){1,5}", written):
        raise ValueError("write a duration in whole units, such as 2h or 1h30m")
    return written


Duration = Annotated[str, BeforeValidator(_is_duration)]


class AlertmanagerAction(LiveAction):
    is_told_by_touches = True
    needs_kubernetes = False
    writer_name = "Alertmanager that mergeops may write to"

    def can_write(self, cluster: Cluster) -> bool:
        return cluster.alertmanager_for_writing is not None

    def denials(self) -> Iterator[str]:
        """The reasons to deny it that hold in every repository, whatever its binding."""
        yield from ()

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return ["Alertmanager has no dry run, so it was only read."]


def length_of(duration: str) -> timedelta:
    parts = re.findall(r"(\d+)(\w)", duration)
    return sum((timedelta(**{UNITS[unit]: int(number)}) for number, unit in parts), timedelta())
