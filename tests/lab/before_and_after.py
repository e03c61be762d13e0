"""Holds a plan to its word: compares the live objects before and after its apply with the changes that it showed.

It reads the cluster as the admin, and takes nothing from the code that predicts a write.
"""

import json
import re
from contextlib import contextmanager
from functools import cache

from mergeops.apps.diff import diff_values
from mergeops.apps.fields import spell
from mergeops.core.clusters import Cluster, Identity
from mergeops.core.resources import dig
from mergeops.core.text import REDACTED
from mergeops.kube.cluster import Reader
from mergeops.kube.quantities import quantity
from tests.lab.cluster_fixtures import lab_state

BUILT_IN_KINDS = """
    ConfigMap Secret Service ServiceAccount PersistentVolumeClaim Pod Deployment StatefulSet DaemonSet Job CronJob
    Ingress NetworkPolicy PodDisruptionBudget HorizontalPodAutoscaler Role RoleBinding
""".split()  # noqa: SIM905
# The server's bookkeeping, and the marks by which deployers know their objects.
NO_CHANGE = re.compile(
    r"(status|operation)\b.*|metadata\.(resourceVersion|generation|managedFields|finalizers|deletion).*"
    r"|metadata\.(annotations|labels)\W+(mergeops/|meta\.helm\.sh/|argocd\.argoproj\.io/(tracking-id|refresh)"
    r"|kubectl\.kubernetes\.io/last-applied|(deployment\.kubernetes|rollout\.argoproj)\.io/revision"
    r"|app\.kubernetes\.io/managed-by).*"
)
# What these ops change is their very description, so a plan names only the object.
SAID_BY_THE_STEP = {
    "kubernetes.restart": r"spec\.template\.metadata\.annotations\[\"kubectl\.kubernetes\.io/restartedAt\"\]",
    "kubernetes.cordon": r"spec\.(unschedulable|taints.*)",
    "kubernetes.uncordon": r"spec\.(unschedulable|taints.*)",
    "kubernetes.drain": r"spec\.(unschedulable|taints.*)",
    "rollouts.abort": r"spec\.paused",
    "rollouts.pause": r"spec\.paused",
    "rollouts.promote": r"spec\.paused",
}
# The Rollouts controller steers these to follow a Rollout's steps, and to take over from a migrated Deployment.
STEERED_BY_A_ROLLOUT = {
    "Service": r"spec\.selector\.rollouts-pod-template-hash",
    "TraefikService": r"spec\.weighted\.services\[.*\]\.weight",
    "Deployment": r"spec\.replicas",
}


@contextmanager
def nothing_more_than(plan, namespace):
    """`plan` is the content of a plan file."""
    before = _snapshot(plan, namespace)
    yield
    unshown = list(unshown_changes(plan, before, _snapshot(plan, namespace)))
    assert not unshown, f"The plan {plan['id']} did not show: {unshown}"


def unshown_changes(plan, before, after):
    said = [SAID_BY_THE_STEP[each["op"]] for each in plan["actions"] if each["op"] in SAID_BY_THE_STEP]
    steered = STEERED_BY_A_ROLLOUT if any(each["op"].startswith("rollouts.") for each in plan["actions"]) else {}
    for key in before | after:
        old, new = before.get(key), after.get(key)
        shown = [each for each in plan["changes"] if _is_about(each, *key)]
        kinds = {each["change"] for each in shown}
        if not old or not new or old["metadata"]["uid"] != new["metadata"]["uid"]:
            if ("added" if new else "removed") not in kinds:
                yield f"{key} is {'added' if new else 'removed'}"
        elif "added" not in kinds:
            fields = [field for each in shown for field in each["fields"]]
            for real in diff_values(old, new):
                path = spell(real.steps)
                is_said = shown and any(re.fullmatch(each, path) for each in said)
                is_said = is_said or re.fullmatch(steered.get(key[0], ""), path)
                if not (NO_CHANGE.fullmatch(path) or is_said or any(_shows(each, real) for each in fields)):
                    yield f"{key} {path}: {real.before!r} -> {real.after!r}"


def _is_about(change, kind, namespace, name):
    is_named = name == change["name"] or re.fullmatch(rf"{re.escape(change['name'])}-\w{{10}}", name)
    return change["kind"] == kind and is_named and namespace in (change["namespace"], None)


def _shows(field, real):
    """A block that comes or goes takes the server's defaults inside it along."""
    path = spell(real.steps)
    if field["path"] != path:
        blocks = [field.get("block"), real.block and spell(real.block.steps)]
        return any(each and path.startswith(each) and field["path"].startswith(each) for each in blocks)
    if field.get("diff") or field.get("meaning") or REDACTED in json.dumps([field["before"], field["after"]]):
        return True
    return _is_same(field["after"], real.after)


def _is_same(shown, real):
    """A field that is taken out may fall back to its default."""
    return shown in (None, real) or (not shown and not real) or quantity(shown) == quantity(real) is not None


def _snapshot(plan, namespace):
    """The namespace's objects, its Applications, and the plan's nodes. Not what controllers make of them."""
    admin, found = _admin(), []
    for kind in _namespaced_kinds():
        found += admin.list(kind, namespace)
    for kind in ("Application", "AppProject"):
        found += (each for each in admin.list(kind, "argocd") if namespace in json.dumps(each["spec"]))
    found += filter(None, (admin.get_named("Node", each["name"]) for each in plan["changes"] if each["kind"] == "Node"))
    return {
        (each["kind"], each["metadata"].get("namespace"), each["metadata"]["name"]): each
        for each in found
        if not _is_made_by_a_controller(each) and not each["metadata"].get("deletionTimestamp")
    }


def _is_made_by_a_controller(body):
    is_hook = any(dig(body, "metadata", "annotations", key) for key in ("helm.sh/hook", "argocd.argoproj.io/hook"))
    is_record = body.get("type") == "helm.sh/release.v1" or body["metadata"]["name"] == "kube-root-ca.crt"
    return is_hook or is_record or bool(body["metadata"].get("ownerReferences"))


@cache
def _admin():
    return Reader("lab", Cluster(reader=Identity(kubeconfig=lab_state() / "admin.kubeconfig"))).unmasked()


@cache
def _namespaced_kinds():
    custom = [each["metadata"]["name"] for each in _admin().list("CustomResourceDefinition", whole=False)]
    kinds = [_admin().kind(each) for each in (*BUILT_IN_KINDS, *custom)]
    return [each for each in kinds if each.namespaced and each.name not in ("Application", "AppProject")]
