"""Finds words that a person made up as a password, where no key or syntax ties them to one."""

import re
from collections.abc import Iterator

from mergeops.secrets.names import words_of
from mergeops.secrets.patterns import lazily
from mergeops.secrets.random_words import is_labelled_public
from mergeops.secrets.randomness import looks_like_a_password
from mergeops.secrets.signs import Secret, Sign
from mergeops.secrets.vocabulary import NAME_WORDS, PLATFORM_WORDS, SETTING_WORDS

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
