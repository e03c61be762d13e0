"""Asks an API server what the caller may do. A review is a POST, but stores nothing."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from mergeops.kube.api import Connection

API = "/apis/authorization.k8s.io/v1"


class Right(NamedTuple):
    """As in RBAC, each part may be `*`."""

    verb: str
    resource: str
    """With any subresource: `pods/exec`."""
    group: str = ""

    def __str__(self) -> str:
        resource, slash, subresource = self.resource.partition("/")
        return f"{self.verb} {resource}{'.' * bool(self.group)}{self.group}{slash}{subresource}"


class GrantedRights(NamedTuple):
    rights: list[Right]
    is_complete: bool
    """Not where a webhook authorises too, as on most managed clusters. Then only `may` is to be trusted."""


def may(connection: Connection, right: Right, namespace: str | None, name: str = "") -> bool:
    """With no namespace, in all of them. With no name, for every object."""
    resource, _, subresource = right.resource.partition("/")
    asked = {"verb": right.verb, "group": right.group, "resource": resource, "subresource": subresource}
    spec = {"resourceAttributes": asked | {"namespace": namespace or "", "name": name}}
    return bool(
        connection.request("POST", f"{API}/selfsubjectaccessreviews", body={"spec": spec}).body["status"]["allowed"]
    )


def rules_in(connection: Connection, namespace: str) -> GrantedRights:
    """Those that hold cluster-wide are among them, and so are those for single objects."""
    body = {"spec": {"namespace": namespace}}
    status = connection.request("POST", f"{API}/selfsubjectrulesreviews", body=body).body["status"]
    rights = [right for rule in status.get("resourceRules") or () for right in _rights(rule)]
    return GrantedRights(rights, not status.get("incomplete") and not status.get("evaluationError"))


def _rights(rule: dict[str, Any]) -> Iterator[Right]:
    return map(Right._make, product(rule["verbs"], rule.get("resources") or (), rule.get("apiGroups") or [""]))
