"""An autoscaler that cannot do its job, or has no more room. One that rests at its minimum is fine."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from mergeops.apps.fields import Selector
from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, Cause, FaultyField, blame_template
from mergeops.investigate.result import Degraded
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import hint, near_miss, sentence
from mergeops.kube.objects import Object, condition, each_at, has_condition, moment, title_of

# New pods have no metrics for a while.
PATIENCE = timedelta(minutes=5)
NO_METRICS_API = "could not find the requested resource (get pods.metrics.k8s.io)"


def failing_autoscaler(signals: Signals) -> Iterator[Cause | Degraded]:
    for scaler in signals.all("HorizontalPodAutoscaler"):
        kind, name = (scaler["spec"]["scaleTargetRef"][each] for each in ("kind", "name"))
        nearest = near_miss(name, signals.names_of(kind)) if signals.lacks(kind, name) else None
        workload, title = signals.workload(f"{kind}/{nearest or name}"), title_of(scaler)
        if not workload and not signals.is_subject(scaler):
            continue
        cause = partial(Cause, "autoscaler", title, severity="medium")
        active = condition(scaler, "ScalingActive")
        if signals.lacks(kind, name):
            message = f"{title} scales {kind}/{name}, which does not exist.{hint(nearest)}"
            blamed = [FaultyField(scaler, ("spec", "scaleTargetRef", "name"), nearest)]
            yield cause(message, [facts.absent(Query(kind, signals.namespace, name))], blamed)
        elif active.get("status") == "False" and active.get("reason") != "ScalingDisabled":
            fact, said = facts.in_condition(scaler, "ScalingActive"), sentence(active.get("message"))
            if workload and (unrequested := next(_unrequested(scaler, workload), None)):
                container, resource = unrequested
                steps = ("containers", Selector("name", container), "resources", "requests", resource)
                lack = f"the container {container} of {workload.title} has no {resource} request"
                message = f"{title} cannot work out {resource} utilisation: {lack}."
                yield cause(message, [fact], blame_template(workload, None, steps))
            elif NO_METRICS_API in said or signals.now - moment(active.get("lastTransitionTime")) < PATIENCE:
                yield Degraded(source=title, reason=f"It has no metrics to be judged by: {said}")
            else:
                blamed, follows = [FaultyField(scaler, ("spec", "metrics"))], [f"{kind}/{name}"]
                yield cause(
                    f"{title} does not scale: {said}",
                    [fact],
                    blamed,
                    confidence=INFERRED,
                    follows=follows,
                    effect=f"{title} has no metrics",
                )
        elif _is_at_its_limit(scaler):
            message = (
                f"{title} wants more pods for {kind}/{name} than its maxReplicas of {scaler['spec']['maxReplicas']}."
            )
            yield cause(
                message,
                [facts.in_condition(scaler, "ScalingLimited")],
                [FaultyField(scaler, ("spec", "maxReplicas"))],
                confidence=INFERRED,
            )


def _is_at_its_limit(scaler: Object) -> bool:
    return (
        has_condition(scaler, "ScalingLimited")
        and condition(scaler, "ScalingLimited").get("reason") == "TooManyReplicas"
    )


def _unrequested(scaler: Object, workload: Workload) -> Iterator[tuple[str, str]]:
    """A pod shows what a LimitRange or a limit has filled in."""
    for spec in (pod["spec"] for pod in workload.pods[:1] if not pod["spec"].get("resources")):
        for metric in each_at(scaler, "spec", "metrics"):
            if dig(metric, "resource", "target", "type") == "Utilization":
                resource = metric["resource"]["name"]
                lacking = (each for each in spec["containers"] if not dig(each, "resources", "requests", resource))
                yield from ((each["name"], resource) for each in lacking)
