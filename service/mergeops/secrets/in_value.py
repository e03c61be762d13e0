"""Decides whether a whole value, in its place, is a secret. `in_text` finds what stands inside a longer one."""

from mergeops.secrets.literals import is_filled_in, is_image, is_literal, is_usable
from mergeops.secrets.names import SECRET_MEANINGS, Meaning, meaning_of, names_a_reference, words_of
from mergeops.secrets.patterns import lazily
from mergeops.secrets.places import VALUE_KEYS, Place, Storage
from mergeops.secrets.random_words import is_made_up
from mergeops.secrets.randomness import HEX, looks_generated, looks_like_a_password, reads_like_a_name, reads_like_words
from mergeops.secrets.signs import Sign
from mergeops.secrets.vocabulary import NAME_WORDS, PASSWORD_WORDS, SETTING_WORDS

PUBLIC_KEY = lazily(
    r"age1[a-z0-9]{58}$|(?:ssh-(?:rsa|ed25519)|ecdsa-sha2-\w+) |pk_(?:live|test)_|-----BEGIN (?:PUBLIC|CERT)"
)
URL = lazily(r"[a-z][a-z0-9+.:-]*://\S*")
PUBLIC_MEANINGS = (Meaning.SETTING, Meaning.IDENTIFIER)
PASSPHRASE = lazily(r"[a-z]{15,}|(?:[A-Z]?[a-z]+-){2,}[A-Z]?[a-z]+(?:-?\d+)?")
NAME_OF_A_KEY = lazily(r"[a-z][a-z0-9-]{1,40}-(?:ssh-key|tls|cert|creds|credentials)")
RESOURCE_ID = lazily(r"[a-z]{1,10}-[0-9a-f]{8}(?:[0-9a-f]{9})?")
# A form's label or message, as in `password: Mot de passe`.
CAPTION = lazily(r"[^\W\d_a-z][^\W\d_]*(?:[ ,'\u2019]+[^\W\d_]+)+[.?!:]?|Passwor[dt]")
MIN_HEX_KEY_CHARS = 32
COMMIT_CHARS = 40
# Every kind of character, and none of those that make up patterns, paths and markup.
MIXED = lazily(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d|.{16})(?=.*[!#$%&*?@^~])[\w!#$%&*?@^~+=.-]{10,100}")


def secret_sign(place: Place, value: str) -> Sign:
    """The strongest sign that flow, name and shape give."""
    value = value.strip()
    if not value or is_encrypted(place):
        return Sign.NONE
    sign = _by_name(place, value) or _by_shape(place, value)
    if place.storage:
        sign = max(sign, _by_flow(place, value))
    return Sign.WEAK if sign is Sign.CONFIDENT and not is_usable(value) else sign


def is_encrypted(place: Place) -> bool:
    return "encryptedData" in place.keys or place.keys[:1] == ("sops",)


def _by_flow(place: Place, value: str) -> Sign:
    meaning = meaning_of(place.key)
    if is_filled_in(value):
        return Sign.NONE
    if place.storage is Storage.PART:
        is_plain = meaning in PUBLIC_MEANINGS or not _is_one_word(value) or not is_literal(value)
        return Sign.NONE if is_plain or not _stands_out(value) else Sign.WEAK
    if place.storage is Storage.FEEDS:
        is_setting = meaning in PUBLIC_MEANINGS and (reads_like_words(value) or RESOURCE_ID.fullmatch(value))
        is_port = value.isdecimal() and len(value) <= 5
        if is_setting or is_port or is_image(value) or not is_literal(value) or _is_reference(place, value):
            return Sign.NONE
    elif len(place.keys) == 1 and place.kind not in ("", "Secret") and is_literal(value):
        return Sign.CONFIDENT  # It is all that a store's Terraform resource holds.
    if meaning in PUBLIC_MEANINGS or not is_literal(value) or not _is_one_word(value):
        return Sign.WEAK
    is_named = meaning in SECRET_MEANINGS and (place.storage is Storage.STORED or not reads_like_a_name(value))
    return Sign.CONFIDENT if is_named or (len(value) >= 12 and not reads_like_words(value)) else Sign.WEAK


def _by_name(place: Place, value: str) -> Sign:
    meaning, is_inherited = _meaning_of_place(place)
    if meaning not in SECRET_MEANINGS or not is_literal(value):
        return Sign.NONE
    if is_image(value) or PUBLIC_KEY.match(value) or _is_reference(place, value):
        return Sign.NONE
    if URL.fullmatch(value):
        return Sign.WEAK if looks_generated(value) else Sign.NONE
    if value.isdecimal() and len(value) < 8:
        is_pin = not is_inherited and not {*PASSWORD_WORDS, "pin"}.isdisjoint(words_of(place.key)[-2:])
        return Sign.NONE if not is_pin or len(value) < 3 else Sign.CONFIDENT if meaning is Meaning.SECRET else Sign.WEAK
    if meaning is Meaning.SECRET:
        is_prose = "\n" in value or CAPTION.fullmatch(value) or (is_inherited and reads_like_words(value))
        return Sign.WEAK if is_prose else Sign.CONFIDENT
    if reads_like_a_name(value):
        # Variables in capitals mostly hold the secret itself, and names mostly have several words.
        is_bare_word = value.isalnum() and place.key.isupper() and meaning is Meaning.SECRET_OR_NAME
        return Sign.WEAK if is_bare_word else Sign.NONE
    if not _is_one_word(value):
        return Sign.WEAK if meaning is Meaning.SECRET_OR_NAME and not is_inherited else Sign.NONE
    if is_inherited and not (_stands_out(value) or place.key.isupper()):
        return Sign.NONE
    if meaning is Meaning.SECRET_OR_NAME:
        is_one_run = place.key.isupper() and value.isalnum()
        return Sign.CONFIDENT if is_one_run or looks_generated(value) else Sign.WEAK
    return _under_doubtful_key(place, value, is_inherited=is_inherited)


def _under_doubtful_key(place: Place, value: str, *, is_inherited: bool) -> Sign:
    """`STRIPE_KEY` says more than `key`, which may as well hold an object's path or a label."""
    is_qualified = not is_inherited and len(words_of(place.key)) > 1
    if looks_generated(value):
        return Sign.CONFIDENT if is_qualified and len(value) >= 12 else Sign.WEAK
    is_label = not is_qualified and "-" in value and (is_inherited or place.key.lower() == "key")
    return Sign.WEAK if _stands_out(value) and not is_label else Sign.NONE


def _stands_out(value: str) -> bool:
    """Whether a value reads like a token, a password or a passphrase, and not like a setting."""
    is_passphrase = PASSPHRASE.fullmatch(value) and len(set(value)) > 3 and not reads_like_a_name(value)
    return bool(is_passphrase) or looks_like_a_password(value) or (looks_generated(value) and not is_image(value))


def _by_shape(place: Place, value: str) -> Sign:
    """Forms that count only as a whole value. `random_words` finds the rest, wherever they stand."""
    if len(value) < 10 or meaning_of(place.key) is Meaning.IDENTIFIER:
        return Sign.NONE
    if len(value) >= MIN_HEX_KEY_CHARS and len(value) != COMMIT_CHARS and HEX.fullmatch(value):
        is_identified = any(meaning_of(key) is Meaning.IDENTIFIER for key in place.keys[-2:])
        return Sign.WEAK if place.keys and not is_identified and not value.isdecimal() else Sign.NONE
    if place.key in VALUE_KEYS and is_made_up(value):
        return Sign.WEAK  # Its name is elsewhere, as for the value of a JSON patch.
    return Sign.WEAK if MIXED.fullmatch(value) and looks_generated(value) and is_literal(value) else Sign.NONE


def _meaning_of_place(place: Place) -> tuple[Meaning, bool]:
    """Also whether it comes from a key further up, as for `tokens.ci`."""
    own = meaning_of(place.key)
    if own in PUBLIC_MEANINGS or own is Meaning.SECRET or len(place.keys) < 2:
        return own, False
    # A long key names a job or an app, as `apply-manifest-secrets` does.
    parent = meaning_of(place.keys[-2]) if place.keys[-2].count("-") < 2 else Meaning.NOTHING
    if parent in (Meaning.SECRET, Meaning.SECRET_OR_NAME) and own is not Meaning.SECRET_OR_NAME:
        # `token.key` points into a Secret.
        if words_of(place.key) == ("key",):
            return Meaning.PERHAPS_SECRET, True
        # Below `passwords` stand passwords, and below `password` mostly its settings.
        return parent if place.keys[-2].lower().endswith("s") else Meaning.SECRET_OR_NAME, True
    if own is Meaning.NOTHING and any(meaning_of(key) in SECRET_MEANINGS for key in place.keys[-4:-1]):
        return Meaning.PERHAPS_SECRET, True
    return own, False


def _is_reference(place: Place, value: str) -> bool:
    """Below `secretKeys` or `passwordRef` stand the names of secrets and of their keys."""
    if NAME_OF_A_KEY.fullmatch(value) and meaning_of(place.key) is Meaning.SECRET_OR_NAME:
        return not looks_generated(value)
    if not reads_like_words(value):
        return False
    if place.key == "secretKey" and place.kind.endswith(("ExternalSecret", "PushSecret")):
        return True
    if any(names_a_reference(key) for key in place.keys[-3:-1]):
        return True
    if _is_a_key_itself(place, value):
        return True
    # As in `tokens: shop-secret`, where one word cannot be several tokens.
    is_plural = place.is_listed or (words_of(place.key)[-1:] == ("token",) and place.key.endswith("s"))
    is_in_list_of_names = is_plural and not (NAME_WORDS | SETTING_WORDS).isdisjoint(words_of(value))
    return is_in_list_of_names or (names_a_reference(place.key) and place.key.lower().endswith(("secret", "secrets")))


def _is_a_key_itself(place: Place, value: str) -> bool:
    """As in `API_KEY: PROD_API_KEY` and `DB_PASS: db-pass`, which say under which key the secret is kept."""
    if len(value) > 100 or meaning_of(value) not in SECRET_MEANINGS or not reads_like_words(value):
        return False
    words, key_words = words_of(value), words_of(place.key)
    if words_of(place.key)[-2:] == ("secret", "key") and not place.key.isupper():
        return reads_like_a_name(value)
    if len(words) < 2:
        return False
    is_in_pointer = len(place.keys) > 1 and place.keys[-2].endswith("Secret")
    further = set(words) - set(key_words)
    repeats_key = len(key_words) > 1 and set(key_words) <= set(words) and words[-1] == key_words[-1]
    is_named_after_key = repeats_key and (not further or not NAME_WORDS.isdisjoint(further) or len(further) == 1)
    return (value.isupper() and "_" in value) or is_named_after_key or is_in_pointer


def _is_one_word(value: str) -> bool:
    return len(value.split(maxsplit=1)) == 1 and not value.startswith(("{", "[")) and not URL.fullmatch(value)
