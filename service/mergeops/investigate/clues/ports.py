"""Which ports a container listens on. Declaring one is optional, so other signs count too."""

import re

from mergeops.core.resources import dig
from mergeops.kube.objects import Object, each_at

PROBES = ("startupProbe", "livenessProbe", "readinessProbe")
HANDLERS = ("httpGet", "tcpSocket", "grpc")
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


def _settings(container: Object) -> str:
    variables = (f"{each['name']}={each.get('value', '')}" for each in each_at(container, "env"))
    return " ".join([*each_at(container, "command"), *each_at(container, "args"), *variables])
