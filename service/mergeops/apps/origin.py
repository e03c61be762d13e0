"""Finds the line that really sets a rendered field, and proves it by changing that line and rendering again."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.fields import Steps, path_in, value_at
from mergeops.apps.source_lines import Row, as_written, fit, is_decisive, rows_of
from mergeops.apps.targets import HelmSource, Target
from mergeops.core.resources import Resource
from mergeops.repo.snapshot import is_binary, split_lines

MAX_EXPERIMENTS = 8
MAX_SOURCE_BYTES = 1_000_000


@dataclass(frozen=True)
class Origin:
    row: Row
    is_proven: bool
    """False if it only looks right, because a changed value did not render."""


def find_origin(
    catalog: Catalog, target: Target, resource: Resource, steps: Steps, part: str | None = None
) -> Origin | None:
    """`part` narrows it to some of the field's text, such as an image's tag. None if no line sets it."""
    if resource.origins:
        path, number = next(iter(resource.origins(path_in(resource.body, steps))), (None, 0))
        return Origin(rows_of(path, split_lines(catalog.tree.text(path)))[number - 1], True) if path else None
    value = value_at(resource.body, steps)
    text = part or as_written(value)
    ranked = sorted(
        _rows_holding(catalog, target, text),
        key=lambda row: -fit(row, resource, steps, part or value) - _precedence(target, row),
    )
    likely = None
    for row in ranked[:MAX_EXPERIMENTS]:
        old = text if text in row.value else row.value
        lines = split_lines(catalog.tree.text(row.path))
        lines[row.number - 1] = row.with_value(old, _another(old))
        rendered = catalog.rendered_with(target, {row.path: "\n".join([*lines, ""]).encode()})
        same = rendered.counterpart(resource)
        if rendered.error:
            likely = likely or (Origin(row, False) if is_decisive(row, steps, value) else None)
        elif same and value_at(same.body, steps) != value and _another(old) in as_written(value_at(same.body, steps)):
            return Origin(row, True)
    return likely


def _rows_holding(catalog: Catalog, target: Target, text: str) -> Iterator[Row]:
    """Lines whose value is the text, holds it as a word, or is a part of it."""
    tree, word = catalog.tree, re.compile(rf"(?<![\w.]){re.escape(text[:200])}(?![\w.])")
    paths = sorted(path for path in catalog.inputs(target) | target.defined_by if path in tree.files)
    paths = [path for path in paths if tree.files[path].size < MAX_SOURCE_BYTES and not tree.files[path].is_symlink]
    tree.preload(paths)
    for path in (path for path in paths if not is_binary(tree.content(path))):
        for row in rows_of(path, split_lines(tree.text(path))):
            if not row.line.is_prose and (word.search(row.value) or (len(row.value) > 3 and row.value in text)):
                yield row


def _precedence(target: Target, row: Row) -> float:
    """A small lead for the files that win over others, to save experiments."""
    layers = [path for each in target.sources if isinstance(each, HelmSource) for path in each.value_files]
    is_own = row.path in layers or target.environment in row.path
    return 1.0 if is_own else -1.0 if "{{" in row.text else 0


def _another(text: str) -> str:
    """A different value of the same type."""
    if text in ("true", "false"):
        return "false" if text == "true" else "true"
    bumped = re.sub(r"\d{1,9}(?=\D*$)", lambda number: str(int(number[0]) + 1), text, count=1)
    return bumped if bumped != text else f"{text}x"
