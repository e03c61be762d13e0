"""How an integration adds targets to the catalog."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.facts import fact
from mergeops.apps.tree import Tree
from mergeops.registry import Integration, integrations


class Finder:
    """Finds one system's targets in one commit. A subclass overrides whichever methods apply to that system."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.tree = layout, layout.tree

    def declared(self) -> list[TargetNode]:
        """The targets that its own files declare, each with those files as `defined_by`.

        This is asked first, so a chart or a folder that one of these reads is not taken for a target of its own.
        """
        return []

    def switched_off(self) -> Mapping[str, str]:
        """The files of what it declares but does not deploy, each with a sentence that says so."""
        return {}

    def deployed_by(self, declarations: Sequence[Declaration]) -> Iterable[TargetNode]:
        """The targets of some objects, written or rendered, of the kinds that its manifest lists as `owners`."""
        return []

    def learn_from(self, declarations: Sequence[Declaration]) -> None:
        """Takes note of objects whose targets are known already, if they bear on how it reads further ones."""

    def inferred(self, found: Sequence[TargetNode]) -> list[TargetNode]:
        """The targets that its files only imply. This is asked last, with all that has been found so far."""
        return []


def finders_by_files(layout: Layout) -> list[Finder]:
    """The finders of the integrations whose files the repository has."""
    return [layout.shared(each.load(each.finder)) for each in layout.shared(_having_files) if each.finder]


def files_of(integration: Integration, layout: Layout) -> Iterator[str]:
    """Those that its manifest matches, by their path or by their text."""
    if integration.files:
        yield from filter(re.compile(integration.files).search, layout.tree.files)
    if integration.file_text:
        line = re.compile(rb"\n" + integration.file_text)
        yield from (path for path in layout.data_files if _has_line(layout.tree, path, line))


@fact
def _has_line(tree: Tree, path: str, line: re.Pattern[bytes]) -> bool:
    return bool(line.search(b"\n" + tree.content(path)))


def _having_files(layout: Layout) -> list[Integration]:
    return [each for each in integrations() if any(files_of(each, layout))]
