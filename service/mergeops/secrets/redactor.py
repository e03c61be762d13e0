"""Takes secrets out of text before it reaches a model, GitHub, a log or the database.

Redaction never adds or removes a line, so a citation of redacted text still points at the right place.
"""

import re
from collections.abc import Iterable
from typing import Any

from mergeops.secrets.fields import redact_fields
from mergeops.secrets.literals import is_literal
from mergeops.secrets.marker import REDACTED

# Shorter values are ordinary words too often to be replaced wherever they occur.
MIN_CONFIGURED_LENGTH = 6

# Each pattern starts with a literal, which lets `re` skip ahead instead of trying every position.
TOKENS = [
    re.compile(pattern)
    for pattern in (
        r"gh[pousr]_[A-Za-z0-9_-]{20,}(?:\.[A-Za-z0-9_-]+)*",
        r"ghs_\d+_[A-Za-z0-9_.-]+",
        r"github_pat_\w{20,}",
        r"glpat-[\w-]{20,}",
        r"sk-(?:ant|proj)-[\w-]{10,}",
        r"sk_live_\w{16,}",
        r"A(?:KIA|SIA)[A-Z0-9]{16}\b",
        r"AIza[\w-]{35}",
        r"AGE-SECRET-KEY-1[A-Z0-9]{20,}",
        r"xox[abeprs]-[\w-]{10,}",
        r"hvs\.[\w-]{20,}",
        r"eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}",
        r"hooks\.slack\.com/services/T\w+/\w+/\w+",
        r"discord(?:app)?\.com/api/webhooks/\d+/[\w-]{20,}",
        # A private key's PEM in base64, as charts take it: plain, RSA, EC or OpenSSH.
        r"LS0tLS1CRUdJTi(?:BQUklWQVRF|BSU0EgUFJJVkFU|BFQyBQUklWQVRF|BPUEVOU1NIIFBS)[A-Za-z0-9+/=]+",
    )
]
LABELLED = [
    re.compile(pattern)
    for pattern in (
        r"(://[^\s/:@]{0,200}:)([^\s/]{1,2000})(?=@)",
        r"(://(?<!http://)(?<!https://)[^\s/:@]{0,200}:)(?!\d+/)([\w+=/]{1,200})(?=@)",
        r"(://)([A-Za-z0-9]{32,200})(?=@)",
        r"(curl [^\n|;]{0,300}?(?<= )(?:-u|--user)[ =][\"']?[^\s:]{1,200}:)([^\s\"']+)",
        r"(--(?:[a-z]{1,20}-){0,3}password +[\"']?)(?!(?:flag|option|argument|and|or|is|to)\b)(\w[^\s\"'`]*)",
        r"([?&](?i:key|sig|code|auth|[\w-]{0,30}(?:signature|token|secret|password|api[_-]?key))=)([^\s&\"'<>]+)",
        r"(uthorization[\"']?[ \t]*[:=][ \t]*[\"']?(?i:bearer|basic|token) +)([\w.~+/=-]{8,})",
    )
]
PRIVATE_KEY = re.compile(
    r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----)"
    r"(?:(.{0,20000}?)(?=-----END )|((?:\s+[A-Za-z0-9+/=]{16,})+))",
    re.DOTALL,
)
LINE_CONTENT = re.compile(r"\S[^\r\n]*")


class Redactor:
    def __init__(self, configured: Iterable[str] = ()) -> None:
        self._configured = sorted(
            (secret for secret in configured if len(secret) >= MIN_CONFIGURED_LENGTH), key=len, reverse=True
        )

    def also(self, secrets: Iterable[str]) -> "Redactor":
        return Redactor([*self._configured, *secrets])

    def text(self, text: str) -> str:
        for secret in self._configured:
            text = text.replace(secret, REDACTED + "\n" * secret.count("\n"))
        text = PRIVATE_KEY.sub(lambda key: key[1] + LINE_CONTENT.sub(REDACTED, key[2] or key[3] or ""), text)
        for token in TOKENS:
            text = token.sub(REDACTED, text)
        for labelled in LABELLED:
            text = labelled.sub(lambda found: found[1] + REDACTED if is_literal(found[2]) else found[0], text)
        return redact_fields(text)

    def json(self, value: Any) -> Any:
        """Redacts every string inside a JSON value."""
        match value:
            case str():
                return self.text(value)
            case dict():
                return {key: self.json(item) for key, item in value.items()}
            case list() | tuple():
                return [self.json(item) for item in value]
        return value
