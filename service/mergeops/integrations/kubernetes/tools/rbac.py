"""Decides as Kubernetes' RBAC authorizer does, from roles and bindings that were read elsewhere."""

from dataclasses import dataclass
from typing import Any, NamedTuple

ACCOUNT_PREFIX = "system:serviceaccount:"
PolicyRule = dict[str, Any]


class RbacSubject(NamedTuple):
    kind: str
    name: str
    """A service account's is `NAMESPACE/NAME`."""

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    @classmethod
    def user(cls, name: str) -> "RbacSubject":
        """A service account is also a user, of a special name."""
        if name.startswith(ACCOUNT_PREFIX):
            return cls("ServiceAccount", name.removeprefix(ACCOUNT_PREFIX).replace(":", "/", 1))
        return cls("User", name)

    @classmethod
    def bound(cls, entry: dict[str, str], binding_namespace: str | None) -> "RbacSubject":
        if entry["kind"] == "ServiceAccount":
            return cls("ServiceAccount", f"{entry.get('namespace') or binding_namespace}/{entry['name']}")
        return cls.user(entry["name"]) if entry["kind"] == "User" else cls(entry["kind"], entry["name"])

    @property
    def implied_groups(self) -> list["RbacSubject"]:
        if self.name in ("system:anonymous", "system:unauthenticated"):
            return [RbacSubject("Group", "system:unauthenticated")]
        names = ["system:authenticated"]
        if self.kind == "ServiceAccount":
            names += ["system:serviceaccounts", f"system:serviceaccounts:{self.name.partition('/')[0]}"]
        return [RbacSubject("Group", name) for name in names]


@dataclass(frozen=True)
class Grant:
    """A binding, with its role's rules. Those of an aggregated role are as the cluster has filled them in."""

    subjects: list[RbacSubject]
    namespace: str | None
    """None for the whole cluster."""
    via: str
    rules: list[PolicyRule] | None
    """None if the role could not be read."""


@dataclass(frozen=True)
class AccessRequest:
    verb: str
    group: str
    resource: str
    """A plural with any subresource, such as `pods/exec`, or a URL such as `/metrics`."""
    name: str | None = None

    def is_allowed_by(self, rule: PolicyRule) -> bool:
        return self.is_covered_by(rule) and (not rule.get("resourceNames") or self.name in rule["resourceNames"])

    def is_covered_by(self, rule: PolicyRule) -> bool:
        """Whether the rule allows it for at least some names."""
        if not _lists(rule, "verbs", self.verb):
            return False
        if self.resource.startswith("/"):
            return any(
                url == self.resource or (url.endswith("*") and self.resource.startswith(url.rstrip("*")))
                for url in rule.get("nonResourceURLs") or ()
            )
        # `*/scale` is a wildcard, and `pods/*` is not.
        _, slash, subresource = self.resource.partition("/")
        spellings = [self.resource, f"*/{subresource}"] if slash else [self.resource]
        return _lists(rule, "apiGroups", self.group) and _lists(rule, "resources", *spellings)


def _lists(rule: PolicyRule, key: str, *wanted: str) -> bool:
    return not {"*", *wanted}.isdisjoint(rule.get(key) or ())
