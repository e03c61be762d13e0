"""The coordinator. The cluster, Argo CD, Helm, git and monitoring are read side by side, and then joined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

import anyio

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.display import guarding
from mergeops.apps.target_history import TargetHistory
from mergeops.core.resources import dig
from mergeops.investigate.alerts import Observed, observe
from mergeops.investigate.cause import CheckedCause, Diagnosis
from mergeops.investigate.conclusion import concluded
from mergeops.investigate.culprit import Timing
from mergeops.investigate.delivery import Synced, read_argo_cd, read_helm
from mergeops.investigate.diagnose import diagnose
from mergeops.investigate.fix import Explained, explain
from mergeops.investigate.locate import targets_around, unexamined
from mergeops.investigate.result import Degraded, Finding, Investigation, Subject, TimelineEntry
from mergeops.investigate.steps import StepRunner
from mergeops.investigate.timeline import LiveEntries, commit_entries, ordered, worth_listing
from mergeops.investigate.traces import read_traces_and_logs
from mergeops.kube.live import Live
from mergeops.kube.objects import Object
from mergeops.kube.workloads import WORKLOAD_KINDS
from mergeops.repo.history import Commit
from mergeops.secrets.redactor import Redactor

GIT_SECONDS = 15
NO_CLUSTER = "No cluster may be read from here."


@dataclass
class _Gathered:
    """Each worker fills in one field, and reads none."""

    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    synced: Synced = field(default_factory=Synced)
    releases: list[Object] = field(default_factory=list)
    observed: Observed | None = None
    traced: Sequence[Finding] = ()
    commits: Sequence[Commit] = ()


async def investigate(
    subject: Subject,
    live: Live,
    catalog: Catalog | None,
    redactor: Redactor,
    *,
    pull_of: Callable[[str], int | None] | None = None,
) -> Investigation:
    """`pull_of` is asked for the PR of a culprit whose message names none."""
    steps = StepRunner()
    targets = targets_around(live, catalog, subject) if catalog and subject.app else []
    past = TargetHistory(catalog, targets[0]) if catalog and targets else None
    signals = await _gather(subject, live, past, steps, redactor)
    # A cause that was confirmed outranks one that was not, whoever found it.
    causes = sorted([*signals.diagnosis.causes, *signals.synced.causes], key=lambda each: each.doubt is not None)
    timeline = [*commit_entries(signals.commits, redactor), *_live_entries(subject, signals, redactor)]

    explained = Explained()
    if catalog and causes:
        timing = Timing.of(signals.diagnosis.objects, _names(causes[0]), timeline, datetime.now(UTC))
        work = partial(explain, live, catalog, subject, past, causes, timing, redactor)
        explained = await steps.read("The change behind it", work, GIT_SECONDS) or explained
        timeline += commit_entries([each for each in explained.commits if each not in signals.commits], redactor)
    if (culprit := explained.culprit) and pull_of and not culprit.pull_request:
        culprit.pull_request = await steps.read("GitHub", partial(pull_of, culprit.commit))

    degraded = [*signals.diagnosis.degraded, *sorted(steps.degraded, key=lambda each: each.source)]
    degraded += unexamined(past.catalog, past.target, subject) if past else []
    found = Investigation(
        target=subject,
        summary="",
        findings=[
            *(each.finding for each in causes),
            *(signals.observed.findings if signals.observed else ()),
            *signals.traced,
        ],
        culprit=culprit,
        timeline=ordered(timeline),
        ruled_out=[*signals.diagnosis.ruled_out, *signals.synced.ruled_out],
        degraded=[Degraded(source=each.source, reason=redactor.text(each.reason)) for each in dict.fromkeys(degraded)],
    )
    return concluded(found, next(iter(causes), None), explained.fix, signals.diagnosis)


async def _gather(
    subject: Subject, live: Live, past: TargetHistory | None, steps: StepRunner, redactor: Redactor
) -> _Gathered:
    signals, target = _Gathered(), past.target if past else None

    async def cluster() -> None:
        signals.diagnosis = await diagnose(reader, subject, redactor)

    async def argo_cd() -> None:
        signals.synced = await read_argo_cd(live, subject, target, steps, redactor)

    async def helm() -> None:
        signals.releases = await read_helm(reader.within(subject.namespace), subject, target, steps)

    async def alerts() -> None:
        signals.observed = await observe(live.cluster(subject.cluster), subject, steps, redactor)

    async def traces() -> None:
        signals.traced = await read_traces_and_logs(live.cluster(subject.cluster), subject, steps, redactor, reader)

    async def git(past: TargetHistory) -> None:
        signals.commits = await steps.read("Git history", lambda: past.commits) or ()

    workers = [cluster, argo_cd, helm, alerts, traces]
    if not subject.cluster:
        workers = []
        steps.degraded.append(Degraded(source="Kubernetes", reason=NO_CLUSTER))
    elif not (reader := live.reader(subject.cluster)).may_read(subject.namespace):
        workers = []
        reason = f"The namespace {subject.namespace} is outside this repository's scope."
        steps.degraded.append(Degraded(source="Kubernetes", reason=reason))
    async with anyio.create_task_group() as group:
        for worker in workers:
            group.start_soon(worker)
        if past:
            group.start_soon(git, past)
    return signals


def _live_entries(subject: Subject, signals: _Gathered, redactor: Redactor) -> list[TimelineEntry]:
    objects = signals.diagnosis.objects
    # A message may quote a secret from the spec of what it is about.
    about = {dig(each, "involvedObject", "uid") for each in objects}
    quoted = (each for each in objects if each["metadata"].get("uid") in about)
    redactor = guarding(redactor, *quoted, *(app.body for app in signals.synced.applications))
    entries = LiveEntries(subject.cluster, redactor)
    owned = {dig(each, "metadata", "annotations", "meta.helm.sh/release-name") for each in objects}
    releases = [
        each for each in signals.releases if not subject.workloads or each["metadata"]["labels"]["name"] in owned
    ]
    return [
        *(entry for app in signals.synced.applications for entry in entries.of_application(app)),
        *(entry for secret in releases for entry in entries.of_release(secret)),
        *(entry for body in worth_listing(objects) for entry in entries.of_object(body)),
        *(signals.observed.timeline if signals.observed else ()),
    ]


def _names(cause: CheckedCause) -> list[str]:
    return [each.name for each in cause.suspects if each.kind in WORKLOAD_KINDS]
