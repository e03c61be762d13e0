"""Finds bindings that hand out administration, or that hand anything to everyone."""

from collections.abc import Iterator, Sequence

from mergeops.contracts.context import Context
from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.kubernetes.rules.roles import RBAC, grants_everything
from mergeops.kube.cluster import Ref

EVERYONE = {
    "system:anonymous": "anyone who can reach the API server",
    "system:unauthenticated": "anyone who can reach the API server",
    "system:authenticated": "every user and service account",
    "system:serviceaccounts": "every service account in the cluster",
}
MEANT_FOR_EVERYONE = {
    "system:basic-user",
    "system:discovery",
    "system:public-info-viewer",
    "system:service-account-issuer-discovery",
}


def new_grants(step: Transition) -> Iterator[Violation]:
    if not step.after or step.after.group != RBAC or step.after.kind not in ("RoleBinding", "ClusterRoleBinding"):
        return
    old, new = body(step.before), body(step.after)
    role = new.at("roleRef", "name")
    is_same_role = old.at("roleRef", "name").text == role.text
    known = {_identity(subject) for subject in old.at("subjects")} if is_same_role else set()
    is_cluster_wide = step.after.kind == "ClusterRoleBinding"
    added = [subject for subject in new.at("subjects") if _identity(subject) not in known]
    power = _power(step, new.at("roleRef"), is_cluster_wide) if added else None
    for subject in added:
        identity, name = _identity(subject), subject.at("name")
        if power:
            scope = "the whole cluster" if is_cluster_wide else "the namespace"
            message = f"`{name.text}` is bound to `{role.text}`, which gives it control of {scope}."
            yield Violation("access/cluster-admin", power, (name if is_same_role else role).path, message, identity)
        if name.text in EVERYONE and role.text not in MEANT_FOR_EVERYONE:
            message = f"`{role.text}` is granted to `{name.text}`, which is {EVERYONE[name.text]}."
            cause = role if power and not is_same_role else name
            yield Violation("access/everyone", "critical" if power else "high", cause.path, message, identity)


def _identity(subject: Node) -> str:
    return "/".join(subject.at(key).text for key in ("kind", "namespace", "name"))


def _power(step: Transition, reference: Node, is_cluster_wide: bool) -> Severity | None:
    kind, name = reference.at("kind").text, reference.at("name").text
    if (name == "cluster-admin" and kind != "Role") or _was_all_powerful(step, kind, name):
        return "critical" if is_cluster_wide else "high"
    return "high" if is_cluster_wide and name in ("admin", "edit") else None


def _was_all_powerful(step: Transition, kind: str, name: str) -> bool:
    """A role that only now gains everything is reported itself."""
    assert step.after
    ref = Ref(f"{RBAC}/v1", kind, name, step.after.namespace)
    sides = ((step.all_after, step.context), (step.all_before, step.context.earlier))
    return all(grants_everything(body(_role(ref, *side)).at("rules")) for side in sides)


def _role(ref: Ref, beside: Sequence[Resource], context: Context) -> Resource | None:
    found = next((each for each in beside if (each.kind, each.name) == (ref.kind, ref.name)), None)
    # Kubernetes' own roles are in nobody's git, so they are not worth a search.
    is_built_in = ref.kind == "ClusterRole" and (
        ref.name in ("admin", "edit", "view") or ref.name.startswith("system:")
    )
    return found or (None if is_built_in or not ref.name else context.find(ref))


RULES = RuleSet(
    "kubernetes",
    {
        "access/cluster-admin": "Someone is bound to cluster-admin, or to a role as strong.",
        "access/everyone": "A role is bound to everyone, or to anonymous users.",
    },
    change=[new_grants],
)
