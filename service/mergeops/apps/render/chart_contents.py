"""Gathers a chart's files for Helm, from the repository or from an allowed host, with its dependencies."""

import json
import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Literal

from mergeops.apps.charts import chart_files
from mergeops.apps.documents import load_mapping
from mergeops.apps.render.chart_archives import Files as Files
from mergeops.apps.render.chart_archives import unpack_subcharts, unpacked, without_outside_schemas
from mergeops.apps.render.chart_lock import is_in_step, locked_versions
from mergeops.apps.render.rendered import Gap, fingerprint_of
from mergeops.apps.resources import dig, items_at
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.recent import Recent
from mergeops.repo.snapshot import decode
from mergeops.systems.chart_reference import RemoteChart
from mergeops.systems.versions import newest_matching

# A version range may move, and a download is reused for this long.
DOWNLOAD_SECONDS = 600
LOCKS = {"Chart.yaml": "Chart.lock", "requirements.yaml": "requirements.lock"}

_archives = Recent[bytes](max_entries=64, max_size=16_000_000)


class NotFetchedError(MergeopsError):
    """No download was tried, since none is allowed or possible."""


@dataclass(frozen=True)
class MissingDependency:
    chart: RemoteChart
    folder: str
    alias: str
    condition: str
    reason: str
    cause: Literal["remote", "download"]


@dataclass
class LocalChart:
    files: Files
    missing: list[MissingDependency] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    """Where the dependencies that were used may not be those that are declared."""


def local_chart(tree: Tree, folder: str, hosts: Collection[str], release: HelmSource | None = None) -> LocalChart:
    """An empty chart stands in for a dependency that cannot be had, so that the rest still renders."""
    paths = chart_files(tree, folder, release)
    if "Chart.yaml" not in paths:
        raise InputError(f"There is no Chart.yaml in {folder}.")
    # Its rules have been applied. Helm would apply them again, to the archives that are unpacked here.
    paths.pop(".helmignore", None)
    tree.preload(paths.values())
    chart = LocalChart(unpack_subcharts({inside: tree.content(path) for inside, path in paths.items()}))
    by_argocd = bool(release and release.by_argocd)
    for path in [path for path in chart.files if (path if by_argocd else posixpath.basename(path)) in LOCKS]:
        _Dependencies(chart, path, paths.get(path), hosts).complete(by_argocd=by_argocd)
    for each in chart.missing:
        chart.files[f"{each.folder}/values.yaml"] = _defaults_of_namesake(tree, each.chart.name)
    chart.files = without_outside_schemas(chart.files)
    return chart


def remote_chart(chart: RemoteChart, hosts: Collection[str]) -> Files:
    if not chart.repository.startswith(("http://", "https://", "oci://")):
        raise NotFetchedError("its repository is not known")
    if not hosts:
        raise NotFetchedError("MERGEOPS_CHART_HOSTS allows no downloads")
    return without_outside_schemas(unpacked(_download(chart, frozenset(hosts))))


def cause_of(error: MergeopsError) -> Literal["remote", "download"]:
    """Of the gap that a chart leaves when `remote_chart` fails."""
    return "remote" if isinstance(error, NotFetchedError) else "download"


def _download(chart: RemoteChart, hosts: frozenset[str]) -> bytes:
    from mergeops.systems.charts import ChartHostNotAllowedError, download_chart

    period = monotonic() // DOWNLOAD_SECONDS
    try:
        return _archives.get((chart, hosts, period), lambda: download_chart(chart, hosts), len)
    except ChartHostNotAllowedError as error:
        raise NotFetchedError(str(error)) from error


