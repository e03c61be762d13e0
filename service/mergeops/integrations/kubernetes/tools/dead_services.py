"""A Service's own status never says that it leads nowhere. Its EndpointSlices do."""

from collections import defaultdict

from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.problems import problem_of
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, each_at, labels_of, name_of, namespace_of

SERVICE_LABEL = "kubernetes.io/service-name"


class ServiceJudge:
    """Reads the slices of a namespace, or of all, once."""

    def __init__(self, reader: Reader, namespace: str | None) -> None:
        self._slices: dict[tuple[str | None, str | None], list[Object]] = defaultdict(list)
        for each in reader.list("EndpointSlice", namespace):
            self._slices[namespace_of(each), labels_of(each).get(SERVICE_LABEL)].append(each)

    def __call__(self, service: Object) -> str | None:
        return problem_of(service) or self._dead_end(service)

    def _dead_end(self, service: Object) -> str | None:
        if not dig(service, "spec", "selector") or dig(service, "spec", "type") == "ExternalName":
            return None
        slices = self._slices[namespace_of(service), name_of(service)]
        if not any(each_at(each, "endpoints") for each in slices):
            return "no endpoints: its selector matches no running pod"
        if not (serving := list(filter(_has_ready_endpoint, slices))):
            return "no endpoints: none of its pods is ready"
        served = {port.get("name") or "" for each in serving for port in each_at(each, "ports")}
        dead = (each for each in each_at(service, "spec", "ports") if each.get("name", "") not in served)
        return next((f"its pods have no port {each.get('targetPort')}" for each in dead), None)


def _has_ready_endpoint(endpoint_slice: Object) -> bool:
    return any(dig(each, "conditions", "ready") is not False for each in each_at(endpoint_slice, "endpoints"))
