"""An analyser is a pure function that takes the signals and yields the causes of one kind of failure.

They are grouped by where a workload gets stuck: admission, scheduling, creation of its containers, crashes, probes,
and traffic. To add one, write it beside its like and list it in `ANALYSERS`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from mergeops.investigate.analysers import (
    admission,
    autoscaler,
    crash_settings,
    crashes,
    creation,
    disruption_budget,
    ingress,
    jobs,
    network_policies,
    node_pressure,
    not_found,
    probes,
    scheduling,
    services,
    stalled,
    volume_claim,
)
from mergeops.investigate.cause import Cause
from mergeops.investigate.result import Degraded
from mergeops.investigate.signals.signals import Signals

Analyser = Callable[[Signals], Iterable[Cause | Degraded]]

# Where two explain the same container, or the same pod, the earlier is the more specific.
ANALYSERS: list[Analyser] = [
    not_found.names_not_found,
    admission.missing_service_account,
    admission.quota_exceeded,
    admission.admission_refused,
    volume_claim.unusable_claim,
    scheduling.no_matching_node,
    scheduling.untolerated_taints,
    scheduling.insufficient_resources,
    scheduling.other_conflict,
    node_pressure.node_trouble,
    stalled.outdated_pod,
    creation.image_not_pulled,
    creation.missing_config,
    crashes.out_of_memory,
    creation.container_refused,
    crash_settings.bad_command,
    network_policies.dns_blocked,
    probes.wrong_probe_port,
    probes.probe_failure,
    crash_settings.service_link,
    crash_settings.file_access,
    crashes.crash_loop,
    crashes.unfinished_init_container,
    jobs.failed_job,
    jobs.blocked_cron_job,
    stalled.not_ready,
    stalled.stuck_deletion,
    stalled.stuck_rollout,
    services.wrong_selector,
    services.wrong_target_port,
    services.missing_external_name,
    ingress.missing_backend,
    network_policies.service_blocked,
    autoscaler.failing_autoscaler,
    disruption_budget.blocking_budget,
]


@dataclass
class Analysis:
    causes: list[Cause] = field(default_factory=list)
    unjudged: list[Degraded] = field(default_factory=list)


def analyse(signals: Signals) -> Analysis:
    analysis = Analysis()
    for found in (each for analyser in ANALYSERS for each in analyser(signals)):
        if isinstance(found, Cause):
            analysis.causes.append(found)
        else:
            analysis.unjudged.append(found)
    explained = {each.about for each in analysis.causes}
    for workload in signals.workloads:
        if workload.is_troubled and workload.title not in explained:
            reason = "Not all of its pods are ready, and nothing shows a fault yet. They may still be starting."
            analysis.unjudged.append(Degraded(source=workload.title, reason=reason))
    return analysis
