"""Reads files of plain manifests."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from mergeops.apps.documents import load
from mergeops.apps.render.rendered import Rendered, as_resources, is_object, missing_header
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.targets import ManifestSource
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.remote.fetcher import Fetcher

ESCAPED_PAIR = re.compile(r"(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)


def render_manifests(
    tree: Tree,
    source: ManifestSource,
    namespace: str | None,
    fetcher: Fetcher,
    read_file: Callable[[str, str], Iterable[Any]] = lambda path, text: load(text),
) -> Rendered:
    """`read_file` is for a controller that has its own rules for which documents of a file count."""
    rendered = Rendered()
    tree.preload(source.paths)
    for path in source.paths:
        try:
            documents = list(read_file(path, as_yaml(path, tree.text(path))))
            rendered.resources += as_resources(documents, namespace)
            if problem := missing_header(documents):
                raise InputError(problem)
            if len(source.paths) == 1 and documents and not any(map(is_object, documents)):
                raise InputError("no document has an `apiVersion` and a `kind`, so nothing can be applied.")
        except InputError as error:
            rendered.error = f"{path}: {error}"
    return rendered


def as_yaml(path: str, text: str) -> str:
    """JSON is YAML, but for the pair of escapes by which it spells an emoji."""
    return ESCAPED_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text) if path.endswith(".json") else text


RENDERER = Renderer(render_manifests)
