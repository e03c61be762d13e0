"""What a chart's Secrets hold, and whether a value is part of it."""

import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote_plus

from mergeops.core.resources import Resource, dig, items_at
from mergeops.secrets.in_data import as_text, decoded

# A shorter value is found only as a word of its own. A shorter number is a port or a count.
MIN_PART_CHARS = 6
BASE64 = re.compile(r"[A-Za-z0-9+/]{8,}={0,2}")
LONG_WORD = re.compile(r"[A-Za-z0-9]{12,}")
WORDS = re.compile(r"[a-z]*+(?>(?:[A-Z][a-z]{2,}+)*)|[A-Z]+")
JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]")


class SecretContents:
    def __init__(self, objects: Iterable[Resource]) -> None:
        stored = {text for each in objects if each.kind == "Secret" for text in _stored(each)}
        self.whole = {text.strip() for text in stored} - {""}
        """Each key's value, as it is stored and decoded."""
        # As a registry login holds `user:password` in base64 once more.
        inner = {decoded(found) for text in stored for found in BASE64.findall(text)}
        self._text = "\n".join(form for text in stored | inner for form in {text, unquote_plus(text), _unescaped(text)})
        self._letters = "\n".join(map(_letters, self._text.split("\n")))

    def holds(self, value: object) -> bool:
        """Even inside a connection string or a config file, however that quotes it."""
        text = as_text(value)
        if not text or text in self.whole:
            return bool(text)
        letters = [_letters(line) for line in text.split("\n")]
        if sum(map(len, letters)) >= MIN_PART_CHARS:
            return all(line in self._letters for line in letters)
        is_word = isinstance(value, str) and not text.isdigit()
        return is_word and text in self._text and bool(re.search(as_word(text), self._text))

    def random_words(self) -> Iterator[str]:
        """Passwords that the chart made up, and wrote into something longer."""
        return (word for word in LONG_WORD.findall(self._text) if not WORDS.fullmatch(word))


def outside_secrets(objects: Iterable[Resource]) -> str:
    """The text of all the other objects."""
    return json.dumps([each.body for each in objects if each.kind != "Secret"], ensure_ascii=False)


def as_word(text: str) -> str:
    return rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])"


def _stored(secret: Resource) -> Iterator[str]:
    for field in ("data", "stringData"):
        for _, value in items_at(dig(secret.body, field)):
            yield from (as_text(value), decoded(as_text(value)) if field == "data" else "")


def _unescaped(text: str) -> str:
    return JSON_ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)


def _letters(text: str) -> str:
    """Quoting changes the rest."""
    return re.sub(r"[\W_]+", "", text).lower()
