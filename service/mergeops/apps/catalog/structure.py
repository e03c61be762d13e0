"""Tells what each folder of a repository stands for, from its name, its siblings and what it builds on.

A folder is an environment, a cluster, a convention such as `base`, or something's name. The same word may be either:
`dev` beside `prod` is an environment, and `dev` beside `media` and `utils` is a group of apps.
"""

import posixpath
import re
from collections import defaultdict
from contextlib import suppress
from enum import Enum, auto

from mergeops.apps.catalog import words
from mergeops.apps.charts import metadata
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.resources import items_at
from mergeops.apps.tree import Tree, ancestors
from mergeops.core.caching import cached_property
from mergeops.core.environments import Environments, words_of
from mergeops.core.errors import InputError

# A folder inside one of these is an environment, whatever it is called.
ENVIRONMENT_FOLDERS = frozenset({"overlays", "overlay", "envs", "env", "environments", "environment", "stages"})
CLUSTER_FOLDERS = frozenset({"clusters"})
# A folder inside one of these is an app, unless it plainly is something else.
APP_FOLDERS = frozenset({"apps", "applications", "charts", "components", "services", "workloads", "modules", "addons"})
SHARED_FOLDERS = frozenset({"base", "bases", "common", "shared", "default", "defaults", "_base", "_common"})
CONVENTIONS = frozenset(
    {"app", "chart", "deploy", "helm", "k8s", "kubernetes", "kustomize", "manifests", "values", "clusters"}
)
GENERIC_FOLDERS = APP_FOLDERS | CONVENTIONS | SHARED_FOLDERS | ENVIRONMENT_FOLDERS | {"", "infra", "infrastructure"}
PARTS = frozenset({"resources", "patches"})
NUMBERED = re.compile(r"([a-z]+)[-_]?\d+")


class Role(Enum):
    NAME = auto()
    NAME_WITH_ENVIRONMENT = auto()
    """Such as `api-prod` beside `api-dev`."""
    ENVIRONMENT = auto()
    CLUSTER = auto()
    CONVENTION = auto()


