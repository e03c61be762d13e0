"""Tells a credential from the many things that stand where one could: references, paths, templates and switches.

Redaction hides whatever may be a secret. A finding blocks a merge, so it asks for more: what very likely is one.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mergeops.secrets.names import HINT, is_secret_name
from mergeops.secrets.redactor import PRIVATE_KEY, TOKENS

# A value that something else fills in, that is encrypted or hashed, or that says where the secret is kept.
FILLED_IN = re.compile(r"\$[{(]|\{\{|\{%|<[\w:#/. -]{1,200}>|ENC\[|\$__|\{(?:env|file)[.:]|\$ANSIBLE_VAULT")
NO_SECRET = re.compile(
    r"(?:true|false|yes|no|on|off|null|none|nil|~|enabled|disabled|required|optional|auto|\W+|x{3,}|\d+[smhd]"
    r"|\$[a-z_][\w.:-]*|\$\d|%\w+%?|%\(\w+\)s|__\w+__|@\w+@|\{\w*\}|\[redacted\]|\$(?:2[abxy]|argon2\w*|pbkdf2[\w-]*|apr1|[56])\$.*"
    r"|(?:\.{0,2}|~)(?:/[\w.@-]+)+/?|[a-z][a-z0-9+]*://.*|(?:vault|env|file|arn|secret|secretref|ref\+\w+):.*"
    r"|os\.environ/.*|projects/.*|![a-z_]+(?: .*)?|[\w./-]+\.(?:json|ya?ml|pem|key|crt|txt|conf))",
    re.IGNORECASE,
)
# Under these keys, charts and operators usually want the name of a Secret, or of a key in one.
MAY_NAME_A_SECRET = re.compile(r"(?:secret|secretkey|credentials?|privatekey|routing_?key)$", re.IGNORECASE)
HOLDS_A_SECRET = re.compile(
    r"(?:client|jwt|session|cookie|shared|signing|hmac|app|api|webhook)[_-]?secret$", re.IGNORECASE
)
WORD = re.compile(r"(?:[A-Z]?[a-z]{2,}){1,5}\d?|[a-zA-Z]+\d?|[a-z]\d{1,2}[a-z]?|\d{0,2}")

SHORTEST_HOLDER = len("pwd=abcd")
URL_PASSWORD = re.compile(r"://[^\s/:@]{0,200}+:([^\s/@]{1,2000}+)@")
AUTHORIZATION = re.compile(r"(?:^|uthorization[\"']?[ \t]{0,9}[:=][ \t]{0,9}[\"']?)(?:Bearer|Basic) ([\w.~+/=-]{12,})")
SETTING = re.compile(
    r"(?<![\w.-])(?P<name>[\w.-]{1,200}+)(?P<sign>[\"']?[ \t]{0,80}+(?:=|:(?=[ \t\"']))[ \t]{0,80}+|[ \t])"
)
SETTING_VALUE = re.compile(r"\"([^\"\n]{0,2000})\"|'([^'\n]{0,2000})'|([^\s,;&\"'`\\]{1,2000})")
LINE_END = re.compile(r"[ \t]*(?:$|[\r\n#,;}])")
CODE = re.compile(r"[(\[{]|^[*&|>=!-]|^[a-z_]+(?:\.[a-zA-Z_]+)+$")


class Credential(NamedTuple):
    description: str
    value: str
    is_certain: bool = False
    """Its very form gives it away, as an issued token's or a private key's does."""


def is_spelled_out(value: str) -> bool:
    return bool(value) and not FILLED_IN.search(value) and not NO_SECRET.fullmatch(value)


def reads_like_a_name(value: str) -> bool:
    """`db-credentials` and `AWS_S3_KEY` do; what a generator makes does not."""
    return all(len(word) < 24 and WORD.fullmatch(word) for word in re.split(r"[-_./: ]", value))


def is_credential(name: str, value: str) -> bool:
    if not is_secret_name(name) or not is_spelled_out(value) or "\n" in value:
        return False
    if MAY_NAME_A_SECRET.search(name) and not HOLDS_A_SECRET.search(name) and not name.isupper():
        return not reads_like_a_name(value)
    return "pass" in name.lower() or not (value.isdecimal() and len(value) < 8)


def credentials_in(text: str) -> Iterator[Credential]:
    """Those inside a longer text: a URL, a command line, a script or a whole config file."""
    if len(text) < SHORTEST_HOLDER:
        return
    for key in PRIVATE_KEY.finditer(text):
        if len(material := key[2] or key[3] or "") > 40 and not FILLED_IN.search(material):
            yield Credential("A private key", material, is_certain=True)
    for pattern in TOKENS:
        for token in pattern.finditer(text):
            if not re.search(r"EXAMPLE|[xX]{8}", token[0]):
                yield Credential("An access token", token[0], is_certain=True)
    for pattern, description in ((URL_PASSWORD, "A URL's password"), (AUTHORIZATION, "An authorization header")):
        yield from (Credential(description, value) for value in pattern.findall(text) if is_spelled_out(value))
    if HINT.search(text.lower()):
        yield from _settings(text)


def _settings(text: str) -> Iterator[Credential]:
    read_up_to = 0
    for setting in SETTING.finditer(text):
        name, sign = setting["name"].lstrip("-"), setting["sign"]
        if name == "requirepass":  # Redis's
            name = "password"
        elif not is_secret_name(name) or (sign.isspace() and not setting["name"].startswith("--")):
            continue
        if setting.start() < read_up_to or not (found := SETTING_VALUE.match(text, setting.end())):
            continue
        value, is_bare, read_up_to = found[found.lastindex or 0], found[3] is not None, found.end()
        # After `key: ` or `key = `, more words on the line mean prose or code.
        is_prose = is_bare and len(sign) > 1 and not LINE_END.match(text, found.end())
        if not is_prose and not (is_bare and CODE.search(value)) and is_credential(name, value):
            yield Credential(f"The value of `{name}`", value)
