"""Reads a value under a Secret's `data`."""

from base64 import b64decode


def decoded(value: str) -> str:
    """Empty unless it is text in base64. Kubernetes allows line breaks in it."""
    try:
        return b64decode("".join(value.split()), validate=True).decode()
    except ValueError:
        return ""
