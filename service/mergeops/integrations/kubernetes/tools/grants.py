"""Reads the bindings that are in scope, and the roles that they name."""

from collections.abc import Iterator

from mergeops.integrations.kubernetes.tools.objects import noting_refusal
from mergeops.integrations.kubernetes.tools.rbac import Grant, Rule, Subject
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, each_at, name_of, namespace_of

Roles = dict[str, dict[tuple[str | None, str], list[Rule]]]
"""By kind, and then by namespace and name. A kind that could not be read is missing."""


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
    subjects = [Subject.bound(each, namespace) for each in each_at(binding, "subjects")]
    return Grant(subjects, namespace, f"{binding['kind']} {name_of(binding)} -> {kind} {name}", rules)
