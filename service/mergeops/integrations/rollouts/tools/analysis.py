"""A Rollout's AnalysisRuns, and what each measured."""

from collections.abc import Iterator

from pydantic import Field

from mergeops.apps.display import guarding, shown_object
from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.objects import age, each_at
from mergeops.integrations.rollouts.client import API_VERSION, HASH_LABEL, Rollout
from mergeops.integrations.rollouts.tools.rollout_tool import RolloutTool, owned_by
from mergeops.kube.cluster import Object, Reader

MAX_MEASUREMENTS = 10
COUNTS = ("successful", "failed", "inconclusive", "error")
CONDITIONS = ("successCondition", "failureCondition", "failureLimit")


class GetAnalysis(RolloutTool):
    """A Rollout's latest AnalysisRuns: each metric's query, conditions and measurements."""

    name = "rollouts_analysis"
    narrow_hint = "Ask for fewer `runs`."
    runs: int = Field(default=3, ge=1, le=10)

    def show(self, rollout: Rollout, reader: Reader, workspace: Workspace, output: Output) -> None:
        found = owned_by(rollout, reader, API_VERSION, "AnalysisRun")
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
