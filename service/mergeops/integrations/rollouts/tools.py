"""The Argo Rollouts tools: where each Rollout stands, what it waits for, and what its analyses measured."""

from abc import abstractmethod
from collections.abc import Iterator

from pydantic import Field

from mergeops.apps.display import guarding, shown_object
from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.objects import age, find, place
from mergeops.integrations.rollouts.client import API_VERSION, HASH_LABEL, REVISION, Rollout
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, each_at, is_owned_by

WORST_FIRST = {"Degraded": 0, "Paused": 1, "Progressing": 2}
SERVICES = ("stableService", "canaryService", "activeService", "previewService")

MAX_MEASUREMENTS = 10
COUNTS = ("successful", "failed", "inconclusive", "error")
CONDITIONS = ("successCondition", "failureCondition", "failureLimit")


class RolloutTool(ClusterTool):
    rollout: str
    namespace: str | None = None

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        if body := find(reader, reader.kind("Rollout", API_VERSION), self.rollout, self.namespace, output):
            self.show(Rollout(body), reader, workspace, output)

    @abstractmethod
    def show(self, rollout: Rollout, reader: Reader, workspace: Workspace, output: Output) -> None: ...


def _owned_by(rollout: Rollout, reader: Reader, api_version: str, kind: str) -> Iterator[Object]:
    found = reader.list(reader.kind(kind, api_version), rollout.ref.namespace)
    return (each for each in found if is_owned_by(each, rollout.body))


class ListRollouts(ClusterTool):
    """Argo Rollouts, with the phase, step and weight of each. Those in trouble come first."""

    name = "rollouts_list"
    namespace: str | None = None

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        found = map(Rollout, reader.list(reader.kind("Rollout", API_VERSION), self.namespace))
        rows = (
            (each.ref.namespace, each.ref.name, _strategy(each), each.phase, each.position, _available(each))
            for each in sorted(found, key=lambda each: WORST_FIRST.get(each.phase, len(WORST_FIRST)))
        )
        text = table(("NAMESPACE", "NAME", "STRATEGY", "PHASE", "NEWEST REVISION AT", "AVAILABLE"), rows)
        output.evidence("object", f"{reader.name}: Rollouts in {place(reader, self.namespace)}", text)


class GetRollout(RolloutTool):
    """One Rollout: why it waits, its steps, its weights, and the image and pods of each revision."""

    name = "rollouts_status"

    def show(self, rollout: Rollout, reader: Reader, workspace: Workspace, output: Output) -> None:
        sets = [each for each in _owned_by(rollout, reader, "apps/v1", "ReplicaSet") if _matters(each, rollout)]
        lines = [
            f"{rollout.phase}, {_strategy(rollout)}, {_available(rollout)} available. {rollout.waits_for}",
            *_weights(rollout, sets),
            *(f"{key}: {name}" for key in SERVICES if (name := rollout.strategy.get(key))),
            *([f"Its pod template is that of {rollout.workload}."] if rollout.workload else []),
            *(f"Analysis {each['name']}: {each['status']}. {each.get('message', '')}" for each in rollout.analyses),
            *([table(("STEP", "DOES", "STATE"), _steps(rollout))] if rollout.steps else []),
            table(("REVISION", "HASH", "ROLE", "AVAILABLE", "IMAGES"), (_revision(each, rollout) for each in sets)),
        ]
        output.evidence("object", f"{reader.name}: {rollout.ref}", "\n".join(lines))


def _strategy(rollout: Rollout) -> str:
    routers = [key for key, each in rollout.strategy.get("trafficRouting", {}).items() if isinstance(each, dict)]
    return "blue-green" if rollout.is_blue_green else " through ".join(["canary", *routers])


def _available(rollout: Rollout) -> str:
    return f"{rollout.status.get('availableReplicas', 0)}/{rollout.replicas}"


def _weights(rollout: Rollout, sets: list[Object]) -> Iterator[str]:
    if not rollout.is_updating:
        return
    yield f"Weight wanted for the new revision: {rollout.weight}%"
    available = {_hash(each): dig(each, "status", "availableReplicas") or 0 for each in sets}
    if (routed := dig(rollout.status, "canary", "weights", "canary", "weight")) is not None:
        yield f"Weight set in the router: {rollout.as_percent(routed)}%"
    elif not rollout.is_blue_green and (total := sum(available.values())):
        new = available.get(rollout.pod_hash, 0)
        yield f"Actual weight, by available pods: {round(100 * new / total)}% ({new} of {total})"


