"""Works out what a live object will be once a manifest has been written over it.

A field that the manifest states gets that value. A field that it leaves out usually stays, as it is a default or
someone else's. Whether it goes instead depends on the write:

- A client-side apply, and Helm 3, remove it if the previous manifest stated it.
- A server-side apply removes it if the applying field manager is its only owner.
- Any write removes it from a list that is replaced as a whole, unless the server puts it back as a default.
"""

import json
from base64 import b64encode
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.diff import ABSENT
from mergeops.apps.live import server_habits as habits
from mergeops.apps.live.field_owners import FieldOwner, last_writer, owners_of
from mergeops.apps.live.list_items import in_merged_order, matching_indexes
from mergeops.apps.unordered_lists import BUILT_IN_GROUPS
from mergeops.core.resources import FieldPath, dig
from mergeops.kube.objects import Object
from mergeops.secrets.places import LAST_APPLIED

Spared = Callable[[Object], Collection[FieldPath]]
"""From a live object to the paths in it that a write leaves alone."""


@dataclass(frozen=True)
class WriteMethod:
    """How a deployer writes one object."""

    manager: str | None = None
    """The field manager of a server-side apply. None for a merge on the client's side."""
    previous: Object | None = None
    """The manifest that was written last."""
    spares: Spared = lambda live: ()
    undoes_edits: bool = False
    """It also removes what was added by hand or by another manifest, as a replacement does."""
    reads_last_applied: bool = True
    """On the client's side, it takes the previous manifest from kubectl's annotation where there is one."""


def after_write(live: Object, manifest: Object, method: WriteMethod) -> Object:
    """Wherever nothing changes, the result has the live object's own spelling and order."""
    previous = (_last_applied(live) if method.reads_last_applied and not method.manager else None) or method.previous
    write = _Write(live, method, frozenset(method.spares(live)), has_previous=previous is not None)
    return dict(write.value(_as_stored(manifest), _Field((), live, _as_stored(previous) if previous else ABSENT)))


@dataclass(frozen=True)
class _Field:
    """One field in the live object and in the previous manifest. Either may be ABSENT."""

    path: FieldPath
    live: Any
    previous: Any
    is_replaced: bool = False
    """It lies in a list or mapping that is written as a whole."""

    def member(self, key: str) -> "_Field":
        live, previous = (each.get(key, ABSENT) if isinstance(each, dict) else ABSENT for each in self._sides)
        return _Field((*self.path, key), ABSENT if live is None else live, previous, self.is_replaced)

    def items(self) -> list["_Field"]:
        live, previous = (each if isinstance(each, list) else [] for each in self._sides)
        earlier = {found: previous[index] for index, found in matching_indexes(previous, live, self.path).items()}
        return [_Field((*self.path, n), each, earlier.get(n, ABSENT), self.is_replaced) for n, each in enumerate(live)]

    @property
    def _sides(self) -> tuple[Any, Any]:
        return self.live, self.previous


