"""Where the values of a release are written, when a template stands between the file and the chart.

A value is followed from the line that has its key to the environment's value that this line prints, and on to the line
that sets that. Each line on the way is a guess. As for any edit, rendering again decides.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import Any, NamedTuple

from mergeops.apps.documents import load_mapping, overlay
from mergeops.apps.edit.places import Assignment, Editor, FileLocation, Layer, LineLocation, Rewrite
from mergeops.apps.edit.releases import Parameters, values_in
from mergeops.apps.edit.text.data import Settings, as_tree, read
from mergeops.apps.edit.text.template_file import entries_in, spelled, value_span, with_written_value
from mergeops.apps.edit.text.yaml_spelling import Indentation, double_quoted
from mergeops.apps.source_lines import Row, as_written
from mergeops.apps.targets import HelmSource, Target
from mergeops.core.caching import cached_property
from mergeops.core.resources import FieldPath
from mergeops.integrations.helmfile.lines import differing_parts, ends_with, indent, is_parameter, replacement, setting
from mergeops.integrations.helmfile.sources import ChartRelease
from mergeops.repo.snapshot import is_binary, split_lines

MAX_WAYS = 6
MAX_STEPS = 3
REFERENCE = re.compile(
    r"""\.(?:State)?Values((?:\.\w+)+)|\bget(?:OrNil)? +"([\w.-]+)"|index +[$.\w]*Values((?: +"[^"]+")+)"""
)
# How far each kind of guess falls behind a line that has the value's own key.
BY_VALUE_ALONE, AS_OVERRIDE = 1.5, 3.0


class Way(NamedTuple):
    doubt: float
    assignment: Assignment


@dataclass(frozen=True)
class Evaluated(Layer):
    """Values that came out of templates or `set`. `HelmfileEditor.rewrites` edits them."""

    evaluated: dict[str, Any]

    @property
    def values(self) -> dict[str, Any]:
        return self.evaluated

    def assign(self, settings: Settings) -> list[Assignment]:
        return []


