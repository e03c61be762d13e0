"""The declarations that can be read from a repository without rendering anything."""

import posixpath
import re

from mergeops.apps.catalog.declarations import MAY_DEPLOY, Declaration, declarations_in
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.charts import metadata
from mergeops.apps.kustomizations import patch_files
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
            folder, content = posixpath.dirname(path), metadata(self._tree, path)
            patches |= {posixpath.normpath(posixpath.join(folder, each)) for each in patch_files(content)}
        return [each for each in self.deploying if each.home not in patches]

    @cached_property
    def homes(self) -> set[str]:
        return {each.home for each in self.deploying}

    @cached_property
    def templates(self) -> set[str]:
        """The chart templates and the Jsonnet that may give a declaration."""
        templates = [
            path
            for path, file in self._tree.files.items()
            if ("templates/" in path or path.endswith((".jsonnet", ".libsonnet")))
            and file.size < MAX_DECLARING_BYTES
            and not file.is_symlink
        ]
        self._tree.preload(templates)
        return {path for path in templates if MAY_DEPLOY.search(self._tree.content(path))} - self.homes

    @cached_property
    def declaring_files(self) -> set[str]:
        """Every file that may bring a declaration into a rendering. A chart may take one from its values."""
        small = (path for path in self._layout.data_files if self._tree.files[path].size < MAX_DECLARING_BYTES)
        return self.homes | self.templates | {path for path in small if MAY_DEPLOY.search(self._tree.content(path))}


def written_matching(layout: Layout, pattern: re.Pattern[bytes]) -> list[Declaration]:
    """The objects in those manifests whose text matches a pattern. Tests and examples are left out."""
    paths = (path for path in layout.manifests if pattern.search(layout.tree.content(path)))
    return list(declarations_in(layout.tree, (path for path in paths if not layout.is_not_deployed(path))))
