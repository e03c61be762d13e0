"""A Kustomize build, as the patches and images that shape it and a way to run it with others in their place."""

import json
import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.documents import load, load_mapping
from mergeops.apps.inflated_charts import Inflated
from mergeops.apps.kustomize_edits import image_entry
from mergeops.apps.render.remote_bases import fetched_closure
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.renderer import render_fetching
from mergeops.apps.targets import KustomizeSource, Target
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig

PATCH_LISTS = ("patches", "patchesJson6902", "patchesStrategicMerge")
# These stand where a kustomization's path would, for what a controller adds to the build.
ARGO_CD_OPTIONS, FLUX_OPTIONS = ":edits", ":overrides"

Holders = Mapping[str, dict[str, Any]]
"""Kustomizations by their paths, and a controller's options by a name that starts with a colon."""


class Entry(NamedTuple):
    """One of the patches or images of a kustomization or a controller."""

    holder: str
    section: str
    position: int
    body: Any

    @property
    def image(self) -> dict[str, Any]:
        """Argo CD writes an image as text."""
        return image_entry(self.body) if isinstance(self.body, str) else dict(self.body)

    @property
    def file(self) -> str | None:
        """The file that holds a patch, unless it is written in place."""
        path = self.body if isinstance(self.body, str) and "\n" not in self.body else dig(self.body, "path")
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.holder), str(path))) if path else None


@dataclass(frozen=True, eq=False)
class Build:
    tree: Tree
    holders: Holders
    files: frozenset[str]
    render: Callable[[Holders], Rendered]
    """Builds it with some of the holders replaced."""
    charts: Sequence[Inflated] = ()

    def entries(self, *sections: str) -> Iterator[Entry]:
        for holder, content in self.holders.items():
            for section in (each for each in sections if isinstance(content.get(each), list)):
                yield from (Entry(holder, section, n, each) for n, each in enumerate(content[section]) if each)

    def text_of(self, patch: Entry) -> str:
        if patch.file:
            return self.tree.text(patch.file) if patch.file in self.tree.files else ""
        return str(patch.body if isinstance(patch.body, str) else dig(patch.body, "patch"))

    def documents_of(self, patch: Entry) -> tuple[Any, ...]:
        with suppress(InputError):
            return load(self.text_of(patch))
        return ()

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each manifest that goes into the build, without the kustomizations and patches."""
        patches = {each.file for each in self.entries(*PATCH_LISTS)}
        for path in sorted(self.files & self.tree.files.keys() - self.holders.keys() - patches):
            if path.endswith((".yaml", ".yml", ".json")):
                yield path, self.tree.text(path)

    def manifest(self, kind: str, name: str, among: Collection[str]) -> Any:
        """An object as one of some files defines it. None unless exactly one does."""
        found = []
        for text in (text for path, text in self.texts() if path in among):
            with suppress(InputError):
                found += [
                    each for each in load(text) if (dig(each, "kind"), dig(each, "metadata", "name")) == (kind, name)
                ]
        return found[0] if len(found) == 1 else None


def builds_of(catalog: Catalog, target: Target | None) -> list[Build]:
    if not target:
        return []
    sources = (each for each in target.sources if isinstance(each, KustomizeSource) and not each.when_fetched)
    return [_build(catalog, each, target.namespace) for each in sources]


def _build(catalog: Catalog, source: KustomizeSource, namespace: str | None) -> Build:
    fetched = fetched_closure(catalog.tree, source, catalog.fetcher)
    tree, closure = fetched.tree, fetched.closure
    options = {ARGO_CD_OPTIONS: json.loads(source.edits), FLUX_OPTIONS: json.loads(source.overrides)}

    def render(replaced: Holders) -> Rendered:
        texts = {name: json.dumps(content, ensure_ascii=False) for name, content in replaced.items()}
        edits, overrides = texts.pop(ARGO_CD_OPTIONS, source.edits), texts.pop(FLUX_OPTIONS, source.overrides)
        edited = catalog.tree.edited({tree.resolve(path): text.encode() for path, text in texts.items()})
        probed = replace(source, edits=edits, overrides=overrides)
        return render_fetching(edited, probed, namespace, catalog.fetcher)

    written = {path: load_mapping(tree.text(path)) for path in closure.kustomizations if not tree.mount_of(path)}
    charts = [chart for path, each in closure.charts.items() if not tree.mount_of(path) for chart in each]
    return Build(tree, written | options, frozenset(closure.inputs), render, charts)
