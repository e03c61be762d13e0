"""Finds the other targets of a cluster that may hold or name an object, from their files' text alone.

Only the targets that are found this way are rendered.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.inputs import inputs_of, source_closure, submodules_read_by
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import KustomizeSource, Source, Target
from mergeops.core.caching import cached_property
from mergeops.core.resources import Resource

DOCUMENT_START = re.compile(rb"^---", re.MULTILINE)
# What stands before a document's own `kind`, and not before that of a reference: a line's start, or JSON's quote.
TOP_LEVEL = r"""(?:^|^\xef\xbb\xbf|^{ *|["'])"""


class Neighbours:
    """Some targets of one commit."""

    def __init__(self, catalog: Catalog, is_neighbour: Callable[[Target], bool]) -> None:
        self.catalog, self._is_neighbour = catalog, is_neighbour
        self._found: dict[tuple[str, str, str | None], Resource | None] = {}

    @property
    def targets(self) -> list[Target]:
        return list(self._inputs)

    def find(self, kind: str, name: str, namespace: str | None) -> Resource | None:
        """The object of this name. For a cluster-wide kind, the namespace is None."""
        key = (kind, name, namespace)
        if key not in self._found:
            objects = (each for targets in self._likely_holders(*key) for each in self._objects_of(targets))
            self._found[key] = next((each for each in objects if each.key == key), None)
        return self._found[key]

    def is_fully_known(self, namespace: str | None) -> bool:
        """Whether git deploys to this namespace, and all that it deploys there could be rendered."""
        renderings = [self.catalog.rendered(each) for each in self._in_namespace(namespace)]
        return bool(renderings) and not any(each.gaps or each.error for each in renderings)

    def near(self, kind: str, namespace: str) -> list[Resource]:
        """The objects of a kind in the targets that deploy to a namespace, or that name it."""
        # A chart's values spell a kind in their own way, as in `ingressRoute.enabled`.
        word = kind.lower().encode()
        with_kind = {path for path, text in self._texts.by_path.items() if word in text.lower()}
        with_both = with_kind & self._texts.assigning("namespace", namespace)
        deploying = [each for each in self._reading(with_kind) if (each.namespace or "default") == namespace]
        targets = deploying + self._reading(with_both)
        return [each for each in self._objects_of(targets) if each.kind == kind]

    def defining(self, kind: str, name: str) -> list[Target]:
        """The targets with a document that has this kind and this name, as written."""
        named, needle = _assignment("name", name), _encoded(name)
        documents = self._texts.documents_of(kind)
        return self._reading({path for path, text in documents if needle in text and named.search(text)})

    def with_kind(self, kind: str) -> list[Target]:
        return self._reading({path for path, _ in self._texts.documents_of(kind)})

    def naming(self, word: str) -> list[Target]:
        """The targets whose files hold a name or a host as a whole word, or as the start of an address."""
        return self._reading(self._texts.holding(word))

    def naming_namespace(self, namespace: str) -> list[Target]:
        # Without its first letter, the key is also that of `targetNamespace`.
        return self._reading(self._texts.assigning("amespace", namespace))

    def deploying_to(self, namespace: str) -> list[Target]:
        """The targets of a namespace, and those that have none of their own and name this one."""
        unplaced = (each for each in self.naming_namespace(namespace) if not each.namespace)
        return [*self._in_namespace(namespace), *unplaced]

    def with_remote_parts(self, name: str, namespace: str | None) -> list[Target]:
        """What is fetched has no text to search. An app's objects, or their namespace, are mostly named after it."""
        namesakes = (each for each in self._inputs if each.app in name or each.app in (namespace or ""))
        return [each for each in namesakes if any(map(self._is_partly_remote, each.sources))]

    def rendered(self, targets: Iterable[Target]) -> dict[Target, Rendered]:
        distinct = list(dict.fromkeys(targets))
        if len(distinct) > 1:
            self.catalog.render_all(distinct)
        return {each: self.catalog.rendered(each) for each in distinct}

    def _likely_holders(self, kind: str, name: str, namespace: str | None) -> Iterator[list[Target]]:
        """Groups of targets, the likeliest first."""
        holders = sorted(self.defining(kind, name), key=lambda each: each.namespace != namespace)
        yield from ([each] for each in holders)
        # A template or a name prefix may make the name. It then mostly holds the name of the app.
        yield [each for each in self.with_kind(kind) if each.app in name]
        yield self._in_namespace(namespace)
        yield self.with_remote_parts(name, namespace)

    def _is_partly_remote(self, source: Source) -> bool:
        tree = self.catalog.tree
        if source.when_fetched or (isinstance(source, KustomizeSource) and source_closure(tree, source).remote):
            return True
        return bool(tree.submodules and submodules_read_by(tree, source, inputs_of(tree, source)))

    def _objects_of(self, targets: Iterable[Target]) -> list[Resource]:
        renderings = self.rendered(targets).values()
        return [each for rendering in renderings for each in rendering.resources if each.family == "kubernetes"]

    def _in_namespace(self, namespace: str | None) -> list[Target]:
        return [each for each in self._inputs if namespace and each.namespace == namespace]

    def _reading(self, paths: set[str]) -> list[Target]:
        return [target for target, inputs in self._inputs.items() if not paths.isdisjoint(inputs)] if paths else []

    @cached_property
    def _inputs(self) -> dict[Target, set[str]]:
        in_clusters = (each for each in self.catalog.targets if not each.is_terraform and not each.is_workflow)
        return {each: self.catalog.inputs(each) for each in in_clusters if self._is_neighbour(each)}

    @property
    def _texts(self) -> "_Texts":
        return self.catalog.layout.shared(_Texts)


class _Texts:
    """Searches one commit's manifests, values and templates, which the catalog has already read."""

    def __init__(self, layout: Layout) -> None:
        tree = layout.tree
        templates = (path for chart in layout.charts for path in tree.under(posixpath.join(chart, "templates")))
        paths = (*layout.data_files, *filter(layout.is_readable, templates))
        self.by_path = {path: tree.content(path) for path in paths}
        self._found: dict[re.Pattern[bytes], set[str]] = {}
        self._documents: dict[str, list[tuple[str, bytes]]] = {}

    def documents_of(self, kind: str) -> list[tuple[str, bytes]]:
        """The text of each, with its file."""
        if kind not in self._documents:
            # A pattern that starts with a fixed word is searched for many times faster, so it goes first.
            patterns = _assignment("kind", kind), _assignment(TOP_LEVEL + "kind", kind)
            self._documents[kind] = [
                (path, text)
                for path in self.assigning("kind", kind)
                for text in DOCUMENT_START.split(self.by_path[path])
                if all(each.search(text) for each in patterns)
            ]
        return self._documents[kind]

    def assigning(self, key: str, value: str) -> set[str]:
        return self._matching(value, _assignment(key, value))

    def holding(self, word: str) -> set[str]:
        literal = re.escape(word)
        return self._matching(word, re.compile(_encoded(rf"{literal}(?<![\w.-]{literal})(?![\w-])")))

    def _matching(self, literal: str, pattern: re.Pattern[bytes]) -> set[str]:
        if pattern not in self._found:
            needle = _encoded(literal)
            self._found[pattern] = {
                path for path, text in self.by_path.items() if needle in text and pattern.search(text)
            }
        return self._found[pattern]


def _assignment(key: str, value: str) -> re.Pattern[bytes]:
    """Matches `key: value` in YAML, with or without an anchor, and the same in JSON."""
    pattern = rf"""{key}["']?: *(?:&\S+ +)?["']?{re.escape(value)}(?![\w.-])"""
    return re.compile(_encoded(pattern), re.MULTILINE)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
