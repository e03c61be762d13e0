"""Reads an issue that was opened from a form, which GitHub writes as a `### Label` section for each field."""

import re

BLANK = r"\s+_No response_[ \t\r]*$"
REQUEST_FIELD = re.compile(
    rf"^### (?P<label>/mergeops\b[^\r\n]*)(?:{BLANK}|\s+(?:/mergeops\b[ \t]*)?)", re.MULTILINE | re.IGNORECASE
)
BLANK_FIELD = re.compile(rf"^### [^\r\n]*\S{BLANK}", re.MULTILINE)


def as_typed(body: str) -> str:
    """A field whose label starts with `/mergeops` becomes one line, the label and then the value. Blank fields go."""
    if not body.startswith("### "):
        return body
    return BLANK_FIELD.sub("", REQUEST_FIELD.sub(r"\g<label> ", body)).strip()
