"""What paths say about a target's app, environment and cluster, and how signs that differ are settled."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from mergeops.apps.catalog import words
from mergeops.apps.catalog.structure import CLUSTER_FOLDERS, ENVIRONMENT_FOLDERS, SHARED_FOLDERS, Role, Structure
from mergeops.apps.targets import NO_ENVIRONMENT
from mergeops.apps.tree import ancestors
from mergeops.core.environments import Environments


@dataclass(frozen=True)
class Sign:
    """Something in the repository that names a target's environment."""

    environment: str
    source: str
    """As part of a sentence, such as "the folder clusters/prod"."""
    is_of_cluster: bool = False
    """It names a whole cluster, which may host several environments."""


@dataclass
class Place:
    """What one path says."""

    app: str | None = None
    cluster: str | None = None
    signs: list[Sign] = field(default_factory=list)
    """Outermost first."""


def place_of(folder: str, structure: Structure, environments: Environments) -> Place:
    place = Place()
    for each in reversed([folder, *ancestors(folder)][:-1]):
        name, source = posixpath.basename(each), f"the folder {each}"
        match structure.role(each):
            case Role.NAME:
                place.app = name
            case Role.NAME_WITH_ENVIRONMENT if parts := words.compound(name, environments):
                place.app = parts.stem
                place.signs.append(Sign(parts.word, source))
            case Role.ENVIRONMENT:
                place.signs.append(Sign(name, source))
            case Role.CLUSTER:
                place.cluster = name
                place.signs.append(cluster_sign(name, source, structure, environments))
    return place


def shared_name_of(folder: str) -> Sign | None:
    """`overlays/base` is an environment after all, if an owner deploys it as it is."""
    for each in (folder, *ancestors(folder)):
        parent, name = posixpath.split(each)
        if name in SHARED_FOLDERS and posixpath.basename(parent) in ENVIRONMENT_FOLDERS | CLUSTER_FOLDERS:
            return Sign(name, f"the folder {each}")
    return None


def cluster_sign(name: str, source: str, structure: Structure, environments: Environments) -> Sign:
    word = words.environment_word(name, environments)
    learned = structure.environment_of_cluster(name)
    is_production = bool(word and environments.says_production(word))
    if learned and (not is_production or environments.says_production(learned)):
        return Sign(learned, source, is_of_cluster=True)
    return Sign(word or name, source, is_of_cluster=True)


@lru_cache(maxsize=4096)
def variant_of(path: str, *app_names: str) -> str:
    """What a values file's name adds to its app's: `values-prod-eu.yaml` and `api.prod-eu.yaml` give `prod-eu`."""
    variant = re.sub(r"\.(ya?ml|json)$", "", posixpath.basename(path))
    for word in ("values", *app_names):
        variant = words.without_word(variant, word)
    return variant


def settle(signs: Sequence[Sign], environments: Environments) -> tuple[str, str]:
    """The environment that some signs add up to, and the reason. Earlier signs give the spelling."""
    classified = [each for each in signs if environments.classify(each.environment)]
    production = [each for each in classified if environments.says_production(each.environment)]
    others = [each for each in classified if each not in production]
    # A cluster called `dev` may host staging too.
    others = [each for each in others if not each.is_of_cluster] or others[:1]
    if production and others:
        return production[0].environment, _disagreement(production[0], others[0])
    for each in others:
        if _class_of(each, environments) != _class_of(others[0], environments):
            return NO_ENVIRONMENT, _disagreement(others[0], each)
    if chosen := next(iter((*production, *others)), None):
        return chosen.environment, f"Its environment is named by {chosen.source}."
    if chosen := next((each for each in signs if not each.is_of_cluster), next(iter(signs), None)):
        reason = f"Its environment is named by {chosen.source}, and counts as production as the name is not known."
        return chosen.environment, reason
    return NO_ENVIRONMENT, "Nothing names its environment, so it counts as production."


def _class_of(sign: Sign, environments: Environments) -> str | None:
    """Two configured environments, `dev-eu` and `dev`, do not disagree."""
    named = environments.classify(sign.environment) or sign.environment
    return Environments().classify(named) or named


def _disagreement(one: Sign, other: Sign) -> str:
    return (
        f"It counts as production, because {one.source} says {one.environment} "
        f"and {other.source} says {other.environment}."
    )
