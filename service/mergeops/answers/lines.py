"""Finds the lines that set many fields, with one more rendering of each target.

Every line that could set a field gets a number of its own written into its value. The number that then shows in the
field names the line that wins, through whatever templates, overlays and owners lie between them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from mergeops.answers.deployed import Deployed
from mergeops.answers.fields import Field
from mergeops.answers.files import as_word, rows_in
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.origin import find_origin
from mergeops.apps.source_lines import Row, fit, is_decisive
from mergeops.core.resources import SourceLine

# The likeliest lines are marked first, since each further mark may break the rendering.
LIKELIEST, THE_REST = slice(12), slice(12, 200)
MAX_SINGLE_SEARCHES = 4
# Large enough to stand out, and small enough for a template to loop over.
FIRST_MARK = 701
LAST_NUMBER = re.compile(r"\d+(?=\D*$)")
ACTION = re.compile(r"\{\{.*?\}\}")
# Inside a template's action, only a default is a value. The rest is code.
DEFAULT = re.compile(r"\b(default|ternary|coalesce|dig)\b")
# A mark in one of these would rename an object, or part it from its patch.
NAMING_KEYS = frozenset({"name", "namespace", "kind", "apiVersion", "path", "chart"})

Suspects = dict[Field, list[tuple[Row, str]]]
"""For each field, the lines that may set it, each with the text in it that would."""


def setting_lines(catalog: Catalog, fields: Sequence[Field]) -> dict[Field, SourceLine]:
    """Fields that no line of the repository is known to set are left out."""
    rows: dict[Field, Row] = {}
    broken: Suspects = {}
    open_fields = [each for each in fields if not each.resource.origins and re.search(r"\w", each.text)]
    # A chart cannot be fetched at a marked version, so that mark would hide all the others.
    charts = {each: _likeliest(each, _holding_it(each)) for each in open_fields if each.resource.family == "chart"}
    rows.update({field: own[0][0] for field, own in charts.items() if _is_only_source(field, own)})
    rows.update(_marked_rendering(catalog, {field: own for field, own in charts.items() if field not in rows}, broken))
    open_fields = [each for each in open_fields if each not in charts]
    for suspects_of, batch in ((_holding_it, LIKELIEST), (_holding_it, THE_REST), (_holding_a_part, LIKELIEST)):
        remaining = (each for each in open_fields if each not in rows and each not in broken)
        suspects = {each: _likeliest(each, suspects_of(each))[batch] for each in remaining}
        rows.update(_marked_rendering(catalog, suspects, broken))
    # One mark that a template cannot take spoils the rendering for all fields, so try again with fewer.
    fewer = {
        field: [each for each in own if is_decisive(each[0], field.steps, each[1])] for field, own in broken.items()
    }
    still_broken = {field: own for field, own in broken.items() if fewer == broken or not fewer[field]}
    rows.update(_marked_rendering(catalog, {} if fewer == broken else fewer, still_broken))
    for position, field in enumerate(still_broken):
        if row := _without_marks(field, [each for each, _ in fewer[field]], may_render=position < MAX_SINGLE_SEARCHES):
            rows[field] = row

    found = {field: SourceLine(row.path, row.number) for field, row in rows.items()}
    for field in fields:
        if field.resource.origins and (lines := field.resource.origins(field.indexes)):
            found[field] = lines[0]
    # A fetched module's files are not this repository's.
    return {field: line for field, line in found.items() if line.path in catalog.tree.snapshot.files}


def _holding_it(field: Field) -> Iterator[tuple[Row, str]]:
    return ((row, field.text) for row in field.app.files.rows_holding(field.text))


def _holding_a_part(field: Field) -> Iterator[tuple[Row, str]]:
    """For a value that a template puts together, such as a host from a name and a domain."""
    return ((row, row.value) for row in field.app.files.rows_within(field.text))


def _likeliest(field: Field, suspects: Iterator[tuple[Row, str]]) -> list[tuple[Row, str]]:
    keys = {*field.steps[-1:], *(("name",) if field.steps[-1] == "valueFrom" else ())}
    usable = [
        (row, text)
        for row, text in suspects
        if not (row.line.key in NAMING_KEYS - keys and text == row.value)
        and (as_word(text).search(ACTION.sub("", row.text)) or DEFAULT.search(row.text))
    ]
    return sorted(usable, key=lambda each: -likelihood(each[0], field, each[1]))


def likelihood(row: Row, field: Field, text: object) -> float:
    """In a file that lists many apps, the app's own entry comes first."""
    target = field.app.target
    is_apps_own = any(scope.name == target.app for scope in row.scopes[1:])
    return fit(row, field.resource, field.steps, text) + 2 * is_apps_own + 0.1 * (target.environment in row.path)


