"""The graph of reads in one namespace. Each step waits only for the data that it reads.

    Deployments, StatefulSets, … → ReplicaSets, ControllerRevisions, Jobs → Pods → events, logs, ConfigMaps, Secrets
    Services, EndpointSlices, Ingresses, NetworkPolicies, claims, autoscalers, budgets, quotas

What lies outside the namespace is handed off to the coordinator.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

import anyio
from anyio.abc import TaskGroup

from mergeops.apps.display import guarding
from mergeops.core.errors import MergeopsError
from mergeops.core.resources import dig
from mergeops.investigate.result import Degraded, Subject
from mergeops.investigate.signals import handoff
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.handoff import follow_ups
from mergeops.investigate.signals.query import Query, Reads
from mergeops.investigate.signals.references import held_up, references
from mergeops.investigate.signals.signals import ContainerLog, Signals, WorkloadName
from mergeops.investigate.signals.workload import Workload, stand_in_for_controller
from mergeops.investigate.steps import StepRunner
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import LOG_IS_GONE, Reader
from mergeops.kube.kinds import built_in_kind
from mergeops.kube.objects import Object, controller_of, name_of, uid_of
from mergeops.kube.selectors import selector_text
from mergeops.kube.workloads import WORKLOAD_KINDS, lacks_pods
from mergeops.secrets.redactor import Redactor

SURROUNDING_KINDS = (
    "Service",
    "EndpointSlice",
    "Ingress",
    "NetworkPolicy",
    "PersistentVolumeClaim",
    "HorizontalPodAutoscaler",
    "PodDisruptionBudget",
    "ResourceQuota",
)
MAX_CLOSER_LOOKS = 50
MAX_LOGS_PER_WORKLOAD = 3
CHILD_KINDS = {"StatefulSet": "ControllerRevision", "DaemonSet": "ControllerRevision", "CronJob": "Job", "Job": None}
LOG_LINES = 60
MAX_LINE_CHARS = 300


class Worker:
    """Its reader sees one namespace. All that it changes is its own."""

    def __init__(
        self,
        reader: Reader,
        subject: Subject,
        redactor: Redactor,
        hand_off: Callable[[handoff.Handoff], None],
        at_once: int,
    ) -> None:
        self.steps = StepRunner(at_once)
        self._reader, self._redactor, self._hand_off = reader, redactor, hand_off
        self._namespace, self._names = subject.namespace, tuple(map(WorkloadName.parse, subject.workloads))
        self._reads = Reads(reader, self.steps)
        self._now = datetime.now(UTC)
        self._followed: set[str] = set()
        self._workloads: list[Workload] = []
        self._troubled = 0
        self._logs: dict[tuple[str, str], ContainerLog] = {}

    async def collect(self) -> Signals:
        custom_kinds = {each.kind for each in self._names if each.kind and not built_in_kind(each.kind)}
        async with anyio.create_task_group() as tasks:
            for kind in (*WORKLOAD_KINDS, *custom_kinds):
                tasks.start_soon(self._find_workloads, tasks, kind)
            for name in [each.name for each in self._names if each.kind in ("", "Pod")] if self._names else [""]:
                tasks.start_soon(self._find_pods, tasks, name)
            for kind in SURROUNDING_KINDS:
                tasks.start_soon(self._read_surroundings, tasks, kind)
        workloads = sorted(self._workloads, key=lambda each: each.title)
        return Signals(self._namespace, self._names, self._now, workloads, self._reads.found, self._logs)

    async def _find_workloads(self, tasks: TaskGroup, kind: str) -> None:
        for body in await self._reads.read(Query(kind, self._namespace)):
            is_part = controller_of(body).get("kind") in WORKLOAD_KINDS
            if any(each.fits(body) for each in self._names) if self._names else not is_part:
                self._follow_once(tasks, body)

    async def _find_pods(self, tasks: TaskGroup, name: str) -> None:
        """A pod stands for its workload, if it has one."""
        for pod in await self._reads.read(Query("Pod", self._namespace, name)):
            top = await self._reads.top_owner(pod)
            if name:
                self._follow_once(tasks, top or pod)
            elif top:
                self._follow_once(tasks, top if top["kind"] in WORKLOAD_KINDS else stand_in_for_controller(top) or top)

    def _follow_once(self, tasks: TaskGroup, body: Object) -> None:
        if uid_of(body) not in self._followed:
            self._followed.add(uid_of(body))
            tasks.start_soon(self._follow, tasks, body)

    async def _follow(self, tasks: TaskGroup, body: Object) -> None:
        children, pods = ([], [body]) if body["kind"] == "Pod" else await self._descendants(tasks, body)
        workload = Workload(body, children, pods, self._now)
        self._workloads.append(workload)
        for request in handoff.nodes_for(workload):
            self._hand_off(request)
        if self._names or dig(body, "spec", "concurrencyPolicy") == "Forbid":
            tasks.start_soon(self._reads.read, Query.events_of(body))
        if workload.is_troubled:
            self._look_closer(tasks, workload)

    async def _descendants(self, tasks: TaskGroup, body: Object) -> tuple[list[Object], list[Object]]:
        # For a whole namespace, one list of each kind serves every workload.
        labels = selector_text(dig(body, "spec", "selector") or {}) if self._names else ""
        pods = Query("Pod", self._namespace, labels="job-name" if body["kind"] == "CronJob" and self._names else labels)
        # Only telling whose they are has to wait for their owners.
        tasks.start_soon(self._reads.read, pods)
        children = []
        if kind := CHILD_KINDS.get(body["kind"], "ReplicaSet"):
            query = Query(kind, self._namespace, labels=labels)
            children = await self._reads.owned(query, [body])
            if self._reads.found[query] is None and (selector := selector_text(dig(body, "spec", "selector") or {})):
                # With the chain of owners broken, the selector still finds the pods.
                return [], await self._reads.read(Query("Pod", self._namespace, labels=selector))
        return children, await self._reads.owned(pods, [body, *children])

    def _look_closer(self, tasks: TaskGroup, workload: Workload) -> None:
        self._troubled += 1
        if self._troubled > MAX_CLOSER_LOOKS:
            self._note_the_limit("Events and logs of each failing workload")
            return
        for body in (workload.body, *workload.makers, *workload.sampled_pods):
            tasks.start_soon(self._reads.read, Query.events_of(body))
        with_logs = [each for each in workload.failing_containers if each.is_running or each.last_exit]
        for container in with_logs[:MAX_LOGS_PER_WORKLOAD]:
            tasks.start_soon(self._read_log, container)
        if any(map(lacks_pods, workload.makers)):
            tasks.start_soon(self._reads.read, Query("ServiceAccount", self._namespace))
        for pod in workload.sampled_pods:
            for each in references(pod["spec"]):
                if held_up(pod, each):
                    tasks.start_soon(self._reads.read_or_its_neighbours, Query(each.kind, self._namespace, each.name))

    async def _read_log(self, container: Container) -> None:
        pod, has_crashed = name_of(container.pod), container.is_crashing(self._now)
        source = f"Log of {container.name} of Pod/{pod} in {self._namespace}"
        redactor = guarding(self._redactor, container.pod)
        text = await self.steps.read(
            source, lambda: read_log(self._reader, container, redactor, has_crashed=has_crashed)
        )
        if text is not None:
            self._logs[pod, container.name] = ContainerLog(source, text)

    async def _read_surroundings(self, tasks: TaskGroup, kind: str) -> None:
        found = await self._reads.read(Query(kind, self._namespace))
        wanted = list(dict.fromkeys(each for body in found for each in follow_ups(body)))
        if len(wanted) > MAX_CLOSER_LOOKS:
            self._note_the_limit(f"What each {kind} refers to")
        for each in wanted[:MAX_CLOSER_LOOKS]:
            if isinstance(each, Query):
                tasks.start_soon(self._reads.read, each)
            else:
                self._hand_off(each)

    def _note_the_limit(self, source: str) -> None:
        self.steps.degraded.append(Degraded(source=source, reason=f"Only the first {MAX_CLOSER_LOOKS} were read."))


def read_log(reader: Reader, container: Container, redactor: Redactor, *, has_crashed: bool) -> str:
    """Of the run that crashed, or else of the current one."""

    def read(previous: bool) -> str:
        namespace = container.pod["metadata"]["namespace"]
        text = reader.logs(namespace, name_of(container.pod), container.name, previous=previous, lines=LOG_LINES)
        if text.startswith(LOG_IS_GONE):
            raise ApiError(404, "The node no longer has this log.")
        # A secret that was cut in two would not be recognised.
        return "\n".join(line[:MAX_LINE_CHARS] for line in redactor.text(text).splitlines()[-LOG_LINES:])

    if has_crashed and not container.has_ended:
        with suppress(MergeopsError):
            return read(previous=True)
    return read(previous=False)
