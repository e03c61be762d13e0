"""Tells a value that is spelled out from a reference to one."""

import re

from mergeops.secrets.marker import REDACTED

NOT_LITERAL = re.compile(
    r"(?:true|false|yes|no|null|none|~)$|[{(\[]|\$(?:\$|__\w+)?[{(]|ENC\[|\*[\w-]+$|<[\w -]+>$"
    r"|\$(?:\d|(?-i:[A-Z][A-Z\d_]*)|[a-z_]*(?:pass|password|secret|token|key))$"
    r"|(?:var|local|data|module|each|random_\w+|aws_\w+|google_\w+|azure(?:rm|ad)_\w+)\.[a-z_]"
    r"|(?!(?:sensitive|bcrypt|base64\w+)\([\"'][^$])(?:[a-z_.]+|base64\w+)\((?:$|\)$|[\"'a-z])"
    r"|(?-i:[a-z_.]+)\[(?:$|[\"'])",
    re.IGNORECASE,
)


def is_literal(value: str) -> bool:
    """Whether a value is spelled out, rather than empty, a switch, a template or a reference."""
    bare = value.strip("\"'")
    if value[:1] in "\"'" and not bare.startswith(("{{", "$", "<", "ENC[", REDACTED)):
        return bare.lower() not in ("", "true", "false")
    return bool(bare) and not NOT_LITERAL.match(bare)
