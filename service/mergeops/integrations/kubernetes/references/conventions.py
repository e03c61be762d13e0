"""What an unknown custom resource, or the values of a chart that was not rendered, seem to refer to.

Operators and charts mostly use Kubernetes' own names for their fields. That is only a guess, so such a reference counts
only where it once resolved.
"""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.references import Reference, ReferenceTable, itself, named
from mergeops.core.resources import Resource

KINDS_BY_KEY = {
    "Secret": re.compile(
        r"existing\w*Secret(Name)?|secret(Name|Ref|KeyRef)|\w+Secret(Name|Ref|KeyRef)|envFromSecret|imagePullSecrets"
    ),
    "ConfigMap": re.compile(r"existing\w*Config[Mm]ap(Name)?|configMap(Name|Ref|KeyRef)?"),
    "PersistentVolumeClaim": re.compile(r"existingClaim|claimName"),
    "ServiceAccount": re.compile(r"serviceAccount(Name|Ref)"),
    "Service": re.compile(r"service(Name|Ref)?|backendRefs?"),
    "storage.k8s.io/v1/StorageClass": re.compile(r"storageClass(Name)?"),
    "scheduling.k8s.io/v1/PriorityClass": re.compile(r"priorityClassName"),
    "networking.k8s.io/v1/IngressClass": re.compile(r"ingressClassName"),
    "gateway.networking.k8s.io/v1/Gateway": re.compile(r"parentRefs"),
    "cert-manager.io/v1/ClusterIssuer": re.compile(r"cert-manager\.io/cluster-issuer"),
    "apps/v1/Deployment": re.compile(r"scaleTargetRef"),
}
# These name their kind in a field, or else by their own name: a `peerConfigRef` is for a CiliumBGPPeerConfig.
TYPED_KEYS = re.compile(r"(\w+)Refs?")
EFFECTS = {
    "values": "The chart was not rendered, but its objects are unlikely to work without that.",
    "kubernetes": "It is unlikely to work without that.",
}


def named_by_convention(resource: Resource) -> Iterator[Reference]:
    for section in body(resource):
        if resource.family == "values" or section.key not in ("metadata", "status"):
            yield from _references_in(resource, section)


def _references_in(resource: Resource, node: Node) -> Iterator[Reference]:
    if node.at("enabled").is_false:
        return
    kind = _kind_named_at(resource, node)
    if kind and (reference := named(resource, node, kind, EFFECTS[resource.family], need="presumed")).name:
        port = node.at("port", "number") or node.at("port", "name") or node.at("port")
        reference = reference.with_part("port", port) if reference.kind == "Service" else reference
        yield reference.with_part("key", node.at("key")).with_part("listener", node.at("sectionName"))
    else:
        yield from _named_by_key(resource, node)
        yield from (each for member in node for each in _references_in(resource, member))


def _named_by_key(resource: Resource, node: Node) -> Iterator[Reference]:
    """Only a mapping counts, since a text such as `gitRef: v1.2` is mostly a version."""
    if resource.family == "kubernetes" and node.at("name").text and (key := TYPED_KEYS.fullmatch(node.key)):
        kind = key[1][0].upper() + key[1][1:]
        yield named(resource, node, kind, EFFECTS[resource.family], need="presumed", is_kind_guessed=True)


def _kind_named_at(resource: Resource, node: Node) -> str | None:
    # In a chart's values, `service` mostly describes the chart's own.
    if resource.family == "values" and node.key == "service" and "backend" not in node.path:
        return None
    if kind := next((kind for kind, keys in KINDS_BY_KEY.items() if keys.fullmatch(node.key)), None):
        return kind
    if TYPED_KEYS.fullmatch(node.key) or (resource.family == "kubernetes" and node.at("kind") and node.at("name")):
        return node.at("kind").text
    return {"secret": "Secret", "configMap": "ConfigMap"}.get(node.at("type").text)


TABLE = ReferenceTable(refers={"*": [named_by_convention]}, provides={"*": itself})
