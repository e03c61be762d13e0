"""Has the API server try one object of a pull request, and decides whether the change is to blame for its answer.

A dry run meets the cluster as it is now, one object at a time, while the merge will deliver the whole change. So
wherever the answer may rest on something else that the change brings, the object counts as not tried.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from mergeops.apps.diff import ResourceChange
from mergeops.contracts.admission import Candidate, DryRunner, Verdict, not_tried
from mergeops.contracts.node import Node
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, leaves
from mergeops.integrations.kubernetes.objects import is_generated, is_hook, ref_of
from mergeops.integrations.kubernetes.refusals import is_about_the_object, reasons_in
from mergeops.integrations.kubernetes.rules.lifecycle import RECREATE_MARKS, find_mark
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.kinds import BUILT_IN
from mergeops.kube.objects import Object

BUILT_IN_GROUPS = frozenset(kind.group for kind in BUILT_IN)
CRD = "CustomResourceDefinition"
# A `${VAR}` or a `{{ template }}` is at home in these, and is deployed as it stands.
FREE_TEXT = frozenset({"command", "args", "env", "data", "annotations", "groups"})
# The server fills this in by itself. `kubectl apply` and Helm drop it when the strategy changes, and a dry run cannot.
DEFAULTED_STRATEGY = "rollingUpdate: Forbidden: may not be specified"


class Answer(NamedTuple):
    warnings: list[str]
    error: ApiError | None = None


def try_object(candidate: Candidate, reader: Reader, runner: DryRunner) -> Verdict:
    change, ref = candidate.change, candidate.ref
    if obstacle := _obstacle(candidate, reader):
        return not_tried(obstacle)
    if candidate.exists and change.before and _removes_something(change):
        # An apply would keep the fields that are gone from git, since the real deployer still owns them.
        patch = _merge_patch(change.before.body, change.resource.body)
        patch["metadata"] = patch["metadata"] | {"namespace": ref.namespace}
        now = _answer(lambda: runner.patch(ref, patch))
    else:
        now = _answer(lambda: runner.apply(ref, change.resource.body))

    if now.error and (doubt := _doubt_about(now.error, candidate)):
        return not_tried(doubt)
    if not now.error and not now.warnings:
        return Verdict(outcome="accepted")
    was = _answer_without_change(candidate, runner)
    if not now.error:
        return Verdict(outcome="accepted", warnings=[each for each in now.warnings if _is_new(each, was, change)])
    is_new = _is_new(str(now.error), Answer([], was.error), change)
    return Verdict(outcome="rejected" if is_new else "rejected before", reason=str(now.error))


def _obstacle(candidate: Candidate, reader: Reader) -> str | None:
    """Why the object is not sent at all."""
    resource, ref = candidate.change.resource, candidate.ref
    if is_hook(resource):
        return "it is a hook, which is made anew for each deployment"
    if "sops" in resource.body:
        return "it is encrypted"
    if resource.group not in BUILT_IN_GROUPS:
        # An aggregated API server is free to ignore `dryRun`, and would then really write.
        name = f"{reader.kind(ref.kind, ref.api_version).plural}.{resource.group}"
        if not reader.get(Ref("apiextensions.k8s.io/v1", CRD, name)):
            return "an extension server serves its kind, and may not honour a dry run"
    return None


def _answer(send: Callable[[], list[str]]) -> Answer:
    try:
        return Answer(send())
    except ApiError as error:
        return Answer([], error)


def _answer_without_change(candidate: Candidate, runner: DryRunner) -> Answer:
    before = candidate.change.before
    if not before:
        return Answer([])
    ref = ref_of(before)._replace(namespace=candidate.ref.namespace)
    try:
        return _answer(lambda: runner.apply(ref, before.body))
    except InputError:
        return Answer([])  # Its old name or API version was one that the cluster cannot take.


def _is_new(message: str, was: Answer, change: ResourceChange) -> bool:
    """A message that differs only in quoting a changed value, such as an image's tag, is not new."""
    earlier = [str(was.error)] if was.error else was.warnings
    known = {reason for each in earlier for reason in reasons_in(each)}
    return not any(reasons_in(each) <= known for each in (message, _with_old_values(message, change)))


def _with_old_values(message: str, change: ResourceChange) -> str:
    for field in change.fields:
        old, new = Node(field.before).text, Node(field.after).text
        if old and new:
            message = old.join(re.split(rf"(?<![\w.]){re.escape(new)}(?!\w)", message))
    return message


def _doubt_about(error: ApiError, candidate: Candidate) -> str | None:
    """Why a refusal does not show that the deployment would be refused."""
    resource, message = candidate.change.resource, str(error)
    if not is_about_the_object(error):
        if error.is_lack_of_rights:
            return "the applier may not change it"
        if error.status == 404 and message.startswith("namespaces "):
            return "its namespace does not exist yet"
        return f"the cluster gave no verdict on it ({message})"
    if is_generated(resource.body) or any(_unfilled_values(resource, message)):
        return "it holds values that are filled in when it is deployed"
    if _is_replaced(resource) and re.search(r"immutable|cannot change|updates to \w+ spec|pod updates", message):
        return "it is replaced, and not updated"
    if DEFAULTED_STRATEGY in message and "rollingUpdate" not in str(resource.body):
        return "whether its strategy can be changed depends on how it is applied"
    coming_or_going = (each.resource for each in candidate.alongside if each.kind != "modified")
    for other in coming_or_going:
        naming = rf'\b{re.escape(other.kind)}s?\b.{{0,40}}?[ "/]{re.escape(other.name)}(?![\w.-])'
        if other.identity != resource.identity and re.search(naming, message, re.IGNORECASE):
            return f"the answer rests on {other.label}, which this pull request adds or removes"
    return None


def _is_replaced(resource: Resource) -> bool:
    is_short_lived = dig(resource.body, "spec", "ttlSecondsAfterFinished") is not None
    return is_short_lived or find_mark(resource, RECREATE_MARKS) is not None


def _unfilled_values(resource: Resource, message: str) -> Iterator[str]:
    """The placeholders that the server may have objected to."""
    for path, value in leaves(resource.body):
        node = Node(value, path)
        is_free_text = resource.kind != "Secret" and not FREE_TEXT.isdisjoint(path)
        if node.is_placeholder and (not is_free_text or node.text in message):
            yield node.text


def _removes_something(change: ResourceChange) -> bool:
    return any(each.before is not None and each.after is None for each in change.fields)


def _merge_patch(before: Object, after: Object) -> Object:
    """All of `after`, and a null for each key that only `before` has."""
    patch: dict[str, Any] = dict(after)
    for key, old in before.items():
        # Controllers add labels and annotations of their own, which stay.
        new = (after.get(key) or {}) if key in ("labels", "annotations") else after.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            patch[key] = _merge_patch(old, new)
        elif key not in after:
            patch[key] = None
    return patch
