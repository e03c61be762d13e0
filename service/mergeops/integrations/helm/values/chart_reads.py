"""Works out what a chart and its subcharts read of a release's values."""

import hashlib
import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import load_mapping
from mergeops.core.recent import Recent
from mergeops.core.resources import dig, items_at
from mergeops.integrations.helm.values.flow import Flow, Given, Value, made
from mergeops.integrations.helm.values.reads import Keys, Reads
from mergeops.repo.snapshot import decode

# A template that opens a values file itself may read any key in it.
OPENS_VALUES = re.compile(rb"Files\.(?:Get|Glob)[^}\n]{0,200}values")

_known = Recent[Reads](max_entries=32, max_size=32)


class Subchart(NamedTuple):
    """A chart as a release uses it. The top one counts too."""

    folder: str
    """Inside the top chart, ending with a slash unless it is empty."""
    prefix: Keys
    """Where its values stand in the release's."""
    name: str
    dependencies: list[Any]


def subcharts(paths: Collection[str], content: Callable[[str], bytes]) -> list[Subchart]:
    """Parents come first. A dependency with two aliases comes twice."""
    declarations = {
        path.removesuffix("Chart.yaml"): load_mapping(decode(content(path)))
        for path in paths
        if re.fullmatch(r"(charts/[^/]+/)*Chart\.yaml", path)
    }

    def used_as(folder: str, prefix: Keys) -> Iterator[Subchart]:
        older = f"{folder}requirements.yaml"
        declared = load_mapping(decode(content(older))) if older in paths else declarations[folder]
        entries = [each for _, each in items_at(declared, "dependencies")]
        yield Subchart(folder, prefix, str(declarations[folder].get("name")), entries)
        for inner in (each for each in declarations if posixpath.dirname(each.rstrip("/")) == f"{folder}charts"):
            name = str(declarations[inner].get("name"))
            aliases = [str(each.get("alias") or name) for each in entries if dig(each, "name") == name]
            for alias in aliases or [name]:
                yield from used_as(inner, (*prefix, alias))

    return list(used_as("", ())) if "" in declarations else []


def chart_reads(files: Files, missing: Collection[str], templated_values: Sequence[str]) -> Reads:
    """`missing` are the folders of the dependencies that could not be had. They may read any of their values."""
    key = hashlib.sha256(repr((sorted(files.items()), missing, templated_values)).encode()).hexdigest()
    return _known.get(key, lambda: _reads(files, missing, templated_values), lambda _: 1)


def _reads(files: Files, missing: Collection[str], templated_values: Sequence[str]) -> Reads:
    charts = subcharts(files, files.__getitem__)
    templates = {path: text for path, text in files.items() if re.match(r"(charts/[^/]+/)*templates/", path)}
    others = (text for path, text in files.items() if path not in templates and not path.endswith("values.yaml"))
    flow = Flow([*templated_values, *(decode(text) for text in others if b".Values" in text or b"include " in text)])
    try:
        for path, text in templates.items():
            flow.load(f"/{path}", decode(text))
        for chart in charts:
            context = _context(chart, charts)
            for path in templates:
                if path.startswith(f"{chart.folder}templates/") and not posixpath.basename(path).startswith("_"):
                    flow.run(f"/{path}", context)
    except (ValueError, LookupError, RecursionError):
        return Reads(is_whole=True)
    flow.reads.is_whole |= any(OPENS_VALUES.search(text) for text in templates.values())
    for chart in charts:
        flow.reads.add(chart.prefix).is_whole |= chart.folder.rstrip("/") in missing
        for keys in _read_by_helm(chart):
            flow.reads.add(keys).is_whole = True
    return flow.reads


def _context(chart: Subchart, charts: list[Subchart]) -> Value:
    children = [each for each in charts if each.prefix and each.prefix[:-1] == chart.prefix]
    inner = made((each.prefix[-1], _context(each, charts)) for each in children)
    return made([("Values", frozenset({Given(chart.prefix)})), ("Subcharts", inner)])


def _read_by_helm(chart: Subchart) -> Iterator[Keys]:
    """The values that switch a dependency on, and those that are copied from one chart to another."""
    yield (*chart.prefix, "global")
    for entry in chart.dependencies:
        for condition in filter(None, str(dig(entry, "condition") or "").split(",")):
            yield (*chart.prefix, *condition.strip().split("."))
        yield from (("tags", str(tag)) for _, tag in items_at(entry, "tags"))
        for _, imported in items_at(entry, "import-values"):
            child = str(dig(imported, "child") or "exports")
            yield (*chart.prefix, str(entry.get("alias") or entry.get("name")), *child.split("."))
