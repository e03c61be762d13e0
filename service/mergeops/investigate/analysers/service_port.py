"""A Service that sends traffic to a port on which its pods do not listen."""

import re
from collections.abc import Iterator

from mergeops.apps.fields import steps_to
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SHOWN, Blame, Cause
from mergeops.investigate.clues import ports
from mergeops.investigate.clues.services import served
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import near_miss, some
from mergeops.kube.objects import Object, each_at, title_of
from mergeops.kube.pod_specs import port_number, serving_containers, spec_path, template_of

# That only such a port is declared says nothing of where the main one is.
SIDE_PORT = re.compile(r"metric|prom|health|admin|debug|probe|status|manage|monitor|telemetry")


def analyse(signals: Signals) -> Iterator[Cause]:
    for service, behind in served(signals):
        containers = [each for body in behind for each in serving_containers(template_of(body)["spec"])]
        entries = each_at(service, "spec", "ports")
        taken = {port_number(each["targetPort"], containers) for each in entries}
        # Clients of a headless Service reach the pods directly, on any port.
        for index, entry in enumerate(entries) if service["spec"].get("clusterIP") != "None" else ():
            if not (fault := _fault(entry, containers, taken)):
                continue
            field, problem, better = fault
            steps, first = steps_to(service, ("spec", "ports", index, field)), behind[0]
            declared = (
                steps_to(first, (*spec_path(first), "containers", position, "ports"))
                for position in range(len(template_of(first)["spec"]["containers"]))
            )
            yield Cause(
                "service-port",
                title_of(service),
                f"{title_of(service)} sends port {entry['port']} to targetPort {entry['targetPort']}, "
                f"but the pods of {title_of(first)} {problem}.",
                [facts.field(service, "spec", "selector")],
                [Blame(service, steps, better), *(Blame(first, each) for each in declared)],
                confidence=SHOWN if isinstance(entry["targetPort"], str) else INFERRED,
            )


def _fault(entry: Object, containers: list[Object], taken: set[int | None]) -> tuple[str, str, object] | None:
    """The field, what the pods have instead, and a better value."""
    target, protocol = entry["targetPort"], entry.get("protocol", "TCP")
    declared = [port for each in containers for port in each_at(each, "ports")]
    if same := [each for each in declared if target in (each["containerPort"], each.get("name"))]:
        protocols = {each.get("protocol", "TCP") for each in same}
        # A port that serves both is often declared once, and TCP is what an omission gives.
        return (
            ("protocol", f"take {some(protocols)} there, not TCP", min(protocols))
            if protocol == "TCP" and "TCP" not in protocols
            else None
        )
    if isinstance(target, str):
        names = [each["name"] for each in declared if "name" in each]
        only = declared[0].get("name", declared[0]["containerPort"]) if len(declared) == 1 else None
        theirs = some(each.get("name", each["containerPort"]) for each in declared)
        return "targetPort", f"have no port of that name; theirs are {theirs}", near_miss(target, names) or only
    probed = {asked[1] for each in containers for probe in ports.PROBES if (asked := ports.probe_port(each, probe))}
    if target in probed or any(ports.is_mentioned(target, each) for each in containers):
        return None
    main = {each["containerPort"] for each in declared if not SIDE_PORT.search(each.get("name", ""))}
    if not (free := (main or {port for each in containers for port in ports.configured_ports(each)}) - taken):
        return None
    return (
        "targetPort",
        f"{'declare' if main else 'listen on'} port {some(free)}",
        min(free) if len(free) == 1 else None,
    )
