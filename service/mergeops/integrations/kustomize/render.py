"""Builds a kustomization. Kustomize is given only files that were checked, and never a plugin."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from mergeops.apps.inputs import wrapping_kustomization
from mergeops.apps.kustomizations import INCLUDES, PLUGINS, REMOTE, Closure, kustomization_in
from mergeops.apps.render import sandbox
from mergeops.apps.render.remote_bases import fetched_closure
from mergeops.apps.render.rendered import Gap, Rendered, as_resources, missing_header, output_documents
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.targets import KustomizeSource
from mergeops.apps.tree import MOUNTS, Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import items_at
from mergeops.integrations.helm.render.releases import render_helm
from mergeops.integrations.kustomize.overrides import overrides_of_missing_bases
from mergeops.integrations.kustomize.partial import ABSENT_OBJECT, without_unknown_objects, without_what_needs_it
from mergeops.remote.fetcher import Fetcher

INFLATED = ".mergeops-charts.yaml"
HELM_KEYS = ("helmcharts", "helmglobals", "helmchartinflationgenerator")
# Kustomize tells how it got to each folder before it tells what is wrong there.
PREAMBLE = re.compile(r"^kustomize: .*recursed accumulation of path (?='[^']*': (?!.*recursed accumulation))")
# It quotes all of a generator's literals, or a whole patch, and either may be a Secret's.
QUOTED_LITERALS = re.compile(r"literal sources \[.*", re.DOTALL)
QUOTED_PATCH = re.compile(r" with config: `.*`(?=: )|(?<=JSON patch) from \[.*", re.DOTALL)
MAX_PARTIAL_BUILDS = 20


def render_kustomize(
    tree: Tree,
    source: KustomizeSource,
    namespace: str | None,
    fetcher: Fetcher,
    read_output: Callable[[str], list[Any]] = output_documents,
) -> Rendered:
    """`read_output` is for a controller that changes the text that Kustomize prints."""
    fetched = fetched_closure(tree, source, fetcher)
    tree, closure = fetched.tree, fetched.closure
    if closure.problems:
        return Rendered(error=_named(tree, closure.problems[0]), fetched=fetched.fetched)
    rendered = Rendered(gaps=[*fetched.gaps, *_gaps(closure)], fetched=fetched.fetched)
    if fetched.gaps:
        top = wrapping_kustomization(source)
        rendered.settings.append(lambda: overrides_of_missing_bases(fetched, top, rendered.resources))
    try:
        charts = {path: _chart_objects(tree, source, closure, path, fetcher, rendered) for path in closure.charts}
        documents = read_output(_built(tree, source, closure, charts, is_partial=bool(rendered.omissions)))
        rendered.resources += as_resources(documents, namespace)
        if problem := missing_header(documents):
            rendered.error = f"In Kustomize's output, {problem}"
    except sandbox.MissingProgramError as error:
        rendered.gaps.append(Gap(f"Not rendered: {error}"))
    except InputError as error:
        message = _named(tree, _readable(str(error)))
        if rendered.omissions and ABSENT_OBJECT.search(message):
            first = rendered.omissions[0]
            reason = f"It does not build without the part that is missing ({message}). {first.reason}"
            return Rendered(gaps=[Gap(reason, cause=first.cause, remote=first.remote)], settings=rendered.settings)
        rendered.error = message
    rendered.error = rendered.error and _named(tree, rendered.error)
    return rendered


def _built(
    tree: Tree, source: KustomizeSource, closure: Closure, charts: dict[str, list[dict[str, Any]]], *, is_partial: bool
) -> str:
    """What Kustomize prints. A partial build leaves out whatever needs an object that it lacks."""
    tree.preload(closure.files.values())
    files = {f"repo/{at}": tree.content(path) for at, path in closure.files.items() if path in tree.files}
    wrapper = _localised(tree, "", wrapping_kustomization(source))
    wrapper |= {key: [f"../repo/{each}" for each in wrapper[key]] for key in INCLUDES if key in wrapper}
    files["top/kustomization.yaml"] = _json(wrapper).encode()
    retries = MAX_PARTIAL_BUILDS if is_partial else 0
    while True:
        for path in closure.kustomizations:
            files |= _prepared(tree, closure, path, charts.get(path, []))
        try:
            return sandbox.run(["kustomize", "build", _root(tree, source), *_load_restrictor(closure)], files)
        except sandbox.RenderError as error:
            if not retries or not (smaller := without_what_needs_it(tree, closure, str(error))):
                raise
            if retries == MAX_PARTIAL_BUILDS:
                smaller = without_unknown_objects(tree, smaller, [each for group in charts.values() for each in group])
            closure, retries = smaller, retries - 1


def _named(tree: Tree, message: str) -> str:
    """Without the reserved folders in which fetched files lie."""
    return re.sub(rf"{re.escape(MOUNTS)}/\w+/", "", tree.with_mount_names(message))


def _gaps(closure: Closure) -> Iterator[Gap]:
    for path, kind in closure.plugins:
        yield Gap(f"{kind} is a plugin, and plugins are never run. Check its output yourself, or commit it.", path)
    for path, content in closure.kustomizations.items():
        if any(key.lower() in HELM_KEYS and key not in ("helmCharts", "helmGlobals") for key in content):
            yield Gap("Only charts under `helmCharts` are rendered. Run `kustomize edit fix` to move them there.", path)


def _root(tree: Tree, source: KustomizeSource) -> str:
    """A folder is built without a wrapper where it can be, since `buildMetadata` counts only in the outermost."""
    if source.overrides == "{}" and len(source.resources) == 1:
        folder = tree.resolve(source.resources[0])
        if kustomization_in(tree, folder):
            return posixpath.join("repo", folder)
    return "top"


def _readable(message: str) -> str:
    message = re.sub(r"(\.\./)?(?<![\w-])repo/", "", message)
    message = QUOTED_LITERALS.sub("each literal must be key=value", QUOTED_PATCH.sub("", message))
    message = re.sub(r" ?&\{0x[0-9a-f]+[^}]*\}", "", message)  # A Go pointer differs in every run.
    return PREAMBLE.sub("kustomize: ", message)


def _chart_objects(
    tree: Tree, source: KustomizeSource, closure: Closure, path: str, fetcher: Fetcher, into: Rendered
) -> list[dict[str, Any]]:
    """Renders one kustomization's charts. All but their objects goes straight into the result."""
    objects, options = [], json.loads(source.edits)
    for chart, namespace in closure.charts.get(path, ()):
        # Argo CD passes its versions as flags, which win over the kustomization's.
        kube_version = options.get("kubeVersion") or chart.kube_version
        api_versions = tuple(options.get("apiVersions") or chart.api_versions)
        with_versions = replace(chart, kube_version=kube_version, api_versions=api_versions)
        release = render_helm(tree, with_versions, namespace, fetcher)
        objects += [each.body for each in release.resources if each.family == "kubernetes"]
        release.resources = [each for each in release.resources if each.family != "kubernetes"]
        release.gaps = [replace(gap, path=gap.path or path) for gap in release.gaps]
        into.add(release)
    return objects


def _prepared(tree: Tree, closure: Closure, path: str, objects: list[dict[str, Any]]) -> dict[str, bytes]:
    """Writes the kustomization out again, so that Kustomize sees exactly what was checked."""
    folder = posixpath.dirname(path)
    prepared = _localised(tree, folder, closure.kustomizations[path])
    for key in [key for key in prepared if key.lower() in PLUGINS]:
        prepared[key] = [each for _, each in items_at(prepared, key) if (path, str(each)) not in closure.withheld]
    files = {}
    if objects:
        prepared["resources"] = [*prepared.get("resources", []), INFLATED]
        files[posixpath.join("repo", folder, INFLATED)] = "\n---\n".join(map(_json, objects)).encode()
    # Kustomize refuses one that has become empty.
    return files | {f"repo/{path}": _json({"resources": [], **prepared}).encode()}


def _localised(tree: Tree, folder: str, content: dict[str, Any]) -> dict[str, Any]:
    """Without charts, and with symlinked folders replaced by their targets."""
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


RENDERER = Renderer(render_kustomize)
