"""The finding for a declaration that names a folder or a file which the repository does not have."""

from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.trace import Tracer
from mergeops.apps.tree import Tree
from mergeops.contracts.references import MISSING_PATH
from mergeops.contracts.rule import PlacedViolation, failure


class NamedPath(NamedTuple):
    path: str
    """From the repository's root."""
    written: str
    is_folder: bool

    def is_in(self, tree: Tree) -> bool:
        """A path that leads into a symlink or a submodule may be anything."""
        is_behind = any(f"{self.path}/".startswith(f"{each}/") for each in (*tree.links, *tree.submodules))
        return is_behind or not self.path or self.path in (tree.folders if self.is_folder else tree.files)


def missing_path(
    declaration: Declaration, named: NamedPath, effect: str, tree: Tree, tracer: Tracer, *, is_certain: bool
) -> PlacedViolation:
    (resource,) = as_resources([declaration.body], None)
    noun, existing = ("folder", tree.folders) if named.is_folder else ("values file", tree.files)
    message = f"{resource.label} names the {noun} `{named.path}`, which is not in this repository. {effect}"
    # Only its own surroundings are worth comparing it with.
    top = named.path.partition("/")[0] if "/" in named.path else ""
    if close := get_close_matches(named.path, [each for each in existing if each.startswith(top)], n=1):
        message += f" The nearest is `{close[0]}`."
    violation = failure(MISSING_PATH, (), message)
    cause = tracer.mentioning(named.written.rstrip("/")) or tracer.nearest(None, None)
    return PlacedViolation(violation if is_certain else replace(violation, in_plan="risk"), resource, cause)
