"""Who may do something in a cluster, and what someone may do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import Field

from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.integrations.kubernetes.tools.objects import noting_refusal, place
from mergeops.integrations.kubernetes.tools.rbac import AccessRequest, Grant, PolicyRule, RbacSubject
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, each_at, name_of, namespace_of

Verb = Literal[
    "get", "list", "watch", "create", "update", "patch", "delete", "deletecollection",
    "impersonate", "bind", "escalate", "approve", "use", "*",
]  # fmt: skip
# Roles name these, though no server lists them.
UNLISTED_GROUPS = {"*": "*", "users": "", "groups": ""}
MAX_RESOURCES_PER_ROW = 12
EVERYWHERE = "cluster-wide"
CAVEAT = "This is RBAC alone. The group system:masters may do anything, and a cloud's own IAM may allow more."
UNREAD = "unknown: its role was not read"
Roles = dict[str, dict[tuple[str | None, str], list[PolicyRule]]]
"""By kind, and then by namespace and name. A kind that could not be read is missing."""


class WhoCan(ClusterTool):
    """The users, groups and service accounts that RBAC allows to do something, each with the binding that does it."""

    name = "who_can"
    narrow_hint = "Give a `namespace`."
    verb: Verb
    resource: str
    """Such as `secrets`, `deployments/scale` or `/metrics`. To exec is to `create` `pods/exec`."""
    namespace: str | None = None
    """By default, all that are in scope."""
    named: str | None = None
    """One object's name."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader, notes = workspace.live.reader(self.cluster), list[str]()
        access, is_namespaced = self._access(reader)
        # A request about a Namespace counts as made in it.
        is_own = access.resource == "namespaces" and self.named
        namespace = self.named if is_own else self.namespace
        grants = read_grants(reader, namespace, notes, with_role_bindings=bool(is_namespaced or is_own))
        lines = _holders(access, grants)
        what = " ".join(filter(None, (self.verb, access.resource, self.named)))
        source = f"{reader.name}: who can {what}" + (f" in {place(reader, namespace)}" if is_namespaced else "")
        output.evidence("object", source, "\n".join([*notes, CAVEAT, *lines]))

    def _access(self, reader: Reader) -> tuple[AccessRequest, bool]:
        """Also whether a RoleBinding can grant it."""
        word, slash, subresource = self.resource.partition("/")
        if not word:
            return AccessRequest(self.verb, "", self.resource), False
        if word in UNLISTED_GROUPS:
            return AccessRequest(self.verb, UNLISTED_GROUPS[word], self.resource, self.named), word == "*"
        kind = reader.kind(word)
        is_bindable = self.verb == "bind" and kind.name == "ClusterRole"
        access = AccessRequest(self.verb, kind.group, f"{kind.plural}{slash}{subresource}", self.named)
        return access, kind.namespaced or is_bindable


