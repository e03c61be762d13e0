"""A pod that no node takes because of other pods, or for whatever else the scheduler says."""

from collections.abc import Iterator

from mergeops.core.resources import dig
from mergeops.investigate.cause import INFERRED, SYMPTOM, Blame, Cause, blame_container, blame_template
from mergeops.investigate.clues.scheduling import PART, REQUIRED, Unscheduled, unscheduled
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import sentence, some
from mergeops.kube.objects import each_at
from mergeops.kube.selectors import selector_text

AFFINITIES = {
    "podAntiAffinity": ("pod anti-affinity rules", "has no"),
    "podAffinity": ("pod affinity rules", "has a"),
}


def analyse(signals: Signals) -> Iterator[Cause]:
    for each in unscheduled(signals):
        problem, blamed = _conflict(each)
        message = f"{each.opening} {problem or sentence(each.verdict)}"
        confidence = INFERRED if problem else SYMPTOM
        yield Cause(
            "unschedulable", each.workload.title, message, [each.fact], blamed, confidence=confidence, part=PART
        )


def _conflict(unplaced: Unscheduled) -> tuple[str | None, list[Blame]]:
    workload, pod, verdict, _ = unplaced
    for field, (words, need) in AFFINITIES.items():
        for term in each_at(pod, "spec", "affinity", field, REQUIRED) if words in verdict else ():
            others = selector_text(term.get("labelSelector") or {})
            problem = f"its {field} needs a {term['topologyKey']} that {need} pod with {others}, and there is none."
            return problem, blame_template(workload, pod, ("affinity", field))
    if "topology spread" in verdict:
        keys = some(each["topologyKey"] for each in each_at(pod, "spec", "topologySpreadConstraints"))
        problem = f"its topologySpreadConstraints over {keys} cannot be met. {sentence(verdict)}"
        return problem, blame_template(workload, pod, ("topologySpreadConstraints",))
    for container in Container.all_of(pod) if "free ports" in verdict else ():
        if ports := [port for each in each_at(container.spec, "ports") if (port := dig(each, "hostPort"))]:
            problem = f"its hostPort {some(ports)} is taken on every node that it could use."
            return problem, blame_container(workload, container, "ports")
    return None, []
