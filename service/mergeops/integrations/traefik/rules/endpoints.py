"""A backend needs a ready endpoint. Traefik drops a whole route for one that has none, whatever its weight."""

from collections.abc import Iterator

from mergeops.contracts.context import Context
from mergeops.contracts.rule import RuleSet, Violation, failure, warning
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.dependents import is_in_front_of
from mergeops.integrations.traefik.objects import ObjectReference
from mergeops.integrations.traefik.rules.traffic import flows_of
from mergeops.integrations.traefik.traffic import TrafficShares
from mergeops.kube.cluster import Ref
from mergeops.kube.endpoints import SERVICE_LABEL, ready_endpoints
from mergeops.kube.objects import labels_of
from mergeops.kube.pod_specs import pod_spec_path

RULE = "traefik/no-endpoints"


def backends_without_endpoints(resource: Resource, context: Context) -> Iterator[Violation]:
    if not context.without_change:
        return  # The cluster shows today's endpoints, which say nothing of an older state.
    for old, new in flows_of(resource, context):
        old = old or TrafficShares()
        for was, now in ((old.served, new.served), (old.copied, new.copied)):
            for backend in (each for each in now if now[each] != was.get(each) and _has_no_endpoints(each, context)):
                fault = f"{backend} has no ready endpoints, so Traefik would serve no request of {resource.label}."
                if now[backend] > was.get(backend, -1):
                    yield failure(RULE, ("spec",), f"{fault} Start its pods first.")
                else:
                    # Taking traffic from it is the way back, and is never denied.
                    yield warning(RULE, ("spec",), f"{fault} Leave it out of the backends.", "high")


def _has_no_endpoints(backend: ObjectReference, context: Context) -> bool:
    """Only if the cluster shows it, and nothing that is deployed with the route would bring any."""
    if backend.kind != "Service" or backend.is_foreign or not (live := context.find_live(backend.ref)):
        return False
    planned = context.find(backend.ref) or live
    if dig(planned.body, "spec", "selector") != dig(live.body, "spec", "selector"):
        return False
    listed = context.list_live("discovery.k8s.io/v1", "EndpointSlice", backend.namespace)
    slices = [each.body for each in listed if labels_of(each.body).get(SERVICE_LABEL) == backend.name]
    if not slices or ready_endpoints(slices):
        return False
    workloads = (each for each in context.objects if pod_spec_path(each) and is_in_front_of(live.body, each.body))
    return not any(_may_bring_pods(each, backend.namespace, context) for each in workloads)


def _may_bring_pods(workload: Resource, namespace: str, context: Context) -> bool:
    if dig(workload.body, "spec", "replicas") == 0:
        return False
    is_unchanged = any(each.body == workload.body for each in context.earlier.objects)
    live = context.find_live(Ref(workload.body["apiVersion"], workload.kind, workload.name, namespace))
    return not is_unchanged or not live or dig(live.body, "spec", "replicas") == 0


RULES = RuleSet(
    "kubernetes",
    {RULE: "A route gets a backend that has no ready endpoints in the cluster."},
    context=[backends_without_endpoints],
)
