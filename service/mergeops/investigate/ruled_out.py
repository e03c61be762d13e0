"""Says what was read and found in order. Nothing is ruled out by an absence of data."""

from collections.abc import Iterator, Sequence

from mergeops.investigate.cause import Cause
from mergeops.investigate.clues.services import served
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.kube.objects import has_condition
from mergeops.kube.workloads import lacks_pods

NOT_STARTING = frozenset({"image-pull", "missing-configmap", "missing-secret", "missing-key", "container-config"})


def ruled_out(signals: Signals, causes: Sequence[Cause]) -> list[str]:
    checks = (*_of_pods(signals, causes), *_of_traffic(signals, causes))
    return [phrase for phrase, is_cleared in checks if is_cleared]


def _of_pods(signals: Signals, causes: Sequence[Cause]) -> Iterator[tuple[str, bool]]:
    pods = [pod for each in signals.workloads for pod in each.pods]
    if not pods or any(found is None for query, found in signals.found.items() if query.kind == "Pod"):
        return
    rules = {each.rule for each in causes}
    failing = [pod for each in signals.workloads for pod in each.failing_pods]
    containers = [each for pod in failing for each in Container.all_of(pod)]
    were_created = not any(lacks_pods(maker) for each in signals.workloads for maker in each.makers)
    have_started = were_created and all(each.is_running or each.last_exit for each in containers)
    yield "Quota and admission: every pod was created", were_created
    yield (
        "Scheduling: every pod has a node",
        were_created and all(has_condition(each, "PodScheduled") for each in failing),
    )
    yield "Images, ConfigMaps and Secrets: every container has started", have_started and not rules & NOT_STARTING
    yield "Memory: no container is being killed for it", have_started and "out-of-memory" not in rules
    yield (
        "Crashes: no container is restarting",
        have_started and not any(each.is_crashing(signals.now) for each in containers),
    )
    yield "Probes: every pod is ready", not any(each.is_troubled for each in signals.workloads)


def _of_traffic(signals: Signals, causes: Sequence[Cause]) -> Iterator[tuple[str, bool]]:
    rules = {each.rule for each in causes}
    if any(served(signals)):
        is_matched = not rules & {"service-selector", "service-port"}
        yield "Services: selectors and ports match the pods", is_matched and signals.knows("EndpointSlice")
        yield (
            "NetworkPolicies: none shuts a Service off",
            signals.knows("NetworkPolicy") and "network-policy" not in rules,
        )
        yield "Ingresses: their backends exist", bool(signals.all("Ingress")) and "ingress-backend" not in rules
