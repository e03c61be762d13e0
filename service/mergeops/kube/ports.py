"""Which ports a container listens on. Declaring one is optional, so other signs count too."""

import re
from typing import Literal

from mergeops.core.resources import dig
from mergeops.kube.objects import Object, each_at
from mergeops.kube.pod_specs import declared_ports, port_number

PortAnswer = int | Literal["refused"] | None
"""An HTTP status. None tells nothing: the request was not allowed, the pod is out of reach, or it speaks no HTTP."""

PROBES = ("startupProbe", "livenessProbe", "readinessProbe")
HANDLERS = ("httpGet", "tcpSocket", "grpc")
# That only such a port is declared says nothing of where the main one is.
SIDE_PORT = re.compile(r"metric|prom|health|admin|debug|probe|status|manage|monitor|telemetry")
ADDRESS = r"(?:(?:0\.0\.0\.0|\[::\]|\*)?:)"
PORT_OPTION = re.compile(rf"(?:^|\s)(?:-p|--port|--listen[\w-]*|--bind|--addr|PORT)[ =]{ADDRESS}?(\d{{2,5}})\b")
LISTENING = re.compile(
    r"(?i)\b(?:listen\w*|serving|started|running)\b"
    # Neither where it connects to, nor a time of day.
    r"(?:(?!connect|upstream|\b(?:to|with|using|against)\b).){0,60}?"
    r"(?:\bport\W{0,5}(?:s\W{0,4})?|(?<![\sT:]\d\d):)(\d{2,5})(?![:.]?\d)"
)


def configured_ports(container: Object) -> set[int]:
    """Those that its command or its variables tell it to listen on."""
    return set(map(int, PORT_OPTION.findall(_settings(container))))


def announced_ports(log: str) -> set[int]:
    return set(map(int, LISTENING.findall(log)))


def is_mentioned(port: int, container: Object) -> bool:
    return bool(re.search(rf"(?<![\d.]){port}(?![\d.])", _settings(container)))


def probe_port(container: Object, probe: str) -> tuple[str, int | str] | None:
    """With the name of the handler that holds it."""
    return next(((each, port) for each in HANDLERS if (port := dig(container, probe, each, "port"))), None)


def handlers_asking(port: int, containers: list[Object]) -> set[str]:
    """The sorts of probe, such as `httpGet`, that ask this port."""
    asked = filter(None, (probe_port(each, probe) for each in containers for probe in PROBES))
    return {handler for handler, named in asked if port_number(named, containers) == port}


def served_instead(port: int, containers: list[Object]) -> set[int]:
    """Where a pod seems to listen, if nothing in its spec speaks of this port."""
    declared = {number: spec for each in containers for number, spec in declared_ports(each).items()}
    if port in declared or handlers_asking(port, containers) or any(is_mentioned(port, each) for each in containers):
        return set()
    main = {number for number, spec in declared.items() if not SIDE_PORT.search(spec.get("name", ""))}
    return main or {number for each in containers for number in configured_ports(each)}


def _settings(container: Object) -> str:
    variables = (f"{each['name']}={each.get('value', '')}" for each in each_at(container, "env"))
    return " ".join([*each_at(container, "command"), *each_at(container, "args"), *variables])
