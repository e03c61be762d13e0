"""A Service's own status never says that it leads nowhere. Its EndpointSlices and its pods do."""

from collections import defaultdict

from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.problems import problem_of
from mergeops.kube.cluster import Reader
from mergeops.kube.endpoints import SERVICE_LABEL, ready_endpoints
from mergeops.kube.objects import Object, each_at, labels_of, name_of, namespace_of
from mergeops.kube.pod_specs import serving_containers
from mergeops.kube.ports import served_instead

Key = tuple[str | None, str | None]
"""A namespace and a name."""


class ServiceJudge:
    """Reads the slices and the pods of a namespace, or of all, once. It keeps one pod for each Service."""

    def __init__(self, reader: Reader, namespace: str | None) -> None:
        self._slices: dict[Key, list[Object]] = defaultdict(list)
        for each in reader.list("EndpointSlice", namespace):
            self._slices[namespace_of(each), labels_of(each).get(SERVICE_LABEL)].append(each)
        wanted = set(map(self._first_ready_pod, self._slices))
        pods = (each for each in reader.list("Pod", namespace) if _key(each) in wanted)
        self._containers = {_key(each): serving_containers(each["spec"]) for each in pods}

    def __call__(self, service: Object) -> str | None:
        selects_pods = dig(service, "spec", "selector") and dig(service, "spec", "type") != "ExternalName"
        return problem_of(service) or (self._dead_end(service) if selects_pods else None)

    def _dead_end(self, service: Object) -> str | None:
        slices = self._slices[_key(service)]
        if not any(each_at(each, "endpoints") for each in slices):
            return "no endpoints: its selector matches no running pod"
        if not (serving := [each for each in slices if ready_endpoints([each])]):
            return "no endpoints: none of its pods is ready"
        ports = {port.get("name") or "": port.get("port") for each in serving for port in each_at(each, "ports")}
        for entry in each_at(service, "spec", "ports"):
            if entry.get("name", "") not in ports:
                return f"its pods have no port {entry.get('targetPort')}"
        # Clients of a headless Service reach the pods directly, on any port.
        return None if service["spec"].get("clusterIP") == "None" else self._wrong_port(service, set(ports.values()))

    def _wrong_port(self, service: Object, targets: set[int]) -> str | None:
        containers = self._containers.get(self._first_ready_pod(_key(service)), [])
        for target in sorted(targets):
            if instead := sorted(served_instead(target, containers) - targets):
                return f"it leads to port {target}, but its pods serve port {', '.join(map(str, instead))}"
        return None

    def _first_ready_pod(self, service: Key) -> Key:
        return service[0], dig(ready_endpoints(self._slices[service]), 0, "targetRef", "name")


def _key(body: Object) -> Key:
    return namespace_of(body), name_of(body)
