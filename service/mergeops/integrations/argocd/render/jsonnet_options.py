"""A source's `jsonnet` options as Argo CD passes them on, with its variables filled in."""

from typing import Any

from mergeops.apps.source_lines import as_written
from mergeops.apps.tree import Tree
from mergeops.core.resources import items_at
from mergeops.integrations.argocd.render.options import BuildEnvironment
from mergeops.integrations.jsonnet.imports import imports_of
from mergeops.integrations.jsonnet.sources import JsonnetSource, Variable


def jsonnet_source(
    tree: Tree, folder: str, paths: list[str], options: Any, environment: BuildEnvironment
) -> JsonnetSource:
    """A library's path starts at the repository's root. A later library wins, and any wins over the folder."""
    external, arguments = (
        tuple(
            Variable(str(each["name"]), environment.expand(as_written(each.get("value", ""))), bool(each.get("code")))
            for _, each in items_at(options, key)
        )
        for key in ("extVars", "tlas")
    )
    root = mount.root if (mount := tree.mount_of(folder)) and not mount.at else ""
    listed = [tree.resolve(tree.joined(root, str(each).lstrip("/"))) for _, each in items_at(options, "libs")]
    libraries = (*reversed(listed), folder)
    imports = imports_of(tree, paths, libraries, (each.value for each in (*external, *arguments) if each.is_code))
    return JsonnetSource(tuple(paths), libraries, external, arguments, frozenset(imports.inputs))
