"""Finds objects in the other targets of an environment, and renders only the targets that may hold them."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import Target
from mergeops.core.caching import cached_property
from mergeops.core.resources import Resource

DOCUMENT_START = re.compile(rb"^---", re.MULTILINE)
# What stands before a document's own `kind`, and not before that of a reference: a line's start, or JSON's quote.
TOP_LEVEL = r"""(?:^|^\xef\xbb\xbf|^{ *|["'])"""


class Neighbours:
    """Some targets of one commit. Their files' text says which of them are worth rendering."""

    def __init__(self, catalog: Catalog, is_neighbour: Callable[[Target], bool]) -> None:
        self._catalog, self._is_neighbour = catalog, is_neighbour
        self._found: dict[tuple[str, str, str | None], Resource | None] = {}

    def find(self, kind: str, name: str, namespace: str | None) -> Resource | None:
        """The object of this name. For a cluster-wide kind, the namespace is None."""
        key = (kind, name, namespace)
        if key not in self._found:
            objects = (each for targets in self._likely_holders(*key) for each in self._objects_of(targets))
            self._found[key] = next((each for each in objects if each.key == key), None)
        return self._found[key]

    def is_fully_known(self, namespace: str | None) -> bool:
        """Whether git deploys to this namespace, and all that it deploys there could be rendered."""
        renderings = [self._catalog.rendered(each) for each in self._in_namespace(namespace)]
        return bool(renderings) and not any(each.gaps or each.error for each in renderings)

    def near(self, kind: str, namespace: str) -> list[Resource]:
        """The objects of a kind in the targets that deploy to a namespace, or that name it."""
        # A chart's values spell a kind in their own way, as in `ingressRoute.enabled`.
        word, naming = kind.lower().encode(), _assignment("namespace", namespace)
        with_kind = {path for path, text in self._texts.items() if word in text.lower()}
        with_both = {path for path in with_kind if naming.search(self._texts[path])}
        targets = [each for each in self._reading(with_kind) if each.namespace == namespace] + self._reading(with_both)
        return [each for each in self._objects_of(dict.fromkeys(targets)) if each.kind == kind]

    def _likely_holders(self, kind: str, name: str, namespace: str | None) -> Iterator[list[Target]]:
        """Groups of targets, the likeliest first."""
        of_kind, named = _assignment(TOP_LEVEL + "kind", kind), _assignment("name", name)
        with_kind = {path for path, text in self._texts.items() if kind.encode() in text and of_kind.search(text)}
        with_object = {
            path
            for path in with_kind
            if any(of_kind.search(each) and named.search(each) for each in DOCUMENT_START.split(self._texts[path]))
        }
        holders = sorted(self._reading(with_object), key=lambda each: each.namespace != namespace)
        yield from ([each] for each in holders)
        # A template or a name prefix may make the name. It then mostly holds the name of the app.
        yield [each for each in self._reading(with_kind) if each.app in name]
        yield self._in_namespace(namespace)

    def _objects_of(self, targets: Iterable[Target]) -> list[Resource]:
        targets = list(targets)
        self._catalog.render_all(targets)
        return [
            each for one in targets for each in self._catalog.rendered(one).resources if each.family == "kubernetes"
        ]

    def _in_namespace(self, namespace: str | None) -> list[Target]:
        return [each for each in self._targets if namespace and each.namespace == namespace]

    def _reading(self, paths: set[str]) -> list[Target]:
        return [each for each in self._targets if not paths.isdisjoint(self._catalog.inputs(each))] if paths else []

    @cached_property
    def _targets(self) -> list[Target]:
        in_clusters = (each for each in self._catalog.targets if not each.is_terraform and not each.is_workflow)
        return list(filter(self._is_neighbour, in_clusters))

    @cached_property
    def _texts(self) -> dict[str, bytes]:
        """The manifests, values and templates, which the catalog has already read."""
        layout, tree = self._catalog.layout, self._catalog.tree
        templates = (path for chart in layout.charts for path in tree.under(posixpath.join(chart, "templates")))
        return {path: tree.content(path) for path in (*layout.data_files, *filter(layout.is_readable, templates))}


def _assignment(key: str, value: str) -> re.Pattern[bytes]:
    """Matches `key: value` in YAML, and the same in JSON."""
    pattern = rf"""{key}["']?: *["']?{re.escape(value)}(?![\w.-])"""
    return re.compile(pattern.encode(), re.MULTILINE)
