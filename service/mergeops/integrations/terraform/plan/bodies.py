"""Gives a planned resource the shape that evaluating its block would give it, which is what the rules expect."""

import json
from contextlib import suppress
from typing import Any

from mergeops.core.resources import Unknown, dig
from mergeops.integrations.terraform.plan.document import is_too_deep

AFTER_APPLY = Unknown("known after apply")
NOT_SET: tuple[Any, ...] = (None, "", [], {})
# A reference that starts with one of these names no resource.
OTHER_SCOPES = ("var.", "local.", "each.", "count.", "path.", "terraform.", "module.")


def with_unknowns(before: Any, after: Any, unknown: Any, written: Any, module: str) -> tuple[Any, Any]:
    """Both sides, with an `Unknown` for each value that is written and not known yet.

    An id or the like, which only the provider works out, is left out of both. `written` are the block's expressions,
    and `module` is the start of its address.
    """
    if unknown is True:
        references = dig(written, "references") or ()
        named = next((each for each in references if isinstance(each, str) and not each.startswith(OTHER_SCOPES)), None)
        return before, Unknown(module + named) if named else AFTER_APPLY
    if isinstance(unknown, list) and isinstance(after, list):
        # A set's blocks are not in the order in which they are written.
        blocks = [each for each in written if isinstance(each, dict)] if isinstance(written, list) else None
        merged = written if blocks is None else {key: value for each in blocks for key, value in each.items()}
        before, after = list(before) if isinstance(before, list) else before, list(after)
        for index, inner in enumerate(unknown[: len(after)]):
            was, after[index] = with_unknowns(dig(before, index), after[index], inner, merged, module)
            if was is not None:
                before[index] = was
    elif isinstance(unknown, dict) and isinstance(after, dict):
        before, after = dict(before) if isinstance(before, dict) else None, dict(after)
        is_block = isinstance(written, dict) and not written.keys() & {"references", "constant_value"}
        for key, inner in unknown.items():
            own = written.get(key) if is_block else written
            if inner is True and is_block and own is None:
                was = after[key] = None
            else:
                was, after[key] = with_unknowns(dig(before, key), after.get(key), inner, own, module)
            if before is not None:
                before[key] = was
    return before, after


def as_body(value: Any) -> Any:
    """Without the arguments that are not set, and with the structure of each JSON text."""
    if isinstance(value, dict):
        return {key: as_body(each) for key, each in value.items() if each not in NOT_SET}
    if isinstance(value, list):
        return list(map(as_body, value))
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return value if is_too_deep(document := json.loads(value)) else document
    return value
