"""Finds words that look generated, or made up as a password, where no key or syntax ties them to a secret.

A digest, an id, a tag or a public key is none of them.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from mergeops.secrets.names import is_identifier, words_of
from mergeops.secrets.patterns import lazily
from mergeops.secrets.randomness import PUBLIC_WORD, looks_like_a_password, looks_random, oddness, reads_like_words
from mergeops.secrets.signs import Secret, Sign
from mergeops.secrets.vocabulary import NAME_WORDS, PLATFORM_WORDS, SETTING_WORDS

# Base64, in both of its alphabets.
CANDIDATE = lazily(r"(?<![\w+/-])[\w+/-]{12,}+={0,2}", re.ASCII)
# Most candidates are plainly words, which is quick to see.
PLAIN_WORDS = lazily(r"(?>[A-Z]?[a-z]{3,15}(?![a-z])|(?:[a-z]{1,2}|[A-Z]{1,15}|\d{1,4})(?![^-_/])|[-_/])+")
PIECE = lazily(r"[A-Za-z0-9]+")
PUBLIC_BLOCK = lazily(
    r"-----BEGIN (?![A-Z ]{0,20}PRIVATE)[A-Z0-9 ]{1,40}-----[^-]*+|ENC\[[^\]]*+|\$ANSIBLE_VAULT[\w;.\s]*+"
)
PUBLIC_LEAD = lazily(
    r"(?:\b(?:h1|zh|sha\d+|SHA\d+|md5):|;base64,|\bamazonses:|\barn:\S*|\bocid1\.\S*|[\w.-]/[\w.-]+:"
    r"|\bop:|\bop://.*)$"
)
HOST_ENDING = lazily(r"(?:\.[a-z0-9-]+){1,8}\.(?:com|net|org|io|dev|cloud|app|local|internal)\b")
URL_BEFORE = lazily(r"https?://[^\s\"'<>]*$")
PAGE = lazily(r"^http\S*?(?:/d/|#|/(?:docs?|blob|tree|wiki|watch|pages?|issues|folders|posts?|questions)\b|youtu\.be/)")
GUARDED_URL = lazily(r"hook|token|secret|key=|sig=|password=", re.IGNORECASE)
LABEL = lazily(r"([A-Za-z][\w./-]{0,80})[\\\"'`*\]]{0,3}(?:\s*[:=]\s*|\s+)[\\\"'`\[(]{0,3}$")
MAX_LEAD_CHARS = 200
SYMBOLS = "!#$%&*?@^~"
WORD_WITH_DIGIT = lazily(
    rf"(?<![\w{SYMBOLS}.\\])[A-Za-z][A-Za-z{SYMBOLS}]{{0,40}}+\d[A-Za-z\d{SYMBOLS}]{{0,40}}+(?!\w)"
)
# Such as `Winter2031!` and `PlumOrchard42`.
MADE_UP = lazily(
    rf"[A-Za-z]{{5,}}[{SYMBOLS}]?\d{{1,4}}[!#]{{1,3}}|(?:[A-Z][a-z]{{2,}}[-_]?){{2,}}[{SYMBOLS}]?\d{{2,4}}"
)
CUE = lazily(r"pass|pwd|secret|auth|cred|secure|login|user|admin|root", re.IGNORECASE)
AFTER_USER = lazily(r"(?:^|[\s\"'=])[a-z][\w-]{1,30}[:/]$|(?:^|[\s\"'])-p$")
MIN_CHARS = 8
CUE_REACH_CHARS = 600


def random_words(text: str) -> Iterator[Secret]:
    public: list[int] | None = None
    for candidate in CANDIDATE.finditer(text):
        if not (spans := _random_spans(candidate[0])):
            continue
        if public is None:
            public = [edge for block in PUBLIC_BLOCK.finditer(text) for edge in block.span()]
        start = candidate.start()
        is_in_public_block = bisect_right(public, candidate.end() - 1) % 2 == 1
        if is_in_public_block or is_labelled_public(text, start):
            continue
        for first, last in spans:
            if not _is_part_of_an_address(text, start + first, start + last):
                yield Secret(start + first, start + last, candidate[0][first:last], Sign.WEAK, "A random value")


def is_labelled_public(text: str, start: int) -> bool:
    """Whether what leads up to a position, such as `sha256:` or `zoneId=`, says that no secret follows."""
    lead = text[max(0, start - MAX_LEAD_CHARS) : start].rpartition("\n")[2]
    label = LABEL.search(lead[-100:])
    return bool(label and is_identifier(label[1])) or bool(PUBLIC_LEAD.search(lead))


def _is_part_of_an_address(text: str, start: int, end: int) -> bool:
    """A host's name is public, and so is the id of a page. The rest of a URL may be all that guards it."""
    if HOST_ENDING.match(text, end):
        return True
    before = URL_BEFORE.search(text[max(0, start - MAX_LEAD_CHARS) : start])
    url = (before[0] if before else "") + text[start:end]
    is_link = before is not None and text.endswith("](", 0, start - len(before[0]))
    return (is_link or bool(PAGE.search(url))) and not GUARDED_URL.search(url)


def _random_spans(word: str) -> list[tuple[int, int]]:
    """The whole of base64, but only the random part of a path or of a name."""
    if PLAIN_WORDS.fullmatch(word) or PUBLIC_WORD.match(word):
        return []
    pieces = [each for each in PIECE.finditer(word) if not PUBLIC_WORD.match(each[0])]
    random = [each.span() for each in pieces if looks_random(each[0])]
    letters = "".join(each[0] for each in pieces)[:200]
    is_mixed = len(letters) >= 20 and not letters.islower() and not letters.isupper()
    if is_mixed and looks_random(letters) and oddness(letters) >= 0.5 and not reads_like_words(word):
        # As in `Pod/web-7c9d8f6b5-x2k9q`, where no piece mixes cases as base64 does.
        is_name = all(re.fullmatch(r"[0-9a-z]+|(?:[A-Z][a-z]+)+|[A-Z]+", each[0]) for each in pieces)
        return random if is_name else [(0, len(word))]
    return [(0, len(word))] if random and (len(pieces) == 1 or word.endswith("=") or "+" in word) else random


def password_words(text: str) -> Iterator[Secret]:
    for found in WORD_WITH_DIGIT.finditer(text):
        word, start = found[0], found.start()
        if word.startswith("p") and text[start - 1 : start] == "-" and not text[start - 2 : start - 1].isalnum():
            word, start = word[1:], start + 1  # As in `-pSECRET`.
        before = text[max(0, start - CUE_REACH_CHARS) : start]
        if len(word) >= MIN_CHARS and _is_password(word, before) and not is_labelled_public(text, start):
            yield Secret(start, start + len(word), word, Sign.WEAK, "A likely password")


def is_made_up(word: str) -> bool:
    """Whether it is ordinary words with a number, as people choose passwords. `WindowsServer2022` is a name."""
    if not MADE_UP.fullmatch(word):
        return False
    return word[-1] in SYMBOLS or all(
        each.isdisjoint(words_of(word)) for each in (NAME_WORDS, SETTING_WORDS, PLATFORM_WORDS)
    )


def _is_password(word: str, before: str) -> bool:
    if is_made_up(word):
        return word[-1] in SYMBOLS or bool(CUE.search(before) or AFTER_USER.search(before[-40:]))
    is_mixed = not word.islower() and not word.isupper() and looks_like_a_password(word)
    lead = before[-40:].rpartition("\n")[2]
    return is_mixed and bool(AFTER_USER.search(lead)) and (lead.endswith("-p") or bool(CUE.search(before[-120:])))
