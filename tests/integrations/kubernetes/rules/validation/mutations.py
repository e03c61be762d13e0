"""Makes the mistakes that people make in manifests. It goes by an object's shape, and knows nothing of the rules."""

import copy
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


def mutated(original, random: Random):
    """A copy with one mistake in it, and a description of that."""
    paths = list(dict.fromkeys(path[:end] for path, _ in leaves(original) for end in range(1, len(path) + 1)))
    while True:
        # Without aliases, so that one edit changes one place.
        body, path = _unshared(original), random.choice(paths)
        mistake = random.choice(MISTAKES)
        mistake(body, path, dig(body, *path[:-1]), random)
        if repr(body) != repr(original):
            return body, f"{mistake.__name__} at {'.'.join(map(str, path))}"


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
