"""When an AppProject lets an Application be synced, worked out as Argo CD's controller does.

An active deny window blocks. Otherwise, if there are allow windows, one of them must be active. A manual sync passes
if every window that blocks has `manualSync`. Argo CD has the last word, as it also knows the projects that are hidden
from mergeops. So whatever cannot be read here is left out.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from mergeops.apps.documents import load
from mergeops.apps.globs import flat_glob
from mergeops.contracts.action import Freeze
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.client import Application, project_ref
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import OutOfScopeError, Reader, Ref
from mergeops.kube.objects import Object, each_at, labels_of
from mergeops.kube.selectors import selects

DURATION_PART = re.compile(r"(\d+\.?\d*|\.\d+)(ms|h|m|s)")
SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
MAX_WINDOWS_AHEAD = 50
JUST_AFTER = timedelta(seconds=1)


@dataclass(frozen=True)
class SyncWindow:
    spec: Object

    def __str__(self) -> str:
        kind, schedule, duration = (self.spec.get(key) for key in ("kind", "schedule", "duration"))
        return f"{kind} at `{schedule}` {self.spec.get('timeZone') or 'UTC'} for {duration}"

    @property
    def duration(self) -> timedelta:
        parts = DURATION_PART.findall(str(self.spec.get("duration")))
        return timedelta(seconds=sum(float(amount) * SECONDS[unit] for amount, unit in parts))

    def covers(self, app: Application) -> bool:
        destination = dig(app.body, "spec", "destination")
        names = {
            "applications": [app.name],
            "clusters": [each for key in ("name", "server") if (each := dig(destination, key))],
            "namespaces": [app.destination_namespace or ""],
        }
        verdicts = [
            any(flat_glob(pattern)(name) for pattern in patterns for name in names[key])
            for key in names
            if (patterns := each_at(self.spec, key))
        ]
        return bool(verdicts) and (all if self.spec.get("andOperator") else any)(verdicts)

    def start_after(self, moment: datetime, now: datetime) -> datetime:
        """Argo CD reads the schedule with the zone's offset of `now`, even across a change of the clocks."""
        from croniter import croniter

        offset = None
        with suppress(LookupError, ValueError, OSError):
            offset = now.astimezone(ZoneInfo(self.spec.get("timeZone") or "UTC")).utcoffset()
        local = moment.astimezone(timezone(offset or timedelta())).replace(microsecond=0)
        start: datetime = croniter(str(self.spec.get("schedule")), local).get_next(datetime)
        return start.astimezone(UTC)

    def is_active(self, now: datetime) -> bool:
        return self.start_after(now - self.duration, now) < now


def blocking(windows: Sequence[SyncWindow], now: datetime) -> list[SyncWindow]:
    """Those that keep an automatic sync from starting."""
    denies, allows = ([each for each in windows if each.spec.get("kind") == kind] for kind in ("deny", "allow"))
    active = [each for each in denies if each.is_active(now)]
    return active or ([] if any(each.is_active(now) for each in allows) else allows)


def lets_manual_sync_pass(closed: Sequence[SyncWindow]) -> bool:
    return all(each.spec.get("manualSync") for each in closed)


def next_opening(windows: Sequence[SyncWindow], now: datetime) -> datetime | None:
    """None if no end is in sight."""
    for _ in range(MAX_WINDOWS_AHEAD):
        if not (closed := blocking(windows, now)):
            return now
        if closed[0].spec["kind"] == "deny":
            now = max(each.start_after(now - each.duration, now) + each.duration for each in closed) + JUST_AFTER
        else:
            now = min(each.start_after(now - JUST_AFTER, now) for each in closed) + JUST_AFTER
    return None


def freeze_of(app: Application, reader: Reader, now: datetime) -> Freeze | None:
    if not (windows := windows_of(app, reader)):
        return None
    if not (closed := blocking(windows, now)):
        return Freeze(f"The sync windows of {app.name} allow a sync now: {'; '.join(map(str, windows))}.")
    until = f" until {opening:%Y-%m-%d %H:%M} UTC" if (opening := next_opening(windows, now)) else ""
    description = f"A sync window blocks {app.name}{until}: {'; '.join(map(str, closed))}."
    return Freeze(description, is_in_force=True, lets_people_pass=lets_manual_sync_pass(closed))


def windows_of(app: Application, reader: Reader) -> list[SyncWindow]:
    """Those of its project, and of the global projects that its project inherits from."""
    project = _read(reader, project_ref(app.project, reader.argocd_namespace))
    inherited = (
        _read(reader, project_ref(each, reader.argocd_namespace)) for each in _global_projects(project, reader)
    )
    windows = (SyncWindow(spec) for each in (project, *inherited) for _, spec in items_at(each, "spec", "syncWindows"))
    return [each for each in windows if _applies(each, app)]


def _global_projects(project: Object | None, reader: Reader) -> list[str]:
    settings = project and _read(reader, Ref("v1", "ConfigMap", "argocd-cm", reader.argocd_namespace))
    if not project or not (text := dig(settings, "data", "globalProjects")):
        return []
    entries = (each for _, each in items_at(list(load(text)), 0))
    chosen = (each["projectName"] for each in entries if selects(each.get("labelSelector") or {}, labels_of(project)))
    return [each for each in chosen if each != project["metadata"]["name"]]


def _applies(window: SyncWindow, app: Application) -> bool:
    """Not if its schedule or a pattern cannot be read."""
    with suppress(ValueError, OverflowError, InputError):
        window.is_active(datetime.now(UTC))
        return window.covers(app)
    return False


def _read(reader: Reader, ref: Ref) -> Object | None:
    try:
        return reader.get(ref)
    except OutOfScopeError:
        return None
    except ApiError as error:
        if not error.is_lack_of_rights:
            raise
        return None
