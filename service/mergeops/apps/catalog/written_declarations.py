"""The declarations that can be read from a repository without rendering anything."""

import posixpath
import re

from mergeops.apps.catalog.declarations import MAY_DEPLOY, READS_CONFIG_MAPS, Declaration, declarations_in
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.charts import metadata
from mergeops.apps.facts import fact, has_text
from mergeops.apps.kustomizations import patch_files
from mergeops.apps.tree import Tree
from mergeops.core.caching import cached_property

# Beyond this a template is a CRD or a dashboard, which may mention Applications but declares none.
MAX_DECLARING_BYTES = 200_000


class WrittenDeclarations:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._tree = layout, layout.tree

    @cached_property
    def deploying(self) -> list[Declaration]:
        return [each for each in written_matching(self._layout, MAY_DEPLOY) if each.deploys]

    @cached_property
    def standalone(self) -> list[Declaration]:
        """Those that could be applied as they are. A patch has the shape of a declaration, but only amends one."""
        patches = set[str]()
        for path in self._layout.kustomizations if self.deploying else ():
            patches |= _patches_of(self._tree, path)
        return [each for each in self.deploying if each.home not in patches]

    @cached_property
    def homes(self) -> set[str]:
        return {each.home for each in self.deploying}

    @cached_property
    def templates(self) -> set[str]:
        """The chart templates and the Jsonnet that may give a declaration."""
        tree = self._tree
        paths = (path for path in tree.files if "templates/" in path or path.endswith((".jsonnet", ".libsonnet")))
        templates = [path for path in paths if path not in tree.links]
        tree.preload(templates)
        return {path for path in templates if _may_declare(tree, path)} - self.homes

    @cached_property
    def declaring_files(self) -> set[str]:
        """Every file that may bring a declaration into a rendering. A chart may take one from its values."""
        return (
            self.homes | self.templates | {path for path in self._layout.data_files if _may_declare(self._tree, path)}
        )

    @cached_property
    def may_read_config_maps(self) -> bool:
        return any(has_text(self._tree, path, READS_CONFIG_MAPS) for path in self.declaring_files)


@fact
def _may_declare(tree: Tree, path: str) -> bool:
    return tree.files[path].size < MAX_DECLARING_BYTES and bool(MAY_DEPLOY.search(tree.content(path)))


@fact
def _patches_of(tree: Tree, kustomization: str) -> set[str]:
    folder, content = posixpath.dirname(kustomization), metadata(tree, kustomization)
    return {posixpath.normpath(posixpath.join(folder, each)) for each in patch_files(content)}


def written_matching(layout: Layout, pattern: re.Pattern[bytes]) -> list[Declaration]:
    """The objects in those manifests whose text matches a pattern. Tests and examples are left out."""
    paths = (path for path in layout.manifests if has_text(layout.tree, path, pattern))
    return list(declarations_in(layout.tree, (path for path in paths if not layout.is_not_deployed(path))))
