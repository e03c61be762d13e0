"""Finds the fields of a live object that an Application's `ignoreDifferences` name.

Of jq, it reads paths with `[]`, indexes and `select(.key == value)`. Any other expression ignores nothing here, so
its fields are shown rather than missed.
"""

import json
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from mergeops.apps.live.field_owners import owners_of
from mergeops.core.resources import FieldPath, dig, items_at, leaves
from mergeops.kube.objects import Object, each_at

TEXT = r'"(?:[^"\\]|\\["\\/])*"'
JQ_STEP = re.compile(
    rf"\s*\|?\s*(?:\.(?P<word>[A-Za-z_]\w*)|\.?\[(?P<bracketed>{TEXT}|0|[1-9]\d*|)\]|\.(?P<quoted>{TEXT})"
    rf"|select\(\s*(?P<subject>(?:\.\w+)+)\s*(?P<sign>[=!])=\s*(?P<value>{TEXT}|0|[1-9]\d*|true|false)\s*\))\??"
)


def ignored_fields(application: Object, live: Object) -> set[FieldPath]:
    paths: set[FieldPath] = set()
    for rule in (each for each in each_at(application, "spec", "ignoreDifferences") if _applies(each, live)):
        paths.update(_pointed_at(str(each), live) for each in each_at(rule, "jsonPointers"))
        paths.update(path for each in each_at(rule, "jqPathExpressions") for path in _selected(str(each), live))
        if managers := each_at(rule, "managedFieldsManagers"):
            paths.update(_owned_by(managers, live))
    return paths


def _applies(rule: Any, live: Object) -> bool:
    group, kind = str(live["apiVersion"]).rpartition("/")[0], live["kind"]
    is_of_kind = fnmatchcase(group, str(dig(rule, "group") or "")) and fnmatchcase(kind, str(dig(rule, "kind")))
    return is_of_kind and all(dig(rule, key) in (None, "", dig(live, "metadata", key)) for key in ("name", "namespace"))


def _pointed_at(pointer: str, live: Object) -> FieldPath:
    path: FieldPath = ()
    for token in pointer.split("/")[1:]:
        is_index = token.isdecimal() and isinstance(dig(live, *path), list)
        path = (*path, int(token) if is_index else token.replace("~1", "/").replace("~0", "~"))
    return path or ("",)


def _selected(expression: str, live: Object) -> list[FieldPath]:
    paths: list[FieldPath] = [()]
    rest = expression.strip()
    while rest:
        if not (step := JQ_STEP.match(rest)):
            return []
        rest = rest[step.end() :]
        if step["subject"]:
            subject, value, is_equal = step["subject"].split(".")[1:], json.loads(step["value"]), step["sign"] == "="
            paths = [each for each in paths if (dig(live, *each, *subject) == value) == is_equal]
        elif step["bracketed"] == "":
            paths = [member for each in paths for member, _ in items_at(live, *each)]
        else:
            key = step["word"] or json.loads(step["bracketed"] or step["quoted"], strict=False)
            paths = [(*each, key) for each in paths]
    return [each for each in paths if each]


def _owned_by(managers: list[str], live: Object) -> Iterator[FieldPath]:
    """Each value that one of these managers owns, alone or as part of a list that is owned as a whole."""
    for leaf, _ in leaves({key: each for key, each in live.items() if key != "status"}):
        for path in () if leaf[:2] == ("metadata", "managedFields") else (leaf[:n] for n in range(len(leaf), 0, -1)):
            if owners := owners_of(live, path):
                is_whole = path == leaf or isinstance(dig(live, *path), list)
                if is_whole and any(each.manager in managers and not each.members for each in owners):
                    yield path
                break
