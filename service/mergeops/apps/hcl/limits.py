"""Whoever opens a PR writes these files, so the work that one can cause is bounded."""

MAX_SOURCE_BYTES = 1_000_000
MAX_NESTING = 64
