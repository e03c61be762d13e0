"""Gathers a chart's files for Helm, from the repository or from an allowed host, with its dependencies."""

import gzip
import io
import json
import posixpath
import re
import tarfile
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from time import monotonic

from mergeops.apps.charts import MAX_CHART_FILES, chart_files
from mergeops.apps.documents import load_mapping
from mergeops.apps.resources import dig, items_at, leaves
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.recent import Recent
from mergeops.repo.snapshot import decode
from mergeops.systems.chart_reference import RemoteChart

MAX_UNPACKED_BYTES = 100_000_000
MAX_ARCHIVE_DEPTH = 5
# A version range may move, and a download is reused for this long.
DOWNLOAD_SECONDS = 600

Files = dict[str, bytes]

_archives = Recent[bytes](max_entries=64, max_size=16_000_000)


@dataclass(frozen=True)
class MissingDependency:
    chart: RemoteChart
    folder: str
    alias: str
    condition: str
    reason: str


def local_chart(tree: Tree, folder: str, hosts: Collection[str]) -> tuple[Files, list[MissingDependency]]:
    """An empty chart stands in for a dependency that cannot be had, so that the rest still renders."""
    paths = chart_files(tree, folder)
    if "Chart.yaml" not in paths:
        raise InputError(f"There is no Chart.yaml in {folder}.")
    tree.preload(paths.values())
    files = _unpack_subcharts({inside: tree.content(path) for inside, path in paths.items()}, 0)
    declaring = [path for path in files if posixpath.basename(path) in ("Chart.yaml", "requirements.yaml")]
    missing = [each for path in declaring for each in _complete(files, path, hosts)]
    for each in missing:
        files[f"{each.folder}/values.yaml"] = _defaults_of_namesake(tree, each.chart.name)
    return _without_outside_schemas(files), missing


def remote_chart(chart: RemoteChart, hosts: Collection[str]) -> Files:
    if not chart.repository.startswith(("http://", "https://", "oci://")):
        raise MergeopsError("its repository is not known")
    if not hosts:
        raise MergeopsError("MERGEOPS_CHART_HOSTS allows no downloads")
    return _without_outside_schemas(_unpacked(_download(chart, frozenset(hosts)), 0))


def _download(chart: RemoteChart, hosts: frozenset[str]) -> bytes:
    from mergeops.systems.charts import download_chart

    period = monotonic() // DOWNLOAD_SECONDS
    return _archives.get((chart, hosts, period), lambda: download_chart(chart, hosts), len)


def _complete(files: Files, path: str, hosts: Collection[str]) -> list[MissingDependency]:
    try:
        declared = load_mapping(decode(files[path]))
    except InputError:
        return []  # Helm will report it in its own words.
    subcharts = posixpath.join(posixpath.dirname(path), "charts")
    present = {_chart_name(content) for each, content in files.items() if _is_chart_in(each, subcharts)}
    kept, missing = [], []
    for _, entry in items_at(declared, "dependencies"):
        chart = RemoteChart(*(str(dig(entry, key) or "") for key in ("repository", "name", "version")))
        if chart.name not in present and chart.repository and not chart.repository.startswith("file://"):
            try:
                files |= {f"{subcharts}/{chart.name}/{each}": data for each, data in remote_chart(chart, hosts).items()}
            except MergeopsError as error:
                alias, condition = str(entry.get("alias") or chart.name), str(entry.get("condition") or "")
                missing.append(MissingDependency(chart, f"{subcharts}/{chart.name}", alias, condition, str(error)))
                files |= {f"{subcharts}/{chart.name}/{each}": data for each, data in _empty_chart(chart, files).items()}
                entry = {**entry, "version": "0.0.0"}
        kept.append(entry)
    if missing:
        versions: dict[str, str] = {key: str(declared[key]) for key in ("version", "appVersion") if key in declared}
        rewritten: dict[str, object] = {"name": declared.get("name"), **declared, **versions, "dependencies": kept}
        files[path] = json.dumps(rewritten, ensure_ascii=False).encode()
    return missing


def _empty_chart(chart: RemoteChart, parent: Files) -> Files:
    """It defines the naming helpers that its parent borrows, as the usual ones would answer."""
    borrowed = re.compile(rb'(?:include|template)\s+"(%b\.\w*(?:[nN]ame|namespace))"' % re.escape(chart.name.encode()))
    helpers = sorted(
        {name.decode() for path, text in parent.items() if "templates/" in path for name in borrowed.findall(text)}
    )
    answers = {name: "{{ .Release.Namespace }}" if name.endswith("namespace") else chart.name for name in helpers}
    return {
        "Chart.yaml": json.dumps({"apiVersion": "v2", "name": chart.name, "version": "0.0.0"}).encode(),
        "templates/_names.tpl": "".join(f'{{{{ define "{n}" }}}}{a}{{{{ end }}}}' for n, a in answers.items()).encode(),
    }


def _defaults_of_namesake(tree: Tree, name: str) -> bytes:
    """A repository that publishes charts may hold the dependency's source, whose defaults its parent relies on."""
    folders = [each for each in tree.folders if posixpath.basename(each) == name and f"{each}/Chart.yaml" in tree.files]
    values = f"{folders[0]}/values.yaml" if len(folders) == 1 else ""
    return tree.content(values) if values in tree.files else b""


def _is_chart_in(path: str, folder: str) -> bool:
    return path.endswith("/Chart.yaml") and posixpath.dirname(posixpath.dirname(path)) == folder


def _chart_name(content: bytes) -> str:
    return str(load_mapping(decode(content)).get("name"))


def _unpack_subcharts(files: Files, depth: int) -> Files:
    """Archives are opened here so that their schemas and templates get the same checks as any other."""
    for path in [path for path in files if path.endswith(".tgz") and f"/{posixpath.dirname(path)}".endswith("/charts")]:
        unpacked = _unpacked(files.pop(path), depth + 1)
        files |= {f"{path.removesuffix('.tgz')}/{inside}": content for inside, content in unpacked.items()}
        if sum(map(len, files.values())) > MAX_UNPACKED_BYTES:
            raise InputError("The chart's archives are too large.")
    return files


def _unpacked(archive: bytes, depth: int) -> Files:
    files, size = {}, 0
    try:
        # Helm writes an extra field into the gzip header, which tarfile's own stream mode misreads.
        with gzip.open(io.BytesIO(archive)) as unzipped, tarfile.open(fileobj=unzipped, mode="r|") as members:
            for count, member in enumerate(members):
                size += member.size
                if size > MAX_UNPACKED_BYTES or count > MAX_CHART_FILES or depth > MAX_ARCHIVE_DEPTH:
                    raise InputError("A chart's archive is too large.")
                if member.isfile() and (content := members.extractfile(member)):
                    files[member.name.partition("/")[2]] = content.read()
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"A chart's archive is damaged: {error}") from error
    return _unpack_subcharts(files, depth)


def _without_outside_schemas(files: Files) -> Files:
    """Helm follows a schema's references to any file or host."""
    return {
        path: data for path, data in files.items() if not (path.endswith("values.schema.json") and _refers_out(data))
    }


def _refers_out(schema: bytes) -> bool:
    try:
        found = [(path[-1], value) for path, value in leaves(json.loads(schema)) if path and isinstance(value, str)]
    except (ValueError, RecursionError):
        return True
    known_drafts = ("http://json-schema.org/", "https://json-schema.org/")
    return any(
        (key in ("$ref", "$dynamicRef", "$recursiveRef") and not value.startswith("#"))
        or (key == "$schema" and not value.startswith(known_drafts))
        for key, value in found
    )