class _Dependencies:
    """Does what `helm dependency build` does, for one chart or subchart."""

    def __init__(self, chart: LocalChart, path: str, repository_path: str | None, hosts: Collection[str]) -> None:
        self._chart, self._path, self._repository_path, self._hosts = chart, path, repository_path, hosts
        folder, name = posixpath.split(path)
        self._subcharts = posixpath.join(folder, "charts")
        self._declared = _mapping(chart.files.get(path, b""))
        self._entries = [each for _, each in items_at(self._declared, "dependencies")]
        self._lock_name = LOCKS[name]
        self._lock = _mapping(chart.files.get(posixpath.join(folder, self._lock_name), b""))

    def complete(self, *, by_argocd: bool) -> None:
        present = self._present()
        is_built = any(dig(each, "name") not in present or _is_local(each) for each in self._entries)
        is_locked = bool(self._lock) and is_in_step(self._entries, self._lock)
        if is_built and self._lock and not is_locked:
            self._report_stale_lock(by_argocd=by_argocd)
        versions = locked_versions(self._entries, self._lock if is_locked else {})
        kept = []
        for entry, version in zip(self._entries, versions, strict=True):
            wanted = RemoteChart(str(dig(entry, "repository") or ""), str(dig(entry, "name") or ""), version)
            vendored = present.get(wanted.name, {})
            if not wanted.repository or _is_local(entry) or newest_matching(version, vendored):
                kept.append(entry)
            elif vendored and not any(dig(each, "name") not in present for each in self._entries):
                self._report_wrong_version(wanted, next(iter(vendored)))
                kept.append(entry)
            else:
                self._remove(vendored.values())
                kept.append(entry if self._add(wanted, entry) else {**entry, "version": "0.0.0"})
        if kept != self._entries:
            declared = self._declared
            texts: dict[str, str] = {key: str(declared[key]) for key in ("version", "appVersion") if key in declared}
            rewritten: dict[str, Any] = {"name": declared.get("name"), **declared, **texts, "dependencies": kept}
            self._chart.files[self._path] = json.dumps(rewritten, ensure_ascii=False).encode()

    def _present(self) -> dict[str, dict[str, str]]:
        """The folder of each version of each chart in `charts/`."""
        present: dict[str, dict[str, str]] = {}
        for path, content in self._chart.files.items():
            folder = posixpath.dirname(path)
            if path.endswith("/Chart.yaml") and posixpath.dirname(folder) == self._subcharts:
                declared = _mapping(content)
                present.setdefault(str(declared.get("name")), {})[str(declared.get("version"))] = folder
        return present

    def _remove(self, folders: Collection[str]) -> None:
        prefixes = tuple(f"{folder}/" for folder in folders)
        self._chart.files = {path: data for path, data in self._chart.files.items() if not path.startswith(prefixes)}

    def _add(self, wanted: RemoteChart, entry: dict[str, Any]) -> bool:
        """False if an empty chart had to stand in."""
        alias, is_fetched = str(entry.get("alias") or wanted.name), True
        # Two aliases may ask for two versions of one chart.
        is_second = any(each["version"] != entry.get("version") for each in self._earlier_namesakes(entry))
        folder = f"{self._subcharts}/{alias if is_second else wanted.name}"
        try:
            files = remote_chart(wanted, self._hosts)
        except MergeopsError as error:
            condition = str(entry.get("condition") or "")
            self._chart.missing.append(MissingDependency(wanted, folder, alias, condition, str(error), cause_of(error)))
            files, is_fetched = _empty_chart(wanted, self._chart.files), False
        self._chart.files |= {f"{folder}/{path}": data for path, data in files.items()}
        return is_fetched

    def _earlier_namesakes(self, entry: dict[str, Any]) -> list[dict[str, Any]]:
        earlier = self._entries[: self._entries.index(entry)]
        return [each for each in earlier if dig(each, "name") == entry.get("name") and "version" in each]

    def _report_stale_lock(self, *, by_argocd: bool) -> None:
        reason = f"{self._lock_name} does not match the chart's dependencies. Run `helm dependency update`."
        if by_argocd:
            raise InputError(reason)
        digest = fingerprint_of(self._entries, self._lock)
        self._chart.gaps.append(Gap(reason, self._repository_path, fingerprint=digest, is_assumption=True))

    def _report_wrong_version(self, wanted: RemoteChart, vendored: str) -> None:
        reason = (
            f"The chart asks for {wanted.name} {wanted.version}, but its charts/ folder holds {vendored}, "
            "which is what was rendered. Run `helm dependency update`, and commit the result."
        )
        digest = fingerprint_of(wanted.name, wanted.version, vendored)
        self._chart.gaps.append(Gap(reason, self._repository_path, fingerprint=digest, is_assumption=True))


def _is_local(entry: Any) -> bool:
    return str(dig(entry, "repository")).startswith("file://")


def _mapping(content: bytes) -> dict[str, Any]:
    """Empty if the file is broken, which Helm will report in its own words."""
    try:
        return load_mapping(decode(content))
    except InputError:
        return {}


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
