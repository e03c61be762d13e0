"""Finds the templates that only wrap a folder of data, such as dashboards, in objects that declare nothing.

They can take most of the time in which Helm renders a chart. To learn which Applications a chart declares, it is
rendered without them. A review of a change to that chart renders all of it.
"""

import re
from dataclasses import replace

from mergeops.apps.catalog.declarations import MAY_DEPLOY
from mergeops.apps.facts import fact
from mergeops.apps.targets import HelmSource, Source, Target
from mergeops.apps.template_actions import ACTION
from mergeops.apps.tree import Tree

KIND = re.compile(rb"^kind:(.*)", re.MULTILINE)
# These neither declare a target nor describe a cluster.
DATA_KINDS = frozenset({b"ConfigMap", b"PrometheusRule", b"GrafanaDashboard"})
# With these, one template can change what another prints.
SIDE_EFFECT = re.compile(rb"(?<![\w.$])(?:define|block|set|unset|m(?:ustM)?erge\w*|tpl)\b")
# Only where a line starts with an action can that action print a document of its own.
FIRST_ACTION = re.compile(rb"^[ \t]*(\{\{.*?\}\}(?:[ \t]*\{\{.*?\}\})*)", re.MULTILINE | re.DOTALL)
SILENT_OR_INDENTED = re.compile(
    rb"\{\{-?\s*(?:(?:if|else|end|range|with)\b|/\*|\$\w+\s*:?=|.*\|\s*n?indent\s+[1-9]\d*\s*-?\}\}$)", re.DOTALL
)


def without_bulk_templates(tree: Tree, target: Target) -> Target:
    def lighter(source: Source) -> Source:
        if isinstance(source, HelmSource) and isinstance(source.chart, str):
            return replace(source, left_out=_bulk_templates(tree, source.chart))
        return source

    return replace(target, sources=tuple(map(lighter, target.sources)))


@fact
def _bulk_templates(tree: Tree, chart: str) -> tuple[str, ...]:
    folder = f"{chart}/templates".lstrip("/")
    paths = tree.under(folder)
    if not (tree.links | tree.unreadable).isdisjoint(paths):
        return ()
    tree.preload(paths)
    texts = {f"templates{path.removeprefix(folder)}": tree.content(path) for path in paths}
    # A template may include another by its path, to take a checksum of it.
    if any(b"BasePath" in text or b"/templates/" in text for text in texts.values()):
        return ()
    return tuple(path for path, text in texts.items() if b".Files.Glob" in text and _only_wraps_data(text))


def _only_wraps_data(text: bytes) -> bool:
    kinds = {each.strip() for each in KIND.findall(text)}
    if not kinds or not kinds <= DATA_KINDS or MAY_DEPLOY.search(text):
        return False
    leading = (action for actions in FIRST_ACTION.findall(text) for action in ACTION.findall(actions))
    return all(map(SILENT_OR_INDENTED.match, leading)) and not any(map(SIDE_EFFECT.search, ACTION.findall(text)))
