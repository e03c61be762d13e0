"""The text that stands where a secret was."""

REDACTED = "[redacted]"
