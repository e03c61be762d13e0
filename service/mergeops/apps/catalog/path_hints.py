"""What paths say about a target's app, environment and cluster, and how hints that differ are settled."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from mergeops.apps.catalog import words
from mergeops.apps.catalog.folders import APP_PARTS, GENERIC_FOLDERS, SHARED_FOLDERS, SITE_FOLDERS
from mergeops.apps.catalog.structure import Role, Structure
from mergeops.apps.targets import NO_ENVIRONMENT
from mergeops.apps.tree import ancestors
from mergeops.core.environments import Environments


@dataclass(frozen=True)
class Hint:
    """Something in the repository that names a target's environment."""

    environment: str
    source: str
    """As part of a sentence, such as "the folder clusters/prod"."""
    is_of_cluster: bool = False
    """It names a whole cluster, which may host several environments."""


@dataclass(frozen=True)
class PathHint:
    """What one path says."""

    app: str | None = None
    cluster: str | None = None
    hints: tuple[Hint, ...] = ()
    """Outermost first."""


class Places:
    """What each folder's path says."""

    def __init__(self, structure: Structure) -> None:
        self.structure, self._environments = structure, structure.environments
        self._known: dict[str, PathHint] = {"": PathHint()}

    def of(self, folder: str | None) -> PathHint:
        folder = folder or ""
        if folder not in self._known:
            self._known[folder] = self._inside(self.of(posixpath.dirname(folder).strip("/")), folder)
        return self._known[folder]

    def of_file(self, path: str) -> PathHint:
        return self.of(posixpath.dirname(path).strip("/"))

    def environment_of(self, folder: str) -> str | None:
        environment, _ = settle(self.of(folder).hints[::-1], self._environments)
        return None if environment == NO_ENVIRONMENT else environment

    def cluster_hint(self, name: str, source: str) -> Hint:
        word = words.environment_word(name, self._environments)
        learned = self.structure.clusters.get(name)
        is_production = bool(word and self._environments.says_production(word))
        if learned and (not is_production or self._environments.says_production(learned)):
            return Hint(learned, source, is_of_cluster=True)
        return Hint(word or name, source, is_of_cluster=True)

    def _inside(self, outer: PathHint, folder: str) -> PathHint:
        parent, name = posixpath.split(folder)
        source = f"the folder {folder}"
        match self.structure.role(folder):
            case Role.NAME if name in APP_PARTS and outer.app and outer.app not in GENERIC_FOLDERS:
                return replace(outer, app=f"{outer.app}-{name}")
            case Role.NAME:
                return replace(outer, app=name)
            case Role.NAME_WITH_ENVIRONMENT:
                parts = words.variation(name, self.structure.folders.subfolders(parent), self._environments)
                assert parts
                return replace(outer, app=parts.stem, hints=(*outer.hints, Hint(parts.word, source)))
            case Role.ENVIRONMENT:
                return replace(outer, hints=(*outer.hints, Hint(name, source)))
            case Role.CLUSTER if name.isdigit() and outer.hints:
                # `prod/01` and `staging/01` are two clusters.
                return replace(outer, cluster=f"{posixpath.basename(parent)}-{name}")
            case Role.CLUSTER:
                return replace(outer, cluster=name, hints=(*outer.hints, self.cluster_hint(name, source)))
        return outer


def shared_name_of(folder: str) -> Hint | None:
    """`overlays/base` is an environment after all, if an owner deploys it as it is."""
    for each in (folder, *ancestors(folder)):
        parent, name = posixpath.split(each)
        if name in SHARED_FOLDERS and posixpath.basename(parent) in SITE_FOLDERS:
            return Hint(name, f"the folder {each}")
    return None


@lru_cache(maxsize=4096)
def variant_of(path: str, *app_names: str) -> str:
    """What a values file's name adds to its app's: `values-prod-eu.yaml` and `api.prod-eu.yaml` give `prod-eu`."""
    variant = re.sub(r"\.(ya?ml|json)$", "", posixpath.basename(path))
    for word in ("values", *app_names):
        variant = words.without_word(variant, word)
    return variant


def settle(hints: Sequence[Hint], environments: Environments) -> tuple[str, str]:
    """The environment that some hints add up to, and the reason. Earlier hints give the spelling."""
    classified = [each for each in hints if environments.classify(each.environment)]
    production = [each for each in classified if environments.says_production(each.environment)]
    others = [each for each in classified if each not in production]
    # `nonprod` holds the other environments, and a cluster called `dev` may host staging too.
    others = [each for each in others if _class_of(each, environments) != "nonproduction"] or others
    others = [each for each in others if not each.is_of_cluster] or others[:1]
    if production and others:
        return production[0].environment, _disagreement(production[0], others[0])
    for each in others:
        if _class_of(each, environments) != _class_of(others[0], environments):
            return NO_ENVIRONMENT, _disagreement(others[0], each)
    if chosen := next(iter((*production, *others)), None):
        return chosen.environment, f"Its environment is named by {chosen.source}."
    if chosen := next((each for each in hints if not each.is_of_cluster), next(iter(hints), None)):
        reason = f"Its environment is named by {chosen.source}, and counts as production as the name is not known."
        return chosen.environment, reason
    return NO_ENVIRONMENT, "Nothing names its environment, so it counts as production."


def _class_of(hint: Hint, environments: Environments) -> str | None:
    """Two configured environments, `dev-eu` and `dev`, do not disagree."""
    named = environments.classify(hint.environment) or hint.environment
    return Environments().classify(named) or named


def _disagreement(one: Hint, other: Hint) -> str:
    return (
        f"It counts as production, because {one.source} says {one.environment} "
        f"and {other.source} says {other.environment}."
    )
