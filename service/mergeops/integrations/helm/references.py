"""What the values of a chart that was not rendered seem to refer to, going by the names that charts usually use."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.references import Reference, ReferenceTable, named
from mergeops.core.resources import Resource

KINDS_BY_KEY = {
    "Secret": re.compile(r"existing\w*Secret(Name)?|secret(Name|Ref|KeyRef)|envFromSecret|imagePullSecrets"),
    "ConfigMap": re.compile(r"existing\w*Config[Mm]ap(Name)?|configMap(Name|Ref|KeyRef)?"),
    "PersistentVolumeClaim": re.compile(r"existingClaim|claimName"),
    "storage.k8s.io/v1/StorageClass": re.compile(r"storageClass(Name)?"),
    "scheduling.k8s.io/v1/PriorityClass": re.compile(r"priorityClassName"),
    "gateway.networking.k8s.io/v1/Gateway": re.compile(r"parentRefs"),
    "cert-manager.io/v1/ClusterIssuer": re.compile(r"cert-manager\.io/cluster-issuer"),
}
EFFECT = "The chart was not rendered, but its objects are unlikely to work without that."


def named_in_values(values: Resource) -> Iterator[Reference]:
    yield from _references_in(values, body(values))


def _references_in(values: Resource, node: Node) -> Iterator[Reference]:
    if node.at("enabled").is_false:
        return
    kind = next((kind for kind, keys in KINDS_BY_KEY.items() if keys.fullmatch(node.key)), None)
    kind = kind or {"secret": "Secret", "configMap": "ConfigMap"}.get(node.at("type").text)
    if kind and (reference := named(values, node, kind, EFFECT, need="presumed")).name:
        yield reference.with_part("key", node.at("key")).with_part("listener", node.at("sectionName"))
    else:
        yield from (each for member in node for each in _references_in(values, member))


TABLE = ReferenceTable(refers={"HelmValues": [named_in_values]})
