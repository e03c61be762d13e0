"""Connects a failing field to the line that sets it and the commit that last changed it, and weighs its timing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from mergeops.apps.comparison import TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.apps.display import secrets_in, secrets_in_values
from mergeops.apps.fields import spell, value_at
from mergeops.apps.live_values import is_live_as
from mergeops.apps.render.rendered import CONTENT_HASH
from mergeops.apps.shown_change import shown_change
from mergeops.apps.target_history import TargetHistory
from mergeops.apps.trace import Edits, Tracer
from mergeops.core.evidence import EvidenceRef
from mergeops.core.resources import Resource, dig
from mergeops.investigate.cause import Suspect
from mergeops.investigate.result import Culprit, Link, TimelineEntry
from mergeops.investigate.timeline import commit_evidence, pull_of
from mergeops.kube.objects import Object, condition, deletion_time
from mergeops.repo.history import Commit, lines_or_empty
from mergeops.secrets.redactor import Redactor

SHORTLY = timedelta(hours=24)
# Git's clock is not the cluster's.
CLOCK_SKEW = timedelta(seconds=5)
MAX_LINE_CHARS = 300


@dataclass(frozen=True)
class Timing:
    onset: datetime
    deploys: Sequence[datetime]

    @classmethod
    def of(
        cls, objects: Sequence[Object], workloads: Sequence[str], timeline: Sequence[TimelineEntry], now: datetime
    ) -> "Timing":
        """The failure began when the first of these workloads' pods that is failing still stopped being ready."""
        pods = [each for each in objects if each["kind"] == "Pod" and dig(each, "status", "phase") != "Succeeded"]
        pods = [each for each in pods if not deletion_time(each)]
        own = [each for each in pods if each["metadata"]["name"].startswith(tuple(f"{name}-" for name in workloads))]
        onset = min(filter(None, map(_failing_since, own or pods)), default=now)
        return cls(onset, sorted(each.at for each in timeline if each.kind in ("sync", "helm_revision")))

    def is_too_late(self, committed: datetime) -> bool:
        return committed > self.onset + CLOCK_SKEW

    def is_shortly_before(self, committed: datetime) -> bool:
        return not self.is_too_late(committed) and self.onset - self._went_live(committed) <= SHORTLY

    def _went_live(self, committed: datetime) -> datetime:
        """With the first deploy after it, if the record reaches back far enough to tell."""
        if not self.deploys or self.deploys[0] > committed:
            return committed
        return next((each for each in self.deploys if each >= committed), committed)


def _failing_since(pod: Object) -> datetime | None:
    ready = condition(pod, "Ready")
    since = ready.get("lastTransitionTime") or dig(pod, "metadata", "creationTimestamp")
    return datetime.fromisoformat(since) if since and ready.get("status") != "True" else None


@dataclass(frozen=True)
class Traced:
    culprit: Culprit
    change: TargetChange
    suspect: Suspect | None = None
    resource: ResourceChange | None = None


def trace(past: TargetHistory, suspects: Sequence[Suspect], timing: Timing, redactor: Redactor) -> Traced | None:
    """The latest change that made a suspect what it is. Failing that, the last change before the failure."""
    linked: list[Traced] = []
    recent, unexplained = None, list(suspects)
    for commit in past.commits:
        is_recent = timing.is_shortly_before(commit.date)
        if not unexplained and (recent or linked or not (is_recent or timing.is_too_late(commit.date))):
            break
        if not (change := past.change(commit)):
            continue
        for suspect in list(unexplained):
            if resource := _change_to(suspect, change):
                unexplained.remove(suspect)
                linked.append(_linked(past, commit, change, suspect, resource, timing, redactor))
                if linked[-1].culprit.link == "caused_by":
                    return linked[-1]
        if not recent and is_recent and (change.changes or change.is_broken):
            caveat = "Nothing links it to the root cause but its time."
            recent = Traced(_culprit(commit, "changed_shortly_before", caveat, redactor), change)
    shortly = (each for each in linked if each.culprit.link == "changed_shortly_before")
    return next(shortly, None) or recent or next(iter(linked), None)


