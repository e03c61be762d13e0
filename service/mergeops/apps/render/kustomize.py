"""Builds a kustomization. Kustomize is given only local files that were checked, and never a plugin."""

import json
import posixpath
import re
from collections.abc import Callable, Collection
from typing import Any

from mergeops.apps.inputs import wrapping_kustomization
from mergeops.apps.kustomizations import INCLUDES, PLUGINS, REMOTE, Closure, closure_of, inflated_charts
from mergeops.apps.render import sandbox
from mergeops.apps.render.helm import render_helm
from mergeops.apps.render.rendered import Gap, Rendered, as_resources, output_documents
from mergeops.apps.resources import items_at
from mergeops.apps.targets import KustomizeSource
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError

INFLATED = ".mergeops-charts.yaml"
HELM_KEYS = ("helmcharts", "helmglobals", "helmchartinflationgenerator")
# Kustomize tells how it got to each folder before it tells what is wrong there.
PREAMBLE = re.compile(r"^kustomize: .*recursed accumulation of path (?='[^']*': (?!.*recursed accumulation))")
# It quotes all of a generator's literals, or a whole patch, and either may be a Secret's.
QUOTED_LITERALS = re.compile(r"literal sources \[.*", re.DOTALL)
QUOTED_PATCH = re.compile(r" with config: `.*`(?=: )|(?<=JSON patch) from \[.*", re.DOTALL)


def render_kustomize(
    tree: Tree,
    source: KustomizeSource,
    namespace: str | None,
    hosts: Collection[str],
    read_output: Callable[[str], list[Any]] = output_documents,
) -> Rendered:
    """`read_output` is for a controller that changes the text that Kustomize prints."""
    wrapper = wrapping_kustomization(source)
    closure = closure_of(tree, wrapper)
    if closure.problems:
        is_plugin = "plugins are never run" in closure.problems[0]
        return Rendered(gaps=[Gap(closure.problems[0])]) if is_plugin else Rendered(error=closure.problems[0])
    rendered = Rendered(
        gaps=[Gap(f"{address} is remote, and was not fetched.", path) for path, address in closure.remote]
    )
    try:
        tree.preload(closure.files.values())
        files = {f"repo/{at}": tree.content(path) for at, path in closure.files.items() if path in tree.files}
        for path, content in closure.kustomizations.items():
            files |= _prepared(tree, path, content, hosts, rendered)
        wrapper = _localised(tree, "", wrapper)
        wrapper |= {key: [f"../repo/{each}" for each in wrapper[key]] for key in INCLUDES if key in wrapper}
        files["top/kustomization.yaml"] = _json(wrapper).encode()
        output = sandbox.run(["kustomize", "build", "top", *_load_restrictor(closure)], files)
        rendered.resources += as_resources(read_output(output), namespace)
    except sandbox.MissingProgramError as error:
        rendered.gaps.append(Gap(f"Not rendered: {error}"))
    except InputError as error:
        rendered.error = _readable(str(error))
    return rendered


def _readable(message: str) -> str:
    message = re.sub(r"(\.\./)?(?<![\w-])repo/", "", message)
    message = QUOTED_LITERALS.sub("each literal must be key=value", QUOTED_PATCH.sub("", message))
    return PREAMBLE.sub("kustomize: ", message)


def _prepared(
    tree: Tree, path: str, content: dict[str, Any], hosts: Collection[str], into: Rendered
) -> dict[str, bytes]:
    """Writes the kustomization out again, so that Kustomize sees exactly what was checked."""
    folder = posixpath.dirname(path)
    prepared, objects = _localised(tree, folder, content), []
    for chart, namespace in inflated_charts(tree, folder, content):
        release = render_helm(tree, chart, namespace, hosts)
        objects += [each.body for each in release.resources if each.family == "kubernetes"]
        release.resources = [each for each in release.resources if each.family != "kubernetes"]
        release.gaps = [Gap(gap.reason, gap.path or path, gap.release) for gap in release.gaps]
        into.add(release)
    files = {}
    if objects:
        prepared["resources"] = [*prepared.get("resources", []), INFLATED]
        files[posixpath.join("repo", folder, INFLATED)] = "\n---\n".join(map(_json, objects)).encode()
    # Kustomize refuses one that has become empty.
    return files | {f"repo/{path}": _json({"resources": [], **prepared}).encode()}


def _localised(tree: Tree, folder: str, content: dict[str, Any]) -> dict[str, Any]:
    """Without charts and remote includes, and with symlinked folders replaced by their targets."""
    local = {key: value for key, value in content.items() if key.lower() not in HELM_KEYS}
    for key in [key for key in local if key.lower() in INCLUDES]:
        entries = [str(each) for _, each in items_at(local, key) if each and not REMOTE.match(str(each))]
        real = (tree.resolve(posixpath.join(folder, each)) for each in entries)
        local[key] = [
            posixpath.relpath(f"/{path}", f"/{folder}") if path in tree.folders else posixpath.normpath(entry)
            for entry, path in zip(entries, real, strict=True)
        ]
    return local


def _load_restrictor(closure: Closure) -> list[str]:
    """Flux, and many Argo CD servers, let a kustomization read files above its folder. Those are all checked,
    but for the files that a built-in plugin's configuration may name."""
    has_plugins = any(key.lower() in PLUGINS for each in closure.kustomizations.values() for key in each)
    return [] if has_plugins else ["--load-restrictor=LoadRestrictionsNone"]


def _json(value: object) -> str:
    """YAML parsers reject the pair of escapes by which JSON spells an emoji."""
    return json.dumps(value, ensure_ascii=False)
