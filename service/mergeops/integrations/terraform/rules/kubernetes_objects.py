"""Turns the Terraform resources that declare a Kubernetes object into that object.

A manifest is taken as it is. A typed resource, such as `kubernetes_deployment`, spells the same fields in snake case,
with a block for each item of a list. Whatever is unknown or secret becomes a placeholder.
"""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from mergeops.apps import documents
from mergeops.apps.render.rendered import as_resources
from mergeops.core.errors import InputError
from mergeops.core.resources import UNKNOWN_PART, FieldPath, Resource, Sensitive, Unknown, dig
from mergeops.integrations.terraform.rules.arguments import kind_of, known_text

MANIFEST_ARGUMENTS = {"kubernetes_manifest": "manifest", "kubectl_manifest": "yaml_body", "k8s_manifest": "content"}
TYPED_KINDS = {
    "v1": "Namespace PersistentVolume PersistentVolumeClaim Pod ReplicationController Service",
    "apps/v1": "DaemonSet Deployment StatefulSet",
    "batch/v1": "CronJob Job",
    "networking.k8s.io/v1": "Ingress NetworkPolicy",
    "rbac.authorization.k8s.io/v1": "ClusterRole ClusterRoleBinding Role RoleBinding",
    "storage.k8s.io/v1": "StorageClass",
}
API_TYPES = {kind.lower(): (version, kind) for version, kinds in TYPED_KINDS.items() for kind in kinds.split()}
# The blocks that are items of a list, with that list's name. Any other block stands alone.
LISTS = {
    **{name: name for name in ("egress", "env", "env_from", "from", "host_aliases", "ingress", "items", "tls", "to")},
    **{name: name for name in ("image_pull_secrets", "match_expressions", "ports", "sources")},
    **{name: f"{name}s" for name in ("container", "init_container", "path", "port", "rule", "subject", "sysctl")},
    **{name: f"{name}s" for name in ("toleration", "volume", "volume_claim_template", "volume_mount")},
}
SINGLE_IN = {("service", "port")}
IRREGULAR_NAMES = {
    "cluster_ip": "clusterIP",
    "downward_api": "downwardAPI",
    "external_ips": "externalIPs",
    "host_ip": "hostIP",
    "host_ipc": "hostIPC",
    "host_pid": "hostPID",
    "load_balancer_ip": "loadBalancerIP",
    "non_resource_urls": "nonResourceURLs",
}
TERRAFORMS_OWN = ("count", "depends_on", "for_each", "lifecycle", "provider", "provisioner", "timeouts")


@dataclass(frozen=True)
class Declared:
    """A Kubernetes object, and the way back from its fields to the arguments that set them."""

    object: Resource
    arguments: dict[FieldPath, FieldPath] = field(default_factory=dict)
    is_typed: bool = False
    is_text: bool = False

    def argument_of(self, path: FieldPath) -> FieldPath:
        """For a field that no argument sets, a name below the nearest one that is set."""
        known = next(length for length in range(len(path), -1, -1) if path[:length] in self.arguments)
        return (*self.arguments[path[:known]], *path[known:])


_declared: WeakKeyDictionary[Resource, Declared | None] = WeakKeyDictionary()


def declared_by(resource: Resource | None) -> Declared | None:
    """None if the resource declares no object, or if not even the object's kind is known."""
    if not resource or not resource.kind.startswith(("kube", "k8s_")):
        return None
    if resource not in _declared:
        _declared[resource] = _manifest(resource) if resource.kind in MANIFEST_ARGUMENTS else _typed(resource)
    return _declared[resource]


def _manifest(resource: Resource) -> Declared | None:
    argument = MANIFEST_ARGUMENTS[resource.kind]
    given = resource.body.get(argument)
    text = None if isinstance(given, Sensitive) else known_text(given)
    try:
        bodies = [_with_placeholders(given)] if text is None else documents.load(text)
    except InputError:
        return None
    objects = as_resources(bodies, None)
    if len(objects) != 1 or objects[0].body is not bodies[0] or UNKNOWN_PART in objects[0].kind + objects[0].group:
        return None
    return Declared(objects[0], {(): (argument,)}, is_text=text is not None)


def _typed(resource: Resource) -> Declared | None:
    if not (api_type := API_TYPES.get(kind_of(resource).removeprefix("kubernetes_").replace("_", ""))):
        return None
    arguments: dict[FieldPath, FieldPath] = {}
    body = {"apiVersion": api_type[0], "kind": api_type[1], **_block(resource.body, (), (), arguments)}
    return Declared(as_resources([body], None)[0], arguments, is_typed=True)


def _block(block: dict[str, Any], at: FieldPath, path: FieldPath, arguments: dict[FieldPath, FieldPath]) -> Any:
    """Converts the block that stands `at` a place in the resource, and notes where each of its fields comes from."""
    arguments[path] = at
    converted = {}
    for name, value in block.items():
        if name in TERRAFORMS_OWN:
            continue
        is_blocks = isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)
        is_list = is_blocks and name in LISTS and (*path[-1:], name) not in SINGLE_IN
        key = _camel_case(LISTS[name] if is_list else name)
        arguments[*path, key] = (*at, name)
        if is_list:
            items = enumerate(value)
            converted[key] = [_block(each, (*at, name, index), (*path, key, index), arguments) for index, each in items]
        elif is_blocks:
            converted[key] = _block(value[0], (*at, name, 0), (*path, key), arguments)
        else:
            converted[key] = _with_placeholders(value)
    return converted


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return IRREGULAR_NAMES.get(name) or first + "".join(word.capitalize() for word in rest)


def _with_placeholders(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_placeholders(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_with_placeholders(member) for member in value]
    if isinstance(value, Unknown):
        return known_text(value) or UNKNOWN_PART
    return UNKNOWN_PART if isinstance(value, Sensitive) else value


def is_unknown_at(body: Any, path: FieldPath) -> bool:
    """Whether a field is unknown in whole or in part, or lies in something that is."""
    for step in path:
        if not isinstance(body, dict | list):
            break
        body = dig(body, step)
    return UNKNOWN_PART in str(body)
