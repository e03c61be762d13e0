"""Finds the request in a comment, as a person who reads the rendered comment would."""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

from mergeops.core.change_commands import ChangeCommand, parse_change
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
SWITCH = re.compile(
    r"(?:please +)?(?:switch(?: over)? to|use) +(?:the +)?"
    r"(?:cluster +`?(?P<after>\w[\w./:@-]*?)`?|`?(?P<before>\w[\w./:@-]*)`? +cluster)"
    r"(?:,? +please)?(?:[.!]?\s*$|(?:[.!,;:]\s+| *\n\s*| +(?=and |then ))(?:and +)?(?:then +)?(?P<rest>\S.*))",
    re.IGNORECASE | re.DOTALL,
)
_NAME = r"`?(?P<name>\w(?:[\w./-]*\w)?)`?"
_PLACE = r"(?: +(?:in|on) +(?:the +)?`?(?P<place>\w(?:[\w./-]*\w)?)`?)?"
INVESTIGATE = re.compile(
    rf"(?:please +)?(?P<verb>investigate|timeline(?: +(?:of|for))?)(?: +{_NAME}{_PLACE})?(?:,? +please)?", re.IGNORECASE
)
APPS = re.compile(rf"(?:please +)?(?:list +)?apps(?: +(?!(?:in|on) ){_NAME})?{_PLACE}(?:,? +please)?", re.IGNORECASE)
_WELL = r"(?:ready|start(?:ing)?|run(?:ning)?|work(?:ing)?|healthy|com(?:e|ing) +up|sync(?:ing)?)"
_AILING = (
    r"(?:still +|keeps? +)?(?:fail\w*|crash\w*(?: +looping)?|broken|down|unhealthy|degraded|pending|stuck|restarting"
    r"|unavailable|unreachable|erroring|(?:so +)?slow|timing +out|(?:getting +)?oom\w*|out +of +sync|in +crashloop\w*"
    rf"|not +{_WELL})"
)
_SUBJECT = rf"(?:the +|my +|our +)?{_NAME}(?: +(?:app|service|deployment|pods?|namespace))?"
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
            for rest in (f" +{state}{_PLACE}", f"{_PLACE} +{state}")
        ),
        rf"what(?:['\u2019]?s| +is) +(?:wrong|the +matter|going +on) +with +{_SUBJECT}{_PLACE}",
        rf"{_SUBJECT} +(?:is|are) +{_AILING}{_PLACE}[.,!?]* +why",
    )
]
QUOTED_BLOCKS = ("fence", "code_block", "blockquote_open")

_blocks = MarkdownIt("commonmark").disable("inline")


@dataclass(frozen=True)
class Help:
    pass


@dataclass(frozen=True)
class ReviewPull:
    pass


@dataclass(frozen=True)
class Replan:
    pass


@dataclass(frozen=True)
class Cancel:
    pass


@dataclass(frozen=True)
class Ask:
    question: str


@dataclass(frozen=True)
class Investigate:
    name: str
    """Empty if the comment named nothing."""
    place: str | None = None
    only_timeline: bool = False


@dataclass(frozen=True)
class ListApps:
    name: str | None = None
    place: str | None = None


@dataclass(frozen=True)
class SwitchCluster:
    name: str
    then: "Command | None"
    """What the comment goes on to ask."""


Command = Help | ReviewPull | Replan | Cancel | ChangeCommand | Investigate | ListApps | SwitchCluster | Ask
ONE_WORD: dict[str, Command] = {"help": Help(), "--help": Help(), "-h": Help(), "replan": Replan(), "cancel": Cancel()}


def parse_command(body: str, slug: str) -> Command | None:
    """The request runs from the first trigger to the end of the comment."""
    lines = split_lines(body)
    for number, line in enumerate(_prose_only(lines)):
        trigger = TRIGGER.match(line)
        if trigger and (trigger["slug"] or slug).lower() == slug.lower():
            return _command("\n".join([lines[number][trigger.end() :], *lines[number + 1 :]]))
    return None


def _command(text: str) -> Command:
    request = HTML_COMMENT.sub("", text).strip()
    first_line = request.partition("\n")[0].strip(" .!?").lower()
    if re.fullmatch(r"(please )?review( (this|again|it))?( (pr|pull request))?(,? please)?", first_line):
        return ReviewPull()
    if switch := SWITCH.fullmatch(request):
        rest = switch["rest"] and _with_words(switch["rest"])
        return SwitchCluster(switch["after"] or switch["before"], rest or None)
    return ONE_WORD.get(first_line if request else "help") or _with_words(request)


def asks_why_failing(question: str) -> Investigate | None:
    found = next(filter(None, (each.match(question.strip()[:500]) for each in WHY_FAILING)), None)
    return Investigate(found["name"], found["place"]) if found else None


def _with_words(request: str) -> Command:
    first_line = request.partition("\n")[0].strip().rstrip(".!")
    if found := APPS.fullmatch(first_line):
        return ListApps(found["name"], found["place"])
    if found := INVESTIGATE.fullmatch(first_line):
        return Investigate(found["name"] or "", found["place"], found["verb"].lower() != "investigate")
    return parse_change(request) or Ask(request)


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
