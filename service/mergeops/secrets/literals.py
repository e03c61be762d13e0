"""Tells a value that is spelled out from what stands in for one: a reference, a template, a path or a switch."""

import re

from mergeops.core.text import REDACTED
from mergeops.secrets.patterns import lazily
from mergeops.secrets.randomness import looks_generated, reads_like_words

SWITCH = lazily(
    r"true|false|yes|no|on|off|null|none|nil|enabled?|disabled?|required|optional|auto|\W+|\d{1,4}(?:ms|[smhd])"
    r"|\d{4}-\d\d-\d\dT[\d:.]+Z",
    re.IGNORECASE,
)
# Something else fills these in, or they are encrypted.
FILLED_IN = lazily(
    r"\$(?:__\w+)?\{[^}]{0,300}\}|\$\([\w ]|\$\{\w|\{\{[-\s.$\w\"(]|\{%[-\s]|<%=|ENC[\[(]|\{(?:env|file)[.:]"
    r"|\$ANSIBLE_VAULT|^\{cipher\}|%\(\w+\)s|<\?(?:php|=)"
)
PLACEHOLDER = lazily(r"<[^<>]{1,200}>|\{[\w.]*\}|__\w+__|@\w+@|%\w+%|%[a-z]|#\{[^}]+\}#?|\[[A-Z_]+\]")
AUTHORIZATION_SCHEME = lazily(r"^(?:bearer|basic|token) +", re.IGNORECASE)
VARIABLE = lazily(
    r"\$+(?:\d|[A-Z][A-Z\d_]*|(?i:[a-z_]*(?:pass|password|pwd|secret|token|key))|[a-z][\w-]*[_.:][\w.:-]+)"
    r"|(?:\$[a-z_]{3,})+|(?:\$[A-Z_]+ )+\$[A-Z_]+"
)
LOCATOR = lazily(
    r"(?:vault|env|file|arn|secretref|ssm|ref\+\w+|awssm|keyvault):\S+|(?:secret|bw|gsm|sm|k8s):\S*/\S+|"
    r"@Microsoft\.KeyVault.+"
    r"|(?:os\.environ|projects|alias)/\S+|![a-z_]+ .+|op://.+|[\w.-]+/[\w./-]+@[0-9a-f]{40}",
    re.IGNORECASE,
)
PATH = lazily(
    r"(?:\.{0,2}|~)(?:/[\w.@*-]+)+/?|[a-z_/-]+/\*\*?|[\w./-]+\.(?:json|ya?ml|pem|key|crt|txt|conf|env|p12|jks|toml)"
)
IMAGE = lazily(
    r"(?:[\w.-]+(?::\d+)?/)+[a-z0-9._-]+(?::[\w.-]+|(?::[\w.-]+)?@sha256:[0-9a-f]{64})|[a-z][a-z0-9-]+:v?\d+\.[\w.-]+"
)
HASHED = lazily(r"(?:[\w.@-]+:)?(?:\$(?:2[abxy]?|argon2\w*|pbkdf2[\w-]*|scrypt|apr1|[156y])\$|\{S?SHA\d*\})\S+")
STAND_IN = lazily(
    r"(?:(?:test|example|sample|dummy|fake|your|some)[a-z_-]{0,30})?(?:pass(?:word)?|pw|secret|token|key)(?:[_-]here)?"
    r"|(?:change|replace)[_-]?(?:me|it|this)|dummy|example|fake|placeholder|test|todo|unused|value|foo|bar",
    re.IGNORECASE,
)


def is_filled_in(value: str) -> bool:
    """Whether a template, a variable, a vault or a decryption gives the real value, or it has been hidden already."""
    if not value or value == REDACTED or FILLED_IN.search(value):
        return True
    value = AUTHORIZATION_SCHEME.sub("", value).lstrip("\\")  # A pattern or a script may escape the `$`.
    if value == REDACTED or LOCATOR.fullmatch(value):
        return True
    if PLACEHOLDER.fullmatch(value) or VARIABLE.fullmatch(value):
        return not looks_generated(value.strip("$<>{}%@_#"))
    return False


def is_literal(value: str) -> bool:
    """Whether a value could be the secret itself."""
    if is_filled_in(value) or SWITCH.fullmatch(value):
        return False
    # Base64 can start with a slash too.
    return not (PATH.fullmatch(value) and (reads_like_words(value) or not looks_generated(value)))


def is_image(value: str) -> bool:
    return len(value) < 400 and bool(IMAGE.fullmatch(value))


def is_usable(value: str) -> bool:
    """Whether a secret can be used as it stands. A hash, or a row of `x`, is hidden but is no leak."""
    return not HASHED.fullmatch(value) and REDACTED not in value and bool(value.strip("xX*"))


def is_stand_in(value: str) -> bool:
    """Whether it is a well-known example, such as `changeme`."""
    return bool(STAND_IN.fullmatch(value))
