"""A Service's endpoints, as its EndpointSlices list them."""

from collections.abc import Iterable

from mergeops.core.resources import dig
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, each_at, name_of, namespace_of

SERVICE_LABEL = "kubernetes.io/service-name"


def slices_of(service: Object, reader: Reader) -> list[Object]:
    labels = {SERVICE_LABEL: name_of(service)}
    return reader.select("discovery.k8s.io/v1", "EndpointSlice", namespace_of(service), labels)


def ready_endpoints(slices: Iterable[Object]) -> list[Object]:
    endpoints = (endpoint for each in slices for endpoint in each_at(each, "endpoints"))
    return [each for each in endpoints if dig(each, "conditions", "ready") is not False]
