"""A repository's folders as a tree: the names that teams usually give them, and how siblings relate."""

import posixpath
import re
from collections import defaultdict
from contextlib import suppress

from mergeops.apps.charts import fields_of
from mergeops.apps.facts import fact
from mergeops.apps.hcl.file_names import VARIABLES, variables_stem
from mergeops.apps.kustomizations import INCLUDES, kustomization_in
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import items_at

# A folder inside one of these is an environment, whatever it is called.
ENVIRONMENT_FOLDERS = frozenset({"overlays", "overlay", "envs", "env", "environments", "environment", "stages"})
CLUSTER_FOLDERS = frozenset({"clusters"})
SITE_FOLDERS = ENVIRONMENT_FOLDERS | CLUSTER_FOLDERS
# A folder inside one of these is an app, unless it plainly is something else.
APP_FOLDERS = frozenset({"apps", "applications", "charts", "components", "services", "workloads", "modules", "addons"})
SHARED_FOLDERS = frozenset({"base", "bases", "common", "shared", "default", "defaults", "_base", "_common"})
CONVENTIONS = frozenset(
    {"app", "chart", "deploy", "helm", "k8s", "kubernetes", "kustomize", "manifests", "values", ".k8s", ".helm"}
)
# By itself, such a name does not say whose it is.
APP_PARTS = frozenset({"config", "configs", "crds", "instance", "instances", "operator", "rbac"})
GENERIC_FOLDERS = APP_FOLDERS | CONVENTIONS | SHARED_FOLDERS | SITE_FOLDERS | {"", "infra", "infrastructure"}
OBJECT_NAME = re.compile(rb"^(?:  |metadata: *\{)name: *[\"']?([\w.-]+)", re.MULTILINE)


class Folders:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._subfolders: dict[str, set[str]] = defaultdict(set)
        for folder in filter(None, tree.folders):
            parent, name = posixpath.split(folder)
            self._subfolders[parent].add(name)

    def subfolders(self, folder: str) -> set[str]:
        """Their names, not their paths."""
        return self._subfolders.get(folder, set())

    def siblings(self, folder: str) -> list[str]:
        return [each for each in self.named_in(posixpath.dirname(folder)) if each != folder]

    def named_in(self, parent: str) -> list[str]:
        """The paths of the folders in one, without those that only follow a convention."""
        names = self.subfolders(parent) - SHARED_FOLDERS - CONVENTIONS - SITE_FOLDERS
        return [posixpath.join(parent, each) for each in names if not each.startswith(".")]

    def file_names(self, beside: str) -> list[str]:
        """The names of the other files in a file's folder."""
        paths = self.tree.folders.get(posixpath.dirname(beside), [])
        return [posixpath.basename(path) for path in paths if path != beside]

    def mirror_each_other(self, one: str, other: str) -> bool:
        """Whether two folders hold mostly the same apps."""
        ours, theirs = (self._apps_in(each) - GENERIC_FOLDERS for each in (one, other))
        return bool(ours & theirs) and 2 * len(ours & theirs) >= min(len(ours), len(theirs))

    def _apps_in(self, folder: str) -> set[str]:
        """Its folders. A folder of nothing but tfvars files has one for each app."""
        paths = self.tree.folders.get(folder, [])
        if self.subfolders(folder) or not all(path.endswith(VARIABLES) for path in paths):
            return self.subfolders(folder)
        return {variables_stem(path) for path in paths}

    def object_names(self, folder: str) -> set[bytes]:
        """The names of the objects in a folder's own manifests."""
        return _object_names(self.tree, folder)

    def bases(self, folder: str) -> list[str]:
        """The folders outside it that its kustomization includes."""
        path = kustomization_in(self.tree, folder)
        content = fields_of(self.tree, path, INCLUDES) if path else {}
        found = []
        for _, entry in (*items_at(content, "resources"), *items_at(content, "bases")):
            if str(entry).startswith(".."):
                with suppress(InputError):
                    found.append(self.tree.resolve(posixpath.join(folder, str(entry))))
        return [each for each in found if each in self.tree.folders]


@fact
def _object_names(tree: Tree, folder: str) -> set[bytes]:
    names: set[bytes] = set()
    for path in tree.folders[folder]:
        with suppress(InputError):
            names.update(OBJECT_NAME.findall(tree.content(path)) if path.endswith((".yaml", ".yml")) else ())
    return names
