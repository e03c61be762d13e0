"""How text shows that a part of it was left out."""

REDACTED = "[redacted]"
"""Stands where a secret was."""


def shortened(text: str, limit: int) -> str:
    """Redact first: a secret that is cut in two is no longer recognised."""
    return text if len(text) <= limit else f"{text[:limit]}…"
