"""What can still be said of an ApplicationSet that was not expanded: which folders it may deploy, and how."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from mergeops.apps.catalog.declarations import Declaration
from mergeops.core.resources import dig, items_at, leaves

PLACEHOLDER = re.compile(r"\{\{-?\s*\.?(.*?)\s*-?\}\}")
PLAIN_SOURCE_FIELDS = frozenset({"repoURL", "path", "targetRevision", "name", "ref"})


def path_patterns(application_set: Declaration) -> Iterator[str]:
    """A glob for each source's folder, with what its generators leave open as a wildcard."""
    for source in _sources(application_set):
        if isinstance(path := source.get("path"), str):
            yield _pattern(path, application_set)


def reshaping_patterns(application_set: Declaration) -> Iterator[str]:
    """Globs for the files that it may render in a way of its own, with values, overrides or a plugin."""
    is_patched = dig(application_set.body, "spec", "templatePatch")
    for source in _sources(application_set):
        folder = _pattern(path, application_set) if isinstance(path := source.get("path"), str) else None
        if folder is not None and (is_patched or source.keys() - PLAIN_SOURCE_FIELDS - {"directory"}):
            yield posixpath.join(folder, "**")
        for _, values_file in items_at(source, "helm", "valueFiles"):
            rooted = re.sub(r"^\$[^/]+/|^/", "", str(values_file))
            start = "" if rooted != values_file else folder or ""
            yield _pattern(posixpath.join(start, rooted), application_set)


def _sources(application_set: Declaration) -> list[dict[str, Any]]:
    spec = dig(application_set.body, "spec", "template", "spec")
    sources = [each for _, each in items_at(spec, "sources")] or [dig(spec, "source")]
    return [each for each in sources if isinstance(each, dict)]


def _pattern(template: str, application_set: Declaration) -> str:
    """A placeholder that is one of the generators' `values`, and has just one, is filled in."""
    given: dict[str, set[str]] = {}
    for path, value in leaves(dig(application_set.body, "spec", "generators")):
        spelled = ".".join(step for step in path if isinstance(step, str))
        if "values." in spelled:
            given.setdefault(spelled[spelled.rindex("values.") :], set()).add(str(value))

    def filled(placeholder: re.Match[str]) -> str:
        values = given.get(placeholder[1], set())
        only = next(iter(values)) if len(values) == 1 else "**"
        return "**" if "{{" in only else only

    pattern = posixpath.normpath(f"/{PLACEHOLDER.sub(filled, template)}").lstrip("/")
    return re.sub(r"[{}\[\]\\]", "?", pattern)