def written(suspect: Suspect, resources: Iterable[Resource]) -> Resource | None:
    return next((each for each in resources if _is(suspect, each)), None)


def git_agrees(suspect: Suspect, resources: Iterable[Resource]) -> bool:
    """Whether these resources say what is live, and failing."""
    resource = written(suspect, resources)
    if not suspect.steps:
        return (resource is None) == (suspect.value is None)
    return bool(resource and is_live_as(value_at(resource.body, suspect.steps), suspect.value, suspect.steps))


def _is(suspect: Suspect, resource: Resource) -> bool:
    return resource.kind == suspect.kind and resource.name in (suspect.name, CONTENT_HASH.sub("", suspect.name))


def _change_to(suspect: Suspect, change: TargetChange) -> ResourceChange | None:
    resource = next((each for each in change.changes if _is(suspect, each.resource)), None)
    if not resource or change.was.error or change.now.error:
        return None
    if not suspect.steps:
        return resource if resource.kind != "modified" else None
    before, after = _values(suspect, resource)
    return resource if before != after else None


def _values(suspect: Suspect, resource: ResourceChange) -> tuple[Any, Any]:
    before, after = (value_at(each.body, suspect.steps) if each else None for each in (resource.before, resource.after))
    return before, after


def _linked(
    past: TargetHistory,
    commit: Commit,
    change: TargetChange,
    suspect: Suspect,
    resource: ResourceChange,
    timing: Timing,
    redactor: Redactor,
) -> Traced:
    redactor = redactor.also(secrets_in([*change.was.resources, *change.now.resources]))
    redactor = redactor.also(change.was.secrets | change.now.secrets)
    comparison = past.comparison(commit)
    for side in (comparison.base, comparison.head):
        redactor = redactor.also(secrets_in_values(side.tree, [change.target]))
    link: Link = "changed_shortly_before" if timing.is_shortly_before(commit.date) else "last_changed_by"
    caveat = None
    if not git_agrees(suspect, change.now.resources):
        caveat = "What it wrote is not what is live."
    elif timing.is_too_late(commit.date):
        caveat = "The failure began before it."
    elif link == "last_changed_by":
        caveat = "Nothing shows that the failure began within a day of it."
    culprit = _culprit(commit, link if caveat else "caused_by", caveat, redactor)
    culprit.resource, steps = resource.resource.label, suspect.steps
    if steps:
        culprit.field = spell(steps)
        culprit.before, culprit.after = shown_change(resource.resource, steps, *_values(suspect, resource), redactor)
    comparison = past.comparison(commit)
    # A suspect may be a whole block, of which the commit changed one field.
    steps = next((each.steps for each in resource.fields if steps and each.steps[: len(steps)] == steps), steps)
    cause = Tracer(Edits(comparison), change).cause(resource, steps, is_important=True)
    snapshot = (comparison.head if cause.side == "head" else comparison.base).tree.snapshot
    culprit.path, culprit.line, culprit.line_commit = cause.path, cause.line, snapshot.commit
    if text := "".join(lines_or_empty(snapshot, cause.path)[cause.line - 1 : cause.line]):
        row = f"{'+' if cause.side == 'head' else '-'} {redactor.text(text)[:MAX_LINE_CHARS]}"
        source = f"{cause.path}:{cause.line} at {snapshot.commit[:7]}"
        culprit.evidence.append(EvidenceRef.record("file", source, row, redactor))
    return Traced(culprit, change, suspect, resource)


def _culprit(commit: Commit, link: Link, caveat: str | None, redactor: Redactor) -> Culprit:
    return Culprit(
        link=link,
        commit=commit.sha,
        subject=commit.subject,
        author=redactor.text(commit.author),
        at=commit.date,
        pull_request=pull_of(commit),
        caveat=caveat,
        evidence=[commit_evidence(commit, redactor)],
    )
