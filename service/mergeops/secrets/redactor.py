"""Takes secrets out of text and data before they reach a model, GitHub, a log or the database.

Redaction never adds or removes a line, so a citation of redacted text still points at the right place.
"""

from collections.abc import Iterable
from typing import Any

from mergeops.core.caching import cached_property
from mergeops.core.text import REDACTED, shortened
from mergeops.secrets.fields import LINE_CONTENT
from mergeops.secrets.flows import NO_FLOW, Flows
from mergeops.secrets.in_data import as_text, place_within
from mergeops.secrets.in_text import secrets_in_file, secrets_in_text
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.known import spellings, spreading, unexplained_ids
from mergeops.secrets.places import TOP, Place, Storage
from mergeops.secrets.signs import Secret, Sign

# Shorter values are ordinary words too often to be replaced wherever they occur.
MIN_KNOWN_CHARS = 6
# Each is looked for in the whole text.
MAX_REPEATED_SECRETS = 200
MAX_VALUE_CHARS = 120


class Redactor:
    """`known` values are hidden wherever they stand, encoded or not."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._known = frozenset(secret for secret in known if len(secret) >= MIN_KNOWN_CHARS)

    @property
    def known(self) -> frozenset[str]:
        return self._known

    def also(self, secrets: Iterable[str]) -> "Redactor":
        return Redactor(self._known.union(secrets))

    def text(self, text: str, place: Place = TOP) -> str:
        text = self.without_known(text)
        return _without(secrets_in_text(text, place), text)

    def one_line(self, text: str, limit: int = MAX_VALUE_CHARS) -> str:
        """Redacts the whole text, and only then joins its lines and shortens it."""
        return shortened(" ".join(self.text(text).split()), limit)

    def file(self, path: str, text: str, flows: Flows | None = None) -> str:
        text = self.without_known(text)
        text = _without(secrets_in_file(path, text, flows.flow(path, text) if flows else NO_FLOW), text)
        return Redactor(filter(flows.is_secret, unexplained_ids(text))).without_known(text) if flows else text

    def json(self, value: Any, place: Place = TOP) -> Any:
        """Redacts every scalar inside a JSON value, each by its own place."""
        if isinstance(value, dict):
            return {key: self.json(item, place_within(place, value, key)) for key, item in value.items()}
        if isinstance(value, list | tuple):
            items = list(value)
            return [self.json(item, place_within(place, items, index)) for index, item in enumerate(items)]
        return self.scalar(value, place)

    def scalar(self, value: Any, place: Place) -> Any:
        text = as_text(value)
        if text and (place.storage is Storage.STORED or secret_sign(place, text)):
            return REDACTED
        return self.text(value, place._replace(storage=Storage.NONE)) if isinstance(value, str) else value

    def without_known(self, text: str) -> str:
        for secret in self._spellings:
            if secret in text:
                text = text.replace(secret, REDACTED + "\n" * secret.count("\n"))
        return text

    @cached_property
    def _spellings(self) -> list[str]:
        forms = {form for secret in self._known for form in spellings(secret)}
        return sorted(forms, key=lambda form: (-len(form), form))


def _without(secrets: list[Secret], text: str) -> str:
    """Also hides what is sure to be a secret where the same text repeats it."""
    if not secrets:
        return text
    pieces, position = [], 0
    for start, end in _merged(secrets):
        pieces += [text[position:start], LINE_CONTENT.sub(REDACTED, text[start:end])]
        position = end
    repeated = dict.fromkeys(spreading(each for each in secrets if each.sign is Sign.CONFIDENT))
    return Redactor(list(repeated)[:MAX_REPEATED_SECRETS]).without_known("".join([*pieces, text[position:]]))


def _merged(secrets: list[Secret]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start, end, *_ in sorted(secrets):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans
