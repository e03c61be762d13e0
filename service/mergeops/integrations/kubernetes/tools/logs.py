"""Reads the logs of a pod, or of the pods of a workload that most need looking at."""

from itertools import chain
from typing import Self

from pydantic import Field, model_validator

from mergeops.apps.display import guarding
from mergeops.contracts.output import MAX_CHARS, MAX_LINE_CHARS, Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import dig
from mergeops.core.text import shortened
from mergeops.integrations.kubernetes.tools.listing import ObjectSurvey
from mergeops.integrations.kubernetes.tools.objects import built_in_name, find, label_of
from mergeops.integrations.kubernetes.tools.problems import failing_container, pod_problem
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import LOG_IS_GONE, MAX_LOG_BYTES, Reader
from mergeops.kube.objects import Object, created, each_at, is_owned_by, name_of
from mergeops.kube.pod_specs import CONTAINER_LISTS
from mergeops.kube.pods import container_statuses
from mergeops.kube.selectors import selector_text
from mergeops.secrets.redactor import Redactor

MAX_PODS = 3
MAX_LINES = 2000
# Room for the headings of every pod's log.
LOG_CHARS = MAX_CHARS - 3000


class NoLogError(MergeopsError):
    pass


class GetLogs(ClusterTool):
    """The end of a container's log. Give one of `pod`, `workload` and `labels`. Of several pods it reads three,
    failing ones first."""

    name = "get_logs"
    narrow_hint = "Ask for one `pod`, or for fewer `lines`."
    namespace: str
    pod: str | None = None
    workload: str | None = None
    """KIND/NAME, such as `deployment/api`, `job/migrate`, `cronjob/backup` or `service/api`."""
    labels: str | None = None
    """A label selector."""
    container: str | None = None
    """By default the one that is failing, or else the pod's main one."""
    previous: bool = False
    """The run before the last restart, which is where a crash shows."""
    containing: list[str] = Field([], max_length=10)
    """Only lines that hold any of these texts, in any case. The last 2,000 lines are searched."""
    lines: int = Field(100, ge=1, le=MAX_LINES)
    since_minutes: int | None = Field(None, ge=1, le=100_000)

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if sum(map(bool, (self.pod, self.workload, self.labels))) != 1:
            raise ValueError("Give exactly one of `pod`, `workload` and `labels`.")
        return self

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        pods = self._pods(reader, output)
        for pod in pods:
            container, redactor = self._container(pod), guarding(workspace.main.redactor, pod)
            others = ", ".join(name for name in _container_names(pod) if name != container)
            try:
                run, text = self._log(reader, pod, container)
                text = self._excerpt(text, redactor, LOG_CHARS // len(pods))
            except (ApiError, NoLogError) as error:
                run, text = "", f"There is no log to read: {error}"
            output.evidence("log", f"{reader.name}: {label_of(pod)}, container {container}{run}", text)
            if others and not self.container:
                output.say(f"Its other containers: {others}")

    def _pods(self, reader: Reader, output: Output) -> list[Object]:
        selector = self.labels
        if not selector:
            kind, _, name = (self.workload or f"pod/{self.pod}").rpartition("/")
            if not (owner := find(reader, reader.kind(kind or "deployment"), name, self.namespace, output)):
                return []
            if built_in_name(owner) == "Pod":
                return [owner]
            selector = _selector(_latest_job(reader, owner) if built_in_name(owner) == "CronJob" else owner)
        survey = ObjectSurvey(reader.list("Pod", self.namespace, labels=selector), MAX_PODS)
        if len(survey.kept) < survey.total or not survey.total:
            output.evidence("object", f"{reader.name}: pods in {self.namespace} ({selector})", survey.summary)
        return survey.kept

    def _container(self, pod: Object) -> str:
        names = _container_names(pod)
        if self.container and self.container not in names:
            raise InputError(f"{label_of(pod)} has no container {self.container}. It has: {', '.join(names)}")
        restarted = (each for each in container_statuses(pod) if self.previous and each.get("restartCount"))
        suspect = failing_container(pod) or next(restarted, {})
        usual = dig(pod, "metadata", "annotations", "kubectl.kubernetes.io/default-container")
        return str(self.container or suspect.get("name") or (usual if usual in names else names[0]))

    def _log(self, reader: Reader, pod: Object, container: str) -> tuple[str, str]:
        """Which run it is of, and its text."""
        if not dig(pod, "spec", "nodeName"):
            raise NoLogError(f"the pod is on no node. {pod_problem(pod)}")
        run, text = ", previous run" if self.previous else "", self._tail(reader, pod, container, self.previous)
        if self.previous and text.startswith(LOG_IS_GONE):
            # Until a crashed container is started again, the crash is in its current log.
            run, text = ", its last run (the one before is gone)", self._tail(reader, pod, container, False)
        if text.startswith(LOG_IS_GONE):
            raise NoLogError("the node has removed it.")
        return run, text

    def _tail(self, reader: Reader, pod: Object, container: str, previous: bool) -> str:
        lines, since = MAX_LINES if self.containing else self.lines, self.since_minutes and 60 * self.since_minutes
        while True:
            text = reader.logs(
                self.namespace, name_of(pod), container, previous=previous, lines=lines, since_seconds=since
            )
            if len(text.encode()) < MAX_LOG_BYTES or lines == 1:
                return text
            # The size limit cuts off the newest lines, which matter most.
            lines = max(1, min(lines, text.count("\n")) * 3 // 4)

    def _excerpt(self, text: str, redactor: Redactor, room: int) -> str:
        # Redacted before it is searched, or a search would confirm a guess at a secret.
        read = redactor.text(text).splitlines()
        wanted = [each.lower() for each in self.containing]
        matching = [line for line in read if not wanted or any(each in line.lower() for each in wanted)]
        kept: list[str] = []
        for line in reversed(matching[-self.lines :]):
            line = shortened(line, 2 * MAX_LINE_CHARS)
            if (room := room - len(line) - 1) < 0:
                break
            kept.append(line)
        found = f"{len(matching):,} of the last {len(read):,} lines match" if wanted else f"lines read: {len(read):,}"
        shown = f"; the last {len(kept):,} are shown" if len(kept) < len(matching) else ""
        return "\n".join(chain([f"({found}{shown})"], reversed(kept)))


def _container_names(pod: Object) -> list[str]:
    return [each["name"] for key in CONTAINER_LISTS for each in each_at(pod, "spec", key)]


def _latest_job(reader: Reader, cron_job: Object) -> Object:
    jobs = reader.list("Job", cron_job["metadata"]["namespace"])
    own = (each for each in jobs if is_owned_by(each, cron_job))
    if not (latest := max(own, key=created, default=None)):
        raise InputError(f"{label_of(cron_job)} has no Job left to read.")
    return latest


def _selector(workload: Object) -> str:
    selector = dig(workload, "spec", "selector")
    is_plain = built_in_name(workload) in ("Service", "ReplicationController")
    if not (text := selector_text({"matchLabels": selector} if is_plain else selector)):
        raise InputError(f"{label_of(workload)} selects no pods. Give `pod` or `labels`.")
    return text
