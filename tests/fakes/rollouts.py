"""The Argo Rollouts controller, written from its source, for one namespace of a real API server.

It makes real ReplicaSets. An analysis measures nothing, and ends as `outcome` says. Timed pauses never run out.
"""

import hashlib
import json
import math
import threading
from copy import deepcopy
from datetime import UTC, datetime

from mergeops.apps.merge_patch import patch_between
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Ref

API = "argoproj.io/v1alpha1"
HASH = "rollouts-pod-template-hash"
REVISION = "rollout.argoproj.io/revision"
STEP_RUN = "currentStepAnalysisRunStatus"
VALUES = {"Successful": "[0.001]", "Failed": "[0.25]", "Inconclusive": "[]"}


class FakeRollouts:
    def __init__(self, admin, namespace):
        self.admin, self.namespace, self.outcome = admin, namespace, "Successful"
        self._stop, self._error = threading.Event(), None
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()
        if self._error:
            raise self._error

    def _run(self):
        try:
            while not self._stop.wait(0.2):
                for body in self.admin.select(API, "Rollout", self.namespace, {}):
                    try:
                        _Pass(self, body).reconcile()
                    except ApiError as error:
                        if error.status != 409:
                            raise
        except Exception as error:
            self._error = error


class _InvalidSpecError(Exception):
    pass


def _now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


