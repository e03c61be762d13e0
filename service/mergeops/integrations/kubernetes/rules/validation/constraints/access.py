"""Roles and their bindings."""

from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    Table,
    at_most_one_of,
    fields,
    forbidden,
    inside,
    one_of,
    required,
    when,
)
from mergeops.integrations.kubernetes.rules.validation.formats import (
    DNS_NAME,
    PATH_SEGMENT,
)
from mergeops.integrations.kubernetes.schemas.problems import Problem

RBAC_GROUP = one_of("rbac.authorization.k8s.io")


def resources_or_urls(rule: Node) -> Iterator[Problem]:
    if not rule.at("nonResourceURLs"):
        yield from required("apiGroups", "resources")(rule)
    for name in ("apiGroups", "resources", "resourceNames"):
        yield from at_most_one_of("nonResourceURLs", name)(rule)


TABLE: Table = {
    "rbac.PolicyRule": [resources_or_urls],
    "rbac.Role": [inside("rules", forbidden("nonResourceURLs"))],
    "rbac.AggregationRule": [required("clusterRoleSelectors")],
    "rbac.RoleRef": [fields(apiGroup=RBAC_GROUP, name=PATH_SEGMENT)],
    "rbac.RoleBinding": [inside("roleRef", fields(kind=one_of("Role ClusterRole")))],
    "rbac.ClusterRoleBinding": [
        inside("roleRef", fields(kind=one_of("ClusterRole"))),
        inside("subjects", when("kind", "ServiceAccount", required("namespace"))),
    ],
    "rbac.Subject": [
        fields(kind=one_of("ServiceAccount User Group")),
        when("kind", "ServiceAccount", fields(name=DNS_NAME), forbidden("apiGroup")),
        when("kind", "User Group", fields(apiGroup=RBAC_GROUP)),
    ],
}
