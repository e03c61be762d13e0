"""Adds whole objects to a target, and changes those that it has. Every edit is proven by rendering it."""

from collections.abc import Callable, Iterator
from typing import Any

from mergeops.apps.diff import diff_resources
from mergeops.apps.edit.choice import BY_HAND
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.object_homes import ways_to_add, ways_to_patch
from mergeops.apps.merge_patch import merge_patched, patch_between
from mergeops.apps.render.rendered import Rendered
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource

Object = dict[str, Any]


def objects_of(draft: Draft, *kinds: str) -> list[Resource]:
    return [each for each in draft.rendered.resources if each.family == "kubernetes" and each.kind in kinds]


def one_object(draft: Draft, kind: str, name: str | None = None) -> Resource:
    """With no name, the only one of its kind, or the one that is named after the app."""
    found = objects_of(draft, kind)
    named = [each for each in found if each.name == (name or draft.target.app)]
    if len(chosen := named or ([] if name else found)) == 1:
        return chosen[0]
    if not found:
        raise InputError(f"{draft.target.label} has no {kind}.")
    problem = f"has no {kind} called {name}" if name else f"has more than one {kind}"
    raise ChoiceNeededError(f"{draft.target.label} {problem}. Which do you mean?", [each.name for each in found])


def with_object(draft: Draft, body: Object) -> Draft:
    """Adds it, or makes the one of that name like it. Labels and annotations that it has already are kept."""
    kind, name = body["kind"], body["metadata"]["name"]
    if existing := _find(draft.rendered, kind, name):
        wanted = body | {"metadata": merge_patched(existing.body["metadata"], body["metadata"])}
        return with_patch(draft, existing, patch_between(existing.body, wanted))
    problem = f"{draft.target.label} has no place of its own where {kind}/{name} renders as written."
    return _first_proven(draft, ways_to_add(draft, body), kind, name, lambda now: _holds(now, body), problem)


def with_patch(draft: Draft, resource: Resource, patch: Object) -> Draft:
    """A merge patch of a rendered object."""
    wanted = merge_patched(resource.body, patch)
    if wanted == resource.body:
        return draft
    problem = f"{resource.kind}/{resource.name} comes from a template, or from a file that other apps share."
    ways = ways_to_patch(draft, resource, patch)
    return _first_proven(draft, ways, resource.kind, resource.name, lambda now: now == wanted, problem)


def _first_proven(
    draft: Draft, ways: Iterator[dict[str, bytes]], kind: str, name: str, is_right: Callable[[Object], bool], why: str
) -> Draft:
    for files in filter(None, ways):
        edited = draft.with_files(files)
        if not edited or edited.rendered.error or not (now := _find(edited.rendered, kind, name)):
            continue
        changed = (each.resource for each in diff_resources(draft.rendered.resources, edited.rendered.resources))
        is_alone = all(each.identity == now.identity for each in changed)
        if is_right(now.body) and is_alone and not edited.others_changed():
            return edited
    raise InputError(f"{why} {BY_HAND}")


def _find(rendered: Rendered, kind: str, name: str) -> Resource | None:
    return next((each for each in rendered.resources if (each.kind, each.name) == (kind, name)), None)


def _holds(rendered: Any, written: Any) -> bool:
    """An overlay may add to it, such as labels and a namespace."""
    if isinstance(written, dict):
        return isinstance(rendered, dict) and all(_holds(rendered.get(key), each) for key, each in written.items())
    if isinstance(written, list):
        return isinstance(rendered, list) and len(rendered) == len(written) and all(map(_holds, rendered, written))
    return bool(rendered == written)
