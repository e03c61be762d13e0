"""Finds the names of a catalog's apps and environments in a sentence, however they are spaced or capitalised."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.core.environments import Environments, words_of

T = TypeVar("T")

# A name such as `db-backup`, `example.com` or `nginx:1.27` is one token.
TOKEN = re.compile(r"\w+(?:[-./:@]+\w+)*")
MAX_NAME_TOKENS = 6
# How people say the end of a name such as `euprod`.
SPELLED_OUT = {"prod": "production", "dev": "development", "int": "integration", "stg": "staging"}
BEFORE_PLACE = frozenset({"in", "on", "between", "and", "vs", "v", "versus", "than", "behind"})
AFTER_PLACE = frozenset({"cluster", "clusters", "environment", "environments", "env", "vs", "v", "versus"})


class Place(NamedTuple):
    environment: str
    cluster: str | None


class Mention(NamedTuple, Generic[T]):
    tokens: range
    meant: frozenset[T]


class Names:
    def __init__(self, targets: Iterable[Target], environments: Environments) -> None:
        self._apps: dict[str, set[str]] = defaultdict(set)
        self._places: dict[str, set[Place]] = defaultdict(set)
        self._starts: dict[str, set[str]] = defaultdict(set)
        self._ends: dict[str, set[str]] = defaultdict(set)
        places = set()
        for target in targets:
            self._apps[squashed(target.app)].add(target.app)
            places.add(Place(target.environment, target.cluster))
        for app in set[str]().union(*self._apps.values()):
            for hyphen in re.finditer("[-_]", app):
                self._starts[squashed(app[: hyphen.start()])].add(app)
                self._ends[squashed(app[hyphen.end() :])].add(app)
        # A place's own name beats an alias or a class of environments, as it does in a command.
        aliases: dict[str, set[Place]] = defaultdict(set)
        self._last_words: dict[str, set[Place]] = defaultdict(set)
        for place in places:
            for name in _own_names(place):
                self._places[name].add(place)
            if place.environment != NO_ENVIRONMENT:
                self._last_words[squashed(words_of(place.environment)[-1])].add(place)
                for alias in environments.spellings(environments.classify(place.environment) or ""):
                    aliases[squashed(alias)].add(place)
        self._places = aliases | self._places

    def apps_in(self, tokens: Sequence[str]) -> list[Mention[str]]:
        return list(_longest(tokens, self._apps))

    def apps_hinted_in(self, tokens: Sequence[str]) -> list[Mention[str]]:
        """`api` may stand for `shop-api`, and `ledger` for `ledger-admin`. The end of a name is the likelier."""
        return [*_longest(tokens, self._ends), *_longest(tokens, self._starts)]

    def places_in(self, tokens: Sequence[str]) -> list[Mention[Place]]:
        """`edu` stands for `campus-edu` only where the sentence uses it as a place."""
        found = list(_longest(tokens, self._places))
        lowered = ["", *map(str.lower, tokens), ""]
        short = list(_longest(tokens, self._last_words))
        starts = {each.tokens.start for each in (*found, *short)}
        for each in short:
            is_place = lowered[each.tokens.start] in BEFORE_PLACE or lowered[each.tokens.stop + 1] in AFTER_PLACE
            is_place |= lowered[each.tokens.stop + 1] == "and" and each.tokens.stop + 1 in starts
            if is_place and not any(each.tokens.start in other.tokens for other in found):
                found.append(each)
        return sorted(found, key=lambda each: each.tokens.start)


def _own_names(place: Place) -> Iterator[str]:
    if place.cluster:
        yield squashed(place.cluster)
    if place.environment != NO_ENVIRONMENT:
        name = squashed(place.environment)
        yield name
        for short, long in SPELLED_OUT.items():
            if name.endswith(short) and name != short:
                yield name.removesuffix(short) + long


def _longest(tokens: Sequence[str], known: Mapping[str, set[T]]) -> Iterator[Mention[T]]:
    plain, start = [squashed(each) if TOKEN.fullmatch(each) else " " for each in tokens], 0
    while start < len(tokens):
        stops = range(min(len(tokens), start + MAX_NAME_TOKENS), start, -1)
        stop = next((each for each in stops if "".join(plain[start:each]) in known), None)
        if stop:
            yield Mention(range(start, stop), frozenset(known["".join(plain[start:stop])]))
        start = stop or start + 1


def squashed(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())
