"""A Rollout's Deployment gives up its pods only once the Rollout has its own."""

from collections.abc import Iterator

from mergeops.contracts.context import Context
from mergeops.contracts.rule import RuleSet, Violation, failure, warning
from mergeops.core.resources import Resource, dig
from mergeops.integrations.rollouts.client import API_VERSION, Rollout
from mergeops.kube.cluster import Ref
from mergeops.kube.rollouts import is_rollout, refers_to, scales_down


def early_handover(resource: Resource, context: Context) -> Iterator[Violation]:
    if not (before := context.before):
        return
    if is_rollout(resource) and scales_down(resource) and not scales_down(before):
        yield from _handover(resource, context, is_by_controller=True)
    for rollout in (each for each in context.objects if resource.kind == "Deployment" and refers_to(each, resource)):
        was, now = (dig(each.body, "spec", "replicas") for each in (before, resource))
        if now == 0 and was != 0 and dig(rollout.body, "spec", "replicas") != 0:
            yield from _handover(rollout, context, is_by_controller=False)
        keeps_pods = now or (now is None and not scales_down(rollout))
        if keeps_pods and dig(before.body, "spec", "template") != dig(resource.body, "spec", "template"):
            yield warning(
                "rollouts/handover",
                ("spec", "template"),
                f"{resource.label} still has pods of its own, which get this change with no canary.",
            )


def contested_replicas(resource: Resource, context: Context) -> Iterator[Violation]:
    for each in (each for each in context.objects if scales_down(resource) and refers_to(resource, each)):
        if dig(each.body, "spec", "replicas"):
            yield warning(
                "rollouts/handover",
                ("spec",),
                f"{resource.label} scales {each.label} down, and each delivery will scale it up again.",
            )


def _handover(rollout: Resource, context: Context, *, is_by_controller: bool) -> Iterator[Violation]:
    namespace, name = rollout.namespace or "default", str(dig(rollout.body, "spec", "workloadRef", "name"))
    old = context.find_live(Ref("apps/v1", "Deployment", name, namespace))
    new = context.find_live(Ref(API_VERSION, "Rollout", rollout.name, namespace))
    losing = f"Deployment/{name} would lose its pods"
    is_in_git = any(each.identity == rollout.identity for each in context.earlier.objects)
    if not new and not old and is_in_git:
        yield warning(
            "rollouts/handover", ("spec",), f"{losing}, and whether {rollout.label} has its own could not be told."
        )
    elif not new or not (available := dig(new.body, "status", "availableReplicas")):
        yield failure(
            "rollouts/handover",
            ("spec",),
            f"{losing} before {rollout.label} is seen to have any. Start the Rollout in a plan of its own.",
        )
    elif old and (serving := dig(old.body, "status", "availableReplicas")):
        if is_by_controller and Rollout(new.body).revision != "1":
            yield failure(
                "rollouts/handover",
                ("spec",),
                f"scaleDown works only at the first revision of {rollout.label}. Scale {old.label} to 0.",
            )
        elif available < serving:
            yield warning(
                "rollouts/handover",
                ("spec",),
                f"{old.label} has {serving} pods available, and {rollout.label} only {available}.",
            )


RULES = RuleSet(
    "kubernetes",
    {
        "rollouts/reference": "A Rollout names a Service, a workload or an analysis template that does not exist.",
        "rollouts/handover": "A Deployment loses its pods before its Rollout has any, or keeps pods of its own.",
    },
    context=[early_handover, contested_replicas],
)
