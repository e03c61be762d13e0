"""Works out which chart each undeclared values file is for, and which of them make up one release."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Set

from mergeops.apps.catalog import words
from mergeops.apps.catalog.folders import APP_FOLDERS
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.path_hints import Places, variant_of
from mergeops.apps.charts import metadata
from mergeops.apps.facts import fact
from mergeops.apps.tree import Tree, ancestors
from mergeops.core.caching import cached_property
from mergeops.core.resources import FieldPath, leaves

SHARED_VALUES = frozenset({"common", "global", "base", "shared", "default", "defaults", ""})
NOT_VALUES = re.compile(r"schema|secret|sops|example|sample|(^|[-_.])enc[-_.]")


class ValuesFiles:
    def __init__(self, layout: Layout, places: Places, charts: dict[str, str], claimed: Set[str]) -> None:
        """`charts` has each chart's name by its folder."""
        self._layout, self._places, self._charts = layout, places, charts
        self._environments = layout.structure.environments
        self._claimed = claimed
        self._by_folder_name = defaultdict(list)
        for folder in charts:
            self._by_folder_name[posixpath.basename(folder)].append(folder)
        self._by_chart: dict[str | None, list[str]] = defaultdict(list)
        for path in self._candidates():
            chart = self._chart_for(path)
            if chart is not None or ("values" in path.lower() and "/src/" not in f"/{path}"):
                self._by_chart[chart].append(path)

    def of_chart(self, folder: str) -> tuple[tuple[str, ...], list[list[str]]]:
        """The files that all of a chart's releases share, and each release's own."""
        variants = {path: self._variant(path, folder) for path in self._by_chart[folder]}
        shared = tuple(path for path, variant in variants.items() if self._is_shared(variant))
        own = {path: variant for path, variant in variants.items() if path not in shared and path not in self._claimed}
        return shared, _layers(own)

    def has_production_file(self, folder: str) -> bool:
        """Without one, the chart's defaults may well be production's values."""
        paths = self._by_chart[folder]
        names = [self._variant(path, folder) for path in paths]
        names += filter(None, (self._places.environment_of(posixpath.dirname(path)) for path in paths))
        return any(not self._is_shared(each) and self._environments.is_production(each) for each in names)

    def without_chart(self) -> Iterator[tuple[str, str]]:
        """Each file that no chart here takes, with a name for its release."""
        for path in (path for path in self._by_chart[None] if path not in self._claimed):
            app = self._places.of_file(path).app or "root"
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
            if len(named := self._by_folder_name.get(name, [])) == 1 and not self._is_in_an_app_of(name, path):
                return named[0]
        return next(iter(self._charts)) if len(self._charts) == 1 and "values" in path.lower() else None

    def _is_in_an_app_of(self, folder_name: str, path: str) -> bool:
        """`apps/web/values.yaml` is for the app `web`, even if a chart is called `apps`."""
        below = path.split("/")[:-1]
        below = below[below.index(folder_name) + 1 :] if folder_name in APP_FOLDERS.intersection(below) else []
        return bool(below) and self._places.of_file(path).app in below

    def _variant(self, path: str, chart: str) -> str:
        """`values-prod-eu.yaml` is `prod-eu`, and `envs/staging/api.yaml` is `staging`."""
        own = variant_of(path, self._charts[chart])
        if posixpath.dirname(path) == chart:
            return own
        hints, charts_hints = self._places.of_file(path).hints, self._places.of(chart).hints
        sites = [each.environment for each in hints if each not in charts_hints]
        return own if not sites or words.environment_word(own, self._environments) else sites[-1]

    def _is_shared(self, variant: str) -> bool:
        """`values-base.yaml` is a layer under the others, unless `base` is a site as they are."""
        is_site = self._environments.named(variant) or variant in self._sites_with_shared_names
        return variant in SHARED_VALUES and not is_site

    @cached_property
    def _sites_with_shared_names(self) -> set[str]:
        """A site's file gives the site's name under the same key as other sites' files give theirs."""
        tree, found = self._layout.tree, set()
        for chart in self._charts:
            variants = {path: self._variant(path, chart) for path in self._by_chart[chart]}
            for path, variant in variants.items():
                if variant and variant in SHARED_VALUES:
                    keys = _keys_with(tree, path, variant)
                    others = ((other, name) for other, name in variants.items() if other != path)
                    if keys and any(not keys.isdisjoint(_keys_with(tree, other, name)) for other, name in others):
                        found.add(variant)
        return found


@fact
def _keys_with(tree: Tree, path: str, value: str) -> set[FieldPath]:
    return {key for key, each in leaves(metadata(tree, path)) if each == value}


def _layers(variants: dict[str, str]) -> list[list[str]]:
    """`prod/values.yaml` and `prod/image.yaml` go into one release. Two `*-values.yaml` are two releases."""
    groups = defaultdict(list)
    for path, variant in variants.items():
        folder, name = posixpath.split(path)
        main = next((each for each in (f"{folder}/values.yaml", f"{folder}/values.yml") if each in variants), None)
        is_layer = main and variants[main] == variant and not re.search(r"[-_.]values\.", name)
        groups[main if is_layer else path].append(path)
    return [sorted(paths, key=lambda path: path != main) for main, paths in groups.items()]