class Structure:
    def __init__(self, tree: Tree, environments: Environments) -> None:
        self._tree, self._environments = tree, environments
        self._roles: dict[str, Role] = {}

    def role(self, folder: str) -> Role:
        if folder not in self._roles:
            self._roles[folder] = self._role(folder)
        return self._roles[folder]

    def environment_of_cluster(self, name: str) -> str | None:
        """The one environment whose folders hold this cluster elsewhere in the repository."""
        return self._clusters.get(name)

    def subfolders(self, folder: str) -> set[str]:
        return self._subfolders.get(folder, set())

    def file_names(self, beside: str) -> list[str]:
        """The names of the other files in a file's folder."""
        paths = self._tree.folders.get(posixpath.dirname(beside), [])
        return [posixpath.basename(path) for path in paths if path != beside]

    def _role(self, folder: str) -> Role:
        parent, name = posixpath.split(folder)
        container = posixpath.basename(parent)
        if words.is_environment(name, self._environments):
            return Role.NAME if self._is_one_of_several_apps(folder) else self._site_role(container)
        if self._is_convention(folder):
            return Role.CONVENTION
        is_account = words_of(container)[-1:] == ("accounts",)
        if container in ENVIRONMENT_FOLDERS | CLUSTER_FOLDERS or is_account:
            return self._site_role(container)
        if name in self._clusters or self._is_cluster(folder):
            return Role.CLUSTER
        if self._is_site(folder):
            return Role.ENVIRONMENT
        if words.varies_by_environment(name, self.subfolders(parent), self._environments):
            # Beside `production`, `production-eu` and `staging-eu` are further environments.
            return Role.ENVIRONMENT if self._sites_beside(folder) else Role.NAME_WITH_ENVIRONMENT
        return Role.NAME

    def _site_role(self, container: str) -> Role:
        return Role.CLUSTER if container in CLUSTER_FOLDERS else Role.ENVIRONMENT

    def _is_convention(self, folder: str) -> bool:
        parent, name = posixpath.split(folder)
        if name in CONVENTIONS | SHARED_FOLDERS | ENVIRONMENT_FOLDERS:
            return True
        # Such as `web/production/empty-base`, or `web/production/oak-01/resources`.
        is_part = name in PARTS or words_of(name)[-1:] == ("base",)
        if is_part and any(self.role(each) is Role.NAME for each in ancestors(folder) if _is_in_app_folder(each)):
            return True
        if name == "templates" and posixpath.join(parent, "Chart.yaml") in self._tree.files:
            return True
        # `rings/ring-1` and `waves/wave-2` are steps of a rollout.
        return _is_step_of(name, posixpath.basename(parent)) or any(
            _is_step_of(each, name) for each in self.subfolders(folder)
        )

    def _is_one_of_several_apps(self, folder: str) -> bool:
        """For a folder that is named like an environment: whether it is an app or a group of apps instead."""
        parent = posixpath.dirname(folder)
        siblings = self._siblings(folder)
        if self._environments.says_production(posixpath.basename(folder)) or not siblings:
            return False
        if posixpath.basename(parent) in ENVIRONMENT_FOLDERS | CLUSTER_FOLDERS:
            return False
        if self._sites_beside(folder) or self._builds_on_sibling(folder):
            return False
        if any(self._mirrors(folder, each) for each in siblings):
            return False
        while posixpath.basename(parent) in SHARED_FOLDERS:
            parent = posixpath.dirname(parent)
        is_in_site = bool(parent) and self.role(parent) in (Role.ENVIRONMENT, Role.CLUSTER)
        is_group = len(siblings) > 1 and bool(self.subfolders(folder))
        return posixpath.basename(parent) in APP_FOLDERS or is_in_site or is_group

    def _is_cluster(self, folder: str) -> bool:
        if f"{folder}/flux-system/gotk-sync.yaml" in self._tree.files:
            return True
        return bool(words.REGION.fullmatch(posixpath.basename(folder)))

    def _is_site(self, folder: str) -> bool:
        """For a folder that is not named like an environment: whether it stands where environments do."""
        parent, name = posixpath.split(folder)
        if words.is_site(name, self._environments):
            return True
        if not words.can_be_trusted(name, self.subfolders(parent), self._environments):
            return False
        if self._builds_on_sibling(folder):
            return True
        return any(self._mirrors(folder, each) for each in self._sites_beside(folder))

    def _sites_beside(self, folder: str) -> list[str]:
        """Its siblings that are named as environments."""
        return [each for each in self._siblings(folder) if words.is_site(posixpath.basename(each), self._environments)]

    def _siblings(self, folder: str) -> list[str]:
        parent, name = posixpath.split(folder)
        others = self.subfolders(parent) - SHARED_FOLDERS - CONVENTIONS - {name}
        return [posixpath.join(parent, each) for each in others if not each.startswith(".")]

    def _mirrors(self, one: str, other: str) -> bool:
        """Whether two folders hold mostly the same apps."""
        ours, theirs = (self.subfolders(each) - GENERIC_FOLDERS for each in (one, other))
        return bool(ours & theirs) and 2 * len(ours & theirs) >= min(len(ours), len(theirs))

    def _builds_on_sibling(self, folder: str) -> bool:
        """Whether it is an overlay of the app that its parent folder holds, as `web/east` is of `web/base`."""
        parent, name = posixpath.split(folder)
        if posixpath.basename(parent) not in APP_FOLDERS and parent and self.role(parent) is not Role.NAME:
            return False
        for base in self._bases(folder):
            first, _, below = posixpath.relpath(f"/{base}", f"/{parent}").partition("/")
            if (first in SHARED_FOLDERS or self._environments.named(first)) and name not in below.split("/"):
                # In `apps/`, an app may build on a base that all apps share. A site picks apps out of the base.
                return bool(below) or posixpath.basename(parent) not in APP_FOLDERS
        return False

    def _bases(self, folder: str) -> list[str]:
        """The folders outside it that its kustomization includes."""
        path = kustomization_in(self._tree, folder)
        content = metadata(self._tree, path) if path else {}
        found = []
        for _, entry in (*items_at(content, "resources"), *items_at(content, "bases")):
            if str(entry).startswith(".."):
                with suppress(InputError):
                    found.append(self._tree.resolve(posixpath.join(folder, str(entry))))
        return [each for each in found if each in self._tree.folders]

    @cached_property
    def _subfolders(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for folder in filter(None, self._tree.folders):
            parent, name = posixpath.split(folder)
            found[parent].add(name)
        return found

    @cached_property
    def _clusters(self) -> dict[str, str]:
        """Each cluster's environment, learned from paths such as `shop/production/oak-01`."""
        places = defaultdict(list)
        for folder in self._tree.folders:
            *_, app, environment, name = ["", "", *folder.split("/")]
            if self._environments.named(environment) and app not in GENERIC_FOLDERS and name not in GENERIC_FOLDERS:
                places[name].append((folder, environment))
        return {name: found[0][1] for name, found in places.items() if self._is_cluster_name(name, found)}

    def _is_cluster_name(self, name: str, places: list[tuple[str, str]]) -> bool:
        """An app is in several environments. A cluster is in one, and either holds several apps or patches one."""
        if len({self._environments.named(environment) for _, environment in places}) > 1:
            return False
        apps = {folder.rsplit("/", 2)[0] for folder, _ in places}
        looks_like_one = bool(re.search(r"\d", name) or words.environment_word(name, self._environments))
        if len(apps) > 1 and looks_like_one:
            return not any(words.REGION.fullmatch(posixpath.basename(each)) for each in apps)
        return any(self._patches_its_app(folder, looks_like_one) for folder, _ in places)

    def _patches_its_app(self, folder: str, looks_like_cluster: bool) -> bool:
        environment = posixpath.dirname(folder)
        app = posixpath.dirname(environment)
        own_bases = {posixpath.join(holder, name) for holder in (app, environment) for name in SHARED_FOLDERS}
        is_app = looks_like_cluster or posixpath.basename(posixpath.dirname(app)) in APP_FOLDERS
        return is_app and not own_bases.isdisjoint(self._bases(folder))


def _is_in_app_folder(folder: str) -> bool:
    """Whether a folder lies directly in one for apps, and so is named after an app."""
    parent, name = posixpath.split(folder)
    return posixpath.basename(parent) in APP_FOLDERS and name not in GENERIC_FOLDERS


def _is_step_of(name: str, container: str) -> bool:
    numbered = NUMBERED.fullmatch(name)
    return bool(numbered and container == f"{numbered[1]}s" and container not in GENERIC_FOLDERS)