class HelmfileEditor(Editor):
    def releases(self) -> Iterable[tuple[HelmSource, list[Layer]]]:
        for source in (each for each in self.sources.target.sources if isinstance(each, ChartRelease)):
            home, files = FileLocation(self.sources.target.home, -1), [*source.value_files]
            split = len(files) - source.files_over_inline_values
            below, above = values_in(self.sources, files[:split]), values_in(self.sources, files[split:])
            inline = [Evaluated(home, load_mapping(source.inline_values))] if source.inline_values else []
            parameters = [Evaluated(home, _as_values(source.parameters))] if source.parameters else []
            yield source, [*below, *inline, *above, *parameters]

    def rewrites(self, values: dict[str, Any], settings: Settings) -> Iterator[Rewrite]:
        if any("{{" in str(each) for each in settings.values()):
            return
        choices = [self._ways(path, read(values, path), new) for path, new in settings.items()]
        for ways in islice(product(*choices), MAX_WAYS):
            yield Rewrite(max(each.doubt for each in ways), [each.assignment for each in ways])

    def shares_values_with(self, other: Target) -> bool:
        """An API and its workers often take their image's tag from one value of the environment."""
        ours = self.sources.target
        return (other.key[0], other.environment, other.cluster) == (ours.key[0], ours.environment, ours.cluster)

    def _ways(self, path: FieldPath, old: Any, new: Any) -> list[Way]:
        keys = [step for step in path if isinstance(step, str)]
        rows = [row for row in self._rows if row.value and (ends_with(row, keys) or is_parameter(row, keys))]
        ways = [way for row in rows for way in self._through(row, as_written(old), new, MAX_STEPS)]
        if old not in (None, ""):
            alike = (row for row in self._rows if row.value == as_written(old) and row not in rows)
            ways += [Way(BY_VALUE_ALONE + self._distance(row), setting(row, new)) for row in alike]
        if len(keys) == len(path):
            ways += [Way(AS_OVERRIDE, each) for file in self._values_templates for each in self._added(file, keys, new)]
        return sorted(ways, key=lambda each: each.doubt)

    def _through(self, row: Row, old: str, new: Any, steps: int) -> Iterator[Way]:
        """The edits that would make a line give the new value in place of the old."""
        doubt = self._distance(row)
        if "{{" not in row.value:
            if (part := replacement(row.value, old, new)) is not None:
                yield Way(doubt, setting(row, part))
                yield from (Way(AS_OVERRIDE - 0.5 + doubt, each) for each in self._for_this_environment(row, part))
            return
        for found in REFERENCE.finditer(row.text) if steps else ():
            keys = re.findall(r'[^". ]+', found[found.lastindex or 0])
            for setter in (each for each in self._rows if each is not row and each.value and ends_with(each, keys)):
                yield from (
                    Way(doubt + each.doubt, each.assignment) for each in self._through(setter, old, new, steps - 1)
                )
                if (part := replacement(setter.value, old, new)) is not None:
                    added = (each for file in self._environments_own for each in self._added(file, keys, part))
                    yield from (Way(AS_OVERRIDE - 1 + doubt, each) for each in added)
        old_part, new_part = differing_parts(old, as_written(new))
        for found in re.compile(rf"(?<![\w.]){re.escape(old_part)}(?![\w.])").finditer(row.text, value_span(row)[0]):
            if old_part and re.fullmatch(r"[\w./:@-]+", new_part):
                text = row.text[: found.start()] + new_part + row.text[found.end() :]
                yield Way(doubt + 0.1, Assignment(LineLocation(row.path, line=row.number), text))

    def _for_this_environment(self, row: Row, new: Any) -> Iterator[Assignment]:
        """A template that all environments share can tell them apart."""
        if row.path.endswith(".gotmpl") and row.path not in self._of_this_environment:
            start, end = value_span(row)
            choice = f"{{{{ {self._condition} }}}}{spelled(new, row)}{{{{ else }}}}{row.text[start:end]}{{{{ end }}}}"
            yield Assignment(LineLocation(row.path, line=row.number), with_written_value(row, choice))

    def _added(self, file: str, keys: list[str], new: Any) -> Iterator[Assignment]:
        """A key that a file lacks goes under the nearest of its parents that the file has."""
        rows = {tuple(row.keys): row for row in self._rows if row.path == file and row.line.key}
        depth = max(at for at in range(len(keys) + 1) if not at or tuple(keys[:at]) in rows)
        parent = rows.get(tuple(keys[:depth]))
        if depth == len(keys) or (parent and parent.value):
            return
        child = next((row for at, row in rows.items() if parent and at[:-1] == tuple(parent.keys)), None)
        column = indent(child) if child else indent(parent) + 2 if parent else 0
        lines = list(Indentation().block(as_tree({tuple(keys[depth:]): new}), column))
        number = parent.number if parent else len(split_lines(self.sources.tree.text(file))) + 1
        above = [parent.text] if parent else []
        yield Assignment(LineLocation(file, line=number), "\n".join([*above, *lines]))
        if file.endswith(".gotmpl") and file not in self._of_this_environment:
            condition = f"{{{{- {self._condition} }}}}"
            yield Assignment(LineLocation(file, line=number), "\n".join([*above, condition, *lines, "{{- end }}"]))

    def _distance(self, row: Row) -> float:
        """A helmfile has the same keys, and often the same values, for many releases and environments."""
        target = self.sources.target
        names = {word.strip("\"'") for scope in row.scopes for word in (*scope.names.split(), scope.key)}
        words = set(re.split(r"[^a-z0-9]+", " ".join((row.path, *row.keys)).lower()))
        is_of_app = target.app in names or target.app.rpartition("-")[2] in words
        return 0.2 * (not is_of_app) + 0.1 * (
            row.path not in self._of_this_environment and target.environment not in names
        )

    @property
    def _condition(self) -> str:
        return f"if eq .Environment.Name {double_quoted(self.sources.target.environment)}"

    @cached_property
    def _rows(self) -> list[Row]:
        tree = self.sources.tree
        paths = sorted(path for path in self.sources.target.defined_by if path in tree.files and path not in tree.links)
        contents = ((path, tree.content(path)) for path in paths)
        readable = ((path, each) for path, each in contents if not is_binary(each) and b"ENC[" not in each)
        return [row for path, content in readable for row in entries_in(path, content)]

    @cached_property
    def _of_this_environment(self) -> set[str]:
        """The files that no other environment reads."""
        target = self.sources.target
        others = (each.defined_by for each in self.sources.catalog.targets if each.environment != target.environment)
        return set(target.defined_by).difference(*others)

    @cached_property
    def _helmfiles(self) -> set[str]:
        return {
            row.path for row in self._rows if row.keys in (["releases"], ["environments"], ["bases"], ["helmfiles"])
        }

    @cached_property
    def _environments_own(self) -> list[str]:
        return sorted({row.path for row in self._rows} & self._of_this_environment - self._helmfiles)

    @cached_property
    def _values_templates(self) -> list[str]:
        """The environment's own come first."""
        paths = {row.path for row in self._rows if row.path.endswith(".gotmpl")} - self._helmfiles
        return sorted(paths, key=lambda path: (path not in self._of_this_environment, path))


def _as_values(parameters: Iterable[tuple[str, str]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for flag, assignment in parameters:
        name, _, value = assignment.partition("=")
        entry = {"name": name, "value": value, "forceString": flag == "--set-string"}
        values = overlay(values, Parameters(FileLocation("", data=[entry])).values)
    return values
