"""Judges a value by what it is called."""

import re

SECRET_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase)|(?:^|[_.-])(?:pass|pwd)|secret|token|credentials?|secret_key_base"
    r"|password[_-]?hash|secret[_-]?string"
    r"|(?:api|access|secret|private|client|license|encryption|signing|master|account|routing|service|auth)"
    r"[_-]?key(?:[_-]data)?)$",
    re.IGNORECASE,
)
# Keys such as `existingSecret` and `passwordSecretKey` say where a secret is kept, not what it is.
REFERENCE_NAME = re.compile(
    r"existing|(?:pull|tls|cert|from|config)[_-]?secret$|(?:password|token|user)[_-]?secret[_-]?key$"
    r"|^id-token$|connectionSecretKey$|^google_application_credentials$|^(?:proxy|fastcgi|grpc|uwsgi)_pass$",
    re.IGNORECASE,
)
HINT = re.compile(r"pass|pwd|secret|token|credential|key")


def is_secret_name(name: str) -> bool:
    return bool(SECRET_NAME.search(name)) and not REFERENCE_NAME.search(name)
