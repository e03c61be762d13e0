"""Which secrets are hidden wherever else they appear, and how they may be spelled there."""

import json
import re
import shlex
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus

from mergeops.secrets.in_data import placed_values, secrets_in_value
from mergeops.secrets.literals import is_image, is_literal, is_stand_in
from mergeops.secrets.names import Meaning, meaning_of, words_of
from mergeops.secrets.patterns import lazily
from mergeops.secrets.places import TOP, Place
from mergeops.secrets.random_words import is_labelled_public
from mergeops.secrets.randomness import looks_generated, reads_like_a_name, reads_like_words
from mergeops.secrets.signs import Secret, Sign
from mergeops.secrets.syntaxes import secrets_by_syntax
from mergeops.secrets.vocabulary import NAME_WORDS

# Shorter values are too often ordinary words to be hidden wherever else they occur.
MIN_SPREADING_CHARS = 8
# Hexadecimal, or a UUID. Nothing but knowing it for a secret sets such a value apart from a digest or an id.
ID_LIKE = lazily(r"(?<![0-9a-fA-F])(?:[0-9a-fA-F]{20,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})")
LINE_KEY = lazily(r"[\s\"-]*([\w./-]+)\"? ?[:=]")
GIT_ADDRESS = lazily(r"git\S*[/@]$|\w/[\w.-]+@$")


def unexplained_ids(text: str) -> set[str]:
    """What looks like a digest or an id, with nothing before it that says so."""
    found = (each for each in ID_LIKE.finditer(text) if not is_labelled_public(text, each.start()))
    return {each[0] for each in found if not _explains_an_id(text[max(0, each.start() - 200) : each.start()])}


def _explains_an_id(lead: str) -> bool:
    """The line's key may stand further off, as in `clientId: issuer:/clients/…`."""
    key = LINE_KEY.match(lead.rpartition("\n")[2])
    return bool(key and meaning_of(key[1]) is Meaning.IDENTIFIER) or bool(GIT_ADDRESS.search(lead))


def is_distinctive(value: str) -> bool:
    """Whether a value is unlikely to stand elsewhere by chance. `orders-db` may be in a Secret, and must still show."""
    if len(value) < MIN_SPREADING_CHARS or not is_literal(value) or is_image(value) or is_stand_in(value):
        return False
    is_numbered = bool(re.search(r"\d", value)) and not re.search(r"[./]", value)
    return not reads_like_a_name(value) or (is_numbered and NAME_WORDS.isdisjoint(words_of(value)))


def spreading(secrets: Iterable[Secret]) -> Iterator[str]:
    for secret in secrets:
        value = secret.value
        if secret.sign is Sign.WEAK:
            spreads = is_distinctive(value) and not _is_address_or_words(value)
        else:
            # A password may be made of a name's words, but is then longer than `postgres` or `orders-db`.
            is_elaborate = len(words_of(value)) > 2 or bool(re.search(r"\d", value))
            spreads = is_distinctive(value) or (is_elaborate and len(value) >= 12 and not is_stand_in(value))
        if spreads:
            yield value


def known_in_data(data: Any, place: Place = TOP) -> Iterator[str]:
    """The values to hide wherever else they turn up, such as inside a connection string or an error."""
    commands = defaultdict(list)
    for path, each, value in placed_values(data, place):
        if path[-2:-1] in (("command",), ("args",)) and isinstance(path[-1], int):
            commands[path[:-2]].append((path[-2] == "args", value))
        if isinstance(value, str) and len(value) >= MIN_SPREADING_CHARS:
            # A Secret may also hold an account's id or a certificate, which other objects rightly repeat.
            is_public = meaning_of(each.key) is Meaning.IDENTIFIER
            yield from spreading(one for one in secrets_in_value(each, value) if one.is_issued or not is_public)
    for parts in commands.values():
        yield from _known_in_command(value for _, value in sorted(parts, key=lambda part: part[0]))


def _known_in_command(arguments: Iterable[object]) -> Iterator[str]:
    """A command's arguments give a password away only together, as in `["redis-cli", "-a", "…"]`."""
    line = shlex.join(map(str, arguments))
    yield from spreading(secrets_by_syntax(line, line.encode("ascii", errors="replace").decode().lower()))


def spellings(secret: str) -> set[str]:
    """As programs and templates write it: quoted, escaped, in a URL, in base64 or in hex."""
    raw, quoted = secret.encode(errors="replace"), json.dumps(secret, ensure_ascii=False)[1:-1]
    as_go_json = re.sub("[<>&]", lambda found: f"\\u{ord(found[0]):04x}", quoted)
    # `echo` adds a line break before it encodes.
    encoded = quote(raw, safe=""), quote_plus(raw), b64encode(raw).decode(), b64encode(raw + b"\n").decode(), raw.hex()
    # YAML reads a first `*`, `&` or `!` as the mark of an alias, an anchor or a tag, and errors quote the rest.
    unmarked = secret.lstrip("*&!") if len(secret.lstrip("*&!")) >= MIN_SPREADING_CHARS else secret
    return {secret, unmarked, quoted, as_go_json, secret.replace("'", "''"), *encoded}


def _is_address_or_words(value: str) -> bool:
    """A Secret often holds a host, a region or a mode beside its password."""
    if re.fullmatch(r"[a-z]{2}-[a-z]+-\d", value) or (reads_like_words(value) and not re.search(r"\d", value)):
        return True
    return bool(re.fullmatch(r"[\w:/@-]*[./][\w.:/@-]*", value)) and not looks_generated(value)
