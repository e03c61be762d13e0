"""Runs a scenario: sets up what was there before, then plans, merges and applies its change, and asks its judge.

A scenario is data. `tests/benchmarks/scenarios/README.md` describes its keys.
"""

import json
import re
import subprocess
import time
from dataclasses import dataclass
from datetime import UTC, datetime

import httpx2
import yaml

from mergeops.apply import merged_plan
from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import dry_run
from mergeops.apps.comparison import Comparison
from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Endpoint
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.core.settings import Settings
from mergeops.flows.applying import baseline_of, execute_plan, run_at, verify_plan, with_investigation
from mergeops.flows.planning import draft_plan, reverting_actions
from mergeops.integrations.argocd.client import Application, application_ref
from mergeops.integrations.traefik.objects import API_VERSION
from mergeops.kube.cluster import Ref
from mergeops.kube.live import Live
from mergeops.kube.pods import is_ready, restarts_of
from mergeops.plans.ops import parse_actions
from mergeops.plans.receipt import Receipt
from mergeops.plans.way_back import revert_id
from mergeops.repo.commits import create_branch
from mergeops.secrets.redactor import Redactor
from tests.integrations.kubernetes.actions.repository import Repository
from tests.lab.cluster_fixtures import application, create
from tests.lab.crds import install_kind

APP = "apps/web"
TRAEFIK = "http://127.0.0.1:8000"
SET_UP_SECONDS = 180
REQUESTS = 20


def with_traefik(cluster, kubectl):
    for kind in ("IngressRoute", "IngressRouteTCP", "TraefikService", "Middleware"):
        install_kind(kubectl, API_VERSION, kind, f"{kind.lower()}s")
    return cluster.model_copy(update={"traefik": Endpoint(url="http://127.0.0.1:8001")})


@dataclass
class Outcome:
    """Its verdict is `refused`, a receipt's status, or `in part` for an `ok` with something unproven."""

    verdict: str
    why: str
    receipt: Receipt | None = None
    seconds: float = 0


