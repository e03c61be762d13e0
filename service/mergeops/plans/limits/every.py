"""Every limit. A new one is a function and a line here."""

from mergeops.plans.limits import (
    muting,
    opentelemetry,
    prometheus_monitors,
    prometheus_rules,
    rollout_analyses,
    rollout_references,
    rollout_traffic,
    traefik_backends,
    traefik_traffic,
)
from mergeops.plans.limits.limit import Limit

LIMITS: list[Limit] = [
    opentelemetry.invalid_pipelines,
    opentelemetry.restarting_pods,
    opentelemetry.without_effect,
    prometheus_monitors.unmatched_services,
    prometheus_monitors.dropped_labels,
    prometheus_rules.unsound_rules,
    muting.silences_by_other_means,
    muting.muting_configs,
    rollout_analyses.raw_counters,
    rollout_references.missing_references,
    rollout_references.early_handover,
    rollout_references.contested_replicas,
    rollout_traffic.large_steps,
    rollout_traffic.large_promotions,
    rollout_traffic.lost_pauses,
    traefik_backends.unusable_weights,
    traefik_backends.missing_backends,
    traefik_backends.lost_access_controls,
    traefik_traffic.large_shifts,
    traefik_traffic.heavy_mirroring,
    traefik_traffic.tcp_routes,
]