class _Pass:
    def __init__(self, controller, body):
        self.controller, self.admin, self.body = controller, controller.admin, body
        self.name, self.spec, self.status = body["metadata"]["name"], body["spec"], deepcopy(body.get("status", {}))
        self.replicas, self.is_canary = self.spec.get("replicas", 1), "canary" in self.spec["strategy"]
        (self.strategy,) = self.spec["strategy"].values()
        self.steps = self.strategy.get("steps", [])
        self.owner = {"apiVersion": API, "kind": "Rollout", "name": self.name, "uid": body["metadata"]["uid"]}

    def ref(self, api_version, kind, name):
        return Ref(api_version, kind, name, self.controller.namespace)

    def needed(self, api_version, kind, name):
        if found := self.admin.get(self.ref(api_version, kind, name)):
            return found
        raise _InvalidSpecError(f'{kind} "{name}" not found')

    def reconcile(self):
        try:
            self.resolve()
            self.adopt_revision()
            self.honour_requests()
            (self.canary if self.is_canary else self.blue_green)()
            phase, message = self.phase()
            self.scale_down_workload(phase)
        except _InvalidSpecError as error:
            phase, message = "Degraded", f"InvalidSpec: {error}"
        self.status |= {"phase": phase, "message": message}
        self.status["observedGeneration"] = str(self.body["metadata"]["generation"])
        if patch := patch_between(self.body.get("status", {}), self.status):
            version = {"resourceVersion": self.body["metadata"]["resourceVersion"]}
            ref = self.ref(API, "Rollout", self.name)
            self.admin.patch_status(ref, {"metadata": version, "status": patch}, dry_run=False)

    def resolve(self):
        self.workload = None
        if named := self.spec.get("workloadRef"):
            if self.spec.get("template"):
                raise _InvalidSpecError("template must be empty for workload reference rollout")
            self.workload = self.needed(named["apiVersion"], named["kind"], named["name"])
            self.status["workloadObservedGeneration"] = str(self.workload["metadata"]["generation"])
        self.template = (self.workload or self.body)["spec"]["template"]
        self.services = {
            key: self.needed("v1", "Service", name) for key, name in self.strategy.items() if key.endswith("Service")
        }
        for service in self.services.values():
            selector = {key: each for key, each in service["spec"]["selector"].items() if key != HASH}
            if not selector.items() <= self.template["metadata"]["labels"].items():
                raise _InvalidSpecError(f"Service {service['metadata']['name']} has unmatch label in rollout")
        if "trafficRouting" in self.strategy and len(self.services) < 2:
            raise _InvalidSpecError("Canary service and Stable service must to be set to use Traffic Routing")

    def adopt_revision(self):
        self.hash = _digest(self.template)
        found = self.admin.select("apps/v1", "ReplicaSet", self.controller.namespace, {})
        own = (each for each in found if each["metadata"]["ownerReferences"][0]["uid"] == self.owner["uid"])
        self.sets = {each["metadata"]["labels"][HASH]: each for each in own}
        if self.hash not in self.sets:
            self.create_replica_set()
        if (self.hash, _digest(self.steps)) != (self.status.get("currentPodHash"), self.status.get("currentStepHash")):
            for key in ("abort", "abortedAt", "pauseConditions", "controllerPause", "promoteFull", "canary"):
                self.status.pop(key, None)
            self.status |= {"currentPodHash": self.hash, "currentStepHash": _digest(self.steps)}
            self.status.setdefault("stableRS", self.hash)
            self.status["currentStepIndex"] = len(self.steps) if self.status["stableRS"] == self.hash else 0
        self.stable = self.status["stableRS"]
        self.status["availableReplicas"] = sum(map(self.available, self.sets))

    def create_replica_set(self):
        labels, revision = self.template["metadata"]["labels"] | {HASH: self.hash}, {REVISION: str(len(self.sets) + 1)}
        template = self.template | {"metadata": self.template["metadata"] | {"labels": labels}}
        metadata = {"name": f"{self.name}-{self.hash}", "labels": labels, "annotations": revision}
        metadata["ownerReferences"] = [self.owner | {"controller": True}]
        spec = {"replicas": 0, "selector": {"matchLabels": labels}, "template": template}
        self.sets[self.hash] = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": metadata, "spec": spec}
        self.admin.create(self.ref("apps/v1", "ReplicaSet", metadata["name"]), self.sets[self.hash], dry_run=False)
        self.admin.patch(self.ref(API, "Rollout", self.name), {"metadata": {"annotations": revision}}, dry_run=False)

    def honour_requests(self):
        status = self.status
        if status.get("promoteFull"):
            self.unpause()
            status |= {"abort": False, "currentStepIndex": len(self.steps)}
        if status.get("abort"):
            self.unpause()
            status.setdefault("abortedAt", _now())
            status["currentStepIndex"] = 0
            status.get("canary", {}).pop(STEP_RUN, None)
        else:
            status.pop("abortedAt", None)
        reasons = [each["reason"] for each in status.get("pauseConditions", [])]
        self.is_halted = self.spec.get("paused") or "InconclusiveAnalysisRun" in reasons

    def canary(self):
        index, is_aborted = self.status["currentStepIndex"], self.status.get("abort")
        weights = [0, *(each["setWeight"] for each in self.steps[: index + 1] if "setWeight" in each)]
        weight = 0 if is_aborted else 100 if index == len(self.steps) else weights[-1]
        new = math.ceil(self.replicas * weight / 100)
        old = self.replicas if "trafficRouting" in self.strategy else self.replicas - self.replicas * weight // 100
        if not self.scaled({self.stable: old, self.hash: new}):
            return
        self.select(stableService=self.stable, canaryService=self.stable if is_aborted else self.hash)
        self.route(0 if self.hash == self.stable else weight)
        if is_aborted:
            return
        if index == len(self.steps):
            self.complete()
        elif self.is_step_done(self.steps[index]):
            self.status["currentStepIndex"] += 1
        elif "analysis" not in self.steps[index]:
            self.status.get("canary", {}).pop(STEP_RUN, None)

    def is_step_done(self, step):
        if "pause" in step:
            return self.has_waited("CanaryPauseStep")
        if "analysis" not in step:
            return True
        canary, outcome = self.status.setdefault("canary", {}), self.controller.outcome
        if STEP_RUN not in canary:
            canary[STEP_RUN] = {"name": self.analyse(step["analysis"], outcome), "status": outcome}
        elif canary[STEP_RUN]["status"] == "Successful":
            return canary.pop(STEP_RUN)
        if canary[STEP_RUN]["status"] == "Inconclusive":
            self.pause("InconclusiveAnalysisRun")
        elif canary[STEP_RUN]["status"] == "Failed":
            self.status |= {"abort": True, "abortedAt": _now()}
        return False

    def analyse(self, analysis, outcome):
        template = self.needed(API, "AnalysisTemplate", analysis["templates"][0]["templateName"])["spec"]
        given = {each["name"] for each in analysis.get("args", [])}
        if missing := [each for each in template.get("args", []) if each["name"] not in given]:
            raise _InvalidSpecError(f"args.{missing[0]['name']} was not resolved")
        measured = {
            "phase": outcome,
            "measurements": [{"phase": outcome, "value": VALUES[outcome]}],
            outcome.lower(): 1,
        }
        name = f"{self.name}-{self.hash}-{self.body['metadata']['resourceVersion']}"
        run = {
            "apiVersion": API,
            "kind": "AnalysisRun",
            "metadata": {"name": name, "labels": {HASH: self.hash}, "ownerReferences": [self.owner]},
            "spec": {"metrics": template["metrics"]},
            "status": {
                "phase": outcome,
                "metricResults": [{"name": m["name"]} | measured for m in template["metrics"]],
            },
        }
        self.admin.apply(self.ref(API, "AnalysisRun", name), run, dry_run=False)
        return name

    def blue_green(self):
        if not self.scaled({self.stable: self.replicas, self.hash: self.replicas}):
            return
        self.select(previewService=self.hash)
        skips = self.hash == self.stable or self.status.get("promoteFull")
        is_due = skips or self.strategy.get("autoPromotionEnabled", True)
        active = self.hash if not self.status.get("abort") and (is_due or self.has_waited("BlueGreenPause")) else None
        self.select(activeService=active or self.stable)
        self.status["blueGreen"] = {"activeSelector": active or self.stable, "previewSelector": self.hash}
        if active:
            self.complete()

    def has_waited(self, reason):
        """Only a pause that it set itself, and that someone has since cleared, is over."""
        if self.status.get("controllerPause") and not self.status.get("pauseConditions"):
            self.unpause()
            return True
        self.pause(reason)
        return False

    def pause(self, reason):
        self.status.setdefault("pauseConditions", [{"reason": reason, "startTime": _now()}])
        self.status["controllerPause"] = True

    def unpause(self):
        self.status.pop("pauseConditions", None)
        self.status.pop("controllerPause", None)

    def complete(self):
        self.status["stableRS"] = self.hash
        self.status.pop("promoteFull", None)

    def available(self, pod_hash):
        return self.sets[pod_hash].get("status", {}).get("availableReplicas", 0)

    def scaled(self, wanted):
        if self.is_halted:
            return False
        for pod_hash, each in self.sets.items():
            if each["spec"]["replicas"] != (count := wanted.get(pod_hash, 0)):
                ref = self.ref("apps/v1", "ReplicaSet", each["metadata"]["name"])
                self.admin.patch(ref, {"spec": {"replicas": count}}, dry_run=False)
        return all(self.available(each) == wanted.get(each, 0) for each in self.sets)

    def select(self, **hashes):
        for key, pod_hash in hashes.items():
            if key in self.services and self.services[key]["spec"]["selector"].get(HASH) != pod_hash:
                patch = {"spec": {"selector": {HASH: pod_hash}}}
                self.admin.patch(self.ref("v1", "Service", self.strategy[key]), patch, dry_run=False)

    def route(self, weight):
        if "trafficRouting" in self.strategy:
            name = self.strategy["trafficRouting"]["traefik"]["weightedTraefikServiceName"]
            ref = self.ref("traefik.io/v1alpha1", "TraefikService", name)
            old = self.needed(*ref[:3])["spec"]["weighted"]["services"]
            wanted = {self.strategy["stableService"]: 100 - weight, self.strategy["canaryService"]: weight}
            if wanted.keys() != {each["name"] for each in old}:
                raise _InvalidSpecError("traefik canary service was not found")
            if (new := [each | {"weight": wanted[each["name"]]} for each in old]) != old:
                self.admin.patch(ref, {"spec": {"weighted": {"services": new}}}, dry_run=False)
            weights = {"canary": {"weight": weight}, "stable": {"weight": 100 - weight}}
            self.status.setdefault("canary", {})["weights"] = weights

    def phase(self):
        if self.status.get("abort"):
            return "Degraded", f"RolloutAborted: Rollout aborted update to revision {len(self.sets)}"
        if self.spec.get("paused"):
            return "Paused", "manually paused"
        for each in self.status.get("pauseConditions", []):
            return "Paused", each["reason"]
        if self.available(self.hash) < self.replicas:
            return "Progressing", "more replicas need to be updated"
        if self.status["stableRS"] != self.hash:
            return "Progressing", "waiting for all steps to complete"
        return "Healthy", ""

    def scale_down_workload(self, phase):
        is_asked = self.spec.get("workloadRef", {}).get("scaleDown") == "onsuccess"
        if is_asked and phase == "Healthy" and len(self.sets) == 1 and self.workload["spec"]["replicas"]:
            ref = self.ref("apps/v1", "Deployment", self.workload["metadata"]["name"])
            self.admin.patch(ref, {"spec": {"replicas": 0}}, dry_run=False)
