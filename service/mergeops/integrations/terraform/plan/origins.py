"""Finds the lines behind a planned resource, in mergeops' own evaluation of the root that the plan is for."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from mergeops.apps.source_lines import as_written
from mergeops.core.resources import FieldPath, Resource, SourceLine, dig, leaves
from mergeops.integrations.terraform.rules.addresses import INSTANCE_KEY

Origins = Callable[[FieldPath], Sequence[SourceLine]]


def unread_root(resources: Sequence[Resource]) -> Resource | None:
    """What stands in for a root that is itself a remote module, as a Terragrunt unit's may be."""
    return next((each for each in resources if each.kind == "module" and not each.name.startswith("module.")), None)


class Counterparts:
    """The evaluated resources of one side."""

    def __init__(self, resources: Sequence[Resource]) -> None:
        self.by_address = {each.name: each for each in resources}
        self._by_block = {INSTANCE_KEY.sub("", each.name): each for each in reversed(resources)}
        self._root = unread_root(resources)

    def of(self, address: str) -> Resource | None:
        """The same instance, or else another of its block, whose instances only a run could tell."""
        return self.by_address.get(address) or self._by_block.get(INSTANCE_KEY.sub("", address))

    def origins(self, address: str, body: dict[str, Any]) -> Origins | None:
        if own := self.of(address):
            return partial(_in_block, own, body)
        ends = (index for index in range(len(address), 0, -1) if address.startswith(".", index))
        call = next(filter(None, (self.of(address[:end]) for end in ends)), self._root)
        return partial(_in_call, call, body) if call else None


def _in_block(own: Resource, planned: Any, field: FieldPath) -> Sequence[SourceLine]:
    """A plan sorts the members of a set, so each is paired with the written one that is most like it."""
    written: Any = own.body
    path: list[str | int] = []
    for step in field:
        planned = dig(planned, step)
        if isinstance(step, int):
            if not isinstance(written, list) or not written:
                break
            step = max(range(len(written)), key=partial(_likeness, written, planned, step))
        path.append(step)
        written = dig(written, step)
    return own.origins(tuple(path)) if own.origins else ()


def _likeness(written: list[Any], planned: Any, position: int, index: int) -> tuple[int, bool]:
    return len(_facts(written[index]) & _facts(planned)), index == position


def _facts(value: Any) -> set[tuple[FieldPath, str]]:
    return {(tuple(each for each in path if isinstance(each, str)), as_written(leaf)) for path, leaf in leaves(value)}


def _in_call(call: Resource, planned: Any, field: FieldPath) -> Sequence[SourceLine]:
    """Of a module that was not read: its arguments with the field's name or value, and then all the others."""
    if not call.origins:
        return ()
    value = as_written(dig(planned, *field))
    arguments = [(path, field[-1:] == path[-1:], as_written(each) == value) for path, each in leaves(call.body)]
    likely = sorted((each for each in arguments if any(each[1:])), key=lambda each: each[1:], reverse=True)
    paths = [*(each[0] for each in likely), (), *(each[0] for each in arguments)]
    return [line for path in paths for line in call.origins(path)]