class Stage:
    """One namespace, and one repository that Argo CD reads at `url`."""

    def __init__(self, cluster, kubectl, namespace, checkout, url, effects):
        self.kubectl, self.namespace, self.checkout, self.url, self.effects = kubectl, namespace, checkout, url, effects
        self.clusters, self.repository = Clusters({"lab": cluster}), Repository(checkout)
        self.scope = Scope({"lab": cluster}, self.clusters.reachable_reader, is_local=True)
        self.reader, self.applied = self.clusters.reader("lab"), []

    def load(self, text):
        """An app that Argo CD deploys has its Application's name."""
        scenario = yaml.safe_load(text.replace("NAMESPACE", self.namespace).replace("REPOSITORY", self.url))
        for action in scenario["actions"] if scenario.get("delivery", "").startswith("argocd") else ():
            if "app" in action:
                action["app"] = re.sub(r"^web\b", self.namespace, action["app"])
        return scenario

    def set_up(self, scenario):
        if scenario.get("live"):
            self.kubectl("apply", "--server-side", "-n", self.namespace, "-f", "-", stdin=scenario["live"])
        delivery = scenario.get("delivery")
        self.checkout.commit({"README.md": "Infrastructure\n", **scenario.get("files", {}), **self._wiring(delivery)})
        if delivery:
            self._deploy(delivery)
        for each in scenario.get("releases", ()):
            self._helm(each["name"], each["chart"], each.get("values", {}))
        for each in scenario.get("commits", ()):
            self.checkout.commit(each["files"])
            if each.get("deployed"):
                self._deploy(delivery)
        if scenario.get("starts_healthy", True):
            self._until(self._is_healthy)
        else:
            time.sleep(15)

    def change(self, actions, request=None, *, timeout, settle, plan_id=None):
        plan_id, before = plan_id or f"change-{len(self.applied)}-{time.time_ns()}", self.repository.catalog()
        try:
            typed = parse_actions(yaml.safe_dump(actions), "actions") if isinstance(actions[0], dict) else actions
            draft = draft_plan(Settings(), plan_id, request or "Make the change", typed, before, self.scope)
        except InputError as error:
            return Outcome("refused", str(error))
        if draft.plan.risk.denied:
            return Outcome("refused", " ".join(draft.plan.risk.reasons))
        tried = dry_run(draft.plan.steps, self.clusters, run_at(draft.plan, draft.catalog, lambda _: None))
        if objections := [each.detail for each in tried if each.status == "failed"]:
            return Outcome("refused", " ".join(objections))
        create_branch(draft.commit, draft.branch)
        self.checkout.git("merge", draft.branch)
        return self._apply(Comparison(before, self.repository.catalog()), draft.plan.path, timeout, settle)

    def revert(self, **times):
        """Plans and applies what mergeops proposes when the last change has failed."""
        plan, commit, _ = self.applied[-1]
        return self.change(reverting_actions(plan, commit), "Revert it", plan_id=revert_id(plan.id), **times)

    def investigation(self, receipt):
        plan, _, baseline = self.applied[-1]
        live, catalog = Live(self.scope.clusters), self.repository.catalog()
        return with_investigation(receipt, plan, baseline, live, catalog, Redactor()).investigation

    def clean_up(self, scenario):
        """Deletes what would outlive the namespace."""
        for each in filter(None, yaml.safe_load_all(scenario.get("live", ""))):
            if each["kind"] in ("PersistentVolume", "StorageClass"):
                self.kubectl("delete", each["kind"], each["metadata"]["name"], "--wait=false", "--ignore-not-found")

    def works(self, judge):
        return all(map(self.holds, judge))

    def holds(self, statement):
        """Whether one of a judge's statements is true."""
        if "route" in statement or "service" in statement:
            return self._answers(statement)
        if "pods" in statement:
            return self._pods_are(statement)
        kind, name = ("Pod", statement["pod"]) if "pod" in statement else ("PersistentVolumeClaim", statement["claim"])
        return dig(self.reader.get(Ref("v1", kind, name, self.namespace)), "status", "phase") == statement["phase"]

    def _apply(self, comparison, path, timeout, settle):
        landed, started = merged_plan.rederive(comparison, path, self.scope, datetime.now(UTC).date()), time.monotonic()
        plan, run = landed.derived, run_at(landed.derived, comparison.head, lambda _: None)
        baseline = baseline_of(landed, self.scope, self.clusters, run)
        self.applied.append((plan, run.commit, baseline))
        receipt = execute_plan(
            Receipt(plan_id=plan.id, status="ok"), plan, comparison, self.scope, self.clusters, run, self.effects
        )
        if receipt.status == "ok":
            receipt = verify_plan(receipt, plan, self.clusters, run, timeout, settle, baseline)
        verdict = "in part" if receipt.status == "ok" and not receipt.complete else receipt.status
        telling = (each for each in receipt.checks if each.status == ("skipped" if receipt.status == "ok" else verdict))
        why = " ".join(f"{each.name}: {each.detail}" for each in telling)
        return Outcome(verdict, why, receipt, time.monotonic() - started)

    def _wiring(self, delivery):
        if not delivery:
            return {}
        if not delivery.startswith("argocd"):
            app = {"name": "web", "environment": "staging", "path": APP, "namespace": self.namespace}
            return {".github/mergeops.yaml": yaml.safe_dump({"apps": [app | {"delivery": delivery}]})}
        body = application(self.namespace, self.url, APP, self.namespace)
        body["metadata"]["labels"] = {"environment": "staging"}
        if delivery == "argocd-auto":
            body["spec"]["syncPolicy"] = {"automated": {"prune": True}}
        return {"argocd/web.yaml": yaml.safe_dump(body)}

    def _deploy(self, delivery):
        folder = self.checkout.path / APP
        if delivery == "helm":
            self._helm("web", APP, {})
        elif delivery == "kubectl":
            how = "-k" if (folder / "kustomization.yaml").exists() else "-Rf"
            self.kubectl("apply", "--server-side", "--field-manager=mergeops", "-n", self.namespace, how, str(folder))
        else:
            self._sync(is_automatic=delivery == "argocd-auto")

    def _sync(self, *, is_automatic):
        commit, ref = self.checkout.git("rev-parse", "HEAD").strip(), application_ref(self.namespace, "argocd")
        create(self.kubectl, yaml.safe_load((self.checkout.path / "argocd/web.yaml").read_text()))
        patch = {"metadata": {"annotations": {"argocd.argoproj.io/refresh": "normal"}}}
        patch |= {} if is_automatic else {"operation": {"sync": {"revision": commit, "prune": True}}}
        self.kubectl("patch", "application", ref.name, "-n", "argocd", "--type=merge", "-p", json.dumps(patch))
        self._until(lambda: Application(self.reader.get(ref)).deployed == [commit])

    def _helm(self, release, chart, values):
        command = ["helm", "upgrade", "--install", release, self.checkout.path / chart, "-n", self.namespace, "-f", "-"]
        done = subprocess.run(command, input=json.dumps(values), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def _is_healthy(self):
        workloads = [each for kind in ("Deployment", "StatefulSet") for each in self.reader.list(kind, self.namespace)]
        return all(map(_is_rolled_out, workloads)) and all(
            is_ready(each) or each["status"]["phase"] == "Succeeded" for each in self.reader.list("Pod", self.namespace)
        )

    def _until(self, condition):
        deadline = time.monotonic() + SET_UP_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "the scenario could not be set up"
            time.sleep(0.5)

    def _answers(self, statement):
        headers = statement.get("headers", {})
        if "route" in statement:
            address, headers = TRAEFIK, {"Host": statement["route"], **headers}
        elif service := self.reader.get(Ref("v1", "Service", statement["service"], self.namespace)):
            address = f"http://{service['spec']['clusterIP']}:{statement['port']}"
        else:
            return False
        wanted = statement.get("status", 200)
        try:
            with httpx2.Client(trust_env=False, headers=headers, timeout=10) as client:
                answers = [client.get(address + statement.get("path", "/")) for _ in range(REQUESTS)]
        except httpx2.TransportError:
            return False
        statuses = wanted if isinstance(wanted, list) else [wanted]
        return all(each.status_code in statuses and str(statement.get("contains", "")) in each.text for each in answers)

    def _pods_are(self, statement):
        def pods():
            listed = self.reader.list("Pod", self.namespace, labels=statement["pods"])
            return [each for each in listed if not dig(each, "metadata", "deletionTimestamp")]

        if "succeeded" in statement:
            return sum(each["status"]["phase"] == "Succeeded" for each in pods()) >= statement["succeeded"]
        first = pods()
        time.sleep(15)
        last = pods()
        are_ready = all(len(each) == statement["ready"] and all(map(is_ready, each)) for each in (first, last))
        return are_ready and restarts_of(*first) == restarts_of(*last)


def _is_rolled_out(workload):
    status, wanted = workload.get("status", {}), workload["spec"]["replicas"]
    is_seen = status.get("observedGeneration") == workload["metadata"]["generation"]
    return is_seen and status.get("readyReplicas", 0) == status.get("replicas", 0) == wanted
