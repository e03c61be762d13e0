"""A release's values, objects and notes as they may be shown."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote_plus

from mergeops.apps.display import is_secret_field, secrets_in, shown, shown_object
from mergeops.apps.fields import steps_to
from mergeops.apps.secret_flows.charts import written_into_secrets
from mergeops.core.resources import FieldPath, Resource, dig, items_at, leaves
from mergeops.core.text import REDACTED
from mergeops.secrets.in_data import as_text, decoded
from mergeops.secrets.known import MIN_SPREADING_CHARS, spellings
from mergeops.secrets.literals import is_image, is_literal
from mergeops.secrets.names import words_of
from mergeops.secrets.redactor import Redactor

# A shorter value is found only as a word of its own. A shorter number is a port or a count.
MIN_PART_CHARS = 6
BASE64 = re.compile(r"[A-Za-z0-9+/]{8,}={0,2}")
LONG_WORD = re.compile(r"[A-Za-z0-9]{12,}")
WORDS = re.compile(r"[a-z]*+(?>(?:[A-Z][a-z]{2,}+)*)|[A-Z]+")
JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]")

MIN_WORD_CHARS = 3
CHECKSUM = re.compile("checksum|hash", re.IGNORECASE)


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
    for key in ("data", "stringData"):
        for _, value in items_at(dig(secret.body, key)):
            yield from (as_text(value), decoded(as_text(value)) if key == "data" else "")


def _unescaped(text: str) -> str:
    return JSON_ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)


def _letters(text: str) -> str:
    """Quoting changes the rest."""
    return re.sub(r"[\W_]+", "", text).lower()


@dataclass(frozen=True, repr=False)
class Rendering:
    """A chart with some values, and what came of it."""

    given: dict[str, Any]
    defaults: dict[str, Any]
    objects: Sequence[Resource]
    """With the hooks."""
    templates: Mapping[str, bytes] = field(default_factory=dict)


class Mask:
    """What is secret in any of the renderings is hidden in all, since a password outlives the revision that set it."""

    def __init__(self, renderings: Sequence[Rendering], redactor: Redactor, known: Sequence[str] = ()) -> None:
        objects = [each for rendering in renderings for each in rendering.objects]
        self._contents = SecretContents(objects)
        self._paths = {path for each in renderings for path in written_into_secrets(each.templates)}
        hidden = {*known, *self._contents.whole, *self._contents.random_words(), *secrets_in(objects)}
        for each in renderings:
            hidden.update(self._secret_texts(each.given))
            # A default that a Secret shares with other objects is mostly a word, such as `http` or `namespace`.
            public = outside_secrets(each.objects)
            defaults = (text for text in self._secret_texts(each.defaults) if len(text) >= MIN_SPREADING_CHARS)
            hidden.update(text for text in defaults if not (text.isalpha() and text in public))
        # Anyone can list these. To hide one because a Secret holds it too would only tell what the Secret holds.
        hidden -= {name for each in objects for name in (each.name, each.namespace)} | {"true", "false"}
        hidden -= {as_text(value) for each in objects for path, value in leaves(each.body) if _is_public(path, value)}
        forms = {form for text in hidden if len(text) >= MIN_WORD_CHARS for form in _spellings(text)}
        self._spellings = sorted(forms, key=len, reverse=True)
        self._redactor = redactor

    def values(self, values: dict[str, Any]) -> dict[str, Any]:
        secret = {path for path, _ in self._secret_leaves(values)}
        return dict(shown(_as_resource(values), (), self._masked(values, secret), self._redactor))

    def object(self, resource: Resource) -> dict[str, Any]:
        # Charts annotate pods with a Secret's checksum, against which a password can be guessed.
        annotations = (path for path, _ in leaves(resource.body) if path[-2:-1] == ("annotations",))
        checksums = {path for path in annotations if self._contents.whole and CHECKSUM.search(str(path[-1]))}
        body = shown_object(self._masked(resource.body, checksums), self._redactor)
        if resource.kind == "Secret":
            # Whatever the mask has made of the kind, and whatever the type of a value.
            stored = {key: data for key in ("data", "stringData") if (data := resource.body.get(key))}
            body |= {
                key: dict.fromkeys(it, REDACTED) if isinstance(it, dict) else REDACTED for key, it in stored.items()
            }
        return body

    def text(self, text: str) -> str:
        for secret in (each for each in self._spellings if each in text):
            is_long = len(secret) >= MIN_PART_CHARS
            text = text.replace(secret, REDACTED) if is_long else re.sub(as_word(secret), REDACTED, text)
        return self._redactor.text(text)

    def _masked(self, value: Any, secret: set[FieldPath], path: FieldPath = ()) -> Any:
        if isinstance(value, dict):
            return {key: self._masked(each, secret, (*path, key)) for key, each in value.items()}
        if isinstance(value, list):
            return [self._masked(each, secret, (*path, index)) for index, each in enumerate(value)]
        if path in secret:
            return REDACTED
        if isinstance(value, str):
            return self.text(value)
        return REDACTED if len(text := as_text(value)) >= MIN_PART_CHARS and text in self._spellings else value

    def _secret_leaves(self, values: dict[str, Any]) -> Iterator[tuple[FieldPath, Any]]:
        resource = _as_resource(values)
        for path, value in ((path, value) for path, value in leaves(values) if as_text(value)):
            if _is_public(path, value):
                continue
            is_written = any(path[:length] in self._paths for length in range(1, len(path) + 1))
            if is_written or self._contents.holds(value) or is_secret_field(resource, steps_to(values, path), value):
                yield path, value

    def _secret_texts(self, values: dict[str, Any]) -> Iterator[str]:
        texts = (as_text(value) for _, value in self._secret_leaves(values))
        yield from (text for text in texts if is_literal(text) or self._contents.holds(text))
        yield from secrets_in([_as_resource(values)])


def _is_public(path: FieldPath, value: Any) -> bool:
    """A port or an image is no secret, though a Secret may hold it too."""
    word, text = words_of(str(path[-1]))[-1:] if path else (), as_text(value)
    return (word == ("port",) and text.isdecimal()) or (word == ("image",) and is_image(text))


def _as_resource(values: dict[str, Any]) -> Resource:
    return Resource("values", "HelmValues", "", values)


def _spellings(text: str) -> set[str]:
    """A template's `indent` also parts it line by line."""
    lines = (line for line in map(str.strip, text.split("\n")) if len(line) >= MIN_SPREADING_CHARS)
    return spellings(text).union(lines)
