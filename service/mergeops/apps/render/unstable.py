"""Hides what a chart makes up anew at each render, such as random passwords, certificates and the time."""

import re
from typing import Any

from mergeops.apps.template_actions import ACTION

GENERATED = "<generated>"
UNSTABLE_FUNCTION = re.compile(
    rb"\b(?:rand[A-Z]\w+|uuidv4|shuffle|now|ago|gen(?:CA|PrivateKey|SelfSigned|Signed)\w*|htpasswd|bcrypt|encryptAES)\b"
)
STRING_OR_NOW = re.compile(rb'"(?:[^"\\]|\\.)*"|`[^`]*`|(?<![\w.$])now\b')
# A group matches only if it is closed.
STRING_OR_COMMENT = re.compile(rb'"(?:[^"\\]|\\.)*+(")?|`[^`]*(`)?|/\*(?:.*?(\*/)|.*)', re.DOTALL)
CLOCK = re.compile(rb"(?<![\w.$])(?:now|ago|durationRound)\b")
# These take the present time in place of anything that is not a time.
DATE_FORMATTER = re.compile(rb"(?<![\w.$])(?:date|dateInZone|date_in_zone|htmlDate|htmlDateInZone)\b")
# Two renders a moment apart may agree on the time. These differ in every part.
TIMES = (b"2001-02-03 04:05:06", b"2012-11-22 17:38:49")


def is_unstable(files: dict[str, bytes]) -> bool:
    suspects = (content for content in files.values() if UNSTABLE_FUNCTION.search(content))
    return any(UNSTABLE_FUNCTION.search(action) for content in suspects for action in ACTION.findall(content))


def reads_clock(text: bytes) -> bool:
    """Whether a template in it may give another result on another day."""
    actions = ACTION.findall(text, 0, text.rfind(b"}}") + 2)
    code = (STRING_OR_COMMENT.sub(lambda found: b"" if found.lastindex else found[0], each) for each in actions)
    return any(CLOCK.search(each) or (DATE_FORMATTER.search(each) and b"(toDate " not in each) for each in code)


def at_fixed_time(files: dict[str, bytes], variant: int) -> dict[str, bytes]:
    time = b'(toDate "2006-01-02 15:04:05" "%b")' % TIMES[variant]

    def fixed(action: re.Match[bytes]) -> bytes:
        return STRING_OR_NOW.sub(lambda word: time if word[0] == b"now" else word[0], action[0])

    return {
        path: ACTION.sub(fixed, content) if "/templates/" in path and b"now" in content else content
        for path, content in files.items()
    }


def masked(one: Any, other: Any, key: str = "") -> Any:
    """What two renders of the same input agree on."""
    if one == other:
        return one
    if isinstance(one, dict) and isinstance(other, dict):
        return {name: masked(value, other[name], name) for name, value in one.items() if name in other}
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return [masked(*pair) for pair in zip(one, other, strict=True)]
    # Keep the stable lines of a file, and the stable words of a name.
    separator = "-" if key == "name" else "\n"
    if isinstance(one, str) and isinstance(other, str) and one.count(separator) == other.count(separator):
        parts = zip(one.split(separator), other.split(separator), strict=True)
        kept = separator.join(a if a == b else GENERATED for a, b in parts)
        return GENERATED if "-----BEGIN" in kept else kept
    return GENERATED
