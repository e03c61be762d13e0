"""Whether the pods behind a Service really serve one of its target ports.

Kubernetes lists a ready pod as an endpoint of any numbered port, whether or not anything listens there. So the proof is
a probe that asks the port, or a request through the API server's proxy. A declared port alone is only a claim.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from mergeops.contracts.check import CheckContext, Observation
from mergeops.kube import ports
from mergeops.kube.objects import Object, controller_of, each_at, name_of, uid_of
from mergeops.kube.pod_specs import declared_ports, port_number, serving_containers

MAX_ASKED_PODS = 5
SERVER_ERRORS = (500, 502, 503, 504)
HTTP = re.compile(r"http(?!s)|web(?!s|hook)")
HTTP_PORTS = frozenset({80, 3000, 8000, 8080})
WORST_FIRST = ("unready", "skipped", "ok")


def judge_port(service: Object, entry: Object, ready: Sequence[Object], context: CheckContext) -> Observation:
    """`entry` is one of the Service's ports. One pod stands for all that have the same controller."""
    target = entry.get("targetPort") or entry["port"]
    distinct = {controller_of(pod).get("uid") or uid_of(pod): pod for pod in ready}.values()
    # A pod that lacks a named port is left out of its endpoints.
    numbered = [(pod, number) for pod in distinct if (number := port_number(target, _containers(pod)))]
    found = [_judge_pod(service, entry, pod, number, context) for pod, number in numbered[:MAX_ASKED_PODS]]
    unnamed = Observation("unready", "which no pod has", is_stuck=True)

    def about_the_port(verdict: Observation) -> Observation:
        detail, if_new = f"Port {entry['port']} leads to port {target}, {verdict.detail}.", verdict.if_new
        return replace(verdict, detail=detail, faults=(f"port {target}",), if_new=if_new and about_the_port(if_new))

    return about_the_port(
        min(found, key=lambda each: (WORST_FIRST.index(each.state), not each.if_new), default=unnamed)
    )


def _judge_pod(service: Object, entry: Object, pod: Object, number: int, context: CheckContext) -> Observation:
    containers = _containers(pod)
    if (protocol := entry.get("protocol", "TCP")) != "TCP":
        declared = [each for container in containers for each in each_at(container, "ports")]
        if any((each["containerPort"], each.get("protocol")) == (number, protocol) for each in declared):
            return Observation("ok", f"which the pods declare for {protocol}")
        return Observation("skipped", f"which the pods do not declare for {protocol}")

    probes = ports.handlers_asking(number, containers)
    answer = None
    if context.ask_port and "grpc" not in probes and _speaks_http(entry):
        answer = context.ask_port(pod["metadata"]["namespace"], name_of(pod), number)
    if isinstance(answer, int):
        return judge_answer(answer, has_http_probe="httpGet" in probes)
    if probes:
        return Observation("ok", "which the pods' probes ask")

    taken = {
        port_number(each.get("targetPort", each["port"]), containers) for each in each_at(service, "spec", "ports")
    }
    if instead := sorted(ports.served_instead(number, containers) - taken):
        return Observation("unready", f"but the pods serve port {', '.join(map(str, instead))}", is_stuck=True)
    if answer == "refused":
        return Observation("unready", f"where {name_of(pod)} refuses connections")
    if any(number in declared_ports(each) and _is_probed(each) for each in containers):
        return Observation("ok", "which is declared by a container that answers its probes")
    return Observation("skipped", "and nothing shows that the pods listen there: no probe asks it")


def judge_answer(status: int, *, has_http_probe: bool) -> Observation:
    """Many a sound API has nothing at `/`. So if its probe passes, an error there counts only if it is new."""
    answers = f"which answers a request for / with {status}"
    if status in SERVER_ERRORS:
        if not has_http_probe:
            return Observation("unready", answers)
        return Observation("skipped", answers, if_new=Observation("unready", f"{answers}, as it did not before"))
    if status == 404:
        if not has_http_probe:
            return Observation("skipped", f"{answers}, and has no HTTP probe")
        is_lost = Observation("skipped", f"{answers}, as it did not before")
        return Observation("ok", "which the pods' probes ask", if_new=is_lost)
    return Observation("ok", answers)


def _speaks_http(entry: Object) -> bool:
    """No other port is sent a request: a database would log it as an attack."""
    if name := entry.get("appProtocol") or entry.get("name"):
        return bool(HTTP.search(name))
    return not HTTP_PORTS.isdisjoint((entry["port"], entry.get("targetPort")))


def _containers(pod: Object) -> list[Object]:
    return serving_containers(pod["spec"])


def _is_probed(container: Object) -> bool:
    """Over the network. A command would pass too if the program listened only on loopback."""
    return any(ports.probe_port(container, each) for each in ports.PROBES)
