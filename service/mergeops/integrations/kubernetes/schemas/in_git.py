"""Finds the CRDs of a kind in an environment's other targets, and renders only the targets that may hold one."""

import re
from collections.abc import Iterator
from functools import cache

from mergeops.apps.catalog.layout import Layout
from mergeops.apps.neighbours import Neighbours
from mergeops.apps.targets import Target
from mergeops.contracts.node import body
from mergeops.core.resources import Resource

CRD = "CustomResourceDefinition"
# An environment has one CRD of a name. More candidates than this mean that its clusters cannot be told apart.
MAX_RENDERED = 4


def crds_in(neighbours: Neighbours, group: str, kind: str) -> Iterator[Resource]:
    """Each target is rendered only once the CRDs before it have been taken."""
    catalog = neighbours.catalog
    files = catalog.layout.shared(_CrdFiles).defining(group, kind)
    holders = [each for each in neighbours.targets if files and not files.isdisjoint(catalog.inputs(each))]
    # A chart from elsewhere has no text to search, and is mostly named like its group: `keda` defines `keda.sh`.
    namesakes = [each for each in neighbours.targets if _is_named_after(each, group)]
    for target in (holders or namesakes)[:MAX_RENDERED]:
        yield from (each for each in catalog.rendered(target).resources if defines(each, group, kind))


def defines(crd: Resource, group: str, kind: str) -> bool:
    """One with no schema does not count: it is a patch, or of an API that is long gone."""
    spec = body(crd).at("spec")
    names = crd.kind, spec.at("group").text, spec.at("names", "kind").text
    return names == (CRD, group, kind) and bool(spec.at("versions", 0, "schema"))


def _is_named_after(target: Target, group: str) -> bool:
    return re.sub(r"(-operator)?(-crds?)?$", "", target.app) in group.split(".")[:-1]


class _CrdFiles:
    """The files of one commit that mention a CRD, among its manifests and in its charts."""

    def __init__(self, layout: Layout) -> None:
        tree = layout.tree
        folders = (f"{chart}/{part}".lstrip("/") for chart in layout.charts for part in ("crds", "templates"))
        paths = [
            *layout.data_files,
            *(path for each in folders for path in tree.under(each) if layout.is_readable(path)),
        ]
        tree.preload(paths)
        self._texts = {path: text for path in paths if CRD.encode() in (text := tree.content(path))}
        self.defining = cache(self._defining)

    def _defining(self, group: str, kind: str) -> set[str]:
        wanted = [
            re.compile(rf"""{key}"?: *["']?{re.escape(value)}(?![\w.-])""".encode(errors="replace"))
            for key, value in (("group", group), ("kind", kind))
        ]
        return {path for path, text in self._texts.items() if all(each.search(text) for each in wanted)}
