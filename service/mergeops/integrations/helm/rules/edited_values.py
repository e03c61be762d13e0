"""Finds edited values that do nothing: no template reads them, or a later layer overrides them.

The templates say what may be read, under any switch. A key that they leave unread is then given a probe value, and is
reported only if Helm renders the same objects with it.
"""

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from mergeops.apps.catalog.declarations import DEPLOYING, is_release
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.key_lines import Spot, with_key_renamed
from mergeops.apps.source_lines import as_written
from mergeops.apps.trace import Cause, Tracer
from mergeops.contracts.edit_rule import EditedSetting, IdleEdit
from mergeops.core.caching import cached_property
from mergeops.core.resources import FieldPath
from mergeops.core.severity import Severity
from mergeops.integrations.helm.values.layers import Layer, LayeredRelease, keys_of
from mergeops.integrations.helm.values.meant import Meant, meant_key, pattern_of, spelled
from mergeops.integrations.helm.values.other_readers import Programs
from mergeops.integrations.helm.values.reads import Keys

UNREAD = "effect/unread-value"
OVERRIDDEN = "effect/overridden"
QUOTED_FALSE = "effect/quoted-false"
MAX_SINGLE_PROBES = 6


class EditedValue(NamedTuple):
    layer: Layer
    path: FieldPath
    spot: Spot

    @property
    def value(self) -> Any:
        return self.layer.settings[self.path]


