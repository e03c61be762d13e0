"""Reads the marks by which an object tells Helm, Argo CD, Flux or an operator how to replace and delete it."""

from itertools import chain

from mergeops.apps.pruning import ARGO_CD_PRUNE_MARKS, HELM_MARKS, SYNC_OPTIONS
from mergeops.contracts.node import Node, annotations, body
from mergeops.core.resources import Resource

# These keep what an object stands for in a cloud, whoever deletes the object.
OPERATOR_MARKS = {
    "services.k8s.aws/deletion-policy": {"retain"},
    "cnrm.cloud.google.com/deletion-policy": {"abandon"},
    "serviceoperator.azure.com/reconcile-policy": {"detach-on-delete", "skip"},
}
KEEP_MARKS = {**HELM_MARKS, **ARGO_CD_PRUNE_MARKS, "kustomize.toolkit.fluxcd.io/prune": {"disabled"}, **OPERATOR_MARKS}
# These hold when the whole app is deleted, but not when the object leaves the app.
APP_DELETION_MARKS = {SYNC_OPTIONS: {"delete=false", "delete=confirm"}}
RECREATE_MARKS = {SYNC_OPTIONS: {"force=true"}, "kustomize.toolkit.fluxcd.io/force": {"enabled"}}
HOOKS = ("helm.sh/hook", "argocd.argoproj.io/hook")


def find_mark(resource: Resource, marks: dict[str, set[str]]) -> Node | None:
    # Flux reads its marks from labels too.
    for note in chain(annotations(resource), body(resource).at("metadata", "labels")):
        if marks.get(note.key, set()) & {option.strip().lower() for option in note.text.split(",")}:
            return note
    return None


def is_hook(resource: Resource) -> bool:
    return any(annotations(resource).at(key) for key in HOOKS)
