"""Completes a chart with its dependencies, as `helm dependency build` does."""

import json
import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

from mergeops.apps.chart_archives import Files
from mergeops.apps.chart_reference import RemoteChart
from mergeops.apps.documents import load_mapping
from mergeops.apps.render.rendered import Gap, fingerprint_of
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import dig, items_at
from mergeops.core.versions import newest_matching
from mergeops.integrations.helm.render.chart_downloads import cause_of, remote_chart
from mergeops.integrations.helm.render.chart_lock import charts_to_fetch, is_in_step
from mergeops.repo.snapshot import decode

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


class Dependencies:
    """Those that one `Chart.yaml` or `requirements.yaml` declares, in a chart or in one of its subcharts."""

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
