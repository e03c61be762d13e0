"""Tells what each folder of a repository stands for, from its name, its siblings and what it builds on.

A folder is an environment, a cluster, a convention such as `base`, or something's name. The same word may be either:
`dev` beside `prod` is an environment, and `dev` beside `media` and `utils` is a group of apps.

Cluster names are learned from paths such as `shop/production/oak-01`. An app is in several environments. A cluster is
in one, and either holds several apps or patches the app above it.
"""

import posixpath
import re
from collections import defaultdict
from enum import Enum, auto

from mergeops.apps.catalog import words
from mergeops.apps.catalog.folders import (
    APP_FOLDERS,
    CLUSTER_FOLDERS,
    CONVENTIONS,
    GENERIC_FOLDERS,
    SHARED_FOLDERS,
    SITE_FOLDERS,
    Folders,
)
from mergeops.apps.tree import Tree, ancestors
from mergeops.core.caching import cached_property
from mergeops.core.environments import Environments, words_of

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
        self._tree, self.environments = tree, environments
        self._sites: dict[str, list[str]] = {}
        self._roles: dict[str, Role] = {}

    @cached_property
    def folders(self) -> Folders:
        return Folders(self._tree)

    @cached_property
    def clusters(self) -> dict[str, str]:
        """The environment of each cluster that the repository keeps inside that environment's folders."""
        return learn_clusters(self.folders, self.environments)

    def role(self, folder: str) -> Role:
        if folder not in self._roles:
            self._roles[folder] = self._role(folder)
        return self._roles[folder]

    def is_place(self, folder: str) -> bool:
        return bool(folder) and self.role(folder) in (Role.ENVIRONMENT, Role.CLUSTER)

    def _role(self, folder: str) -> Role:
        parent, name = posixpath.split(folder)
        container = posixpath.basename(parent)
        site = Role.CLUSTER if container in CLUSTER_FOLDERS else Role.ENVIRONMENT
        if words.is_environment(name, self.environments):
            return Role.NAME if self._is_one_of_several_apps(folder) else site
        if self._is_convention(folder):
            return Role.CONVENTION
        if _holds_sites(container):
            return site
        if name in self.clusters or self._is_cluster(folder):
            return Role.CLUSTER
        if self._is_site(folder):
            return Role.ENVIRONMENT
        if words.variation(name, self.folders.subfolders(parent), self.environments):
            # Beside `production`, `production-edge` and `staging-edge` are further environments.
            return Role.ENVIRONMENT if self._sites_beside(folder) else Role.NAME_WITH_ENVIRONMENT
        return Role.NAME

    def _is_convention(self, folder: str) -> bool:
        parent, name = posixpath.split(folder)
        if name in CONVENTIONS or name in SHARED_FOLDERS or _holds_sites(name):
            return True
        # Such as `apps/web/production/empty-base`, or `apps/web/production/oak-01/resources`.
        is_part = name in PARTS or words_of(name)[-1:] == ("base",)
        if is_part and any(self.role(each) is Role.NAME for each in ancestors(folder) if _is_in_app_folder(each)):
            return True
        if name == "templates" and posixpath.join(parent, "Chart.yaml") in self._tree.files:
            return True
        # `rings/ring-1` and `waves/wave-2` are steps of a rollout.
        holds_steps = any(_is_step_of(each, name) for each in self.folders.subfolders(folder))
        return holds_steps or _is_step_of(name, posixpath.basename(parent))

    def _is_one_of_several_apps(self, folder: str) -> bool:
        """For a folder that is named like an environment: whether it is an app or a group of apps instead."""
        folders, (parent, name) = self.folders, posixpath.split(folder)
        siblings = folders.siblings(folder)
        if self.environments.says_production(name) or not siblings or _holds_sites(posixpath.basename(parent)):
            return False
        if posixpath.basename(parent) == "teams":
            return True
        is_mirrored = any(folders.mirror_each_other(folder, each) for each in siblings)
        if is_mirrored or self._sites_beside(folder) or self._builds_on_sibling(folder):
            return False
        while posixpath.basename(parent) in SHARED_FOLDERS:
            parent = posixpath.dirname(parent)
        if posixpath.basename(parent) in APP_FOLDERS or self.is_place(parent):
            return True
        if len(siblings) < 2 or folders.subfolders(folder):
            return len(siblings) > 1
        own_objects = folders.object_names(folder)
        return bool(own_objects) and all(own_objects.isdisjoint(folders.object_names(each)) for each in siblings)

    def _is_cluster(self, folder: str) -> bool:
        is_bootstrapped = f"{folder}/flux-system/gotk-sync.yaml" in self._tree.files
        parent, name = posixpath.split(folder)
        is_numbered = name.isdigit() and self.is_place(parent)
        return is_bootstrapped or is_numbered or bool(words.REGION.fullmatch(name))

    def _is_site(self, folder: str) -> bool:
        """For a folder that is not named like an environment: whether it stands where environments do."""
        parent, name = posixpath.split(folder)
        if words.is_site(name, self.environments):
            return True
        if not words.can_be_trusted(name, self.folders.subfolders(parent), self.environments):
            return False
        is_mirrored = any(self.folders.mirror_each_other(folder, each) for each in self._sites_beside(folder))
        return is_mirrored or self._builds_on_sibling(folder)

    def _sites_beside(self, folder: str) -> list[str]:
        """Its siblings that are named as environments."""
        parent = posixpath.dirname(folder)
        if parent not in self._sites:
            inside = self.folders.named_in(parent)
            self._sites[parent] = [
                each for each in inside if words.is_site(posixpath.basename(each), self.environments)
            ]
        return [each for each in self._sites[parent] if each != folder]

    def _builds_on_sibling(self, folder: str) -> bool:
        """Whether it is an overlay of the app that its parent folder holds, as `web/east` is of `web/base`."""
        parent, name = posixpath.split(folder)
        is_among_apps = posixpath.basename(parent) in APP_FOLDERS
        if parent and not is_among_apps and self.role(parent) is not Role.NAME:
            return False
        for base in self.folders.bases(folder):
            first, _, below = posixpath.relpath(f"/{base}", f"/{parent}").partition("/")
            if (first in SHARED_FOLDERS or self.environments.named(first)) and name not in below.split("/"):
                # In `apps/`, an app may build on a base that all apps share. A site picks apps out of the base.
                return bool(below) or not is_among_apps
        return False


