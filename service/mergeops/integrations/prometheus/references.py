"""The Services and pods that a monitor scrapes, and the Secrets that it scrapes them with."""

from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.node import body
from mergeops.contracts.references import ANY, Reference, ReferenceTable, selecting, to
from mergeops.core.resources import Resource
from mergeops.integrations.prometheus.objects import ENDPOINTS

RULE = "prometheus/monitor"
CREDENTIALS = ("basicAuth.username", "basicAuth.password", "bearerTokenSecret", "authorization.credentials")


def scraped(monitor: Resource) -> Iterator[Reference]:
    spec = body(monitor).at("spec")
    kind = "Service" if monitor.kind == "ServiceMonitor" else "Pod"
    targets = selecting(
        monitor, spec.at("selector"), kind, "It may scrape nothing.", need="accessory", rule=RULE, is_strict=True
    )
    namespaces = spec.at("namespaceSelector", "matchNames").texts
    if spec.at("namespaceSelector", "any").is_true or len(namespaces) > 1:
        targets = replace(targets, namespace=ANY)
    elif namespaces:
        targets = replace(targets, namespace=namespaces[0])
    yield targets
    endpoints = list(spec.at(ENDPOINTS[monitor.kind]))
    # Charts list endpoints for ports that only an option opens.
    is_only_one = len(endpoints) == 1 and targets.namespace != ANY
    port = replace(targets, need="required" if is_only_one else "expected")
    yield from (port.with_part("port", each.at("port")) for each in endpoints if each.at("port"))


TABLE = ReferenceTable(
    refers={
        "ServiceMonitor PodMonitor": [
            scraped,
            *(
                to("Secret", f"spec.{endpoints}.*.{path}", "Prometheus will ignore it.", part=("key", "key"), rule=RULE)
                for endpoints in ENDPOINTS.values()
                for path in CREDENTIALS
            ),
        ]
    },
    open_ended=["Prometheus", "PrometheusAgent", "Alertmanager", "ThanosRuler"],
    live_referrers={"Service": ["monitoring.coreos.com/v1/ServiceMonitor"]},
)