class PermissionsOf(ClusterTool):
    """What RBAC allows a service account, user or group to do, and through which bindings."""

    name = "permissions_of"
    narrow_hint = "Give a `namespace`, or ask `who_can` about one verb and resource."
    kind: Literal["ServiceAccount", "User", "Group"]
    subject: str
    """Its name. A service account's is `NAMESPACE/NAME`."""
    namespace: str | None = None
    """Where it would act. By default, all that are in scope."""
    groups: list[str] = Field([], max_length=50)
    """A user's groups, which the cluster does not record."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader, notes, subject = workspace.live.reader(self.cluster), list[str](), self._subject()
        identities = {subject, *subject.implied_groups, *(RbacSubject("Group", each) for each in self.groups)}
        grants = (
            each for each in read_grants(reader, self.namespace, notes) if not identities.isdisjoint(each.subjects)
        )
        rows = []
        # What everyone may do comes last.
        for grant in sorted(grants, key=lambda each: (subject not in each.subjects, " system:" in each.via)):
            holder = "" if subject in grant.subjects else f", as {min(identities.intersection(grant.subjects))}"
            rows += [(grant.namespace or EVERYWHERE, *each, grant.via + holder) for each in _permissions(grant)]
        listed = table(("WHERE", "VERBS", "RESOURCES", "VIA"), rows)
        source = f"{reader.name}: what {subject} can do in {place(reader, self.namespace)}"
        output.evidence("object", source, "\n".join([*notes, CAVEAT, listed]))

    def _subject(self) -> RbacSubject:
        as_user = RbacSubject.user(self.subject)
        if self.kind == "Group":
            return RbacSubject("Group", self.subject)
        if self.kind == "User" or as_user.kind == "ServiceAccount":
            return as_user
        if "/" not in self.subject and not self.namespace:
            raise InputError("Name a service account as NAMESPACE/NAME.")
        return RbacSubject(
            "ServiceAccount", self.subject if "/" in self.subject else f"{self.namespace}/{self.subject}"
        )


def _holders(access: AccessRequest, grants: Iterable[Grant]) -> list[str]:
    rows, controllers = [], []
    for grant in grants:
        for subject in grant.subjects if (extent := _extent(access, grant.rules)) else ():
            name = subject.name.removeprefix("kube-system/")
            if extent == "yes" and grant.via.startswith(f"ClusterRoleBinding system:controller:{name} "):
                controllers.append(subject.name)
            else:
                rows.append((subject, grant.namespace or EVERYWHERE, extent, grant.via))
    rows.sort(key=lambda row: (row[2] == UNREAD, " system:" in row[3], row[0]))
    own = [f"Also, cluster-wide, Kubernetes' own controllers: {', '.join(controllers)}"] if controllers else []
    return [table(("SUBJECT", "WHERE", "MAY", "VIA"), rows), *own]


def _extent(access: AccessRequest, rules: list[PolicyRule] | None) -> str | None:
    if rules is None:
        return UNREAD
    if any(map(access.is_allowed_by, rules)):
        return "yes"
    names = {name for rule in rules if not access.name and access.is_covered_by(rule) for name in rule["resourceNames"]}
    return f"only {', '.join(sorted(names))}" if names else None


def _permissions(grant: Grant) -> Iterator[tuple[str, str]]:
    """Verbs, and the resources that have just those."""
    if grant.rules is None:
        yield "?", UNREAD
    verbs_of: defaultdict[str, set[str]] = defaultdict(set)
    for rule in grant.rules or ():
        only = f" (only {' '.join(rule['resourceNames'])})" if rule.get("resourceNames") else ""
        groups, resources = rule.get("apiGroups") or (), rule.get("resources") or ()
        named = [f"{_qualified(resource, group)}{only}" for group in groups for resource in resources]
        for each in (*named, *(() if grant.namespace else rule.get("nonResourceURLs") or ())):
            verbs_of[each].update(rule["verbs"])
    resources_of = defaultdict(list)
    for resource, verbs in verbs_of.items():
        resources_of["*" if "*" in verbs else ",".join(sorted(verbs))].append(resource)
    for listed, names in resources_of.items():
        for start in range(0, len(names), MAX_RESOURCES_PER_ROW):
            yield listed, ", ".join(names[start : start + MAX_RESOURCES_PER_ROW])


def _qualified(resource: str, group: str) -> str:
    plural, slash, subresource = resource.partition("/")
    return f"{plural}.{group}{slash}{subresource}" if group else resource


def read_grants(
    reader: Reader, namespace: str | None, notes: list[str], *, with_role_bindings: bool = True
) -> Iterator[Grant]:
    """What cannot be read goes into the notes."""
    if namespace:
        reader.require(namespace)
    roles: Roles = {}
    for kind in ("ClusterRole", "Role") if with_role_bindings else ("ClusterRole",):
        with noting_refusal(notes, f"{kind}s, so this is partial"):
            listed = reader.list(kind, namespace)
            roles[kind] = {(namespace_of(each), name_of(each)): each_at(each, "rules") for each in listed}
        with noting_refusal(notes, f"{kind}Bindings, so this is partial"):
            yield from (_grant(each, roles) for each in reader.list(f"{kind}Binding", namespace))


def _grant(binding: Object, roles: Roles) -> Grant:
    namespace, kind, name = namespace_of(binding), binding["roleRef"]["kind"], binding["roleRef"]["name"]
    rules = roles[kind].get((namespace if kind == "Role" else None, name), []) if kind in roles else None
    subjects = [RbacSubject.bound(each, namespace) for each in each_at(binding, "subjects")]
    return Grant(subjects, namespace, f"{binding['kind']} {name_of(binding)} -> {kind} {name}", rules)