def _holds_sites(name: str) -> bool:
    return name in SITE_FOLDERS or words_of(name)[-1:] == ("accounts",)


def _is_in_app_folder(folder: str) -> bool:
    """Whether a folder lies directly in one for apps, and so is named after an app."""
    parent, name = posixpath.split(folder)
    return posixpath.basename(parent) in APP_FOLDERS and name not in GENERIC_FOLDERS


def _is_step_of(name: str, container: str) -> bool:
    numbered = NUMBERED.fullmatch(name)
    return bool(numbered and container == f"{numbered[1]}s" and container not in GENERIC_FOLDERS)


def learn_clusters(folders: Folders, environments: Environments) -> dict[str, str]:
    """The environment of each cluster, by the cluster's name."""
    places = defaultdict(list)
    for folder in folders.tree.folders:
        *_, app, environment, name = ["", "", *folder.split("/")]
        if environments.named(environment) and app not in GENERIC_FOLDERS and name not in GENERIC_FOLDERS:
            places[name].append(folder)
    return {
        name: posixpath.basename(posixpath.dirname(paths[0]))
        for name, paths in places.items()
        if _is_cluster(name, paths, folders, environments)
    }


def _is_cluster(name: str, paths: list[str], folders: Folders, environments: Environments) -> bool:
    if len({environments.named(path.split("/")[-2]) for path in paths}) > 1:
        return False
    apps = {path.rsplit("/", 2)[0] for path in paths}
    looks_like_one = bool(re.search(r"\d", name) or words.environment_word(name, environments))
    if len(apps) > 1 and looks_like_one:
        return not any(words.REGION.fullmatch(posixpath.basename(each)) for each in apps)
    return any(_patches_its_app(path, folders) and (looks_like_one or _is_under_app_folder(path)) for path in paths)


def _patches_its_app(path: str, folders: Folders) -> bool:
    environment = posixpath.dirname(path)
    holders = (environment, posixpath.dirname(environment))
    own_bases = {posixpath.join(holder, name) for holder in holders for name in SHARED_FOLDERS}
    return not own_bases.isdisjoint(folders.bases(path))


def _is_under_app_folder(path: str) -> bool:
    """Such as `components/shop/production/elm`."""
    return ["", *path.split("/")][-4] in APP_FOLDERS
