"""The sources of an Application that can be read only once files from elsewhere are at hand."""

import json
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.charts import release_inputs
from mergeops.apps.render.remote_files import submodules_at
from mergeops.apps.render.rendered import SHAPE_ERRORS
from mergeops.apps.targets import HelmSource, Source, pinned_source
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.render.addresses import (
    folder_of,
    reads_subfolders,
    remote_chart_of,
    sources_in,
    url_of,
)
from mergeops.integrations.argocd.render.caveats import revision_of
from mergeops.integrations.argocd.render.options import BuildEnvironment, Reference, helm_source


@dataclass(frozen=True)
class FetchedSource(Source):
    kind = "argocd-fetched"

    application: str
    """The JSON of an Application that has only this source, followed by those that lend it files."""
    own_urls: frozenset[str]
    """Those of their addresses that mean this repository."""
    reads_pins: bool
    """Without this, any revision of this repository is read as this commit."""
    inputs: frozenset[str]


class RemoteParts:
    """Tells what a source reads that is not in this commit. It fetches nothing."""

    def __init__(self, tree: Tree, application: Declaration, own_urls: Set[str]) -> None:
        self._tree, self._application, self._own_urls = tree, application, own_urls

    def pins(self, declared: dict[str, Any]) -> list[str]:
        """The other revisions of this repository that a source reads."""
        own = filter(self._is_own, (declared, *self._lenders(declared)))
        return list(dict.fromkeys(filter(None, (revision_of(each.get("targetRevision")) for each in own))))

    def at_pins(self, declared: dict[str, Any]) -> list[Source]:
        """Empty if it reads no other revision of this repository."""
        return [pinned_source(self.fetched(declared, reads_pins=True))] if self.pins(declared) else []

    def has_values_for(self, source: Source) -> bool:
        """A file that only another revision of this repository has does not count: it is read with that pin."""
        own = {f"${each.get('ref')}" for each in sources_in(self._application.body) if self._is_own(each)}
        holders = {path.partition("/")[0] for path in source.unseen_values} if isinstance(source, HelmSource) else set()
        return bool(holders) and holders.isdisjoint(own)

    def fetched(self, declared: dict[str, Any], *, reads_pins: bool) -> FetchedSource:
        """It holds no more than a rendering depends on, so that a change to anything else fetches nothing."""
        body, sources = self._application.body, [declared, *self._lenders(declared)]
        application = {
            "metadata": {key: dig(body, "metadata", key) for key in ("name", "namespace")},
            "spec": {key: dig(body, "spec", key) for key in ("project", "destination")} | {"sources": sources},
        }
        own = list(filter(self._is_own, sources))
        here = [each for each in own if not (reads_pins and revision_of(each.get("targetRevision")))]
        inputs = frozenset(self._inputs(declared, here))
        return FetchedSource(json.dumps(application), frozenset(map(url_of, own)), reads_pins, inputs)

    def _inputs(self, declared: dict[str, Any], here: list[dict[str, Any]]) -> set[str]:
        """`here` are the sources that are read from this commit."""
        tree, folder = self._tree, folder_of(declared)
        inputs = submodules_at(tree, folder, is_whole=reads_subfolders(declared)) if declared in here else set()
        references: dict[str, Reference] = {
            f"${each['ref']}": "here" if each in here else "elsewhere" for each in self._lenders(declared)
        }
        environment = BuildEnvironment(self._application.body, self._application.name, declared)
        # The rendering will report what is wrong.
        with suppress(InputError, *SHAPE_ERRORS):
            if options := declared.get("helm"):
                chart = tree.resolve(folder) if declared in here else remote_chart_of(declared)
                inputs |= release_inputs(tree, helm_source(tree, chart, options, "", environment, references))
        return inputs

    def _is_own(self, source: dict[str, Any]) -> bool:
        return url_of(source) in self._own_urls and not source.get("chart")

    def _lenders(self, declared: dict[str, Any]) -> list[dict[str, Any]]:
        used = {path.partition("/")[0] for path in named_files(declared)}
        return [each for each in sources_in(self._application.body) if f"${each.get('ref')}" in used]


def named_files(source: dict[str, Any]) -> list[str]:
    """The values files and file parameters of a source, as they are written."""
    files = [each for _, each in items_at(source, "helm", "valueFiles")]
    return [*map(str, files), *(str(dig(each, "path")) for _, each in items_at(source, "helm", "fileParameters"))]
