"""A live Rollout of Argo Rollouts: where it is, and what it waits for."""

from dataclasses import dataclass
from typing import Any

from mergeops.kube.cluster import Ref
from mergeops.kube.objects import Object

API_VERSION = "argoproj.io/v1alpha1"
HASH_LABEL = "rollouts-pod-template-hash"
REVISION = "rollout.argoproj.io/revision"
STEP_PAUSE, BLUE_GREEN_PAUSE, INCONCLUSIVE = "CanaryPauseStep", "BlueGreenPause", "InconclusiveAnalysisRun"
ANALYSES = (
    ("canary", "currentStepAnalysisRunStatus"),
    ("canary", "currentBackgroundAnalysisRunStatus"),
    ("blueGreen", "prePromotionAnalysisRunStatus"),
    ("blueGreen", "postPromotionAnalysisRunStatus"),
)


def rollout_ref(name: str, namespace: str | None) -> Ref:
    return Ref(API_VERSION, "Rollout", name, namespace)


def is_manual_pause(step: Object) -> bool:
    return step.get("pause") is not None and step["pause"].get("duration") is None


@dataclass(frozen=True)
class Rollout:
    body: Object

    @property
    def ref(self) -> Ref:
        return rollout_ref(self.body["metadata"]["name"], self.body["metadata"].get("namespace"))

    @property
    def spec(self) -> Object:
        return self.body.get("spec") or {}

    @property
    def status(self) -> Object:
        return self.body.get("status") or {}

    @property
    def revision(self) -> str | None:
        return (self.body["metadata"].get("annotations") or {}).get(REVISION)

    @property
    def replicas(self) -> int:
        return int(self.spec.get("replicas", 1))

    @property
    def pod_hash(self) -> str:
        return str(self.status.get("currentPodHash", ""))

    @property
    def stable_hash(self) -> str:
        return str(self.status.get("stableRS", ""))

    @property
    def workload(self) -> Ref | None:
        """What holds its pod template, if it does not itself."""
        named = self.spec.get("workloadRef")
        return Ref(named.get("apiVersion"), named.get("kind"), named.get("name"), self.ref.namespace) if named else None

    @property
    def is_blue_green(self) -> bool:
        return "blueGreen" in self.spec.get("strategy", {})

    @property
    def strategy(self) -> Object:
        return self.spec.get("strategy", {}).get("blueGreen" if self.is_blue_green else "canary") or {}

    @property
    def steps(self) -> list[Object]:
        return self.strategy.get("steps") or []

    @property
    def index(self) -> int:
        return int(self.status.get("currentStepIndex", 0))

    @property
    def phase(self) -> str:
        """What is stored is stale until the controller has caught up."""
        return str(self.status.get("phase", "Progressing")) if self.is_observed else "Progressing"

    @property
    def is_observed(self) -> bool:
        """A patch of the status leaves the generation alone, so each kind of it has its own sign."""
        status = self.status
        is_unpausing = status.get("controllerPause") and not self.pauses
        is_turning = bool(status.get("abort")) != bool(status.get("abortedAt"))
        is_skipping = status.get("promoteFull") and self.pauses
        is_current = str(status.get("observedGeneration")) == str(self.body["metadata"].get("generation"))
        return is_current and not (is_unpausing or is_turning or is_skipping)

    @property
    def is_updating(self) -> bool:
        return bool(self.stable_hash) and self.stable_hash != self.pod_hash

    @property
    def is_aborted(self) -> bool:
        return bool(self.status.get("abort"))

    @property
    def is_held(self) -> bool:
        """Someone paused it, as opposed to a step."""
        return bool(self.spec.get("paused"))

    @property
    def pauses(self) -> list[str]:
        return [each["reason"] for each in self.status.get("pauseConditions") or ()]

    @property
    def is_at_planned_pause(self) -> bool:
        return self.phase == "Paused" and self.pauses in ([STEP_PAUSE], [BLUE_GREEN_PAUSE])

    @property
    def analyses(self) -> list[Object]:
        """The name, status and message of each current AnalysisRun."""
        return [run for strategy, key in ANALYSES if (run := self.status.get(strategy, {}).get(key))]

    @property
    def is_step_inconclusive(self) -> bool:
        run = self.status.get("canary", {}).get("currentStepAnalysisRunStatus", {})
        return run.get("status") == "Inconclusive" and INCONCLUSIVE in self.pauses

    @property
    def weight(self) -> int:
        """The percentage of traffic that is meant for the newest revision now."""
        if self.is_aborted:
            return 0
        if self.is_blue_green:
            return 100 if self.status.get("blueGreen", {}).get("activeSelector") == self.pod_hash else 0
        return self.weight_at(self.index) if self.is_updating else 100

    def weight_at(self, index: int) -> int:
        if index >= len(self.steps):
            return 100
        weights = [each["setWeight"] for each in self.steps[: index + 1] if "setWeight" in each]
        return self.as_percent(weights[-1]) if weights else 0

    def as_percent(self, weight: int) -> int:
        """Rounded up, so that nothing above a limit looks within it."""
        return -(-100 * weight // int(self.strategy.get("trafficRouting", {}).get("maxTrafficWeight") or 100))

    @property
    def position(self) -> str:
        """Steps are counted from 1, for people."""
        at = f"step {self.index + 1} of {len(self.steps)}, " if self.index < len(self.steps) else ""
        return f"{at}{self.weight}%"

    @property
    def waits_for(self) -> str:
        message = self.status.get("message", "")
        if not self.is_observed:
            return "Its controller has not seen the last change yet."
        if self.phase == "Degraded":
            return f"It is {'aborted' if self.is_aborted else 'degraded'}: {message}"
        if self.is_held:
            return "Someone paused it, and it waits to be resumed."
        if INCONCLUSIVE in self.pauses:
            return "Its analysis was inconclusive, so it waits to be promoted or aborted."
        if self.pauses:
            return self._pause()
        if running := [each["name"] for each in self.analyses if each["status"] in ("Pending", "Running")]:
            return f"It waits for the analysis {', '.join(running)}."
        return "It is fully rolled out." if self.phase == "Healthy" else f"It is progressing: {message}"

    def _pause(self) -> str:
        duration: Any
        if self.is_blue_green:
            duration = self.strategy.get("autoPromotionEnabled", True) and self.strategy.get("autoPromotionSeconds")
        else:
            duration = next((each.get("pause", {}).get("duration") for each in self.steps[self.index :]), None)
        since = f"It has been paused at {self.position} since {self.status['pauseConditions'][0].get('startTime')}"
        if not duration:
            return f"{since}, and waits to be promoted."
        return f"{since}, and goes on by itself after {duration}{'s' if str(duration).isdigit() else ''}."
