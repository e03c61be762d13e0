"""Which tool Argo CD renders a source with."""

import posixpath
from typing import Any

from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import items_at, leaves

TYPES = ("kustomize", "helm", "directory", "plugin")
# These only say how another option is applied, so by themselves they choose no tool.
MODIFIERS = frozenset(
    {
        "commonAnnotationsEnvsubst",
        "forceCommonAnnotations",
        "forceCommonLabels",
        "labelIncludeTemplates",
        "labelWithoutSelector",
    }
)


def without_empty_options(source: dict[str, Any]) -> dict[str, Any]:
    """Argo CD drops a block of options in which nothing is set, such as `directory: {recurse: false}`."""

    def is_empty(key: str) -> bool:
        options = [value for path, value in items_at(source, key) if path[-1] not in MODIFIERS]
        return not any(value or len(path) > 2 for path, value in leaves(options))

    dropped = [key for key in TYPES if (source.get(key) is None if key == "plugin" else is_empty(key))]
    return {key: value for key, value in source.items() if key not in dropped}


def source_type(tree: Tree, folder: str, source: dict[str, Any]) -> str:
    """A block of options decides, whatever is in the folder. For a plugin, this is the tool that it may wrap."""
    chosen = [key for key in TYPES if source.get(key) is not None]
    if len(chosen) > 1:
        raise InputError(f"Its source has options for both `{chosen[0]}` and `{chosen[1]}`. Argo CD takes only one.")
    if chosen and chosen != ["plugin"]:
        return chosen[0]
    if kustomization_in(tree, folder):
        return "kustomize"
    return "helm" if posixpath.join(folder, "Chart.yaml") in tree.files else "directory"
