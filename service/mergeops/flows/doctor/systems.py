"""Checks each system that is configured for a cluster, with one small read through the client that the tools use."""

from collections.abc import Iterator
from functools import partial

from mergeops.contracts.probe import Probe
from mergeops.core.clusters import Cluster, Endpoint
from mergeops.core.errors import MergeopsError
from mergeops.flows.doctor.results import Result, failed, ok, warning
from mergeops.flows.doctor.running import Check
from mergeops.registry import integrations


def checks(name: str, cluster: Cluster) -> Iterator[Check]:
    for key, endpoint in cluster:
        for integration in (each for each in integrations() if endpoint and key in each.probes):
            label, probe = f"cluster {name}: {key}", integration.load(integration.probes[key])
            yield Check(label, partial(_check, label, endpoint, probe))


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
