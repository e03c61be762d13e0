"""Tells which of the files beside a chart's templates they can read through `.Files`.

Counting them all would make each environment's files inputs of every other environment. A read is narrowed to the
start of its name, as far as that is certain. So `printf "tags/%s/%s" .Values.environment .name` reads only from
`tags/staging/` in a release that sets `environment: staging`.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from mergeops.apps.template_actions import ACTION
from mergeops.core.resources import dig

USE = re.compile(rb"\.Files\b")
# With a name, a pattern or a `printf` format, of which the start up to any wildcard is captured.
NAMED_USE = re.compile(rb'\.Files\.(?:Get|GetBytes|Lines|Glob)\s+(?:\(\s*printf\s+)?\\?["`]([^"`*?{\[%\\]*)')
FORMAT_USE = re.compile(rb"\.Files\.\w+\s+\(\s*printf\b.*\.Values\.")
# A format whose first arguments are values, of the same `.` or `$` as the files, and whose result is not piped on.
FORMAT = re.compile(
    rb'((?<![\w.$)])\$?)(\.Files\.\w+\s+\(\s*printf\s+)"([^"\\]*)"((?:\s+\1\.Values(?:\.\w+)+(?=[\s)]))+)'
    rb'(?=(?:\s+(?:[\w.$]+|"[^"\\]*"|\([^()]*\)))*\s*\))'
)
FIRST_VERB = re.compile(rb"^([^%]*)%[sv]")
PLAIN_WORD = re.compile(r"[\w.-]+", re.ASCII)

# With these, a template can replace a value without naming its key, or pass other values off as the release's.
UNNAMED_WRITE = re.compile(
    rb"""(?<![\w.$"-])(?:
        tpl
        | (?:set|unset) (?!\s+[\w.$]+\s+"\w+")
        | m(?:ustM)?ergeOverwrite (?!\s+[\w.$]+\s+\(\s*dict(?:\s+"\w+"\s+"[^"\\]*")*\s*\)\s*(?:\)|-?\}\}))
    )\b | \.Subcharts\b""",
    re.VERBOSE,
)
VALUES_AS_KEY = re.compile(rb"""["'`]Values\\?["'`]|Values(?<!\wValues)\s*:""")
# These usually lie beside a chart without being part of what it renders.
BYSTANDERS = re.compile(r"(ci|\w*tests?|hack|docs?|examples?|env\w*)/|[^/]*\.md(\.gotmpl)?$|[^/]*values")

GivenValues = Callable[[], dict[str, Any]]


def readable_files(
    paths: Iterable[str], code: bytes, given: GivenValues | None = None, *, has_unseen_templates: bool
) -> set[str]:
    """`code` is the templates, and the values, which `tpl` may run as templates. A computed name may be any file.

    `given` has the values that the release is certain to set. A library chart that is an archive, or is still to be
    downloaded, reads its parent's files too. It is taken to read those that the code names, and those that are not
    known to be bystanders.
    """
    if (starts := _starts(code, None if has_unseen_templates else given)) is None:
        return set(paths)
    is_named = cache(lambda name: name.encode() in code)
    readable = set()
    for path in paths:
        folder, slash, _ = path.partition("/")
        is_offered = has_unseen_templates and (not BYSTANDERS.match(path) or is_named(folder + slash))
        if is_offered or path.startswith(starts):
            readable.add(path)
    return readable


def _starts(code: bytes, given: GivenValues | None) -> tuple[str, ...] | None:
    """How the name of each file that is read starts. None if one is computed."""
    if b".Files" not in code:
        return ()
    if given and FORMAT_USE.search(code):
        code = _with_values_in_formats(code, given)
    starts = tuple(each.decode(errors="replace") for each in NAMED_USE.findall(code))
    return starts if len(starts) == len(USE.findall(code)) else None


def _with_values_in_formats(code: bytes, given: GivenValues) -> bytes:
    actions = b"\n".join(ACTION.findall(code))
    if UNNAMED_WRITE.search(actions) or VALUES_AS_KEY.search(code):
        return code

    def value_at(keys: Sequence[str]) -> bytes | None:
        """None also if a template names one of the keys, as it would to replace the value."""
        value, is_named = dig(given(), *keys), any(f'"{key}"'.encode() in actions for key in keys)
        return value.encode() if isinstance(value, str) and PLAIN_WORD.fullmatch(value) and not is_named else None

    def filled(use: re.Match[bytes]) -> bytes:
        receiver, call, text, arguments = use.groups()
        for argument in arguments.decode().split():
            if not (verb := FIRST_VERB.match(text)) or not (value := value_at(argument.split(".")[2:])):
                break
            text = verb[1] + value + text[verb.end() :]
        return b'%b%b"%b"' % (receiver, call, text)

    return b"\n".join(FORMAT.sub(filled, line) if b".Files" in line else line for line in code.split(b"\n"))
