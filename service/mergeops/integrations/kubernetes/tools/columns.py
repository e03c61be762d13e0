"""The columns in which each kind is listed."""

from collections.abc import Callable, Iterable

from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.objects import age, parse_path, pick
from mergeops.integrations.kubernetes.tools.problems import pod_status, readiness, ready_containers
from mergeops.kube.objects import Object, data_keys, each_at
from mergeops.kube.pods import restarts_of
from mergeops.kube.workloads import updated_pods

Column = Callable[[Object], object]
NODE_ROLE = "node-role.kubernetes.io/"


def cell(value: object) -> str:
    if isinstance(value, dict):
        return ",".join(f"{key}={_nested(each)}" for key, each in value.items())
    if isinstance(value, list):
        return ",".join(f"({cell(each)})" if isinstance(each, dict) else cell(each) for each in value)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _nested(value: object) -> str:
    return f"({cell(value)})" if isinstance(value, dict | list) else cell(value)


def _at(path: str) -> Column:
    steps = parse_path(path)
    return lambda body: pick(body, steps)


def _each(path: str, spelled: Callable[[Object], str]) -> Column:
    steps = parse_path(path)
    return lambda body: [spelled(each) for each in pick(body, steps) or ()]


def _conditions(body: Object) -> list[str]:
    return [f"{dig(each, 'type')}={dig(each, 'status')}" for each in each_at(body, "status", "conditions")]


def _roles(node: Object) -> Iterable[str]:
    return [key.removeprefix(NODE_ROLE) for key in node["metadata"].get("labels", ()) if key.startswith(NODE_ROLE)]


def _port(port: Object) -> str:
    return f"{port['port']}->{port.get('targetPort')}" + (f" (node {port['nodePort']})" if "nodePort" in port else "")


def _endpoint(endpoint: Object) -> str:
    return cell(endpoint["addresses"]) + (" (not ready)" if dig(endpoint, "conditions", "ready") is False else "")


def _reference(reference: Object | None) -> str:
    return f"{reference['kind']}/{reference['name']}" if reference else ""


WORKLOAD: dict[str, Column] = {
    "READY": lambda body: "{}/{}".format(*readiness(body)),
    "UP-TO-DATE": lambda body: updated_pods(body) or None,
    "IMAGES": _at("spec.template.spec.containers.image"),
}
BINDING: dict[str, Column] = {
    "ROLE": lambda body: _reference(body["roleRef"]),
    "SUBJECTS": _each("subjects", _reference),
}
ANY_KIND: dict[str, Column] = {
    "STATUS": lambda body: dig(body, "status", "phase") or dig(body, "status", "health", "status"),
    "CONDITIONS": _conditions,
}
COLUMNS: dict[str, dict[str, Column]] = {
    "Pod": {"READY": ready_containers, "STATUS": pod_status, "RESTARTS": restarts_of, "NODE": _at("spec.nodeName")},
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet"), WORKLOAD),
    "ReplicaSet": WORKLOAD | {"REVISION": _at("metadata.annotations.deployment.kubernetes.io/revision")},
    "Job": {"SUCCEEDED": _at("status.succeeded"), "FAILED": _at("status.failed"), "ACTIVE": _at("status.active")},
    "CronJob": {
        "SCHEDULE": _at("spec.schedule"),
        "SUSPENDED": _at("spec.suspend"),
        "LAST RUN": lambda body: age(dig(body, "status", "lastScheduleTime")),
        "LAST SUCCESS": lambda body: age(dig(body, "status", "lastSuccessfulTime")),
    },
    "Service": {
        "TYPE": _at("spec.type"),
        "CLUSTER-IP": _at("spec.clusterIP"),
        "EXTERNAL": _each("status.loadBalancer.ingress", lambda each: each.get("hostname") or each.get("ip", "")),
        "PORTS": _each("spec.ports", _port),
        "SELECTOR": _at("spec.selector"),
    },
    "Endpoints": {"READY": _at("subsets.addresses.ip"), "NOT READY": _at("subsets.notReadyAddresses.ip")},
    "EndpointSlice": {"PORTS": _at("ports.port"), "ENDPOINTS": _each("endpoints", _endpoint)},
    "Ingress": {
        "CLASS": _at("spec.ingressClassName"),
        "HOSTS": _at("spec.rules.host"),
        "SERVICES": _at("spec.rules.http.paths.backend.service.name"),
        "TLS": _at("spec.tls.secretName"),
    },
    "NetworkPolicy": {
        "PODS": lambda body: dig(body, "spec", "podSelector") or "all",
        "TYPES": _at("spec.policyTypes"),
    },
    "ConfigMap": {"KEYS": data_keys},
    "Secret": {"TYPE": _at("type"), "KEYS": data_keys},
    "PersistentVolumeClaim": {
        "STATUS": _at("status.phase"),
        "SIZE": _at("spec.resources.requests.storage"),
        "CLASS": _at("spec.storageClassName"),
        "VOLUME": _at("spec.volumeName"),
    },
    "PersistentVolume": {
        "STATUS": _at("status.phase"),
        "SIZE": _at("spec.capacity.storage"),
        "RECLAIM": _at("spec.persistentVolumeReclaimPolicy"),
        "CLAIM": _at("spec.claimRef.name"),
    },
    "StorageClass": {"PROVISIONER": _at("provisioner"), "RECLAIM": _at("reclaimPolicy")},
    "HorizontalPodAutoscaler": {
        "SCALES": lambda body: _reference(dig(body, "spec", "scaleTargetRef")),
        "MIN": _at("spec.minReplicas"),
        "MAX": _at("spec.maxReplicas"),
        "NOW": _at("status.currentReplicas"),
    },
    "PodDisruptionBudget": {
        "MIN AVAILABLE": _at("spec.minAvailable"),
        "MAX UNAVAILABLE": _at("spec.maxUnavailable"),
        "DISRUPTIONS ALLOWED": _at("status.disruptionsAllowed"),
    },
    "ResourceQuota": {"USED": _at("status.used"), "HARD": _at("status.hard")},
    "Node": {
        "ROLES": _roles,
        "VERSION": _at("status.nodeInfo.kubeletVersion"),
        "ZONE": _at("metadata.labels.topology.kubernetes.io/zone"),
        "TAINTS": _at("spec.taints.key"),
    },
    **dict.fromkeys(("RoleBinding", "ClusterRoleBinding"), BINDING),
    "CustomResourceDefinition": {"KIND": _at("spec.names.kind"), "VERSIONS": _at("spec.versions.name")},
}
