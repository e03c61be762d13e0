"""Which secrets are hidden wherever else they appear, and how they may be spelled there."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus

from mergeops.secrets.in_data import placed_values, secrets_in_value
from mergeops.secrets.literals import is_image, is_literal, is_stand_in
from mergeops.secrets.names import Meaning, meaning_of
from mergeops.secrets.places import TOP, Place
from mergeops.secrets.randomness import looks_generated, reads_like_a_name, reads_like_words
from mergeops.secrets.signs import Secret, Sign

# Shorter values are too often ordinary words to be hidden wherever else they occur.
MIN_SPREADING_CHARS = 8
# Hexadecimal, or a UUID. Nothing but knowing it for a secret sets such a value apart from a digest or an id.
ID_LIKE = re.compile(r"(?<!sha256:)(?<![0-9a-fA-F])(?:[0-9a-fA-F]{20}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-)")


def is_distinctive(value: str) -> bool:
    """Whether a value is unlikely to stand elsewhere by chance. `orders-db` may be in a Secret, and must still show."""
    if len(value) < MIN_SPREADING_CHARS or not is_literal(value) or is_image(value) or is_stand_in(value):
        return False
    return not reads_like_a_name(value)


def spreading(secrets: Iterable[Secret]) -> Iterator[str]:
    for secret in secrets:
        if is_distinctive(secret.value) and (secret.sign is Sign.CONFIDENT or not reads_like_words(secret.value)):
            yield secret.value


def known_in_data(data: Any, place: Place = TOP) -> Iterator[str]:
    """The values to hide wherever else they turn up, such as inside a connection string or an error."""
    for _, each, value in placed_values(data, place):
        if isinstance(value, str) and len(value) >= MIN_SPREADING_CHARS:
            found = secrets_in_value(each, value)
            # A Secret may also hold a host or an account's id, which other objects rightly name.
            is_public = meaning_of(each.key) in (Meaning.SETTING, Meaning.IDENTIFIER)
            yield from spreading(one for one in found if not is_public or _is_private(one))


def spellings(secret: str) -> set[str]:
    """As programs and templates write it: quoted, escaped, in a URL, in base64 or in hex."""
    raw, quoted = secret.encode(errors="replace"), json.dumps(secret, ensure_ascii=False)[1:-1]
    as_go_json = re.sub("[<>&]", lambda found: f"\\u{ord(found[0]):04x}", quoted)
    # `echo` adds a line break before it encodes.
    encoded = quote(raw, safe=""), quote_plus(raw), b64encode(raw).decode(), b64encode(raw + b"\n").decode(), raw.hex()
    return {secret, quoted, as_go_json, secret.replace("'", "''"), *encoded}


def _is_private(secret: Secret) -> bool:
    return secret.sign is Sign.CONFIDENT or ("://" in secret.value and looks_generated(secret.value))
