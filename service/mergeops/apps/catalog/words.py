"""Reads single names: which word in one is an environment, and whether it is meant as one."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mergeops.core.environments import ONLY_ON_THEIR_OWN, Environments, words_of

COMPASS = "(?:north|south|east|west|central)"
CONTINENTS = "(?:us|usa|eu|ap|apac|emea|ca|sa|af|me|cn|uk|asia|europe|australia|canada)"
# Such as `us-east-1`, `europe-west4`, `eastus2`, `use1`, `eu` or `north`.
REGION = re.compile(
    rf"{CONTINENTS}(?:-gov)?(?:-?{COMPASS}{{1,2}})?-?\d*|{COMPASS}{{1,2}}{CONTINENTS}?-?\d*|{CONTINENTS}[nsewc]{{1,2}}\d",
    re.IGNORECASE,
)


class Compound(NamedTuple):
    """A name that has an environment among its words, such as `api-prod`."""

    stem: str
    word: str
    is_trailing: bool


def is_environment(name: str, environments: Environments) -> bool:
    """Whether the whole name is a usual or a configured environment."""
    return bool(environments.named(name)) or name.lower() in ONLY_ON_THEIR_OWN


@lru_cache(maxsize=8192)
def environment_word(name: str, environments: Environments) -> str | None:
    """The word of a name that is an environment, as it is spelled there. Production wins over any other."""
    words = words_of(name)
    found = [each for each in (name, *map("-".join, pairwise(words)), *reversed(words)) if environments.named(each)]
    if environments.named(name):
        return name
    return next((each for each in found if environments.says_production(each)), next(iter(found), None))


def compound(name: str, environments: Environments) -> Compound | None:
    word = environment_word(name, environments)
    if not word or word == name:
        return None
    return Compound(without_word(name, word), word, name.endswith(word))


def without_word(name: str, word: str) -> str:
    """Take one word, or a run of words, out of a name. A name that is just that word becomes empty."""
    if name.lower() == word.lower():
        return ""
    if word.lower() not in name.lower():
        return name
    escaped = re.escape(word)
    return re.sub(rf"^{escaped}[-_.]|[-_.]{escaped}(?![^-_.])", "", name, count=1, flags=re.IGNORECASE)


def without_environment(name: str, environment: str, environments: Environments) -> str:
    """`checkout-prod` in production is the app `checkout`."""
    meant = environments.named(environment)
    spellings = [environment, *(each for each in words_of(name) if meant and environments.named(each) == meant)]
    spellings += environments.spellings(meant) if meant else []
    negated = {each for each in words_of(name) if len(re.split(r"[-_.]", each)) > 1}
    for spelling in spellings:
        is_part_of_word = any(each != spelling and each.endswith(spelling) for each in negated)
        if not is_part_of_word and (shorter := without_word(name, spelling)) not in ("", name):
            return shorter
    return name


def is_site(name: str, environments: Environments) -> bool:
    """Whether a name is an environment with at most a region or a number added, such as `prod-eu` or `dev-2`."""
    parts = compound(name, environments)
    return is_environment(name, environments) or bool(parts and (REGION.fullmatch(parts.stem) or parts.stem.isdigit()))


def variation(name: str, peers: Iterable[str], environments: Environments) -> Compound | None:
    """A name's parts, if a peer is named the same but for its environment.

    That holds for `web-staging` or `web-test` beside `web-prod`. It does not for `web-dev` beside `web`, as both may
    run in production's cluster.
    """
    if not (ours := _with_test(name, environments)):
        return None
    for theirs in filter(None, (_with_test(peer, environments) for peer in peers if ours.stem in peer)):
        is_alike = (theirs.stem, theirs.is_trailing) == (ours.stem, ours.is_trailing)
        if is_alike and not environments.same(theirs.word, ours.word):
            return ours
    return None


def _with_test(name: str, environments: Environments) -> Compound | None:
    """By itself, `load-test` is an ordinary name. Where it varies with `load-prod`, it is not."""
    *others, last = words_of(name) or ("",)
    as_test = Compound(without_word(name, last), last, True) if others and last in ONLY_ON_THEIR_OWN else None
    return compound(name, environments) or as_test


def can_be_trusted(name: str, siblings: Iterable[str], environments: Environments) -> bool:
    """Whether a name that stands where environments do may be classified by its words.

    To mistake an app for an environment is harmless while that counts as production. `dev-portal` would not, so it
    needs a sibling that names an environment too.
    """
    parts = compound(name, environments)
    if not parts or parts.is_trailing or environments.is_production(name) or is_site(name, environments):
        return True
    return any(each != name and environment_word(each, environments) for each in siblings)
