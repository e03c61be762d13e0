"""A PodDisruptionBudget that allows no eviction, and so stops every drain."""

from collections.abc import Iterator

from mergeops.investigate import facts
from mergeops.investigate.cause import Cause, FaultyField, mere_effect
from mergeops.investigate.signals.signals import Signals
from mergeops.kube.objects import title_of
from mergeops.kube.selectors import selects


def blocking_budget(signals: Signals) -> Iterator[Cause]:
    for budget in signals.all("PodDisruptionBudget"):
        spec, status, title = budget["spec"], budget.get("status", {}), title_of(budget)
        if status.get("disruptionsAllowed") or not status.get("expectedPods") or "selector" not in spec:
            continue
        covered = [each.title for each in signals.workloads if selects(spec["selector"], each.pod_labels)]
        fact = facts.field(budget, "status", "disruptionsAllowed")
        if status["desiredHealthy"] < status["expectedPods"]:
            yield mere_effect(title, f"{title} allows no eviction", fact, covered)
        elif covered or signals.is_subject(budget):
            field = "minAvailable" if "minAvailable" in spec else "maxUnavailable"
            yield Cause(
                "disruption-budget",
                title,
                f"{title} never allows an eviction, so nodes cannot be drained: its {field} is {spec.get(field)}, "
                f"and the number of pods is {status['expectedPods']}.",
                [fact],
                [FaultyField(budget, ("spec", field))],
                severity="medium",
            )
