"""Learns which names are clusters from paths such as `shop/production/oak-01`.

An app is in several environments. A cluster is in one, and either holds several apps or patches the app above it.
"""

import posixpath
import re
from collections import defaultdict

from mergeops.apps.catalog import words
from mergeops.apps.catalog.folders import APP_FOLDERS, GENERIC_FOLDERS, SHARED_FOLDERS, Folders
from mergeops.core.environments import Environments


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
