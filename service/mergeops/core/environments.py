"""The names that teams give their environments."""

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache

USUAL_NAMES: Mapping[str, tuple[str, ...]] = {
    "production": ("prod", "prd"),
    "staging": ("stg", "stage"),
    "development": ("dev",),
    "preproduction": ("preprod",),
    "nonproduction": ("nonprod",),
    "qa": (),
    "uat": (),
    "sandbox": (),
}

# Inside a longer name or a question, these are ordinary words.
ONLY_ON_THEIR_OWN = frozenset({"test", "testing"})
# In `pre-prod` and `non_production`, the word `prod` does not stand by itself.
NEGATED_PRODUCTION = re.compile(r"(pre|non)[-_.](?:production|prod|prd)(?![^-_./])", re.IGNORECASE)
WORD = re.compile(rf"{NEGATED_PRODUCTION.pattern}|[^-_./]+", re.IGNORECASE)


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """Split a name at its separators, keeping `pre-prod` and the like as one word."""
    return tuple(found[0] for found in WORD.finditer(name))


class Environments:
    """Maps each spelling to one name. A repository's own names win over the usual ones."""

    def __init__(self, aliases: Mapping[str, Iterable[str]] | None = None) -> None:
        self._names = {word: name for name, others in USUAL_NAMES.items() for word in (name, *others)}
        for name, others in (aliases or {}).items():
            known_as = self._names.get(name.lower(), name.lower())
            self._names |= {word.lower(): known_as for word in (name, *others)}

    def named(self, word: str) -> str | None:
        lower = word.lower()
        if lower.startswith(("pre", "non")) and lower not in self._names and NEGATED_PRODUCTION.fullmatch(lower):
            lower = f"{lower[:3]}prod"
        return self._names.get(lower)

    def classify(self, environment: str) -> str | None:
        """`prod-eu` is production. So is a name that could be either."""
        if environment.lower() in ONLY_ON_THEIR_OWN and not self.named(environment):
            return "test"
        meant = [name for word in (environment, *words_of(environment)) if (name := self.named(word))]
        return self.named(environment) or ("production" if "production" in meant else next(iter(meant), None))

    def is_production(self, environment: str) -> bool:
        """One that cannot be classified counts as production."""
        return self.classify(environment) is None or self.says_production(environment)

    def says_production(self, environment: str) -> bool:
        """Listing `prod-eu` in the config, to give it a cluster or an alias, does not make it any less so."""
        name = self.classify(environment)
        if name is None or name in USUAL_NAMES:
            return name == "production"
        return any(self.named(word) == "production" for word in words_of(f"{name}/{environment}"))

    def same(self, one: str, other: str) -> bool:
        return (self.named(one) or one.lower()) == (self.named(other) or other.lower())

    def is_meant(self, pattern: str, environment: str) -> bool:
        """Whether a name, which may hold `*`, stands for an environment. `staging` stands for `stg-eu` too."""
        names = (environment, self.classify(environment) or environment)
        return any(fnmatchcase(each.lower(), pattern.lower()) or self.same(each, pattern) for each in names)

    def spellings(self, name: str) -> list[str]:
        return [word for word, known_as in self._names.items() if known_as == name]


@lru_cache(maxsize=4096)
def production_first(place: str) -> int:
    """Sorts by the usual names: production, then what may be, then the rest. It is for a reader's order alone."""
    return {"production": 0, None: 1}.get(Environments().classify(place), 2)
