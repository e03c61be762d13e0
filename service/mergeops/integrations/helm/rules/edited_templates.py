"""Finds edits to a chart that part it from its values: it reads a key that is not set, or stops reading one that is."""

import re
from collections.abc import Iterator
from functools import partial

from mergeops.apps.comparison import TargetChange
from mergeops.apps.key_lines import with_key_renamed
from mergeops.apps.trace import Cause, Tracer
from mergeops.contracts.edit_rule import EditedSetting, IdleEdit
from mergeops.core.resources import FieldPath
from mergeops.core.severity import Severity
from mergeops.integrations.helm.rules.edited_values import UNREAD
from mergeops.integrations.helm.values.layers import LayeredRelease, keys_of
from mergeops.integrations.helm.values.meant import meant_key, pattern_of, spelled
from mergeops.integrations.helm.values.reads import ANY, Keys

UNDEFINED = "effect/undefined-value"
# A template that says what to do without a key takes that key to be optional.
GUARD = re.compile(r"\b(if|with|default|range|coalesce|hasKey|dig|or)\b")


def chart_edits(
    target: TargetChange, tracer: Tracer, old: LayeredRelease, new: LayeredRelease
) -> Iterator[EditedSetting]:
    if not _is_chart_edited(target, tracer, old, new):
        return
    newly_read = set(new.reads.paths()) - set(old.reads.paths())
    defined = {pattern_of(path)[:end] for path in new.defined for end in range(1, len(path) + 1)}
    for path in sorted(newly_read):
        if path[-1] != ANY and (cause := _line_that_reads(tracer, path[-1])):
            judge = partial(_undefined, tracer, new, path, defined, cause)
            yield EditedSetting(("read", cause.path, cause.line, path[-1]), judge)
    for setting in _stranded(old, new):
        yield EditedSetting(object(), partial(_no_longer_read, tracer, new, setting, newly_read))


def _is_chart_edited(target: TargetChange, tracer: Tracer, old: LayeredRelease, new: LayeredRelease) -> bool:
    if old.source.chart != new.source.chart:
        return True
    files = {path: inside for each in (old, new) for inside, path in each.repository_paths.items()}
    if any("templates/" in files.get(path, "") or path.endswith(".tgz") for path in target.paths):
        return True
    rows = (cause.row for edit in tracer.edits if edit.path in files for cause in edit.causes)
    return any("dependencies" in row.keys[:1] for row in rows)


def _line_that_reads(tracer: Tracer, key: str) -> Cause | None:
    reading = re.compile(rf'[."]{re.escape(key)}(?![\w-])')
    in_templates = (row for edit in tracer.edits if "templates/" in edit.path for row in edit.added)
    return tracer.first_added(row for row in in_templates if "{{" in row.text and reading.search(row.text))


def _undefined(tracer: Tracer, new: LayeredRelease, path: Keys, defined: set[Keys], cause: Cause) -> IdleEdit | None:
    # Only the first key that is missing is at fault.
    if _is_among(path, defined) or (path[:-1] and not _is_among(path[:-1], defined)) or "global" in path:
        return None
    meant = meant_key(path, len(path) - 1, defined)
    if not meant or (meant.path[-1] != path[-1] and _is_offered(new, path[-1])):
        return None
    unread = any(
        pattern_of(each)[: len(meant.path)] == meant.path and new.reads.first_unread(each) is not None
        for each in new.defined
    )
    was_here = any(
        re.search(rf"\.{re.escape(meant.path[-1])}\b", row.text)
        for edit in tracer.edits
        if cause.row in edit.added
        for row in edit.removed
    )
    is_misspelt = meant.is_sure and meant.path[:-1] == path[:-1]
    is_required = not GUARD.search(cause.row.text)
    if sum((unread, was_here, is_required, is_misspelt)) < 2 or not (unread or meant.is_sure):
        return None
    # An error shows as well as a change does that the key is read, such as where the template wants a mapping.
    if ANY not in path and new.reacts_to([path]) is False:
        return None
    message = (
        f"This reads `{spelled(path)}`, which no values set, so it gets nothing. Did you mean `{spelled(meant.path)}`?"
    )
    suggestion = with_key_renamed(cause.row, path[-1], meant.path[-1]) if is_misspelt else None
    return IdleEdit(UNDEFINED, "medium", message, f"HelmValues/{new.source.release}", cause, suggestion)


def _is_among(pattern: Keys, paths: set[Keys]) -> bool:
    if ANY not in pattern:
        return pattern in paths
    alike = (each for each in paths if len(each) == len(pattern))
    return any(all(wanted in (step, ANY) for step, wanted in zip(each, pattern, strict=True)) for each in alike)


def _stranded(old: LayeredRelease, new: LayeredRelease) -> list[FieldPath]:
    """One setting for each key that the release's own values still have, and that only the old chart read."""
    earlier = {path for layer in old.layers for path in layer.settings}
    by_key = {}
    for layer in new.layers:
        for path, value in layer.settings.items():
            position = new.reads.first_unread(path)
            # A chart's defaults for a subchart are to that one what a release's values are to the chart.
            is_own_default = layer.is_default and not any(
                len(each.prefix) > len(layer.prefix) and path[: len(each.prefix)] == each.prefix for each in old.charts
            )
            if position is None or is_own_default or value is None or path not in earlier or "global" in path:
                continue
            if not old.reads.is_whole and old.reads.first_unread(path) is None:
                by_key[pattern_of(path[: position + 1])] = path
    return list(by_key.values())


def _no_longer_read(tracer: Tracer, new: LayeredRelease, path: FieldPath, newly_read: set[Keys]) -> IdleEdit | None:
    position = new.reads.first_unread(path) or 0
    key = path[: position + 1]
    if new.reacts_to([path]) is not False:
        return None
    meant = meant_key(pattern_of(path), position, newly_read)
    setter = next(each for each in reversed(new.layers) if path in each.settings)
    cause = _line_that_drops(tracer, keys_of(key)[-1])
    message = (
        f"The chart {new.charts[0].name} no longer reads `{spelled(key)}`, which "
        f"{setter.path or 'the release'} still sets, so that value is lost."
    )
    message += f" It now reads `{spelled(meant.path)}`." if meant else ""
    # With no new name, the feature was most likely removed on purpose.
    severity: Severity = "medium" if meant else "low"
    return IdleEdit(UNREAD, severity, message, f"HelmValues/{new.source.release}", cause)


def _line_that_drops(tracer: Tracer, key: str) -> Cause:
    """The edit to a template or a dependency that names the key, or else the one that changes a version."""
    word = re.compile(rf"\b{re.escape(key)}\b")
    in_chart = [edit for edit in tracer.edits if "templates/" in edit.path or edit.path.endswith("Chart.yaml")]
    for edit in in_chart:
        if naming := next((each for each in edit.causes if word.search(each.row.text)), None):
            return edit.causes[0] if len(edit.added) == 1 else naming
    causes = [each for edit in in_chart or tracer.edits for each in edit.causes]
    versions = (each for each in causes if each.row.line.key in ("alias", "version", "targetRevision", "tag"))
    return next(versions, causes[0] if causes else tracer.nearest(None, None))


def _is_offered(release: LayeredRelease, key: str) -> bool:
    """Whether a chart's values file has the key in a comment, as an option that is off by default."""
    commented = re.compile(rf"#[ #]*{re.escape(key)}:")
    return any(commented.search(release.tree.text(each.path)) for each in release.layers if each.path)
