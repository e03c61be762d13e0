"""Spells out how an unknown value would be computed, with everything that is known folded in.

The text ignores layout, comments, the order of keys and the names of locals, so it changes only with the computation.
"""

import hashlib
import json
import secrets

from mergeops.core.resources import Sensitive, Unknown
from mergeops.integrations.terraform.render.values import Value, make
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.places import Place

MAX_SHOWN = 240
# Without a key, a short secret could be guessed from its digest.
SECRET_DIGEST_KEY = secrets.token_bytes(16)


def unknown(expression: str, *inputs: Value, has_failed: bool = False) -> Value:
    if len(expression) > MAX_SHOWN:
        # Cut between words: redaction would not recognise half a token.
        expression = f"{expression[: MAX_SHOWN // 2].rpartition(' ')[0]} … #{_digest(expression)}".lstrip()
    return make(Unknown(expression), inputs, has_failed=has_failed)


def describe(value: Value) -> str:
    data = value.data
    if isinstance(data, Unknown):
        return data.expression
    if value.document:
        return f"encode({describe(value.document)})"
    if isinstance(data, dict):
        return "{" + ", ".join(f"{key} = {_describe_entry(key, data[key])}" for key in sorted(data)) + "}"
    if isinstance(data, list):
        return "[" + ", ".join(map(describe, data)) + "]"
    return _masked(data) if isinstance(data, Sensitive) else json.dumps(data, ensure_ascii=False)


def describe_text(pieces: list[Value]) -> str:
    return '"' + "".join(map(_describe_piece, pieces)) + '"'


def _describe_piece(piece: Value) -> str:
    is_shown = not piece.is_sensitive and not piece.document and isinstance(piece.data, str | int | float)
    return describe(piece).removeprefix('"').removesuffix('"') if is_shown else "${" + describe(piece) + "}"


def _describe_entry(key: str, value: Value) -> str:
    return (
        _masked(value.data)
        if isinstance(value.data, str) and secret_sign(Place((key,)), value.data)
        else describe(value)
    )


def _masked(secret: str) -> str:
    return f"sensitive(#{_digest(secret, SECRET_DIGEST_KEY)})"


def _digest(text: str, key: bytes = b"") -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8, key=key).hexdigest()
