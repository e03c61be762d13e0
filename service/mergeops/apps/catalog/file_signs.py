"""The signs of its environment in a node's values files, its tfvars file, or the names of its manifests."""

import posixpath
from collections.abc import Iterator

from mergeops.apps.catalog import words
from mergeops.apps.catalog.nodes import Node
from mergeops.apps.catalog.peers import Peers
from mergeops.apps.catalog.signs import Places, Sign, variant_of
from mergeops.apps.catalog.values_files import NOT_VALUES, SHARED_VALUES
from mergeops.apps.hcl.file_names import GENERIC_STEMS
from mergeops.apps.targets import NO_ENVIRONMENT, HelmSource, Root


class FileSigns:
    def __init__(self, peers: Peers, places: Places) -> None:
        self._peers, self._places = peers, places
        self._environments, self._folders = places.structure.environments, places.structure.folders

    def of(self, node: Node) -> Iterator[Sign]:
        if node.target.environment != NO_ENVIRONMENT:
            yield Sign(node.target.environment, "the names of its files")
        for source in node.target.sources:
            if isinstance(source, Root) and source.variant:
                yield from self._of_tfvars(posixpath.basename(source.variant), source.var_files[-1])
        by_file = [list(self._of_values_file(node, path)) for path in reversed(node.values_files)]
        # A later file such as `values-large.yaml` only adds to the environment's own, unless it is a site's.
        telling = (each for each in by_file if any(self._is_telling(node, one) for one in each))
        yield from next(telling, next(filter(None, by_file), []))

    def release_name(self, node: Node) -> str:
        """Of a chart's release that nothing declares. A values file that names no environment names a second app."""
        app, home = node.target.app, node.target.home
        variant = variant_of(home, app)
        if home in node.values_files and variant not in SHARED_VALUES and not self._is_trusted(node, home):
            return f"{app}-{variant}"
        return app

    def _is_telling(self, node: Node, sign: Sign) -> bool:
        if self._environments.classify(sign.environment):
            return True
        names = [each for each in (node.target.app, node.target.namespace, node.destination) if each]
        is_repeated = any(words.without_word(name, sign.environment) != name for name in names)
        return is_repeated and not any(words.environment_word(name, self._environments) for name in names)

    def _of_tfvars(self, name: str, path: str) -> Iterator[Sign]:
        in_folders = self._places.of_file(path).signs[::-1]
        if (parts := words.compound(name, self._environments)) and parts.stem in GENERIC_STEMS:
            name = parts.word
        is_own = words.is_site(name, self._environments) or not in_folders
        if is_own and words.can_be_trusted(name, self._folders.file_names(path), self._environments):
            yield Sign(name, f"the file {path}")
        yield from in_folders

    def _of_values_file(self, node: Node, path: str) -> Iterator[Sign]:
        variant, in_folders = self._variant(node, path), self._places.of_file(path).signs[::-1]
        is_site = self._environments.classify(variant) or (not in_folders and self._is_site_file(node, path))
        if is_site and self._is_trusted(node, path) and not NOT_VALUES.search(variant):
            yield Sign(variant, f"the values file {path}")
        yield from in_folders

    def _variant(self, node: Node, path: str) -> str:
        """What the file's name adds to the names of the chart and of the app."""
        name = node.target.app
        own_names = (posixpath.basename(node.software), self._places.of(node.folder).app)
        variant = variant_of(path, *filter(None, own_names))
        if variant == name and not words.variation(name, self._peers.names, self._environments):
            return name if words.is_site(name, self._environments) else ""
        stem = parts.stem if (parts := words.compound(name, self._environments)) else name
        return words.without_word(variant, stem) if stem and stem != variant else variant

    def _is_trusted(self, node: Node, path: str) -> bool:
        variant = self._variant(node, path)
        return bool(variant) and words.can_be_trusted(variant, self._folders.file_names(path), self._environments)

    def _is_site_file(self, node: Node, path: str) -> bool:
        """For a values file with a name of its own: whether it is this node's, and others of the chart have theirs."""
        if not node.declaration:
            has_chart = any(isinstance(each, HelmSource) and each.chart for each in node.target.sources)
            return has_chart and path == node.target.home
        return any(each.values_files and path not in each.values_files for each in self._peers.twins_of(node))
