"""Jobs that have failed, and CronJobs that start no more of them."""

from collections.abc import Iterator
from datetime import timedelta

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SYMPTOM, Cause, FaultyField
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import sentence
from mergeops.kube.objects import condition, created, has_condition, last_seen, moment, title_of
from mergeops.kube.pod_specs import spec_path
from mergeops.kube.workloads import is_finished

# Skipping a run now and then is what Forbid is for.
SHORTEST_OVERRUN = timedelta(hours=1)
TIMES_THE_USUAL = 3


def failed_job(signals: Signals) -> Iterator[Cause]:
    """A Job that has given up. If its pods show why, this is only the effect."""
    for workload in signals.workloads:
        for job in (each for each in workload.makers if each["kind"] == "Job" and has_condition(each, "Failed")):
            failed, fact = condition(job, "Failed"), facts.in_condition(job, "Failed")
            title = title_of(job) + (f", the last run of {workload.title}," if job is not workload.body else "")
            if failed.get("reason") == "DeadlineExceeded":
                message = (
                    f"{title} was stopped at its activeDeadlineSeconds of {dig(job, 'spec', 'activeDeadlineSeconds')}."
                )
                deadline = FaultyField(workload.body, (*spec_path(workload.body)[:-2], "activeDeadlineSeconds"))
                yield Cause("job-failed", workload.title, message, [fact], [deadline], confidence=INFERRED)
            else:
                yield Cause(
                    "job-failed",
                    workload.title,
                    f"{title} failed, and no pod is left to show why: {sentence(failed.get('message'))}",
                    [fact],
                    confidence=SYMPTOM,
                    follows=[workload.title],
                    effect=f"{title_of(job)} has failed",
                )


def blocked_cron_job(signals: Signals) -> Iterator[Cause]:
    """A CronJob that starts no more runs, because one never ends."""
    for workload in (each for each in signals.workloads if each.kind == "CronJob"):
        ends = ((each, dig(each, "status", "completionTime")) for each in workload.children)
        overrun = max([SHORTEST_OVERRUN, *(TIMES_THE_USUAL * (moment(end) - created(job)) for job, end in ends if end)])
        for job in (
            each for each in workload.makers if not is_finished(each) and signals.now - created(each) > overrun
        ):
            skips = [
                each for each in signals.events(workload.body, "JobAlreadyActive") if last_seen(each) > created(job)
            ]
            if skips:
                yield Cause(
                    "cron-job-blocked",
                    workload.title,
                    f"{workload.title} skips its runs: {title_of(job)} has been running since "
                    f"{created(job):%Y-%m-%d %H:%M} UTC, and its concurrencyPolicy is Forbid.",
                    [facts.that(job, "has not finished", lambda fresh: not is_finished(fresh), ("status",))],
                    [FaultyField(workload.body, ("spec", "concurrencyPolicy"))],
                    events=skips[:1],
                    confidence=INFERRED,
                    follows=[workload.title],
                    effect="later runs are skipped",
                )
