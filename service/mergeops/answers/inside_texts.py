"""Finds a setting inside a text or a list of arguments: a line of a ConfigMap's file, or a `--flag=value`."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from mergeops.answers.deployed import Deployed
from mergeops.answers.fields import Field
from mergeops.answers.named import as_field, candidates
from mergeops.apps.fields import value_at
from mergeops.core.text import REDACTED

KEY = re.compile(r"-{0,2}(\w[\w.-]*)")
# After a key, these open a block, whose content is on the next lines.
OPENINGS = frozenset({"|", "|-", ">", ">-", "{", "["})


def fields_inside_texts(app: Deployed, wanted: str) -> list[Field]:
    if not (key := KEY.fullmatch(wanted)):
        return []
    name = re.escape(key[1])
    pattern = re.compile(
        rf"""^[ \t]*(?:(?:- |export )?["']?{name}["']?[ \t]*(?::[ \t]|=)|(?:- )?--?{name}(?:=|[ \n](?!-)))(.+)""", re.M
    )
    found = []
    for candidate in (each for each in candidates(app) if each.resource.kind != "Secret"):
        if key[1] in str(value_at(candidate.resource.body, candidate.steps)):
            whole = as_field(app, candidate)
            # They are counted in what may be shown, so that a hidden text does not give its keys away.
            count = len(_settings(pattern, whole.shown))
            for position in range(count):
                where = f"{whole.what} in {whole.where}" + (f" ({position + 1})" if count > 1 else "")
                found.append(replace(whole, what=key[1], where=where, read=partial(_setting, pattern, position)))
    return found


def _setting(pattern: re.Pattern[str], position: int, holder: Any) -> str | None:
    return REDACTED if holder == REDACTED else next(iter(_settings(pattern, holder)[position:]), None)


def _settings(pattern: re.Pattern[str], holder: Any) -> list[str]:
    text = "\n".join(map(str, holder)) if isinstance(holder, list) else str(holder)
    values = (each.partition(" #")[0].strip(" \t\r,;\\").strip("\"'") for each in pattern.findall(text))
    return [each for each in values if each not in OPENINGS]
