"""Makes the mistakes that people make in manifests. It goes by an object's shape, and knows nothing of the rules."""

import copy
from collections import defaultdict
from random import Random

from mergeops.core.resources import dig, leaves

TEXTS = [
    "", " ", "three", "true", "8080", "My_App", "Shop", "shop app", "shop-", "-shop", "shop.v2", "9shop", "a/b",
    "a/b/c", "x" * 64, "x" * 254, "*", "*.example.com", "https://shop.example.com", "shop.example.com:443", "/data",
    "../data", "data//x", "512MB", "1.5Gi", "2gi", "100m", "50%", "150%", "0%", "10s", "10.0.0.1", "10.0.0.0/33",
    "10.0.0.0/24", "None", "Always", "Never", "UDP", "Exists", "* * * *", "0 25 * * *", "@daily", "UTC+2",
    "key=value", "<nil>",
]  # fmt: skip
NUMBERS = [-1, 0, 1, 2, 100, 101, 644, 3601, 8080, 65536, 2**31, 0.5]
OTHERS = [None, True, False, [], {}]


class Mutator:
    def __init__(self, objects, seed):
        self._random, self._objects = Random(seed), objects
        self._written_elsewhere = defaultdict(list)
        for each in objects:
            for path in _paths(each):
                self._written_elsewhere[_place(each, path)].append(dig(each, *path))

    def choose(self, count):
        """A large object has more room for mistakes, up to a point."""
        return self._random.choices(self._objects, [min(len(_paths(each)), 200) for each in self._objects], k=count)

    def mutated(self, original):
        """A copy with one mistake in it, and a description of that."""
        paths, mistakes = _paths(original), [*MISTAKES, *[self.pasted_field] * 4, *[self.pasted_value] * 2]
        while True:
            # Without aliases, so that one edit changes one place.
            body, path, mistake = _unshared(original), self._random.choice(paths), self._random.choice(mistakes)
            mistake(body, path, dig(body, *path[:-1]), self._random)
            if repr(body) != repr(original):
                return body, f"{mistake.__name__} at {'.'.join(map(str, path))}"

    def pasted_field(self, body, path, holder, random):
        """One that is right at this place in another object, but may not go with its new neighbours."""
        own, other = holder[path[-1]], self._elsewhere(body, path)
        if isinstance(own, dict) and isinstance(other, dict) and (keys := [key for key in other if key not in own]):
            key = random.choice(keys)
            own[key] = _unshared(other[key])

    def pasted_value(self, body, path, holder, random):
        holder[path[-1]] = _unshared(self._elsewhere(body, path))

    def _elsewhere(self, body, path):
        return self._random.choice(self._written_elsewhere[_place(body, path)] or [dig(body, *path)])


def _paths(body):
    return list(dict.fromkeys(path[:end] for path, _ in leaves(body) for end in range(1, len(path) + 1)))


def _place(body, path):
    """The same for, say, the probes of all containers in all kinds."""
    steps = [str(body.get("kind")), *(step if isinstance(step, str) else "*" for step in path)]
    return tuple(steps[-3 if "*" in steps[-2:] else -2 :])


def bad_value(body, path, holder, random):
    """Of the same type as the right one."""
    value = holder[path[-1]]
    if isinstance(value, str | int) and not isinstance(value, bool):
        holder[path[-1]] = random.choice(TEXTS if isinstance(value, str) else NUMBERS)


def any_value(body, path, holder, random):
    holder[path[-1]] = copy.copy(random.choice(random.choice([TEXTS, NUMBERS, OTHERS])))


def value_from_elsewhere(body, path, holder, random):
    alike = [value for _, value in leaves(body) if type(value) is type(holder[path[-1]])]
    holder[path[-1]] = copy.copy(random.choice(alike or [holder[path[-1]]]))


def misspelt_value(body, path, holder, random):
    if isinstance(holder[path[-1]], str):
        holder[path[-1]] = _misspelt(holder[path[-1]], random)


def misspelt_key(body, path, holder, random):
    if isinstance(holder, dict):
        holder[_misspelt(path[-1], random)] = holder.pop(path[-1])


def deleted(body, path, holder, random):
    del holder[path[-1]]


def repeated(body, path, holder, random):
    if isinstance(holder, list):
        holder.append(copy.deepcopy(holder[path[-1]]))


def wrong_indentation(body, path, holder, random):
    if isinstance(holder, dict):
        outer = [dig(body, *path[:end]) for end in range(len(path) - 1)]
        inner = [value for key, value in holder.items() if key != path[-1]]
        homes = [each for each in outer if isinstance(each, dict)][-1:] + [
            each for each in inner if isinstance(each, dict)
        ]
        if homes:
            random.choice(homes).setdefault(path[-1], holder.pop(path[-1]))


def wrong_nesting(body, path, holder, random):
    """A forgotten dash, or one too many."""
    value = holder[path[-1]]
    holder[path[-1]] = value[0] if isinstance(value, list) and value else [value]


def _misspelt(word, random):
    at = random.randrange(len(word) or 1)
    swapped = word[:at] + word[at : at + 2][::-1] + word[at + 2 :]
    return random.choice([word[:at] + word[at + 1 :], swapped, word + "s", word.lower(), word.upper(), word.title()])


def _unshared(value):
    if isinstance(value, dict):
        return {key: _unshared(member) for key, member in value.items()}
    return [_unshared(member) for member in value] if isinstance(value, list) else value


# Values are damaged most often, since a wrong name or type is the easier mistake to find.
MISTAKES = [
    *[bad_value] * 5, *[misspelt_value, value_from_elsewhere, deleted, repeated] * 2,
    any_value, misspelt_key, wrong_indentation, wrong_nesting,
]  # fmt: skip
