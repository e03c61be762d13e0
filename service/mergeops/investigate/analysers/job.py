"""A Job that has given up. If its pods show why, this is only the effect."""

from collections.abc import Iterator

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SYMPTOM, Blame, Cause
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import sentence
from mergeops.kube.objects import condition, has_condition, title_of
from mergeops.kube.pod_specs import spec_path


def analyse(signals: Signals) -> Iterator[Cause]:
    for workload in signals.workloads:
        for job in (each for each in workload.makers if each["kind"] == "Job" and has_condition(each, "Failed")):
            failed, fact = condition(job, "Failed"), facts.in_condition(job, "Failed")
            title = title_of(job) + (f", the last run of {workload.title}," if job is not workload.body else "")
            if failed.get("reason") == "DeadlineExceeded":
                message = (
                    f"{title} was stopped at its activeDeadlineSeconds of {dig(job, 'spec', 'activeDeadlineSeconds')}."
                )
                deadline = Blame(workload.body, (*spec_path(workload.body)[:-2], "activeDeadlineSeconds"))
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
