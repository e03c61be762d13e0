"""A release's values, objects and notes as they may be shown."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mergeops.apps.display import is_secret_field, secrets_in, shown, shown_object
from mergeops.apps.fields import steps_to
from mergeops.apps.secret_flows.contents import MIN_PART_CHARS, SecretContents, as_word, outside_secrets
from mergeops.apps.secret_flows.templates import written_into_secrets
from mergeops.core.resources import FieldPath, Resource, leaves
from mergeops.core.text import REDACTED
from mergeops.secrets.in_data import as_text
from mergeops.secrets.known import MIN_SPREADING_CHARS, spellings
from mergeops.secrets.literals import is_image, is_literal
from mergeops.secrets.names import words_of
from mergeops.secrets.redactor import Redactor

MIN_WORD_CHARS = 3
CHECKSUM = re.compile("checksum|hash", re.IGNORECASE)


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
