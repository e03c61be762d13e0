"""Whether a change came at the right time to explain a failure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from mergeops.core.resources import dig
from mergeops.investigate.result import TimelineEntry
from mergeops.kube.objects import Object, condition

SHORTLY = timedelta(hours=24)
# Git's clock is not the cluster's.
CLOCK_SKEW = timedelta(seconds=5)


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
        pods = [each for each in pods if not dig(each, "metadata", "deletionTimestamp")]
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
