"""Pods that no node will take, and why."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SHOWN, SYMPTOM, Cause, FaultyField, blame_container, blame_template
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.handoff import Nodes
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import Mismatch, mismatches, sentence, some
from mergeops.kube.objects import Object, condition, each_at, labels_of, name_of, title_of
from mergeops.kube.pods import spell_taint
from mergeops.kube.quantities import amount
from mergeops.kube.selectors import selector_text, selects
from mergeops.kube.workloads import wanted_pods

PART = "(scheduling)"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
# Charts ship a DaemonSet for each platform, of which most run nowhere.
PLATFORM_LABELS = frozenset({"kubernetes.io/os", "kubernetes.io/arch"})
CORDON = "node.kubernetes.io/unschedulable"
AFFINITIES = {
    "podAntiAffinity": ("pod anti-affinity rules", "has no"),
    "podAffinity": ("pod affinity rules", "has a"),
}


class Unscheduled(NamedTuple):
    workload: Workload
    pod: Object
    reasons: str
    """Why no node fits, in the scheduler's words."""
    nodes: list[Object] | None
    """Those that its selector and affinity allow. None if the nodes are not known."""

    @property
    def opening(self) -> str:
        return f"No node takes the pods of {self.workload.title}:"

    @property
    def fact(self) -> facts.Fact:
        return facts.in_condition(self.pod, "PodScheduled")


def unscheduled(signals: Signals) -> Iterator[Unscheduled]:
    nodes = signals.found.get(Nodes().query)
    for workload, pod in signals.sampled_pods():
        if (scheduled := condition(pod, "PodScheduled")).get("reason") == "Unschedulable":
            reasons = re.split(r" (?:no new claims to deallocate, )?preemption: ", scheduled.get("message", ""))[0]
            yield Unscheduled(workload, pod, reasons, nodes and [each for each in nodes if allows(pod["spec"], each)])


def affinity_terms(spec: Object) -> list[Object]:
    return each_at(spec, "affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms")


def allows(spec: Object, node: Object) -> bool:
    def fits(term: Object) -> bool:
        by_field = {"matchExpressions": term.get("matchFields")}
        return selects(term, labels_of(node)) and selects(by_field, {"metadata.name": name_of(node)})

    terms = affinity_terms(spec)
    return selects({"matchLabels": dig(spec, "nodeSelector")}, labels_of(node)) and (not terms or any(map(fits, terms)))


def no_matching_node(signals: Signals) -> Iterator[Cause]:
    """A node selector or affinity that no node meets."""
    nodes = signals.found.get(Nodes().query)
    for each in unscheduled(signals):
        # With the nodes unknown, the scheduler must have given no other reason.
        is_only_reason = "node affinity/selector" in each.reasons and ", " not in each.reasons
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


def _unmet(workload: Workload, pod: Object | None, nodes: list[Object]) -> tuple[str, list[FaultyField]]:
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


def untolerated_taints(signals: Signals) -> Iterator[Cause]:
    """A pod that does not tolerate a taint of any node that it could use."""
    for each in unscheduled(signals):
        barred = [(node, _untolerated(each.pod, node)) for node in each.nodes or ()]
        if not barred or not all(taints for _, taints in barred):
            continue
        # The control plane's own taint is the least likely to be the news.
        node, taints = min(barred, key=lambda pair: ("node-role" in pair[1][0]["key"], len(pair[1])))
        problem = f"has the taint {some(map(spell_taint, taints))}, which they do not tolerate"
        if any(taint["key"] == CORDON for taint in taints):
            problem = "is cordoned"
        others = " The other nodes that they could use are tainted too." if len(barred) > 1 else ""
        yield Cause(
            "unschedulable",
            each.workload.title,
            f"{each.opening} {title_of(node)} {problem}.{others}",
            [each.fact, facts.field(node, "spec", "taints")],
            blame_template(each.workload, each.pod, ("tolerations",)),
            part=PART,
        )


def _untolerated(pod: Object, node: Object) -> list[Object]:
    taints = (each for each in each_at(node, "spec", "taints") if each["effect"] != "PreferNoSchedule")
    return [
        taint for taint in taints if not any(_tolerates(each, taint) for each in each_at(pod, "spec", "tolerations"))
    ]


def _tolerates(toleration: Object, taint: Object) -> bool:
    is_same = all(toleration.get(key) in (None, "", taint[key]) for key in ("key", "effect"))
    return is_same and (toleration.get("operator") == "Exists" or toleration.get("value", "") == taint.get("value", ""))


def insufficient_resources(signals: Signals) -> Iterator[Cause]:
    """A pod that requests more than any node has to give."""
    for each in unscheduled(signals):
        problems, blamed, confidence = [], [], INFERRED
        for resource in re.findall(r"Insufficient ([\w./-]*\w)", each.reasons):
            steps = ("resources", "requests", resource)
            requests = [(dig(container.spec, *steps), container) for container in Container.all_of(each.pod)]
            request, largest = max(requests, key=lambda pair: amount(pair[0]))
            most = max(
                (dig(node, "status", "allocatable", resource) or "0" for node in each.nodes or ()),
                key=amount,
                default=None,
            )
            lack = "no node has that much free"
            if most is not None and amount(request) > amount(most):
                lack, confidence = f"the largest node has {most}", SHOWN
            problems.append(f"the container {largest.name} requests {request} of {resource}, and {lack}")
            # With no request, the limit stands in for it.
            blamed += blame_container(each.workload, largest, *steps)
            if dig(largest.spec, "resources", "limits", resource) == request:
                blamed += blame_container(each.workload, largest, "resources", "limits", resource)
        if problems:
            if confidence < SHOWN and dig(each.workload.body, "spec", "replicas"):
                blamed.append(FaultyField(each.workload.body, ("spec", "replicas")))
            message = f"{each.opening} {'; '.join(problems)}."
            yield Cause(
                "unschedulable", each.workload.title, message, [each.fact], blamed, confidence=confidence, part=PART
            )


def other_conflict(signals: Signals) -> Iterator[Cause]:
    """A pod that no node takes because of other pods, or for whatever else the scheduler says."""
    for each in unscheduled(signals):
        problem, blamed = _conflict(each)
        message = f"{each.opening} {problem or sentence(each.reasons)}"
        confidence = INFERRED if problem else SYMPTOM
        yield Cause(
            "unschedulable", each.workload.title, message, [each.fact], blamed, confidence=confidence, part=PART
        )


def _conflict(unplaced: Unscheduled) -> tuple[str | None, list[FaultyField]]:
    workload, pod, reasons, _ = unplaced
    for field, (words, need) in AFFINITIES.items():
        for term in each_at(pod, "spec", "affinity", field, REQUIRED) if words in reasons else ():
            others = selector_text(term.get("labelSelector") or {})
            problem = f"its {field} needs a {term['topologyKey']} that {need} pod with {others}, and there is none."
            return problem, blame_template(workload, pod, ("affinity", field))
    if "topology spread" in reasons:
        keys = some(each["topologyKey"] for each in each_at(pod, "spec", "topologySpreadConstraints"))
        problem = f"its topologySpreadConstraints over {keys} cannot be met. {sentence(reasons)}"
        return problem, blame_template(workload, pod, ("topologySpreadConstraints",))
    for container in Container.all_of(pod) if "free ports" in reasons else ():
        if ports := [port for each in each_at(container.spec, "ports") if (port := dig(each, "hostPort"))]:
            problem = f"its hostPort {some(ports)} is taken on every node that it could use."
            return problem, blame_container(workload, container, "ports")
    return None, []
