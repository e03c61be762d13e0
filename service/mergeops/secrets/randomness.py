"""Tells a generated value from words, and a name from a password.

Entropy cannot: `KubeletTooManyPods` has as much as a token of its length. What sets a generated value apart is how
often one character follows another in a way that words avoid.
"""

import re
from functools import lru_cache
from itertools import pairwise

from mergeops.secrets.names import words_of
from mergeops.secrets.patterns import lazily
from mergeops.secrets.vocabulary import IDENTIFIER_WORDS, NAME_WORDS, SETTING_WORDS

# The letters that commonly follow each letter. They cover 97% of the pairs in technical English.
FOLLOWERS = """
    a:bcdfgiklmnprstuvwxy b:aceijlorsuy c:acdehiklmorstuy d:abdefgilmnoprstuv e:abcdefghiklmnopqrstuvwxy f:aefilorstuy
    g:aeghilnorsu h:aeiortuy i:abcdefgklmnoprstvxz j:eou k:aeilsu l:acdeilnopstuvy m:abdeilmopstuy n:acdefghiklnopstuvy
    o:abcdfgiklmnoprstuvwx p:adefghiloprstuy q:u r:abcdefgiklmnoprstuvwy s:acdefghiklmnoprstuwy t:abcdefhilmnoprstuwy
    u:abcdefgilmnoprst v:aeio w:aehinors x:ceipt y:eimnopst z:aeio
"""
COMMON_PAIRS = frozenset(row[0] + follower for row in FOLLOWERS.split() for follower in row[2:])
MIN_RANDOM_CHARS = 12
MAX_JUDGED_CHARS = 200
MAX_NAME_WORD_CHARS = 14
CAMEL_WORD = lazily(r"[A-Z][a-z]{3,}|^[a-z]{6,}(?=[A-Z])")
HEX = lazily(r"(?:0x)?(?:[0-9a-f]+|[0-9A-F]+)")
UUID = lazily(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
PUBLIC_WORD = lazily(
    r"sha(?:1|256|384|512)-|LS0tLS1CRUdJTi|age1[a-z0-9]{58}$|AAAA[BCE][23]|pk_(?:live|test)_"  # Digests, public keys
    r"|(?:toolu|srvtoolu|msg|req|price|prod|cus|acct)_|[A-Z]{1,4}_kw|0[0-7][0-9A-HJKMNP-TV-Z]{24}$"  # Ids
    r"|Z[0-9A-Z]{11,21}$|E[0-9A-Z]{12,13}$"  # The ids of Route 53 and CloudFront
    r"|(?:Qm|12D3KooW)[1-9A-HJ-NP-Za-km-z]{44}$|ba[fg][a-z0-9]{50,}$"  # Content and peer ids
    r"|iVBORw0KGgo|/9j/4|R0lGOD|PHN2Zy"  # Pictures
)
SEPARATORS = lazily(r"[-_./:=,+@ ]+")
# A word, perhaps with a digit or two as in `oauth2` and `k8s`, a version, or a small number.
NAME_PART = lazily(
    r"[A-Za-z]*|[A-Za-z]{1,5}\d{1,2}[a-z]{0,8}|[A-Za-z]+\d|\d{1,5}(?:[a-z]{0,2}|[KMGT]i?B?)|1[pP]assword|s390x"
    r"|[A-Za-z]*(?:S3|EC2|Ec2|K8s|V\d|v\d|Auth[02])(?:[A-Z][a-z]{2,})+|v\d(?:alpha|beta)\d"
    r"|(?i:(?:[ehpr]s|sha|aes|rsa|ed|x|pkcs|base|route|utf|amd|arm)(?:8|12|53|64|128|256|384|509|512|[24]0\d\d|25519))"
)
PASSWORD_CHARACTERS = lazily(r"(?=.*\d)(?=.*[A-Za-z]{2})[A-Za-z0-9][\w!#$%&*?@^~+=.-]*")
NUMBERED_NAME = lazily(
    r"[a-z0-9]+(?:[-_.@][a-z0-9]+)+|[A-Z0-9]+(?:_[A-Z0-9]+)+|[0-9a-f]{7,12}|[0-9a-fA-F]{40}|[\dT.Z-]+"
)
ONLY_A_PASSWORD = lazily(r"[a-z]+(?:secret|pass(?:word)?)[a-z]*\d?|[a-z]{6,}\d|secret[a-z]+|[A-Z][a-z]{5,}\d")


@lru_cache(maxsize=20_000)
def looks_random(word: str) -> bool:
    """Whether a run of letters and digits was generated. Hexadecimal is left out, since digests and ids use it."""
    if len(word) < MIN_RANDOM_CHARS or HEX.fullmatch(word) or len(set(word)) < 6:
        return False
    word = word[:MAX_JUDGED_CHARS]
    if word.isalpha() and (word.islower() or word.isupper()):
        return len(word) >= 16 and oddness(word) >= 0.3
    in_words = sum(len(each) for each in CAMEL_WORD.findall(word) if oddness(each) <= 0.2)
    return in_words < len(word) / 2 and oddness(word) >= (0.45 if len(word) < 20 else 0.36)


def oddness(word: str) -> float:
    """The share of neighbouring characters that a word would not have."""
    odd = sum(_is_odd(first, second) for first, second in pairwise(word))
    return odd / max(len(word) - 1, 1)


def reads_like_words(value: str) -> bool:
    """`db-credentials`, `AWS_S3_KEY` and `https://db.example.com:5432` do. `Winter2031!` and a token do not."""
    return all(NAME_PART.fullmatch(part) and not looks_random(part) for part in SEPARATORS.split(value))


def reads_like_a_name(value: str) -> bool:
    """Whether words name something, as `grafana-admin` does, and are no passphrase, as `plum-orchard-lantern` is."""
    if not reads_like_words(value) or value.isdecimal():
        return False
    if value.isalnum() and ONLY_A_PASSWORD.fullmatch(value):
        return False
    words = words_of(value)
    has_technical_ending = any(word in SETTING_WORDS or word in IDENTIFIER_WORDS for word in words[-1:])
    if has_technical_ending or not NAME_WORDS.isdisjoint(words) or "/" in value:
        return True
    return len(words) <= 2 and all(len(word) <= MAX_NAME_WORD_CHARS for word in words)


def looks_generated(value: str) -> bool:
    """Whether a whole value could be a generator's work, in any alphabet. Only a key can say that it is no id."""
    if len(value) < 8 or " " in value or PUBLIC_WORD.match(value):
        return False
    parts = re.findall(r"[A-Za-z0-9]+", value[:MAX_JUDGED_CHARS])
    if UUID.search(value) or any(looks_random(part) or (len(part) >= 16 and HEX.fullmatch(part)) for part in parts):
        return True
    return not reads_like_words(value) and oddness("".join(parts)) >= 0.5


def looks_like_a_password(value: str) -> bool:
    """Whether one word mixes letters with digits or symbols as people and generators do, and as names do not."""
    if len(value) < 6 or not PASSWORD_CHARACTERS.fullmatch(value) or reads_like_words(value):
        return False
    return not NUMBERED_NAME.fullmatch(value) and not PUBLIC_WORD.match(value)


def _is_odd(first: str, second: str) -> bool:
    if first.isdigit() or second.isdigit():
        return first.isdigit() != second.isdigit()
    return (first.islower() and second.isupper()) or (first + second).lower() not in COMMON_PAIRS
