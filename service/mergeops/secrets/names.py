"""Reads what a key says about its value, from any of its words, in any case style, singular or plural."""

from enum import Enum, auto
from functools import lru_cache

from mergeops.secrets import vocabulary
from mergeops.secrets.patterns import lazily

WORD = lazily(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# Words that are run together, as in `PGPASSWORD`, `requirepass` and `authtoken`.
JOINED = lazily(r"([a-z]*?)(pass(?:word|wd|phrase|code)|secret|token|credential|pwd|pass|key|pw)s?([a-z]*)")
# What Kubernetes appends to a pod's name has no vowels, and may spell `pw` by chance.
GENERATED_ENDING = lazily(r"-(?:[b-df-hj-np-tv-xz2-9]{6,10}-)?[b-df-hj-np-tv-xz2-9]{5}$")
MAX_KEY_CHARS = 200


class Meaning(Enum):
    NOTHING = auto()
    SECRET = auto()
    """It holds a secret, as `password` and `apiKey` do."""
    SECRET_OR_NAME = auto()
    """It holds a secret or the name of one, as `adminSecret` and `credentials` do."""
    PERHAPS_SECRET = auto()
    """It mostly holds something else, as `key`, `auth` and `cookie` do."""
    SETTING = auto()
    """It says something about a secret, as `passwordFile` and `tokenTTL` do, or is public, as `host` is."""
    IDENTIFIER = auto()
    """It holds something public that may look random, as `zoneId`, `checksum` and `caBundle` do."""


SECRET_MEANINGS = frozenset({Meaning.SECRET, Meaning.SECRET_OR_NAME, Meaning.PERHAPS_SECRET})


@lru_cache(maxsize=20_000)
def words_of(key: str) -> tuple[str, ...]:
    """In lower case and in the singular."""
    found = (word.lower() for word in WORD.findall(key[-MAX_KEY_CHARS:]))
    return tuple(_singular(part) for word in found for part in _parted(word))


@lru_cache(maxsize=20_000)
def meaning_of(key: str) -> Meaning:
    # An annotation's prefix names its owner, as in `external-secrets.io/owner`.
    prefix, _, name = key.rpartition("/")
    if prefix.startswith("checksum"):
        return Meaning.IDENTIFIER
    words = words_of(GENERATED_ENDING.sub("", name))
    while len(words) > 1 and words[-1] in vocabulary.QUALIFIERS:
        words = words[:-1]
    if not words:
        return Meaning.NOTHING
    if not vocabulary.PUBLIC_WORDS.isdisjoint(words) and words[-1] == "key":
        return Meaning.IDENTIFIER
    for index in reversed(range(len(words))):
        if meaning := _meaning_at(words, index, is_variable=name.isupper()):
            return meaning
    return _plain_meaning(words[-1])


def is_secret_name(key: str) -> bool:
    """Whether the key alone marks its value as a secret. Where the value is at hand, ask `secret_sign`."""
    return meaning_of(key) is Meaning.SECRET


def is_identifier(key: str) -> bool:
    """Whether its value is public however random it looks."""
    return key == "name" or meaning_of(key) is Meaning.IDENTIFIER


def names_a_reference(key: str) -> bool:
    """Whether the key says where secrets are kept, as `secretKeyRef` and `existingSecret` do."""
    words = words_of(key)
    return bool(words) and (words[0] == "existing" or vocabulary.REFERENCE_KEY.search(" ".join(words)) is not None)


def _meaning_at(words: tuple[str, ...], index: int, *, is_variable: bool) -> Meaning | None:
    """What a key means for the sake of one of its words. None if that word has nothing to do with secrets."""
    word, before, after = words[index], words[:index], words[index + 1 :]
    meaning = _word_meaning(word, before, is_variable=is_variable)
    if not meaning or (after and meaning is Meaning.PERHAPS_SECRET):
        return None
    if after and after[-1] == "hash" and word in vocabulary.PASSWORD_WORDS:
        return Meaning.SECRET
    if after and (last := _plain_meaning(after[-1])) is not Meaning.NOTHING:
        # Vault's AppRole logs in with its `secret_id`.
        return Meaning.PERHAPS_SECRET if (word, *after) == ("secret", "id") else last
    if not vocabulary.SETTING_WORDS.isdisjoint(after) or vocabulary.NO_SECRET_KEY.search(" ".join(words)):
        return Meaning.SETTING
    if before and before[0] in vocabulary.SWITCH_WORDS and words[-2:] != ("require", "pass"):
        return Meaning.SECRET_OR_NAME
    return Meaning.SECRET_OR_NAME if after else meaning


def _word_meaning(word: str, before: tuple[str, ...], *, is_variable: bool) -> Meaning | None:
    previous = before[-1] if before else ""
    if word in vocabulary.PASSWORD_WORDS or word in vocabulary.TOKEN_WORDS:
        return Meaning.SECRET
    if word == "secret":
        return Meaning.SECRET if previous in vocabulary.KINDS_OF_SECRET else Meaning.SECRET_OR_NAME
    if word in ("credential", "cred"):
        return Meaning.SECRET_OR_NAME
    if word == "key" and previous in vocabulary.KINDS_OF_KEY:
        return Meaning.SECRET
    if word == "key" and previous in ("secret", "private"):
        return Meaning.SECRET if is_variable else Meaning.SECRET_OR_NAME
    if (previous, word) in vocabulary.SECRET_PAIRS:
        return Meaning.SECRET
    return Meaning.PERHAPS_SECRET if word in vocabulary.DOUBTFUL_WORDS else None


def _plain_meaning(word: str) -> Meaning:
    if word in vocabulary.IDENTIFIER_WORDS:
        return Meaning.IDENTIFIER
    return Meaning.SETTING if word in vocabulary.SETTING_WORDS else Meaning.NOTHING


def _parted(word: str) -> tuple[str, ...]:
    joined = JOINED.fullmatch(word)
    if not joined or word in vocabulary.WHOLE_WORDS:
        return (word,)
    before, middle, after = joined.groups()
    if after and after not in vocabulary.JOINED_ENDINGS:
        return (word,)
    return tuple(filter(None, (before, middle, after)))


def _singular(word: str) -> str:
    if word in vocabulary.WHOLE_WORDS or len(word) < 3 or word.endswith("ss"):
        return word
    return f"{word[:-3]}y" if word.endswith("ies") and word != "cookies" else word.removesuffix("s")
