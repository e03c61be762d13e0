"""A release's values, objects and notes as they may be shown."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, quote_plus

from mergeops.apps.display import MIN_SPREADING_CHARS, is_secret_field, secrets_in, shown, shown_object
from mergeops.apps.fields import steps_to
from mergeops.apps.release_secrets.contents import MIN_PART_CHARS, SecretContents, as_text, as_word, outside_secrets
from mergeops.apps.release_secrets.templates import written_into_secrets
from mergeops.apps.resources import FieldPath, Resource, leaves
from mergeops.secrets.literals import is_literal
from mergeops.secrets.marker import REDACTED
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
        spellings = {form for text in hidden if len(text) >= MIN_WORD_CHARS for form in _spellings(text)}
        self._spellings = sorted(spellings, key=len, reverse=True)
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
            is_written = any(path[:length] in self._paths for length in range(1, len(path) + 1))
            if is_written or self._contents.holds(value) or is_secret_field(resource, steps_to(values, path)):
                yield path, value

    def _secret_texts(self, values: dict[str, Any]) -> Iterator[str]:
        texts = (as_text(value) for _, value in self._secret_leaves(values))
        yield from (text for text in texts if is_literal(text) or self._contents.holds(text))
        yield from secrets_in([_as_resource(values)])


def _as_resource(values: dict[str, Any]) -> Resource:
    return Resource("values", "HelmValues", "", values)


def _spellings(text: str) -> set[str]:
    """As templates write it: `quote`, `squote`, `toJson`, `urlquery`, `b64enc`, and line by line with `indent`."""
    raw, quoted = text.encode(errors="replace"), json.dumps(text, ensure_ascii=False)[1:-1]
    as_go_json = re.sub("[<>&]", lambda found: f"\\u{ord(found[0]):04x}", quoted)
    lines = (line for line in map(str.strip, text.split("\n")) if len(line) >= MIN_SPREADING_CHARS)
    encoded = quote(raw, safe=""), quote_plus(raw), b64encode(raw).decode()
    return {text, quoted, as_go_json, text.replace("'", "''"), *encoded, *lines}
