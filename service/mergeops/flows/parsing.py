"""Reads what people write: finds the request in a comment, and recognises the question why something fails."""

import re

from markdown_it import MarkdownIt

from mergeops.repo.snapshot import split_lines

TRIGGER = re.compile(
    r"[ \t\xa0\u200b\ufeff]*(?:/mergeops|@(?P<slug>[\w-]+)(?:\[bot\])?)(?:[:,]|(?=\s|$|<!--))", re.IGNORECASE
)
HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# Whichever opens first wins: a comment inside code is code, and backticks inside a comment are not.
NOT_PROSE = re.compile(
    r"\\.|(?<!`)(`{1,20})(?!`)(?:(?!\n\n).)*?(?<!`)\1(?!`)|<!--.*?(?:-->|\Z)|<(pre|code|blockquote)\b.*?(?:</\2>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
NAME = r"`?(?P<name>\w(?:[\w./-]*\w)?)`?"
PLACE = r"(?: +(?:in|on) +(?:the +)?`?(?P<place>\w(?:[\w./-]*\w)?)`?)?"
_WELL = r"(?:ready|start(?:ing)?|run(?:ning)?|work(?:ing)?|healthy|com(?:e|ing) +up|sync(?:ing)?)"
_AILING = (
    r"(?:still +|keeps? +)?(?:fail\w*|crash\w*(?: +looping)?|broken|down|unhealthy|degraded|pending|stuck|restarting"
    r"|unavailable|unreachable|erroring|(?:so +)?slow|timing +out|(?:getting +)?oom\w*|out +of +sync|in +crashloop\w*"
    rf"|not +{_WELL})"
)
_SUBJECT = rf"(?:the +|my +|our +)?{NAME}(?: +(?:app|service|deployment|pods?|namespace))?"
# "Why is web failing the security scan?" is another question.
_ENDING = (
    r"(?: +(?:cluster|environment|namespace))?"
    r"(?:\s*(?:[?.!,;:](?!\w)|\n|$)| +(?:now|again|today|since|after|with|and|to)\b)"
)
WHY_FAILING = [
    re.compile(pattern + _ENDING, re.IGNORECASE)
    for pattern in (
        *(
            rf"why +(?:is|are|does|do|wo){negation} +{_SUBJECT}{rest}"
            for negation, state in (("", _AILING), ("n['\u2019]?t", _WELL))
            for rest in (f" +{state}{PLACE}", f"{PLACE} +{state}")
        ),
        rf"what(?:['\u2019]?s| +is) +(?:wrong|the +matter|going +on) +with +{_SUBJECT}{PLACE}",
        rf"{_SUBJECT} +(?:is|are) +{_AILING}{PLACE}[.,!?]* +why",
    )
]
QUOTED_BLOCKS = ("fence", "code_block", "blockquote_open")

_blocks = MarkdownIt("commonmark").disable("inline")


def find_request(body: str, slug: str) -> str | None:
    """Return the text from the first `/mergeops` or mention of the App to the end, or None if there is neither.

    As for a person who reads the rendered comment, one in code, in a quote or in an HTML comment does not count.
    """
    lines = split_lines(body)
    for number, line in enumerate(_prose_only(lines)):
        trigger = TRIGGER.match(line)
        if trigger and (trigger["slug"] or slug).lower() == slug.lower():
            request = "\n".join([lines[number][trigger.end() :], *lines[number + 1 :]])
            return HTML_COMMENT.sub("", request).strip() or "help"
    return None


def asks_why_failing(question: str) -> tuple[str, str | None] | None:
    """For a question such as "Why is web failing in staging?", return the name and the place that it gives."""
    found = next(filter(None, (each.match(question.strip()[:500]) for each in WHY_FAILING)), None)
    return (found["name"], found["place"]) if found else None


def _prose_only(lines: list[str]) -> list[str]:
    """The same lines, with code and quotes blotted out, and HTML comments blanked."""
    prose = list(lines)
    for token in _blocks.parse("\n".join(line.replace("\r", " ") for line in lines)):
        if token.type in QUOTED_BLOCKS and token.map:
            for number in range(token.map[0], min(token.map[1], len(prose))):
                # A line that follows a quote without `>` is the reply to it, though Markdown joins them.
                if token.type != "blockquote_open" or prose[number].lstrip().startswith(">"):
                    prose[number] = ""

    def blot(found: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " " if found[0].startswith("<!--") else "x", found[0])

    return NOT_PROSE.sub(blot, "\n".join(prose)).split("\n")
