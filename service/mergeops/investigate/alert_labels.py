"""Which workload an alert or a series is about, going by the labels that the usual exporters set."""

import re
from collections.abc import Mapping, Sequence

from mergeops.core.severity import Severity
from mergeops.kube.discovery import NAMESPACE_NAME

KIND_LABELS = {
    "deployment": "Deployment",
    "statefulset": "StatefulSet",
    "daemonset": "DaemonSet",
    "cronjob": "CronJob",
    "job_name": "Job",
}
NAME_LABELS = ("workload", "app", "app_kubernetes_io_name", "horizontalpodautoscaler", "service")
SEVERITIES: dict[str, Severity] = {"critical": "critical", "page": "critical", "error": "high", "high": "high"}
NOT_A_PROBLEM = ("none", "info")
# Generated names have no vowels, which tells the pods of `api` from those of `api-cache`.
GENERATED = "[bcdfghjklmnpqrstvwxz2456789]"
POD_SUFFIX = f"-(?:[0-9]+|(?:(?:{GENERATED}{{6,10}}|[0-9]+)-)?{GENERATED}{{5}})"
MAX_NAME_PREFIX = 58


def namespace_of(labels: Mapping[str, str]) -> str | None:
    """Prometheus renames a series' own label where the exporter's namespace would overwrite it."""
    name = labels.get("exported_namespace") or labels.get("namespace", "")
    return name if NAMESPACE_NAME.fullmatch(name) else None


def named_workload(labels: Mapping[str, str]) -> str | None:
    """`Kind/name`. It outranks `pod`, which on kube-state-metrics' workload series is the exporter's own."""
    return next((f"{kind}/{labels[label]}" for label, kind in KIND_LABELS.items() if labels.get(label)), None)


def pods_pattern(workloads: Sequence[str]) -> str:
    """Matches the names of their pods, past and present, in Python and in PromQL."""
    patterns = []
    for name in (each.rpartition("/")[2] for each in workloads):
        patterns.append(f"{re.escape(name)}(?:{POD_SUFFIX})?")
        if len(name) > MAX_NAME_PREFIX - len("-0123456789-"):
            # Kubernetes cuts a long prefix short before it adds the random part.
            patterns.append(f"{re.escape(name[:MAX_NAME_PREFIX])}-?{GENERATED}{{5,15}}")
    return "|".join(patterns)


def is_about(labels: Mapping[str, str], workloads: Sequence[str]) -> bool:
    names = {each.rpartition("/")[2] for each in workloads}
    if named := named_workload(labels):
        kind, _, name = named.partition("/")
        return name in names or (kind == "Job" and re.sub(r"-\d+$", "", name) in names)
    if re.fullmatch(pods_pattern(workloads), labels.get("pod", "")):
        return True
    return any(labels.get(label) in names for label in NAME_LABELS)


def severity_of(labels: Mapping[str, str]) -> Severity | None:
    """None for an alert that only informs."""
    said = labels.get("severity", "").lower()
    return None if said in NOT_A_PROBLEM else SEVERITIES.get(said, "medium")