@dataclass(frozen=True)
class _Write:
    live: Object
    method: WriteMethod
    spared: frozenset[FieldPath]
    has_previous: bool

    def value(self, written: Any, field: _Field) -> Any:
        """What the field will hold, or ABSENT."""
        if field.path in self.spared or habits.is_bookkeeping(field.path):
            return field.live
        if written is None and field.previous is None and not self._is_undone(field):
            return field.live  # It was null before too, so the server has filled it in, and will again.
        if written is None or written is ABSENT:
            return self._left_out(field)
        if field.live is ABSENT and not written:
            return written if self._is_stored_though_empty(field) else ABSENT
        if isinstance(written, dict):
            return self._mapping(written, field)
        if isinstance(written, list):
            return self._list(written, field)
        if field.live is ABSENT:
            return written
        is_filled_in = not written and field.path[-1] in habits.FILLED_IN
        is_same = is_filled_in or habits.is_unknown(written) or habits.is_same_value(written, field.live, field.path)
        return field.live if is_same else written

    def _mapping(self, written: Object, field: _Field) -> Any:
        if self.method.manager and self._is_built_in and field.path and field.path[-1] in habits.ATOMIC_MAPPINGS:
            # A Job's selector is the server's.
            field = replace(field, is_replaced=bool(written))
        keys = [*(field.live if isinstance(field.live, dict) else ()), *written]
        members = ((key, self.value(written.get(key, ABSENT), field.member(key))) for key in dict.fromkeys(keys))
        merged = {key: each for key, each in members if each is not ABSENT}
        is_dropped = not merged and field.live is ABSENT and not self._is_stored_though_empty(field)
        return ABSENT if is_dropped else merged

    def _list(self, written: list[Any], field: _Field) -> Any:
        if field.path == ("rules",) and self.live.get("aggregationRule"):
            return field.live  # A controller gathers them from other roles.
        is_merged = self._is_merged(field)
        items = replace(field, is_replaced=not is_merged).items()
        pairs = matching_indexes(written, [each.live for each in items], field.path)
        stated = [self.value(each, items[pairs[n]]) if n in pairs else each for n, each in enumerate(written)]
        others = {n: each for n, each in enumerate(items) if n not in pairs.values()}
        kept = {n: each.live for n, each in others.items() if each.path in self.spared or self._keeps_item(each)}
        return in_merged_order(stated, pairs, kept)

    def _left_out(self, field: _Field) -> Any:
        if field.live is ABSENT:
            return ABSENT
        if field.is_replaced:
            return field.live if self._comes_back(field) else ABSENT
        # A deployer always writes marks of its own into the metadata, so it never removes all labels at once.
        is_shared = field.path in (("metadata", "labels"), ("metadata", "annotations"))
        if not is_shared and self._removes(field) and not self._spares_inside(field):
            return ABSENT
        if not isinstance(field.live, dict | list) or not field.live:
            return field.live
        if isinstance(field.live, dict):
            return self._mapping({}, field) or ABSENT
        return (self._list([], field) or ABSENT) if self._is_merged(field) else field.live

    def _is_undone(self, field: _Field) -> bool:
        return self.method.undoes_edits and bool((writer := last_writer(self.live, field.path)) and writer.is_by_hand)

    def _keeps_item(self, item: _Field) -> bool:
        return not item.is_replaced and not self._removes(item)

    def _removes(self, field: _Field) -> bool:
        """Whether a field that the manifest leaves out goes as a whole."""
        owners = owners_of(self.live, field.path) if self.method.manager or self.method.undoes_edits else []
        if self.method.undoes_edits and self._was_added(field, owners):
            return True
        if not self.method.manager:
            return field.previous is not ABSENT
        if isinstance(field.path[-1], int):
            # An item belongs to those who made it, not to those who only changed a field in it.
            owners = [each for each in owners if "." in each.members or not each.members]
        return bool(owners) and all(each.is_apply and each.manager == self.method.manager for each in owners)

    def _was_added(self, field: _Field, owners: list[FieldOwner]) -> bool:
        """Whether a person, or another manifest, put it there. The server's defaults and controllers' fields stay."""
        holder = next((each for each in reversed(field.path[:-1]) if isinstance(each, str)), None)
        is_member = isinstance(field.path[-1], int) or field.path[-2:-1] == (holder,)
        is_no_default = (
            is_member and holder in habits.WITHOUT_DEFAULTS and self._is_built_in and self.live["kind"] != "Pod"
        )
        if not dig(self.live, "metadata", "managedFields"):
            return is_no_default
        added = (each.is_by_hand or (each.is_deployer and (each.is_apply or is_no_default)) for each in owners)
        return bool(owners) and all(added) and field.live != {}

    def _comes_back(self, field: _Field) -> bool:
        """Whether a field inside a replaced value is a default, which the server will fill in again."""
        if habits.is_default(str(field.path[-1]), field.live):
            return True
        writer = last_writer(self.live, field.path)
        return self.has_previous and field.previous is ABSENT and not (writer and writer.is_by_hand)

    def _is_stored_though_empty(self, field: _Field) -> bool:
        """A value that was written before and is not there has shown that the server drops it."""
        if habits.is_meant_when_empty(field.path):
            return True
        was_written = field.previous is not ABSENT or bool(owners_of(self.live, field.path))
        return not self._is_built_in and field.path[0] != "metadata" and self.has_previous and not was_written

    def _is_merged(self, field: _Field) -> bool:
        if field.is_replaced:
            return False
        if self._is_built_in or field.path[0] == "metadata":
            return field.path[-1] in habits.MERGED_LISTS
        owners = owners_of(self.live, field.path) if self.method.manager else []
        return any(name.startswith(("k:", "v:")) for each in owners for name in each.members)

    def _spares_inside(self, field: _Field) -> bool:
        return any(each[: len(field.path)] == field.path for each in self.spared)

    @property
    def _is_built_in(self) -> bool:
        return str(self.live.get("apiVersion")).rpartition("/")[0] in BUILT_IN_GROUPS


def _last_applied(live: Object) -> Object | None:
    with suppress(ValueError):
        if isinstance(found := json.loads(dig(live, "metadata", "annotations", LAST_APPLIED) or ""), dict):
            return found
    return None


def _as_stored(manifest: Object) -> Object:
    """The server encodes a Secret's `stringData` into its `data`."""
    if manifest.get("kind") != "Secret" or not isinstance(texts := manifest.get("stringData"), dict):
        return manifest
    encoded = {
        key: each if habits.is_unknown(each) else b64encode(str(each or "").encode()).decode()
        for key, each in texts.items()
    }
    return manifest | {"data": (manifest.get("data") or {}) | encoded, "stringData": None}
