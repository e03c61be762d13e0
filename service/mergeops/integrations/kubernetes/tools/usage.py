"""What pods and nodes use now, beside what they ask for and may have."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from heapq import nlargest
from itertools import chain, islice
from typing import Literal

from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError, UnreachableError
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.capacity import COMPUTE, PARTIAL, SIDES, Demand, share, spelled
from mergeops.integrations.kubernetes.tools.objects import place
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import UNFINISHED, Reader
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.objects import Object, name_of, namespace_of
from mergeops.kube.pod_specs import serving_containers
from mergeops.kube.quantities import amount

METRICS = "metrics.k8s.io/v1beta1"
MAX_SHOWN = 40
Container = tuple[tuple[str | None, str, str], Object]
"""Its namespace, pod and name, and its spec or its reading."""


class Totals:
    def __init__(self) -> None:
        self._count, self._used = 0, dict.fromkeys(COMPUTE, Decimal(0))

    def add(self, reading: Container) -> Container:
        self._count += 1
        for resource in COMPUTE:
            self._used[resource] += amount(reading[1], "usage", resource)
        return reading

    @property
    def summary(self) -> str:
        used = " and ".join(f"{spelled(resource, total)} of {resource}" for resource, total in self._used.items())
        cut = f" Only the {MAX_SHOWN} heaviest are shown." if self._count > MAX_SHOWN else ""
        return f"In all, {used} by {self._count:,} container(s). Percentages are of the limit.{cut}"


class GetUsage(ClusterTool):
    """The CPU and memory that containers or nodes use now, like `kubectl top`, beside their requests and limits.
    It shows the 40 heaviest, and has no history."""

    name = "get_usage"
    narrow_hint = "Give a `namespace` or `labels`."
    of: Literal["pods", "nodes"] = "pods"
    namespace: str | None = None
    """For pods. By default, all that are in scope."""
    labels: str = ""
    """A label selector."""
    sort_by: Literal["memory", "cpu"] = "memory"

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        if self.of == "nodes" and self.namespace:
            raise InputError("Nodes are in no namespace.")
        source = "nodes" if self.of == "nodes" else f"pods in {place(reader, self.namespace)}"
        measured, absence = self._metrics(reader, output)
        lines = self._nodes(reader, measured) if self.of == "nodes" else self._pods(reader, measured)
        text = "\n".join([f"Usage is unknown: {absence}", *lines] if absence else lines)
        output.evidence("metric", f"{reader.name}: usage of {source}{f' ({self.labels})' if self.labels else ''}", text)

    def _metrics(self, reader: Reader, output: Output) -> tuple[Iterable[Object], str | None]:
        """The readings, or why there are none."""
        try:
            kind = reader.kind("NodeMetrics" if self.of == "nodes" else "PodMetrics", METRICS)
            listed = reader.list(kind, self.namespace, labels=self.labels)
            return chain(list(islice(listed, 1)), listed), None
        except UnknownKindError:
            return (), "the cluster has no metrics API (metrics.k8s.io, which metrics-server provides)."
        except ApiError as error:
            return (), str(error)
        except UnreachableError:
            reader.version()  # Raises if it is the whole cluster that is down.
            output.unreachable(f"The metrics API of the cluster {reader.name} is down.")
            return (), "the metrics API is installed, but does not answer."

    def _pods(self, reader: Reader, measured: Iterable[Object]) -> Iterator[str]:
        totals = Totals()
        readings = map(totals.add, _containers(measured, lambda each: each["containers"]))
        used = dict(nlargest(MAX_SHOWN, readings, key=lambda each: amount(each[1], "usage", self.sort_by)))
        pods = reader.list("Pod", self.namespace, labels=self.labels, fields=UNFINISHED)
        specs = _containers(pods, lambda pod: serving_containers(pod["spec"]))
        if used:
            yield totals.summary
            known = {key: spec for key, spec in specs if key in used}
            specs = ((key, known.get(key, {})) for key in used)
        rows = ((*key, *_container_cells(spec, dig(used.get(key), "usage"))) for key, spec in specs)
        titles = (f"{resource} {column}".upper() for resource in COMPUTE for column in ("used", "request", "limit"))
        yield table(("NAMESPACE", "POD", "CONTAINER", *titles), rows, MAX_SHOWN)

    def _nodes(self, reader: Reader, measured: Iterable[Object]) -> Iterator[str]:
        sizes = {name_of(each): each["status"].get("allocatable") for each in reader.list("Node", labels=self.labels)}
        used = {name_of(each): each["usage"] for each in measured}
        demands: defaultdict[str, Demand] = defaultdict(Demand)
        for pod in reader.list("Pod", fields=UNFINISHED):
            demands[pod["spec"].get("nodeName", "")].add(pod)

        def load(node: str) -> Decimal:
            taken = amount(used, node, self.sort_by) if used else demands[node].sums["requests", self.sort_by]
            return taken / (amount(sizes, node, self.sort_by) or 1)

        rows = (
            (node, *_node_cells(sizes[node], demands[node], used.get(node)))
            for node in sorted(sizes, key=load, reverse=True)
        )
        titles = (f"{resource} {each}".upper() for resource in COMPUTE for each in ("allocatable", "used", *SIDES))
        yield "Percentages are of what is allocatable." + ("" if reader.sees_all_namespaces else f" {PARTIAL}")
        yield table(("NODE", *titles), rows, MAX_SHOWN)


def _containers(pods: Iterable[Object], listed: Callable[[Object], list[Object]]) -> Iterator[Container]:
    return (((namespace_of(pod), name_of(pod), each["name"]), each) for pod in pods for each in listed(pod))


def _container_cells(spec: Object, usage: Object | None) -> Iterator[str]:
    for resource in COMPUTE:
        request, limit = (amount(spec, "resources", side, resource) for side in SIDES)
        yield share(resource, amount(usage, resource), limit) if usage else "?"
        yield from (spelled(resource, each) if each else "none" if spec else "?" for each in (request, limit))


def _node_cells(allocatable: Object, demand: Demand, usage: Object | None) -> Iterator[str]:
    for resource in COMPUTE:
        yield spelled(resource, whole := amount(allocatable, resource))
        yield share(resource, amount(usage, resource), whole) if usage else "?"
        yield from (share(resource, demand.sums[side, resource], whole) for side in SIDES)
