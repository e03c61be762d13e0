"""Finds the workloads that alerts' labels name."""

import re
from collections.abc import Mapping, Sequence

from mergeops.core.caching import cached_property
from mergeops.core.errors import MergeopsError
from mergeops.investigate.alert_labels import KIND_LABELS, NAME_LABELS, named_workload, pods_pattern
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import OBJECT_NAME

MAX_ALERTS_RESOLVED = 20
MAX_WORKLOADS = 5
# Each of these is made by a controller of the kinds beside it, if by any.
MADE_BY = {"Pod": ("ReplicaSet", "StatefulSet", "DaemonSet", "Job"), "ReplicaSet": ("Deployment",), "Job": ("CronJob",)}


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
