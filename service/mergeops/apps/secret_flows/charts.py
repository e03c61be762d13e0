"""Which keys of a values file end in a Secret, through one of the repository's charts."""

import posixpath
import re
from collections.abc import Iterator

from mergeops.apps.chart_archives import unpacked
from mergeops.apps.secret_flows.templates import written_into_secrets
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.repo.snapshot import File, Snapshot, is_within
from mergeops.secrets.flows import Keys
from mergeops.secrets.places import VALUE_KEYS

ARCHIVE = re.compile(r"(?:^|/)charts/(?P<chart>[^/]+?)(?:-v?\d+\.[^/]*)?\.tgz$")


class ChartFlows:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._keys: dict[str, set[Keys]] = {}

    def keys_for(self, path: str) -> frozenset[Keys]:
        """A file outside every chart can be given to any of them, by a controller or by a script."""
        around = [chart for chart in self._templates if is_within(path, chart)]
        if not around:
            return self._keys_of_all
        chart = max(around, key=len)
        inside = [each for each in self._templates if is_within(each, chart)]
        return frozenset((*self._with_subcharts(inside), *self._in_archives(chart)))

    @cached_property
    def _templates(self) -> dict[str, list[File]]:
        """By the chart's folder."""
        files = self._snapshot.files
        charts: dict[str, list[File]] = {
            posixpath.dirname(path): [] for path in files if posixpath.basename(path) == "Chart.yaml"
        }
        for path, file in files.items():
            chart, is_template, _ = f"/{path}".rpartition("/templates/")
            if is_template and chart[1:] in charts:
                charts[chart[1:]].append(file)
        return charts

    @cached_property
    def _keys_of_all(self) -> frozenset[Keys]:
        return frozenset((*self._with_subcharts(list(self._templates)), *self._in_archives("")))

    @cached_property
    def _archives(self) -> list[str]:
        return [path for path in self._snapshot.files if ARCHIVE.search(path)]

    def _in_archives(self, folder: str) -> Iterator[Keys]:
        """The keys of the packaged charts in a folder, each under its chart's name."""
        for path in (each for each in self._archives if is_within(each, folder)):
            if path not in self._keys:
                self._keys[path] = self._read_archive(path)
            yield from self._keys[path]

    def _read_archive(self, path: str) -> set[Keys]:
        found = ARCHIVE.search(path)
        assert found
        try:
            files = unpacked(self._snapshot.content(path))
        except InputError:
            return set()  # Helm cannot read it either.
        templates = {name: content for name, content in files.items() if "templates/" in name}
        return {(found["chart"], *_as_in_a_place(keys)) for keys in written_into_secrets(templates)}

    def _with_subcharts(self, charts: list[str]) -> Iterator[Keys]:
        """A chart that another depends on takes its values from under its own name."""
        self._read([chart for chart in charts if chart not in self._keys])
        for chart in charts:
            for keys in self._keys[chart]:
                yield from (keys, (posixpath.basename(chart), *keys))

    def _read(self, charts: list[str]) -> None:
        scanned = self._snapshot.scan([file for chart in charts for file in self._templates[chart]])
        contents = {file.path: content for file, content in scanned}
        for chart in charts:
            templates = {file.path: contents.get(file.path, b"") for file in self._templates[chart]}
            self._keys[chart] = set(map(_as_in_a_place, written_into_secrets(templates)))


def _as_in_a_place(keys: Keys) -> Keys:
    """There, a `value` goes by the key above it."""
    return keys[:-1] if len(keys) > 1 and keys[-1] in VALUE_KEYS else keys