def _steps(rollout: Rollout) -> Iterator[tuple[int, str, str]]:
    for at, step in enumerate(rollout.steps):
        state = "done" if at < rollout.index else "current" if at == rollout.index else "to come"
        yield at + 1, _does(step, rollout), "aborted" if rollout.is_aborted else state


def _does(step: Object, rollout: Rollout) -> str:
    if "setWeight" in step:
        return f"set the weight to {rollout.as_percent(step['setWeight'])}%"
    if "pause" in step:
        duration = dig(step, "pause", "duration")
        return "pause until promoted" if duration is None else f"pause for {duration}"
    templates = (str(dig(each, "templateName")) for each in each_at(step, "analysis", "templates"))
    return " ".join([*step, ", ".join(templates)])


def _hash(replica_set: Object) -> str:
    return str(dig(replica_set, "metadata", "labels", HASH_LABEL))


def _matters(replica_set: Object, rollout: Rollout) -> bool:
    return bool(dig(replica_set, "spec", "replicas")) or _hash(replica_set) in (rollout.pod_hash, rollout.stable_hash)


def _revision(replica_set: Object, rollout: Rollout) -> tuple[object, ...]:
    role = {rollout.pod_hash: "new", rollout.stable_hash: "stable"}.get(_hash(replica_set), "old")
    pods = f"{dig(replica_set, 'status', 'availableReplicas') or 0}/{dig(replica_set, 'spec', 'replicas')}"
    images = ", ".join(each["image"] for each in each_at(replica_set, "spec", "template", "spec", "containers"))
    return dig(replica_set, "metadata", "annotations", REVISION), _hash(replica_set), role, pods, images


class GetAnalysis(RolloutTool):
    """A Rollout's latest AnalysisRuns: each metric's query, conditions and measurements."""

    name = "rollouts_analysis"
    narrow_hint = "Ask for fewer `runs`."
    runs: int = Field(default=3, ge=1, le=10)

    def show(self, rollout: Rollout, reader: Reader, workspace: Workspace, output: Output) -> None:
        found = _owned_by(rollout, reader, API_VERSION, "AnalysisRun")
        runs = sorted(found, key=lambda each: each["metadata"]["creationTimestamp"], reverse=True)
        if not runs:
            output.evidence("object", f"{reader.name}: AnalysisRuns of {rollout.ref}", "None.")
        for run in runs[: self.runs]:
            source = f"{reader.name}: AnalysisRun/{run['metadata']['name']} in {rollout.ref.namespace}"
            shown = shown_object(run, guarding(workspace.main.redactor, run))
            output.evidence("metric", source, "\n".join(_lines(shown, rollout)))
        if len(runs) > self.runs:
            output.say(f"Older runs that are not shown: {len(runs) - self.runs}.")


def _lines(run: Object, rollout: Rollout) -> Iterator[str]:
    pod_hash = dig(run, "metadata", "labels", HASH_LABEL)
    revision = f"{'the newest' if pod_hash == rollout.pod_hash else 'an earlier'} revision ({pod_hash})"
    started = f"started {age(run['metadata']['creationTimestamp'])} ago"
    yield f"{dig(run, 'status', 'phase') or 'Pending'}, {started} for {revision}. {dig(run, 'status', 'message') or ''}"
    results = {dig(each, "name"): each for each in each_at(run, "status", "metricResults")}
    for metric in each_at(run, "spec", "metrics"):
        result = results.get(metric["name"], {})
        counts = ", ".join(f"{result[key]} {key}" for key in COUNTS if result.get(key)) or "nothing measured yet"
        yield f"Metric {metric['name']}: {result.get('phase', 'Pending')} ({counts})"
        # The rest of a provider may hold credentials.
        for provider, settings in metric.get("provider", {}).items():
            query = dig(result, "metadata", "ResolvedPrometheusQuery") or dig(settings, "query")
            yield f"{provider} query: {query}" if query else f"provider: {provider}"
        yield from (f"{key}: {metric[key]}" for key in CONDITIONS if key in metric)
        if measured := each_at(result, "measurements")[-MAX_MEASUREMENTS:]:
            rows = ([each.get(key) for key in ("startedAt", "phase", "value", "message")] for each in measured)
            yield table(("AT", "PHASE", "VALUE", "MESSAGE"), rows)
