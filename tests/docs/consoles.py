"""Reads a `console` block, and compares the output that it shows with what a command printed."""

import re

IDENTITY = {f"GIT_{who}_{key}": "demo@example.com" for who in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
# Commits, hashes, the random ends of names, and durations.
VARYING = re.compile(r"\b(?:[0-9a-f]{6,8}|[0-9a-f]{40}|[0-9a-f]{64})\b| *\b\d+\.\d s\b")


def exchanges(text):
    """Each command, with the lines that are shown under it."""
    before, *parts = re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.MULTILINE)
    assert parts and not before, "a console block starts with `$ `"
    for part in parts:
        line, *shown = filter(str.strip, part.splitlines())
        yield line, shown


def not_printed(shown, printed):
    lines = [VARYING.sub("#", each).rstrip() for each in printed.splitlines()]
    patterns = {each: ".*".join(map(re.escape, VARYING.sub("#", each).rstrip().split("…"))) for each in shown}
    return [each for each, pattern in patterns.items() if not any(re.fullmatch(pattern, line) for line in lines)]
