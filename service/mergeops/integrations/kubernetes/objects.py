"""Rendered objects as a cluster knows them: where each goes, and whether the server would take it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from mergeops.apps.display import secrets_in
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.unstable import GENERATED
from mergeops.core.errors import InputError
from mergeops.core.resources import CLUSTER_SCOPED, Resource, dig, leaves
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.kinds import Kind, built_in_kind, canonical_kind
from mergeops.kube.objects import Object
from mergeops.secrets.redactor import Redactor

if TYPE_CHECKING:
    from mergeops.contracts.action import Touch

HOOK_ANNOTATIONS = ("helm.sh/hook", "argocd.argoproj.io/hook")
FOUNDATIONS = ("Namespace", "CustomResourceDefinition")
# A pod that is created earlier never gets what these would give it.
BEFORE_PODS = ("Instrumentation",)
SECRET_REFERENCES = {("secretKeyRef", "name"), ("secretRef", "name"), ("secret", "secretName"), ("secret", "name")}


def ref_of(resource: Resource) -> Ref:
    # `resource.name` lacks the hash that Kustomize gives a generated object.
    name = str(dig(resource.body, "metadata", "name") or "")
    return Ref(resource.body["apiVersion"], resource.kind, name, resource.namespace)


def render_problem(rendered: Rendered) -> str | None:
    """Why these are not all of its objects."""
    return rendered.error or next((gap.reason for gap in rendered.omissions), None)


def annotation(body: Object | None, key: str) -> str:
    return str(dig(body, "metadata", "annotations", key) or "")


def replaced(ref: Ref, live: Object | None, uid: str | None) -> str | None:
    """Why it is not the object that was planned for."""
    if not live:
        return f"{ref} no longer exists."
    if uid and live["metadata"]["uid"] != uid:
        return f"{ref} has been replaced by another object of the same name."
    return None


def existing(reader: Reader, ref: Ref, uid: str | None = None) -> Object:
    if not (live := reader.get(ref)):
        raise InputError(f"There is no {ref}.")
    if reason := replaced(ref, live, uid):
        raise InputError(reason)
    return live


def namespace_for(kind: Kind, name: str, namespace: str | None) -> str | None:
    """None for a cluster-scoped kind, whatever was given."""
    if kind.namespaced and not namespace:
        raise InputError(f"Say which namespace {kind.name}/{name} is in.")
    return namespace if kind.namespaced else None


def secret_use_warnings(resources: Iterable[Resource]) -> list[str]:
    """Whoever may read a pod's logs can read what it is given, if it prints that."""
    uses = (
        f"{each.label} is given the Secret {name}. Make sure that it does not print it: logs can be read in answers."
        for each in resources
        for path, name in leaves(each.body)
        if path[-2:] in SECRET_REFERENCES and name
    )
    return list(dict.fromkeys(uses))


def is_hook(resource: Resource) -> bool:
    """It is made anew for each deployment, and often deleted after it."""
    return any(annotation(resource.body, key) for key in HOOK_ANNOTATIONS)


def is_kept_by_helm(resource: Resource) -> bool:
    return annotation(resource.body, "helm.sh/resource-policy") == "keep"


def is_generated(value: object) -> bool:
    return any(isinstance(leaf, str) and GENERATED in leaf for _, leaf in leaves(value))


def in_namespace(resources: Iterable[Resource], namespace: str) -> list[Resource]:
    """Puts the objects that name no namespace in this one."""
    return [
        each if each.namespace or each.kind in CLUSTER_SCOPED else replace(each, namespace=namespace)
        for each in resources
    ]


def placed(resources: Iterable[Resource], reader: Reader | None) -> list[Resource]:
    """In the order of applying, and with no namespace on a cluster-scoped object, whatever its manifest says."""
    found = [each if _is_namespaced(each, reader) else replace(each, namespace=None) for each in resources]
    return sorted(found, key=lambda each: (each.kind not in FOUNDATIONS, each.kind not in BEFORE_PODS))


def touching(verb: Literal["apply", "delete"], resources: Iterable[Resource]) -> "list[Touch]":
    from mergeops.contracts.action import Touch

    return [
        Touch(
            verb,
            canonical_kind(each.kind),
            ref_of(each).name or each.name,
            each.namespace,
            body=each.body if verb == "apply" else None,
        )
        for each in resources
    ]


def without_secrets(text: str, resources: Iterable[Resource]) -> str:
    """The server and helm quote what they object to."""
    return Redactor(secrets_in(resources)).text(text)


def _is_namespaced(resource: Resource, reader: Reader | None) -> bool:
    if reader:
        with suppress(UnknownKindError):
            return reader.kind(resource.kind, resource.body["apiVersion"]).namespaced
    kind = built_in_kind(f"{resource.kind}.{resource.group}")
    return kind.namespaced if kind else True
