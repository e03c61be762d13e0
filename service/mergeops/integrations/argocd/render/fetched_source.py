"""A source of an Application that can be read only once files from elsewhere are at hand."""

import json
from collections.abc import Set
from dataclasses import dataclass
from typing import Any

from mergeops.apps.targets import Source
from mergeops.core.resources import dig, items_at


@dataclass(frozen=True)
class FetchedSource(Source):
    kind = "argocd-fetched"

    application: str
    """The JSON of an Application that has only this source, followed by those that lend it files."""
    own_urls: frozenset[str]
    """Those of their addresses that mean this repository."""
    reads_pins: bool
    """Without this, any revision of this repository is read as this commit."""
    inputs: frozenset[str]


def fetched_source(
    application: dict[str, Any],
    sources: list[dict[str, Any]],
    own_urls: Set[str],
    inputs: Set[str],
    *,
    reads_pins: bool,
) -> FetchedSource:
    """It holds no more than a rendering depends on, so that a change to anything else fetches nothing."""
    body = {
        "metadata": {key: dig(application, "metadata", key) for key in ("name", "namespace")},
        "spec": {key: dig(application, "spec", key) for key in ("project", "destination")} | {"sources": sources},
    }
    return FetchedSource(json.dumps(body), frozenset(own_urls), reads_pins, frozenset(inputs))


def named_files(source: dict[str, Any]) -> list[str]:
    """The values files and file parameters of a source, as they are written."""
    files = [each for _, each in items_at(source, "helm", "valueFiles")]
    return [*map(str, files), *(str(dig(each, "path")) for _, each in items_at(source, "helm", "fileParameters"))]