def _is_only_source(chart: Field, suspects: Sequence[tuple[Row, str]]) -> bool:
    """A chart's version has no default, so it stands in some file, and one that was fetched could hold it too."""
    return len(suspects) == 1 and not chart.app.rendered.fetched


def _marked_rendering(catalog: Catalog, suspects: Suspects, broken: Suspects) -> Iterator[tuple[Field, Row]]:
    """Adds to `broken` the fields whose resource does not render with the marks."""
    if not (suspects := {field: rows for field, rows in suspects.items() if rows}):
        return
    taken = {number for field in suspects for number in re.findall(r"\d+", str(field.value))}
    unused = (each for each in map(str, count(FIRST_MARK)) if each not in taken)
    marks = dict(zip(dict.fromkeys(each for rows in suspects.values() for each in rows), unused, strict=False))
    marked = _rendered_with(catalog, {field.app for field in suspects}, marks)
    for field, rows in suspects.items():
        app = marked.get(field.app)
        if not app or app.rendered.error != field.app.rendered.error or (value := field.value_in(app)) is None:
            broken[field] = rows
            continue
        numbers = re.findall(r"\d+", str(value))
        if winners := [each for each in rows if marks[each] in numbers]:
            yield field, max(winners, key=lambda each: len(each[1]))[0]


def _rendered_with(
    catalog: Catalog, apps: set[Deployed], marks: dict[tuple[Row, str], str]
) -> dict[Deployed, Deployed]:
    edits: dict[str, list[str]] = {}
    for (row, text), mark in marks.items():
        if row.path not in edits:
            edits[row.path] = [each.text for each in rows_in(catalog.tree, row.path)]
        edits[row.path][row.number - 1] = _with_mark(edits[row.path][row.number - 1], row, text, mark)
    edited = catalog.at(catalog.tree.edited({path: "\n".join([*lines, ""]).encode() for path, lines in edits.items()}))
    targets = {
        app: app.target if app.target.defined_by.isdisjoint(edits) else edited.by_key.get(app.target.key)
        for app in apps
    }
    edited.render_all(filter(None, targets.values()))
    return {app: replace(app, catalog=edited, target=target) for app, target in targets.items() if target}


def _with_mark(line: str, row: Row, text: str, mark: str) -> str:
    """`512Mi` becomes `701Mi`, and `info` becomes `info701`."""
    marked = LAST_NUMBER.sub(mark, text, count=1) if LAST_NUMBER.search(text) else text + mark
    start = line.find(row.line.key) + len(row.line.key)
    return line[:start] + as_word(text).sub(lambda _: marked, line[start:])


def _without_marks(field: Field, decisive: list[Row], *, may_render: bool) -> Row | None:
    """A schema may refuse the marks. One line at a time can then be changed to a value of its own type."""
    if may_render and field.resource in field.app.rendered.resources:
        origin = find_origin(field.app.catalog, field.app.target, field.resource, field.steps, field.text)
        if origin:
            return origin.row
    return decisive[0] if len(decisive) == 1 else None
