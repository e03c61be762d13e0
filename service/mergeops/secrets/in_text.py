"""Finds every secret in a text, by flow, shape and name."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator

from mergeops.secrets.fields import LINE_CONTENT, TextFields, described
from mergeops.secrets.flows import NO_FLOW, Flow
from mergeops.secrets.in_value import is_encrypted, secret_sign
from mergeops.secrets.inline import named_inline
from mergeops.secrets.names import is_identifier
from mergeops.secrets.patterns import lazily
from mergeops.secrets.places import TOP, Place, Storage
from mergeops.secrets.random_words import password_words, random_words
from mergeops.secrets.randomness import looks_like_a_password
from mergeops.secrets.signs import Secret, Sign
from mergeops.secrets.syntaxes import IN_PROSE, secrets_by_syntax
from mergeops.secrets.tokens import issued_secrets

SHORTEST_HOLDER = len("pw=abc")
# One or two plain words, which most of a manifest's values are.
PLAIN = lazily(r"[A-Za-z][a-z]{0,14}(?:[-./][a-z]{1,14}){0,6}")
MAY_HAVE_FIELDS = lazily(r"[:=]")
TEMPLATE_VARIABLE = lazily(r'\$(\w+) :?= "([^"\n]{1,500})"')
CODE_SUFFIXES = (".py", ".go", ".js", ".mjs", ".ts", ".tsx", ".jsx", ".php", ".rb", ".java", ".kt", ".rs", ".cs")
DATA_SUFFIXES = (".yaml", ".yml", ".json", ".env", ".properties", ".tfvars", ".toml", ".ini")


def secrets_in_text(text: str, place: Place = TOP, flow: Flow = NO_FLOW) -> list[Secret]:
    """They may overlap. `place` is where the text stands, if it is a value itself."""
    if len(text) < SHORTEST_HOLDER or PLAIN.fullmatch(text) or is_encrypted(place):
        return []
    # A few letters grow in lower case, which would shift every offset after them.
    lowered = text.encode("ascii", errors="replace").decode().lower()
    found = [*issued_secrets(text), *named_inline(text, lowered)]
    public: list[tuple[int, int]] = []
    if place.storage or MAY_HAVE_FIELDS.search(text):
        fields = TextFields(text, place, flow)
        found += fields.secrets
        public = fields.public
    by_syntax = list(secrets_by_syntax(text, lowered))
    found += (each for each in by_syntax if each.description != IN_PROSE)
    guesses = [each for each in by_syntax if each.description == IN_PROSE]
    if not is_identifier(place.key) or len(text.split(maxsplit=3)) > 3:
        guesses += (*random_words(text), *password_words(text))
    return [*found, *_outside(public, guesses)]


def secrets_in_file(path: str, text: str, flow: Flow = NO_FLOW) -> list[Secret]:
    """A file's name is a key too, as in `db_password.txt` and `secrets.env`."""
    name = posixpath.basename(path)
    stem = name.removesuffix(".txt").lstrip(".")
    if flow.every_line:
        lines = LINE_CONTENT.finditer(text)
        return [*(Secret(*each.span(), each[0], Sign.WEAK, described(name)) for each in lines), *issued_secrets(text)]
    found = secrets_in_text(text, Place(storage=flow.storage), flow)
    if "kind: Secret" in text:
        found += _template_variables(text)
    if name.endswith(CODE_SUFFIXES):
        found = [each for each in found if each.is_issued or _is_in_string_or_comment(text, each)]
    value = text.strip()
    if "\n" not in value and not name.endswith(DATA_SUFFIXES):
        place = Place((posixpath.basename(posixpath.dirname(path)), stem))
        if " " not in value and secret_sign(place, value):
            found.append(Secret(text.index(value), text.index(value) + len(value), value, Sign.WEAK, described(name)))
    return found


def _template_variables(text: str) -> Iterator[Secret]:
    """In the template of a Secret, a literal that is given to a variable likely ends in that Secret."""
    for found in TEMPLATE_VARIABLE.finditer(text):
        if secret_sign(Place((found[1],), Storage.PART), found[2]):
            yield Secret(*found.span(2), found[2], Sign.WEAK, described(f"${found[1]}"))


def _is_in_string_or_comment(code: str, secret: Secret) -> bool:
    """In a program, any other word is a name. A string may have started on an earlier line, so shape counts too."""
    lead = code[max(0, secret.start - 300) : secret.start + 1].rpartition("\n")[2]
    is_quoted = any(lead.count(quote) % 2 for quote in "\"'`") and not re.search(r"""\bf["'][^"']*$""", lead)
    return is_quoted or "#" in lead or "//" in lead or looks_like_a_password(secret.value)


def _outside(spans: list[tuple[int, int]], secrets: list[Secret]) -> Iterator[Secret]:
    spans = sorted(spans)
    for secret in secrets:
        index = bisect_right(spans, (secret.start, float("inf")))
        if not index or spans[index - 1][1] < secret.end:
            yield secret
