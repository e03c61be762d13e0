"""Finds autoscalers that cannot work, or that something else keeps overruling."""

from collections.abc import Iterator, Sequence

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.trace import Tracer
from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import PlacedViolation, RuleSet, warning
from mergeops.core.resources import Resource, dig
from mergeops.core.severity import Severity
from mergeops.integrations.kubernetes.rules.conflicts import Conflict, Setting, introduced
from mergeops.integrations.kubernetes.rules.pod_parts import pod_of
from mergeops.integrations.kubernetes.rules.replicas import BOUNDS, SCALABLE, replica_range, scalers_of

FOUGHT = "harm/autoscaler-overruled"
NO_REQUESTS = "harm/autoscaler-without-requests"
REPLICAS = ("spec", "replicas")


def broken_autoscalers(objects: Sequence[Resource]) -> Iterator[Conflict]:
    for workload in (each for each in objects if each.kind in SCALABLE):
        scalers = scalers_of(workload, objects)
        if len({each.identity for each in scalers}) > 1 and not any(map(_takes_over, scalers)):
            message = f"{scalers[0].label} and {scalers[1].label} both scale {workload.label}, so neither can work."
            settings = [Setting(each, ("spec", "scaleTargetRef", "name")) for each in scalers]
            yield Conflict(FOUGHT, "medium", message, workload.label, settings)
        # A LimitRange gives requests to the containers that have none.
        if not any(each.kind == "LimitRange" and each.namespace == workload.namespace for each in objects):
            yield from (conflict for each in scalers for conflict in _without_requests(each, workload))


def _takes_over(scaler: Resource) -> bool:
    return body(scaler).at("metadata", "annotations", "scaledobject.keda.sh/transfer-hpa-ownership").is_true


def _without_requests(scaler: Resource, workload: Resource) -> Iterator[Conflict]:
    if not (pod := pod_of(workload)):
        return
    for measured, only_in, setting in _utilisation_metrics(scaler):
        if pod.spec.node.at("resources", "requests", measured):
            continue
        for container in pod.containers:
            resources = container.node.at("resources")
            # A limit alone is the request too.
            is_set = resources.at("requests", measured).text or resources.at("limits", measured).text
            if not is_set and container.node.key == "containers" and only_in in ("", container.name):
                message = (
                    f"{scaler.label} scales on the share of requested {measured} in use, but container "
                    f"`{container.name}` of {workload.label} requests none, so that share cannot be worked out."
                )
                settings = [Setting(workload, resources.at("requests", measured).path), setting]
                settings += [Setting(workload, resources.at("limits", measured).path)]
                yield Conflict(NO_REQUESTS, "medium", message, f"{scaler.name}:{container.name}:{measured}", settings)


def _utilisation_metrics(scaler: Resource) -> Iterator[tuple[str, str, Setting]]:
    """What is measured, the one container in which if not in all, and where the autoscaler says so."""
    spec = body(scaler).at("spec")
    if scaler.kind == "HorizontalPodAutoscaler" and not spec.at("metrics"):
        yield "cpu", "", Setting(scaler, spec.at("metrics").path)
    for source in (metric.at(key) for metric in spec.at("metrics") for key in ("resource", "containerResource")):
        if source.at("target", "type").text == "Utilization" and source.at("name").text in ("cpu", "memory"):
            yield source.at("name").text, source.at("container").text, Setting(scaler, source.path)
    for trigger in spec.at("triggers"):
        is_share = "Utilization" in (trigger.at("metricType").text, trigger.at("metadata", "type").text)
        if is_share and trigger.at("type").text in ("cpu", "memory"):
            yield trigger.at("type").text, trigger.at("metadata", "containerName").text, Setting(scaler, trigger.path)


def fixed_replicas(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    """A count in git under an autoscaler. It takes the target, since an Application may tell Argo CD to ignore it."""
    if not target.after or not any(each.kind in BOUNDS for each in target.now.resources):
        return
    declaration = comparison.head.declaration_of(target.after)
    ignored = str(dig(declaration.body, "spec", "ignoreDifferences")) if declaration else ""
    is_ignored = "replicas" in ignored or "kube-controller-manager" in ignored
    for workload in target.now.resources:
        count = dig(workload.body, *REPLICAS)
        is_fixed = workload.kind in SCALABLE and count and (isinstance(count, int) or Node(count).is_placeholder)
        scalers = scalers_of(workload, target.now.resources) if is_fixed else []
        if not scalers:
            continue
        least, most = replica_range(workload, scalers)
        old = target.was.counterpart(workload)
        is_edited = old is not None and dig(old.body, *REPLICAS) != count
        was_scaled = old is not None and bool(scalers_of(old, target.was.resources))
        if least.pods == most.pods == count or (was_scaled and not is_edited) or is_ignored:
            continue
        change = target.changes_by_identity.get((workload if is_edited or not old else scalers[0]).identity)
        if not change:
            continue
        message = (
            f"{workload.label} sets `replicas: {count}`, but {scalers[0].label} owns that number, so the two undo "
            f"each other at each deploy. Remove `replicas`, and set `{least.setting.field[-1]}` instead."
        )
        # A count that is kept at the autoscaler's minimum does harm only while the load is high.
        follows_minimum = count == least.pods and (not old or (was_scaled and dig(old.body, *REPLICAS)))
        severity: Severity = "low" if follows_minimum else "medium"
        cause = tracer.cause(change, REPLICAS if change.resource.kind in SCALABLE else (), is_important=True)
        yield PlacedViolation(warning(FOUGHT, REPLICAS, message, severity), workload, cause)


RULES = RuleSet(
    "kubernetes",
    {
        FOUGHT: "A workload's replicas are set by an autoscaler, and also by git or by a second autoscaler.",
        NO_REQUESTS: "An autoscaler scales on the utilisation of a resource that a container does not request.",
    },
    change=[introduced(broken_autoscalers, {"LimitRange", *SCALABLE, *BOUNDS})],
)
