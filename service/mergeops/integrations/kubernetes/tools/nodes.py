"""Diagnoses a node, which may be named by a pod that is on it."""

from collections.abc import Iterator
from typing import Self

from pydantic import model_validator

from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.capacity import PARTIAL, SIDES, Demand, share, spelled
from mergeops.integrations.kubernetes.tools.columns import cell
from mergeops.integrations.kubernetes.tools.events import event_rows
from mergeops.integrations.kubernetes.tools.listing import ObjectSurvey, rows_of
from mergeops.integrations.kubernetes.tools.objects import (
    age,
    find,
    label_of,
    look_up,
    note_absence,
    noting_refusal,
    place,
)
from mergeops.integrations.kubernetes.tools.problems import problem_of
from mergeops.kube.cluster import UNFINISHED, Reader
from mergeops.kube.objects import Object, each_at, name_of
from mergeops.kube.pods import spell_taint
from mergeops.kube.quantities import amount
from mergeops.secrets.redactor import Redactor

MAX_PODS = 60
MAX_EVENTS = 10
SOFTWARE = ("kubeletVersion", "containerRuntimeVersion", "osImage", "kernelVersion")


class DescribeNode(ClusterTool):
    """A node's conditions, taints, allocatable resources against requests, pods and events. Give `node`, or give
    `pod` to learn which node that pod is on."""

    name = "describe_node"
    node: str | None = None
    pod: str | None = None
    """`api` also finds `api-7d9f…`, so a workload's name will do."""
    namespace: str | None = None
    """The pod's. By default, it is looked for in all that are in scope."""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if bool(self.node) == bool(self.pod):
            raise ValueError("Give either `node` or `pod`.")
        return self

    def run(self, workspace: Workspace, output: Output) -> None:
        reader, notes = workspace.live.reader(self.cluster), list[str]()
        if not (name := self.node or self._node_of_pod(reader, workspace.main.redactor, output)):
            return
        with noting_refusal(notes, f"the node {name}"):
            if node := find(reader, reader.kind("Node"), name, None, output):
                report = _report(reader, node, workspace.main.redactor)
                output.evidence("object", f"{reader.name}: Node/{name}", "\n".join(report))
        for note in notes:
            (output.error if self.node else output.say)(note)

    def _node_of_pod(self, reader: Reader, redactor: Redactor, output: Output) -> str | None:
        if not (pod := look_up(reader, reader.kind("Pod"), self.pod or "", self.namespace)):
            return self._node_of_workload(reader, redactor, output)
        name: str | None = dig(pod, "spec", "nodeName")
        text = f"It is on the node {name}." if name else f"It is on no node. {problem_of(pod) or ''}"
        output.evidence("object", f"{reader.name}: {label_of(pod)}", text)
        return name

    def _node_of_workload(self, reader: Reader, redactor: Redactor, output: Output) -> str | None:
        """None unless its pods share one."""
        named = (each for each in reader.list("Pod", self.namespace) if name_of(each).startswith(f"{self.pod}-"))
        survey = ObjectSurvey(named, MAX_PODS)
        if not survey.total:
            note_absence(reader, reader.kind("Pod"), self.pod or "", self.namespace, output)
            return None
        source = f"{reader.name}: pods in {place(reader, self.namespace)} ({self.pod}-*)"
        output.evidence("object", source, f"{survey.summary}\n{rows_of(survey.kept, redactor)}")
        nodes = {dig(each, "spec", "nodeName") for each in survey.kept} - {None}
        if len(nodes) > 1:
            output.say("They are on several nodes. Give `node` for the one that you need.")
        return str(nodes.pop()) if len(nodes) == 1 else None


def _report(reader: Reader, node: Object, redactor: Redactor) -> list[str]:
    lines = list(_state(node))
    with noting_refusal(lines, "its pods"):
        lines += _load(reader, node, redactor)
    # The kubelet records them in `default`.
    with noting_refusal(lines, "its events"):
        about = f"involvedObject.kind=Node,involvedObject.name={name_of(node)}"
        events = event_rows(reader.list("Event", "default", fields=about), reader, redactor, MAX_EVENTS, placed=False)
        lines.append(f"Events:\n{events}")
    return lines


def _state(node: Object) -> Iterator[str]:
    yield f"Problems: {problem_of(node) or 'none'}"
    software = ", ".join(filter(None, (dig(node, "status", "nodeInfo", key) for key in SOFTWARE)))
    yield f"Age {age(node['metadata']['creationTimestamp'])}. {software}"
    yield f"Labels: {cell(node['metadata'].get('labels'))}"
    taints = map(spell_taint, each_at(node, "spec", "taints"))
    yield f"Taints: {', '.join(taints) or 'none'}"
    conditions = (
        (each["type"], each["status"], age(each.get("lastTransitionTime")), each.get("message") or each.get("reason"))
        for each in each_at(node, "status", "conditions")
    )
    yield table(("CONDITION", "STATUS", "FOR", "MESSAGE"), conditions)


def _load(reader: Reader, node: Object, redactor: Redactor) -> list[str]:
    offered = dig(node, "status", "allocatable") or {}
    allocatable = {resource: size for resource in offered if resource != "pods" and (size := amount(offered, resource))}
    demand = Demand(allocatable)
    pods = reader.list("Pod", fields=f"spec.nodeName={name_of(node)},{UNFINISHED}")
    survey = ObjectSurvey(map(demand.add, pods), MAX_PODS)
    rows = [
        (resource, spelled(resource, size), *(share(resource, demand.sums[side, resource], size) for side in SIDES))
        for resource, size in allocatable.items()
    ]
    return [
        *([] if reader.sees_all_namespaces else [PARTIAL]),
        table(
            ("RESOURCE", "ALLOCATABLE", "REQUESTS", "LIMITS"), [*rows, ("pods", offered.get("pods"), demand.pods, "")]
        ),
        f"Pods: {survey.summary}",
        *([rows_of(survey.kept, redactor)] if survey.kept else []),
    ]
