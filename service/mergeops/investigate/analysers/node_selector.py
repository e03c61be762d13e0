"""A node selector or affinity that no node meets."""

from collections.abc import Iterator
from functools import partial

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SHOWN, Blame, Cause, blame_template
from mergeops.investigate.clues.labels import Mismatch, mismatches
from mergeops.investigate.clues.scheduling import PART, affinity_terms, allows, unscheduled
from mergeops.investigate.signals.handoff import Nodes
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import some
from mergeops.kube.objects import Object, labels_of
from mergeops.kube.selectors import selector_text
from mergeops.kube.workloads import wanted_pods

# Charts ship a DaemonSet for each platform, of which most run nowhere.
PLATFORM_LABELS = frozenset({"kubernetes.io/os", "kubernetes.io/arch"})


def analyse(signals: Signals) -> Iterator[Cause]:
    nodes = signals.found.get(Nodes().query)
    for each in unscheduled(signals):
        # With the nodes unknown, the scheduler must have given no other reason.
        is_only_reason = "node affinity/selector" in each.verdict and ", " not in each.verdict
        if (nodes and not each.nodes) or (nodes is None and is_only_reason):
            problem, blamed = _unmet(each.workload, each.pod, nodes or [])
            proof = [each.fact, *([_no_node_for(each.pod["spec"])] if nodes else [])]
            yield Cause(
                "unschedulable",
                each.workload.title,
                f"{each.opening} {problem}",
                proof,
                blamed,
                confidence=SHOWN if nodes else INFERRED,
                part=PART,
            )
    for workload in signals.workloads:
        is_nowhere = workload.kind == "DaemonSet" and not wanted_pods(workload.body)
        if is_nowhere and nodes and not any(allows(workload.pod_spec, each) for each in nodes):
            missed = _nearest(workload.pod_spec, nodes)
            is_asked_about = len(signals.names) == 1 and not any(each.key in PLATFORM_LABELS for each in missed)
            if is_asked_about or any(each.is_slip for each in missed):
                problem, blamed = _unmet(workload, None, nodes)
                message, proof = f"{workload.title} runs on no node: {problem}", [_no_node_for(workload.pod_spec)]
                yield Cause("unschedulable", workload.title, message, proof, blamed, confidence=INFERRED, part=PART)


def _no_node_for(spec: Object) -> facts.Fact:
    return facts.Fact(
        Nodes().query, "No node has those labels", lambda fresh: not any(map(partial(allows, spec), fresh))
    )


def _nearest(spec: Object, nodes: list[Object]) -> list[Mismatch]:
    missed = (mismatches(spec.get("nodeSelector") or {}, labels_of(each)) for each in nodes or [{}])
    return min(missed, key=lambda found: (len(found), -sum(each.is_slip for each in found)))


def _unmet(workload: Workload, pod: Object | None, nodes: list[Object]) -> tuple[str, list[Blame]]:
    spec = pod["spec"] if pod else workload.pod_spec
    if not (missed := _nearest(spec, nodes)):
        terms = " or ".join(filter(None, map(selector_text, affinity_terms(spec))))
        blamed = blame_template(workload, pod, ("affinity", "nodeAffinity"))
        return f"its node affinity asks for {terms}, which no node has.", blamed
    labels = {
        f"{each.found_key}={value}"
        for each in missed
        for node in nodes
        if (value := dig(node, "metadata", "labels", each.found_key or ""))
    }
    blamed = [
        blame
        for each in missed
        for blame in blame_template(workload, pod, ("nodeSelector", each.key), each.better if each.is_slip else None)
    ]
    wanted = some(f"{each.key}={each.wanted}" for each in missed)
    return f"its nodeSelector asks for {wanted}, which no node has." + (
        f" Nodes have {some(labels)}." if labels else ""
    ), blamed
