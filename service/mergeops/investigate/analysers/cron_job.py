"""A CronJob that starts no more runs, because one never ends."""

from collections.abc import Iterator
from datetime import timedelta

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, Blame, Cause
from mergeops.investigate.signals.signals import Signals
from mergeops.kube.objects import created, last_seen, moment, title_of
from mergeops.kube.workloads import is_finished

# Skipping a run now and then is what Forbid is for.
SHORTEST_OVERRUN = timedelta(hours=1)
TIMES_THE_USUAL = 3


def analyse(signals: Signals) -> Iterator[Cause]:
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
                    [Blame(workload.body, ("spec", "concurrencyPolicy"))],
                    events=skips[:1],
                    confidence=INFERRED,
                    follows=[workload.title],
                    effect="later runs are skipped",
                )
