"""Which workload an alert or a series is about, going by the labels that the usual exporters set."""

import re
from collections.abc import Mapping, Sequence

from mergeops.core.caching import cached_property
from mergeops.core.errors import MergeopsError
from mergeops.core.severity import Severity
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import NAMESPACE_NAME, OBJECT_NAME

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
MAX_ALERTS_RESOLVED = 20
MAX_WORKLOADS = 5
# Each of these is made by a controller of the kinds beside it, if by any.
MADE_BY = {"Pod": ("ReplicaSet", "StatefulSet", "DaemonSet", "Job"), "ReplicaSet": ("Deployment",), "Job": ("CronJob",)}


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


def workloads_named(reader: Reader, namespace: str, alerts: Sequence[Mapping[str, str]]) -> tuple[list[str], list[str]]:
    """Each as `Kind/name`; and what was left out, in sentences."""
    finder, found, gaps = _Finder(reader, namespace), list[str](), []
    try:
        for labels in alerts[:MAX_ALERTS_RESOLVED]:
            if (workload := finder.workload(labels)) and workload not in found:
                found.append(workload)
    except MergeopsError as error:
        gaps.append(f"I could not look up which workload it is about. {error}")
    if len(found) > MAX_WORKLOADS or (found and len(alerts) > MAX_ALERTS_RESOLVED):
        gaps.append(f"I investigated only {', '.join(found[:MAX_WORKLOADS])}. The alerts may name more.")
    return found[:MAX_WORKLOADS], gaps


class _Finder:
    def __init__(self, reader: Reader, namespace: str) -> None:
        self._reader, self._namespace = reader, namespace

    def workload(self, labels: Mapping[str, str]) -> str | None:
        if (named := named_workload(labels)) and OBJECT_NAME.fullmatch(named.partition("/")[2]):
            return named
        pod = labels.get("pod", "")
        if OBJECT_NAME.fullmatch(pod) and (owner := self._top_owner("Pod", pod) or self._former_owner(pod)):
            return owner
        names = filter(None, map(labels.get, NAME_LABELS))
        return next((each for name in names for each in self._workloads if each.partition("/")[2] == name), None)

    def _top_owner(self, kind: str, name: str) -> str | None:
        if kind not in MADE_BY:
            return f"{kind}/{name}"
        if not (found := self._reader.get_named(kind, name, self._namespace)):
            return None
        owner = next(
            (each for each in found["metadata"].get("ownerReferences", ()) if each["kind"] in MADE_BY[kind]), None
        )
        return self._top_owner(owner["kind"], owner["name"]) if owner else f"{kind}/{name}"

    def _former_owner(self, pod: str) -> str | None:
        """A pod that has been replaced still bears its workload's name."""
        return next((each for each in self._workloads if re.fullmatch(pods_pattern([each]), pod)), None)

    @cached_property
    def _workloads(self) -> list[str]:
        lists = {kind: self._reader.list(kind, self._namespace, whole=False) for kind in KIND_LABELS.values()}
        return [f"{kind}/{each['metadata']['name']}" for kind, found in lists.items() for each in found]
