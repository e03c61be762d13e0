"""Gathers a chart in the repository, and completes it with its dependencies as `helm dependency build` does."""

import hashlib
import json
import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

from mergeops.apps.chart_archives import Files, unpack_subcharts, without_outside_schemas
from mergeops.apps.charts import chart_files
from mergeops.apps.documents import load_mapping
from mergeops.apps.render.rendered import Gap, fingerprint_of
from mergeops.apps.source_lines import as_written
from mergeops.apps.targets import HelmSource, RemoteChart
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import dig, items_at
from mergeops.core.versions import newest_matching
from mergeops.integrations.helm.render.chart_downloads import remote_chart
from mergeops.remote.errors import cause_of
from mergeops.remote.fetcher import Fetcher
from mergeops.repo.snapshot import decode

# In the order in which Helm writes them.
DEPENDENCY_FIELDS = ("name", "version", "repository", "condition", "tags", "enabled", "import-values", "alias")
ALWAYS_WRITTEN = ("name", "repository")
GO_ESCAPES = str.maketrans({"<": "\\u003c", ">": "\\u003e", "&": "\\u0026"})

LOCKS = {"Chart.yaml": "Chart.lock", "requirements.yaml": "requirements.lock"}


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
    aliases: set[str] = field(default_factory=set)
    """Those that its dependencies are given."""
    has_downloads: bool = False


class Dependencies:
    """Those that one `Chart.yaml` or `requirements.yaml` declares, in a chart or in one of its subcharts."""

    def __init__(self, chart: LocalChart, path: str, repository_path: str | None, fetcher: Fetcher) -> None:
        self._chart, self._path, self._repository_path, self._fetcher = chart, path, repository_path, fetcher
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
        charts = charts_to_fetch(self._entries, self._lock if is_locked else {})
        kept = []
        for entry, wanted in zip(self._entries, charts, strict=True):
            vendored = present.get(wanted.name, {})
            if not wanted.repository or _is_local(entry) or newest_matching(wanted.version, vendored):
                kept.append(entry)
            elif vendored and not any(dig(each, "name") not in present for each in self._entries):
                self._report_wrong_version(wanted, next(iter(vendored)))
                kept.append(entry)
            else:
                self._remove(vendored.values())
                kept.append(entry if self._add(wanted, entry) else {**entry, "version": "0.0.0"})
        self._chart.aliases.update(str(each["alias"]) for each in self._entries if dig(each, "alias"))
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
            files = remote_chart(wanted, self._fetcher)
        except MergeopsError as error:
            condition = str(entry.get("condition") or "")
            self._chart.missing.append(MissingDependency(wanted, folder, alias, condition, str(error), cause_of(error)))
            files, is_fetched = _empty_chart(wanted, self._chart.files), False
        self._chart.files |= {f"{folder}/{path}": data for path, data in files.items()}
        self._chart.has_downloads |= is_fetched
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


def is_in_step(declared: list[Any], lock: dict[str, Any]) -> bool:
    """Whether the lock was made from these dependencies. Helm refuses to build with one that was not."""
    locked = [each for _, each in items_at(lock, "dependencies")]
    if len(locked) != len(declared):
        return False
    # The digest covers the address that an alias such as `@stable` had where the lock was made.
    resolved = [
        {**each, "repository": dig(its_lock, "repository")} if _names_an_alias(each) else each
        for each, its_lock in zip(declared, locked, strict=True)
    ]
    wanted, fixed = ([_as_helm_writes(each) for each in part] for part in (resolved, locked))
    # The second is how Helm 2 made it.
    return lock.get("digest") in (_digest([wanted, fixed]), _digest({"dependencies": wanted}))


def charts_to_fetch(declared: list[Any], lock: dict[str, Any]) -> list[RemoteChart]:
    """One for each dependency. The lock has the version that a range came to, and the address behind an alias."""
    charts = []
    for position, dependency in enumerate(declared):
        locked = dig(lock, "dependencies", position)
        fields = (dig(locked, key) or dig(dependency, key) for key in ("repository", "name", "version"))
        charts.append(RemoteChart(*(str(each or "") for each in fields)))
    return charts


def _names_an_alias(dependency: Any) -> bool:
    return str(dig(dependency, "repository")).startswith(("@", "alias:"))


def _as_helm_writes(dependency: Any) -> dict[str, Any]:
    written: dict[str, Any] = {}
    for key in DEPENDENCY_FIELDS:
        value = dig(dependency, key)
        if isinstance(value, list) and value:
            written[key] = [dict(sorted(each.items())) if isinstance(each, dict) else each for each in value]
        elif value or key in ALWAYS_WRITTEN:
            written[key] = value if key == "enabled" else as_written(value or "")
    return written


def _digest(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False).translate(GO_ESCAPES)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def local_chart(
    tree: Tree, folder: str, fetcher: Fetcher, release: HelmSource | None = None, *, has_all_values: bool = False
) -> LocalChart:
    """An empty chart stands in for a dependency that cannot be had, so that the rest still renders."""
    paths = chart_files(tree, folder, release, has_all_values=has_all_values)
    if "Chart.yaml" not in paths:
        raise InputError(f"There is no Chart.yaml in {folder}.")
    # Its rules have been applied. Helm would apply them again, to the archives that are unpacked here.
    paths.pop(".helmignore", None)
    tree.preload(paths.values())
    chart = LocalChart(unpack_subcharts({inside: tree.content(path) for inside, path in paths.items()}))
    by_argocd = bool(release and release.by_argocd)
    for path in [path for path in chart.files if (path if by_argocd else posixpath.basename(path)) in LOCKS]:
        Dependencies(chart, path, paths.get(path), fetcher).complete(by_argocd=by_argocd)
    for each in chart.missing:
        chart.files[f"{each.folder}/values.yaml"] = _defaults_of_namesake(tree, each.chart.name)
    chart.files = without_outside_schemas(chart.files)
    return chart


def _defaults_of_namesake(tree: Tree, name: str) -> bytes:
    """A repository that publishes charts may hold the dependency's source, whose defaults its parent relies on."""
    folders = [each for each in tree.folders if posixpath.basename(each) == name and f"{each}/Chart.yaml" in tree.files]
    values = f"{folders[0]}/values.yaml" if len(folders) == 1 else ""
    return tree.content(values) if values in tree.files else b""