class ValueEdits:
    """The edits to the values of one release in one target."""

    def __init__(
        self,
        comparison: Comparison,
        target: TargetChange,
        tracer: Tracer,
        old: LayeredRelease | None,
        new: LayeredRelease,
    ) -> None:
        self._comparison, self._target, self._tracer, self._new = comparison, target, tracer, new
        self._is_new_release = old is None
        self._earlier: dict[Keys, list[Any]] = {}
        for path, value in (each for layer in (old.layers if old else ()) for each in layer.settings.items()):
            self._earlier.setdefault(keys_of(path), []).append(value)
        self._earlier_layers = {each.path: each for each in old.layers} if old else {}
        self._label = f"HelmValues/{new.source.release}"

    def settings(self) -> Iterator[EditedSetting]:
        for edited in self._edited:
            if not self._is_handed_down(edited):
                identity = ("value", edited.spot.row.path, edited.spot.row.number, keys_of(edited.path)[-1])
                yield EditedSetting(identity, partial(self._judge, edited), partial(self._needs_probe, edited))

    @cached_property
    def _edited(self) -> list[EditedValue]:
        found = []
        for layer in (each for each in self._new.layers if not each.path or each.path in self._target.paths):
            for path, value in layer.settings.items():
                # A null takes a default away, which is no mistake even where the chart has dropped that default.
                if value is None or value in self._earlier.get(keys_of(path), ()):
                    continue
                spots = self._spots(layer, path, self._target.paths)
                # A key in a file also moves when a line above it is removed.
                is_moved = layer.path and keys_of(path) not in self._earlier
                edited = [each for each in spots if self._added_line(each, 0)] or (spots if is_moved else [])
                found += [EditedValue(layer, path, each) for each in edited[:1]]
        return found

    def _spots(self, layer: Layer, path: FieldPath, files: Sequence[str]) -> list[Spot]:
        """Where a setting may be written, the likeliest first."""
        keys, value = keys_of(path)[len(layer.prefix) :], layer.settings[path]
        if layer.path:
            spots = [each for each in self._tracer.lines_of(layer.path).find(keys) if each.is_whole_path]
        else:
            own = {*(each.path for each in self._new.layers), *self._new.repository_paths.values()}
            spots = [each for file in files if file not in own for each in self._tracer.lines_of(file).find(keys)]
        names = {self._new.source.release, self._target.target.app}

        def is_in_other_app(spot: Spot) -> bool:
            return not any(names.intersection([scope.key, *scope.names.split()]) for scope in spot.row.scopes)

        return sorted((each for each in spots if each.may_hold(value)), key=is_in_other_app)

    def _added_line(self, spot: Spot, first_key: int) -> Cause | None:
        return self._tracer.first_added([*spot.key_rows[first_key:], *spot.value_rows])

    def _is_handed_down(self, edited: EditedValue) -> bool:
        """Whether this chart only copies it into the values of other releases, which then decide."""
        key = keys_of(edited.path)[-1]
        holders = [each.after for each in self._target.changes if each.after and key in self._text_of[each.after]]
        if not holders or not all((each.group, each.kind) in DEPLOYING or is_release(each.body) for each in holders):
            return False
        reads = self._new.reads
        is_followed = bool(reads.inside)
        return is_followed and reads.first_unread(edited.path) is None and key not in reads.names_at(edited.path[:-1])

    @cached_property
    def _text_of(self) -> dict[object, str]:
        return {each.after: str(each.after.body) for each in self._target.changes if each.after}

    def _judge(self, edited: EditedValue) -> IdleEdit | None:
        if edited.spot.has_anchor or self._comparison.head.wrapping_tool(self._target.target):
            return None
        if self._needs_probe(edited):
            return self._unread(edited)
        return self._overridden(edited) or self._quoted_false(edited)

    def _quoted_false(self, edited: EditedValue) -> IdleEdit | None:
        """A switch that was on is set to the text `false`, and the objects stay as they were."""
        was_on = any(each is True for each in self._earlier.get(keys_of(edited.path), ())[-1:])
        cause = self._added_line(edited.spot, len(edited.spot.key_rows) - 1)
        if not (was_on and cause and edited.value in ("false", "False")) or self._target.changes:
            return None
        message = (
            f"`{spelled(edited.path)}` is the text `{edited.value}`, which a template's `if` takes for true, "
            "so this edit does nothing. Remove the quotes."
        )
        return IdleEdit(QUOTED_FALSE, "medium", message, self._label, cause)

    def _needs_probe(self, edited: EditedValue) -> bool:
        return edited in self._suspects

    @cached_property
    def _suspects(self) -> list[EditedValue]:
        unseen = (each for each in self._edited if "global" not in each.path and not self._shows_in_objects(each))
        return [each for each in unseen if self._new.reads.first_unread(each.path) is not None]

    def _shows_in_objects(self, edited: EditedValue) -> bool:
        """Whether a field goes from the key's old value to its new one. That spares the usual edit any further work."""
        now = as_written(edited.value)
        return any(
            now in as_written(field.after) and as_written(was) in as_written(field.before)
            for was in self._earlier.get(keys_of(edited.path), ())
            for change in self._target.changes
            for field in change.fields
            if len(now) > 2 or as_written(field.after) == now
        )

    def _unread(self, edited: EditedValue) -> IdleEdit | None:
        position = self._new.reads.first_unread(edited.path) or 0
        path = edited.path[: position + 1]
        meant = self._replaced_key(edited, position) or self._meant(edited.path, position)
        if not (meant and meant.is_sure) and self._has_other_reader(edited, keys_of(path)):
            return None
        if not self._is_proven_idle(edited.path):
            return None
        index = max(0, len(keys_of(path)) - len(edited.layer.prefix) - 1)
        row = edited.spot.key_rows[index]
        cause = self._added_line(edited.spot, index) or self._added_line(edited.spot, 0)
        cause = cause or self._tracer.nearest(row.path, row.number)
        message = f"No template of the chart {self._new.charts[0].name} reads `{spelled(path)}`, so it does nothing."
        suggestion = None
        if meant:
            message += f" Did you mean `{spelled(meant.path)}`?"
            if meant.is_sure and meant.path[:-1] == pattern_of(path)[:-1] and cause.row is row:
                is_taken = any(pattern_of(each)[: len(path)] == meant.path for each in edited.layer.settings)
                is_renamed = meant.path[-1:] != edited.path[position + 1 : position + 2]
                suggestion = (
                    with_key_renamed(row, str(path[-1]), meant.path[-1]) if is_renamed and not is_taken else None
                )
        # A new chart or release often starts as a copy of another, with keys that nobody expects anything of.
        is_first_written = self._is_new_release or (
            edited.layer.is_default and keys_of(edited.path) not in self._earlier
        )
        is_leftover = (is_first_written or edited.value in ({}, [], "")) and not (meant and meant.is_sure)
        severity: Severity = "low" if is_leftover else "medium"
        return IdleEdit(UNREAD, severity, message, self._label, cause, suggestion)

    def _replaced_key(self, edited: EditedValue, position: int) -> Meant | None:
        """The one key beside it that the chart reads, and that the same edit takes out of the file."""
        earlier, parent = self._earlier_layers.get(edited.layer.path), edited.path[:position]
        gone = earlier.settings.keys() - edited.layer.settings.keys() if earlier else set()
        beside = (
            each for each in gone if each[:position] == parent and each[position + 1 :] == edited.path[position + 1 :]
        )
        read = [each for each in beside if self._new.reads.first_unread(each) is None]
        return Meant(pattern_of(read[0][: position + 1]), True) if len(read) == 1 else None

    def _meant(self, path: FieldPath, position: int) -> Meant | None:
        for chart in self._new.charts:
            if chart.prefix and path[: position + 1] == (*chart.prefix[:-1], chart.name):
                return Meant(chart.prefix, True)
        meant = meant_key(pattern_of(path), position, self._known_paths)
        # In a new release that also sets the other key, the two are more likely just alike.
        if meant and self._is_new_release and any(meant.path in each.settings for each in self._new.layers[1:]):
            return meant._replace(is_sure=False)
        return meant

    @cached_property
    def _known_paths(self) -> set[Keys]:
        reads = self._new.reads
        defined = (pattern_of(path) for path in self._new.defined if reads.first_unread(path) is None)
        return {*reads.paths(), *(path[:end] for path in defined for end in range(1, len(path) + 1))}

    def _has_other_reader(self, edited: EditedValue, keys: Keys) -> bool:
        head, target = self._comparison.head, self._target.target
        if not (file := edited.layer.path):
            return False
        if target.controller and file in target.defined_by and keys[-1] in head.tree.text(target.home):
            return True  # An ApplicationSet also takes the file as a generator's parameters.
        beside = (each for each in head.tree.folders[posixpath.dirname(file)] if each.endswith((".yaml", ".json")))
        dotted = ".".join(keys).encode()
        if len(keys) > 1 and any(dotted in head.tree.content(each) for each in beside if "values" not in each):
            return True
        return head.layout.shared(Programs).may_read(keys)

    def _is_proven_idle(self, path: FieldPath) -> bool:
        if self._are_all_idle:
            return True
        return (
            path in [each.path for each in self._suspects[:MAX_SINGLE_PROBES]] and self._new.reacts_to([path]) is False
        )

    @cached_property
    def _are_all_idle(self) -> bool:
        return self._new.reacts_to([each.path for each in self._suspects]) is False

    def _overridden(self, edited: EditedValue) -> IdleEdit | None:
        later = self._new.layers[self._new.layers.index(edited.layer) + 1 :]
        winners = [(layer, path) for layer in later if (path := layer.replacing(edited.path))]
        if not winners or edited.value == {}:
            return None
        layer, path = winners[-1]
        if layer.settings.get(edited.path) == edited.value or self._is_deliberate_default(edited):
            return None
        files = sorted(self._target.target.defined_by | self._comparison.head.existing_inputs(self._target.target))
        spots = [each for each in self._spots(layer, path, files) if each.row is not edited.spot.row]
        cause = self._added_line(edited.spot, len(edited.spot.key_rows) - 1)
        if not cause or not spots or self._added_line(spots[0], 0):
            return None
        winner = spots[0].row
        message = (
            f"`{spelled(edited.path)}` is set again at {winner.path}:{winner.number}, which wins, "
            "so this edit does nothing."
        )
        return IdleEdit(OVERRIDDEN, "low" if edited.layer.is_default else "medium", message, self._label, cause)

    def _is_deliberate_default(self, edited: EditedValue) -> bool:
        """A default is there to be overridden. Editing one is a mistake only if that is all that the change does."""
        readers = (each for each in self._comparison.targets if edited.layer.path in each.paths)
        is_shared = len(list(islice(readers, 2))) > 1
        if edited.layer.is_default and is_shared:
            return True
        is_added = keys_of(edited.path) not in self._earlier or self._is_new_release
        return (edited.layer.is_default or is_shared) and (is_added or bool(self._target.changes))
