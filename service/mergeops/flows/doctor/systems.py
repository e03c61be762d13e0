"""Checks each system that is configured for a cluster, with one small read through the client that the tools use."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from mergeops.core.clusters import Cluster, Endpoint, LokiEndpoint, TempoEndpoint
from mergeops.core.errors import MergeopsError
from mergeops.flows.doctor.results import Result, failed, ok, warning
from mergeops.flows.doctor.running import Check
from mergeops.systems.alertmanager import Alertmanager
from mergeops.systems.loki import Loki
from mergeops.systems.prometheus import Prometheus
from mergeops.systems.tempo import Tempo
from mergeops.systems.traefik import read_configuration
from mergeops.systems.window import Window

RECENT = timedelta(minutes=15)
# Each gives what is amiss although the system answers, if anything.
Probe = Callable[[Any], str | None]


def checks(name: str, cluster: Cluster) -> Iterator[Check]:
    probes: dict[str, Probe] = {
        "prometheus": _prometheus,
        "alertmanager": _alertmanager,
        "alertmanager_applier": _alertmanager,
        "loki": _loki,
        "tempo": _tempo,
        "traefik": _traefik,
    }
    for key, endpoint in cluster:
        if isinstance(endpoint, Endpoint):
            yield Check(f"cluster {name}: {key}", partial(_check, f"cluster {name}: {key}", endpoint, probes[key]))


def _check(name: str, endpoint: Endpoint, probe: Probe) -> Iterator[Result]:
    try:
        lack = probe(endpoint)
    except MergeopsError as error:
        yield failed(
            name, str(error), "Check its `url`, `token_file` and `tenant`, and that this machine can reach it."
        )
        return
    if lack:
        yield warning(name, f"It answers, but has {lack}.", "Check its `tenant`, and how its data names a namespace.")
    else:
        yield ok(name, "It answers.")


def _prometheus(endpoint: Endpoint) -> str | None:
    return None if Prometheus(endpoint).query('count(up{namespace!=""})') else "no target with a `namespace` label"


def _alertmanager(endpoint: Endpoint) -> None:
    Alertmanager(endpoint).alerts({"alertname": "MergeopsDoctor"})


def _loki(endpoint: LokiEndpoint) -> str | None:
    lines = Loki(endpoint, None).lines(f'{{{endpoint.namespace_label}=~".+"}}', Window.last(RECENT), 1)
    return None if lines else f"no recent line with the label `{endpoint.namespace_label}`"


def _tempo(endpoint: TempoEndpoint) -> str | None:
    spans = Tempo(endpoint, None).search(f'{{resource.{endpoint.namespace_attribute}=~".+"}}', Window.last(RECENT), 1)
    return None if spans else f"no recent span with the attribute `{endpoint.namespace_attribute}`"


def _traefik(endpoint: Endpoint) -> None:
    read_configuration(endpoint)
