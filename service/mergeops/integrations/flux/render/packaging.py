"""Changes a chart's files as Flux does before Helm sees them."""

import json
import posixpath
import re
from contextlib import suppress
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import load, load_mapping, overlay
from mergeops.apps.render.rendered import as_resources
from mergeops.core.errors import InputError
from mergeops.core.resources import ResourceIdentity, dig
from mergeops.integrations.flux.render.releases import HelmRelease
from mergeops.repo.snapshot import decode

CRD_FILE = re.compile(r"(charts/[^/]+/)*crds/.*\.(ya?ml|json)")
SCHEMA_FILE = re.compile(r"(charts/[^/]+/)*values\.schema\.json")


class Packaging:
    def __init__(self, release: HelmRelease) -> None:
        self._release, self._chart = release, release.chart
        self.crds: set[ResourceIdentity] = set()
        """The objects in the chart's `crds/` folders, once it has been repackaged."""

    @property
    def skips_crds(self) -> bool:
        spec = self._release.spec
        on_install = dig(spec, "install", "crds") or ("Skip" if dig(spec, "install", "skipCRDs") else "Create")
        return on_install == "Skip" and dig(spec, "upgrade", "crds") in (None, "Skip")

    def repackage(self, chart: Files) -> Files:
        files = {path: content for path, content in chart.items() if self._is_in_artifact(path)}
        if "Chart.yaml" not in files:
            raise InputError(f"The source of {self._release.resource.label} leaves out its chart's Chart.yaml.")
        # The files take the place of the chart's own values.yaml, unless they hold nothing.
        if defaults := self._merged_values_files(files):
            files["values.yaml"] = json.dumps(defaults, ensure_ascii=False).encode()
        for path in list(filter(CRD_FILE.fullmatch, files)):
            with suppress(InputError):  # Helm's output will show what is wrong with it.
                self.crds |= {each.identity for each in as_resources(load(decode(files[path])), None)}
            if self.skips_crds:
                del files[path]
        if any(dig(self._release.spec, action, "disableSchemaValidation") for action in ("install", "upgrade")):
            files = {path: content for path, content in files.items() if not SCHEMA_FILE.fullmatch(path)}
        return files

    def _is_in_artifact(self, inside: str) -> bool:
        folder, artifact = self._chart.location, self._chart.artifact
        if not isinstance(folder, str) or not artifact:
            return True
        path = posixpath.join(folder, inside)
        file = self._release.tree.files.get(path)
        # What is not in the tree is a dependency, which Flux adds after it has unpacked the artifact.
        return not file or (artifact.holds(path) and not file.is_symlink)

    def _merged_values_files(self, chart: Files) -> dict[str, Any]:
        tree, artifact, merged = self._release.tree, self._chart.artifact, dict[str, Any]()
        for path in self._chart.values_files:
            if artifact:
                content = tree.content(path) if path in tree.files and artifact.holds(path) else None
            else:
                content = chart.get(path)
            if content is None and not dig(self._chart.spec, "ignoreMissingValuesFiles"):
                raise InputError(f"{self._release.resource.label} names the values file {path}, which is missing.")
            try:
                merged = overlay(merged, load_mapping(decode(content or b"")))
            except InputError as error:
                raise InputError(f"{path}: {error}") from error
        return merged
