"""Works out which chart each undeclared values file is for, and which of them make up one release."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Set

from mergeops.apps.catalog import words
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.signs import place_of, variant_of
from mergeops.apps.catalog.structure import Structure
from mergeops.apps.charts import metadata
from mergeops.apps.resources import dig, leaves
from mergeops.apps.tree import ancestors
from mergeops.core.environments import Environments

SHARED_VALUES = frozenset({"common", "global", "base", "shared", "default", "defaults", ""})
NOT_VALUES = re.compile(r"schema|secret|sops|example|sample|(^|[-_.])enc[-_.]")


class ValuesFiles:
    def __init__(
        self,
        layout: Layout,
        structure: Structure,
        environments: Environments,
        charts: dict[str, str],
        claimed: Set[str],
    ) -> None:
        """`charts` has each chart's name by its folder."""
        self._layout, self._structure, self._environments, self._charts = layout, structure, environments, charts
        self._claimed = claimed
        self._by_folder_name = defaultdict(list)
        for folder in charts:
            self._by_folder_name[posixpath.basename(folder)].append(folder)
        self._by_chart: dict[str | None, list[str]] = defaultdict(list)
        for path in self._candidates():
            chart = self._chart_for(path)
            if chart is not None or "values" in path.lower():
                self._by_chart[chart].append(path)

    def of_chart(self, folder: str) -> tuple[tuple[str, ...], list[list[str]]]:
        """The files that all of a chart's releases share, and each release's own."""
        paths = [path for path in self._by_chart[folder] if path not in self._claimed]
        variants = {path: self._variant(path, folder) for path in paths}
        shared = tuple(path for path in paths if self._is_shared(path, variants))
        return shared, _layers({path: variant for path, variant in variants.items() if path not in shared})

    def has_sites(self, folder: str) -> bool:
        """Whether the chart has values files for environments, claimed or not. It is then never deployed bare."""
        return any(self._variant(path, folder) not in SHARED_VALUES for path in self._by_chart[folder])

    def without_chart(self) -> Iterator[tuple[str, str]]:
        """Each file that no chart here takes, with a name for its release."""
        for path in (path for path in self._by_chart[None] if path not in self._claimed):
            app = place_of(posixpath.dirname(path), self._structure, self._environments).app or "root"
            yield path, variant_of(path, app) or app

    def _candidates(self) -> Iterator[str]:
        layout = self._layout
        manifests = {*layout.manifests, *layout.kustomizations}
        for path in layout.data_files:
            folder, name = posixpath.split(path)
            if path in manifests or name.endswith(".json") or name.startswith(".") or layout.is_not_deployed(path):
                continue
            if NOT_VALUES.search(name.lower()) or (folder in layout.charts and name in ("values.yaml", "Chart.yaml")):
                continue
            if "values" in path.lower() or words.environment_word(path, self._environments):
                yield path

    def _chart_for(self, path: str) -> str | None:
        """The chart that holds the file, or that its path names, or the only one."""
        if (holder := next((folder for folder in ancestors(path) if folder in self._charts), None)) is not None:
            return holder
        stem = variant_of(path)
        names = [stem, stem.rpartition("-")[0], stem.rpartition(".")[0], *reversed(path.split("/")[:-1])]
        for name in names:
            if len(named := self._by_folder_name.get(name, [])) == 1:
                return named[0]
        return next(iter(self._charts)) if len(self._charts) == 1 and "values" in path.lower() else None

    def _variant(self, path: str, chart: str) -> str:
        """`values-prod-eu.yaml` is `prod-eu`, and `envs/staging/api.yaml` is `staging`."""
        own = variant_of(path, self._charts[chart])
        if posixpath.dirname(path) == chart:
            return own
        signs, charts_signs = (
            place_of(each, self._structure, self._environments).signs for each in (posixpath.dirname(path), chart)
        )
        sites = [each.environment for each in signs if each not in charts_signs]
        return own if not sites or words.environment_word(own, self._environments) else sites[-1]

    def _is_shared(self, path: str, variants: dict[str, str]) -> bool:
        """`values-base.yaml` is a layer under the others, unless `base` is a site as they are."""
        variant = variants[path]
        if variant not in SHARED_VALUES or self._environments.named(variant):
            return False
        own_name_at = [key for key, value in leaves(metadata(self._layout.tree, path)) if variant and value == variant]
        sites = [(metadata(self._layout.tree, other), name) for other, name in variants.items() if other != path]
        return not any(dig(values, *key) == name for key in own_name_at for values, name in sites)


def _layers(variants: dict[str, str]) -> list[list[str]]:
    """`prod/values.yaml` and `prod/image.yaml` go into one release. Two `*-values.yaml` are two releases."""
    groups = defaultdict(list)
    for path, variant in variants.items():
        folder, name = posixpath.split(path)
        main = next((each for each in (f"{folder}/values.yaml", f"{folder}/values.yml") if each in variants), None)
        is_layer = main and variants[main] == variant and not re.search(r"[-_.]values\.", name)
        groups[main if is_layer else path].append(path)
    return [sorted(paths, key=lambda path: path != main) for main, paths in groups.items()]
