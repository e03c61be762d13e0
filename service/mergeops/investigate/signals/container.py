"""A container of one pod: what it was told to be, and how it fares."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from mergeops.apps.fields import Selector, Steps
from mergeops.core.resources import dig
from mergeops.kube.objects import Object, created, each_at, moment
from mergeops.kube.pods import last_exit

STATUS_LISTS = {"initContainers": "initContainerStatuses", "containers": "containerStatuses"}
# The kubelet forgets a container's crashes once it has run this long.
STABLE_AFTER = timedelta(minutes=10)
# Longer runs than that are a loop too, if they are all about as long.
LONGEST_LOOP = timedelta(hours=2)
ROUNDS_OF_A_LONG_LOOP = 5
CRASH_MARGIN = timedelta(seconds=10)


@dataclass(frozen=True)
class Container:
    pod: Object
    group: str
    spec: Object
    status: Object

    @classmethod
    def all_of(cls, pod: Object) -> list[Self]:
        statuses = {each["name"]: each for key in STATUS_LISTS.values() for each in each_at(pod, "status", key)}
        return [
            cls(pod, group, spec, statuses.get(spec["name"], {}))
            for group in STATUS_LISTS
            for spec in each_at(pod, "spec", group)
        ]

    @property
    def name(self) -> str:
        return str(self.spec["name"])

    @property
    def steps(self) -> Steps:
        """From the pod's spec."""
        return self.group, Selector("name", self.name)

    @property
    def command(self) -> str:
        return " ".join([*each_at(self.spec, "command"), *each_at(self.spec, "args")])

    @property
    def is_init(self) -> bool:
        """A sidecar is listed among them, but runs on."""
        return self.group == "initContainers" and self.spec.get("restartPolicy") != "Always"

    @property
    def is_ready(self) -> bool:
        return bool(self.status.get("ready"))

    @property
    def restarts(self) -> int:
        return int(self.status.get("restartCount", 0))

    @property
    def waiting_reason(self) -> str:
        return dig(self.status, "state", "waiting", "reason") or ""

    @property
    def waiting_message(self) -> str:
        return dig(self.status, "state", "waiting", "message") or ""

    @property
    def is_running(self) -> bool:
        return "running" in self.status.get("state", {})

    @property
    def has_ended(self) -> bool:
        return "terminated" in self.status.get("state", {})

    @property
    def last_exit(self) -> Object:
        return last_exit(self.status)

    @property
    def last_run(self) -> timedelta:
        return moment(self.last_exit.get("finishedAt")) - moment(self.last_exit.get("startedAt"))

    def running_for(self, now: datetime) -> timedelta:
        return now - moment(dig(self.status, "state", "running", "startedAt")) if self.is_running else timedelta()

    def has_recovered(self, now: datetime) -> bool:
        """A crash loop passes through Running, so that alone is no recovery: it must outlive the run that failed."""
        if self.is_running:
            proof = min(2 * self.last_run + CRASH_MARGIN, LONGEST_LOOP if self._is_in_long_loop(now) else STABLE_AFTER)
            return not self.last_exit or self.running_for(now) > proof
        return self.has_ended and not self.last_exit.get("exitCode") and not self._must_run_on

    def is_crashing(self, now: datetime) -> bool:
        if self.waiting_reason:
            return self.waiting_reason in ("CrashLoopBackOff", "RunContainerError")
        if not self.last_exit or self.has_recovered(now):
            return False
        if self.has_ended:
            # The kubelet stops a sidecar when its pod is done.
            is_stopped = (
                self.group == "initContainers" and not self.is_init and dig(self.pod, "status", "phase") == "Failed"
            )
            return not is_stopped
        is_repeated = self.last_run < STABLE_AFTER and (self.restarts > 1 or not self.is_ready)
        return is_repeated or self._is_in_long_loop(now) or self.last_exit.get("reason") == "OOMKilled"

    def is_failing(self, now: datetime) -> bool:
        return self.is_crashing(now) or not (self.is_ready or self.has_ended)

    def _is_in_long_loop(self, now: datetime) -> bool:
        if self.restarts < ROUNDS_OF_A_LONG_LOOP or not STABLE_AFTER <= self.last_run < LONGEST_LOOP:
            return False
        return (now - created(self.pod)) / self.restarts < 2 * self.last_run

    @property
    def _must_run_on(self) -> bool:
        return not self.is_init and dig(self.pod, "spec", "restartPolicy") == "Always"
