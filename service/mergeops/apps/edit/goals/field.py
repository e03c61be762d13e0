"""Gives any one field of a rendered object a value, or takes the field out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.apps.diff import FieldChange, diff_resources, diff_values
from mergeops.apps.edit.goal import (
    CERTAIN,
    LIKELY,
    NEW_OVERRIDE,
    PLAUSIBLE,
    REMOTE,
    Candidate,
    Goal,
    Guess,
    SideEffect,
)
from mergeops.apps.edit.overlays import new_patch, overlays_for
from mergeops.apps.edit.places import MAX_SOURCE_BYTES, Assignment, LineLocation, Sources
from mergeops.apps.edit.text.by_steps import as_strategic_patch, settings_for, with_field
from mergeops.apps.edit.text.data import Settings, as_tree
from mergeops.apps.fields import Selector, Steps, path_in, spell, value_at
from mergeops.apps.live_values import is_live_as
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.source_lines import as_written
from mergeops.core.resources import FieldPath, dig, items_at
from mergeops.repo.search.words import stems
from mergeops.repo.snapshot import decode, split_lines


@dataclass(frozen=True)
class FieldValue(Goal):
    wanted: Any
    """None takes it out."""

    def describe(self) -> str:
        return f"{spell(self.slot.steps)} of {self.slot.resource.label}"

    def is_met(self, sources: Sources, rendered: Rendered) -> bool:
        """A patch that replaces a whole list may set the field, and lose the list's other items."""
        if not (now := self.slot.within(rendered)):
            return False
        others = (each for each in diff_values(self.slot.resource.body, now.resource.body) if not self._covers(each))
        is_alike = is_live_as(self.wanted, now.value, now.steps) and is_live_as(now.value, self.wanted, now.steps)
        is_set = now.value in (None, {}, []) if self.wanted is None else now.value is not None and is_alike
        return is_set and all(each.after is not None for each in others)

    def guesses(self, data: Any) -> Iterator[Guess]:
        for path, value in _nodes(data):
            if isinstance(value, dict | list | None):
                yield from self._in_copied_block(path, value)
            elif (new := self._replacing(value)) is not None or (self.wanted is None and self._is_current(value)):
                is_named = not set(stems(" ".join(map(str, path)))).isdisjoint(stems(spell(self.slot.steps[-2:])))
                yield Guess(LIKELY if is_named else PLAUSIBLE if self._is_current(value) else REMOTE, {path: new})

    def in_manifests(self, sources: Sources) -> Iterator[Candidate]:
        resource, steps = self.slot.resource, self.slot.steps
        for definition in sources.definitions_of(resource):
            settings = settings_for(definition.data, steps, self.wanted)
            # The document that has most of the path is the one that decides the field.
            likelihood = CERTAIN - 1 + len(path_in(definition.data, steps)) / len(steps)
            yield Candidate(likelihood, [Assignment(definition.at(*path), each) for path, each in settings.items()])
        for overlay in overlays_for(sources, resource):
            for doubt, settings in enumerate(self._patches()):
                yield Candidate(NEW_OVERRIDE - doubt / 10, [new_patch(sources, overlay, resource, settings)])
        yield from self._in_lines(sources)

    def side_effects(self, before: Rendered, after: Rendered) -> Iterator[SideEffect]:
        for change in diff_resources(before.resources, after.resources):
            is_this_one = change.resource.identity == self.slot.resource.identity
            for each in (each for each in change.fields if not (is_this_one and self._covers(each))):
                # A checksum, or a generated name, follows the content that it stands for.
                is_derived = "annotations" in each.steps or each.steps[-1] == "name"
                yield SideEffect(f"{spell(each.steps)} of {change.resource.label}", is_derived)
            if change.kind != "modified":
                yield SideEffect(change.resource.label, is_natural=False)

    def _covers(self, change: FieldChange) -> bool:
        if change.is_reorder and len(change.steps) < len(self.slot.steps):
            return False
        return all(ours == theirs for ours, theirs in zip(self.slot.steps, change.steps, strict=False))

    def _is_current(self, value: Any) -> bool:
        return self.slot.value is not None and as_written(value) == as_written(self.slot.value)

    def _replacing(self, value: Any) -> Any:
        """What a scalar must become, if it is the field's value, a part of that, or a `KEY=value` that holds it."""
        if isinstance(self.slot.value, dict | list | None) or isinstance(self.wanted, dict | list | None):
            return None
        if self._is_current(value):
            return self.wanted
        old, new, text = (as_written(each) for each in (self.slot.value, self.wanted, value))
        if text == f"{self.slot.steps[-1]}={old}":
            return f"{self.slot.steps[-1]}={new}"
        head, found, tail = old.rpartition(text) if text else ("", "", "")
        fits = found and new.startswith(head) and new.removeprefix(head).endswith(tail)
        return new.removeprefix(head).removesuffix(tail) if fits else None

    def _in_copied_block(self, path: FieldPath, block: Any) -> Iterator[Guess]:
        """Charts copy values such as `resources`, `podAnnotations` and `extraEnv` into an object as they are."""
        steps, key = self.slot.steps, str(path[-1]).lower()
        for depth, step in enumerate(steps, 1):
            is_equal = bool(block) and block == value_at(self.slot.resource.body, steps[:depth])
            if not is_equal and not (isinstance(step, str) and step.lower() in key and "kind" not in (block or ())):
                continue
            rest, wanted = (
                _by_name(steps[depth:], self.wanted) if isinstance(block, dict) else (steps[depth:], self.wanted)
            )
            likelihood = LIKELY + 1 if is_equal else PLAUSIBLE
            yield Guess(likelihood, {(*path, *at): each for at, each in settings_for(block, rest, wanted).items()})
            # A null is how a later layer of values takes out what an earlier one sets.
            if wanted is None and rest and len(inside := path_in(block, rest)) == len(rest):
                yield Guess(likelihood - 0.1, {(*path, *inside): None})

    def _patches(self) -> Iterator[Settings]:
        """The field alone where Kustomize can merge it in, and else the whole list that it lies in."""
        steps, body = self.slot.steps, self.slot.resource.body
        if not any(isinstance(each, int) for each in steps):
            yield {(key,): each for key, each in as_strategic_patch(steps, self.wanted, body).items()}
        if depth := next((at for at, each in enumerate(steps) if not isinstance(each, str)), None):
            path = tuple(map(str, steps[:depth]))
            whole = dig(with_field(body, steps, self.wanted), *path)
            yield {(key,): each for key, each in as_tree({path: whole}).items()}

    def _in_lines(self, sources: Sources) -> Iterator[Candidate]:
        """A value that is written out in a template, or in a generator's file of variables."""
        if isinstance(self.slot.value, dict | list | None) or isinstance(self.wanted, dict | list | None):
            return
        steps, old, new = self.slot.steps, as_written(self.slot.value), as_written(self.wanted)
        line = re.compile(
            rf"(\b{re.escape(str(steps[-1]))}[\"']?(?:: +|=)[\"']?){re.escape(old)}(?=[\"']? *(?:$|[,}}#]))"
        )
        files = (sources.tree.files[each] for each in sorted(sources.catalog.existing_inputs(sources.target)))
        for file in (each for each in files if each.size < MAX_SOURCE_BYTES and not re.search(r"\{\{|\n", new)):
            for number, text in enumerate(split_lines(decode(sources.tree.content(file.path))), 1):
                if found := line.search(text):
                    edited = f"{text[: found.end(1)]}{new}{text[found.end() :]}"
                    yield Candidate(REMOTE + 1, [Assignment(LineLocation(file.path, line=number), edited)])


def _nodes(data: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    for step, member in items_at(data):
        yield (*path, *step), member
        yield from _nodes(member, (*path, *step))


def _by_name(steps: Steps, wanted: Any) -> tuple[Steps, Any]:
    """Values often hold a list of variables as a mapping from each name to its value."""
    if len(steps) == 1 and isinstance(steps[0], Selector):
        return (str(steps[0].value),), dig(wanted, "value")
    return steps, wanted
