"""Tanka's `helmTemplate`, for a chart in the repository or one that a `chartfile.yaml` would download."""

import json
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from mergeops.apps.charts import metadata, release_inputs
from mergeops.apps.render import sandbox
from mergeops.apps.render.rendered import output_documents
from mergeops.apps.targets import HelmSource, RemoteChart
from mergeops.apps.tree import Tree, ancestors
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at

CHARTFILE = "chartfile.yaml"
QUOTED_PATH = re.compile(rb"""['"]([\w./-]+)['"]""")
NAME_FORMAT = '{{ print .kind "_" .metadata.name | snakecase }}'
NAMING = """\
keys:
{{- range .Files.Get "objects.json" | mustFromJson }}
- {{ include "names/templates/_format.tpl" . | quote }}
{{- end }}
"""


def chart_inputs(tree: Tree, programs: Iterable[str]) -> set[str]:
    """The files of the charts whose paths the programs spell out, and the chartfiles above the programs."""
    inputs = set()
    for path in programs:
        with suppress(InputError):
            if b"helm" in (content := tree.content(path)).lower():
                inputs |= _chartfiles_above(tree, path)
                written = {each.decode() for each in QUOTED_PATH.findall(content)}
                folders = {posixpath.normpath(posixpath.join(posixpath.dirname(path), each)) for each in written}
                charts = (each for each in folders if f"{each}/Chart.yaml" in tree.files)
                inputs.update(*(release_inputs(tree, HelmSource(each, "")) for each in charts))
    return inputs


def _chartfiles_above(tree: Tree, path: str) -> set[str]:
    return {each for folder in ancestors(path) if (each := posixpath.join(folder, CHARTFILE)) in tree.files}


def release_of(tree: Tree, name: str, written: str, options: Any) -> HelmSource:
    """A chart's path starts at the file that `calledFrom` names."""
    if not (caller := _option(options, "calledFrom")):
        raise InputError(f"`helmTemplate` has no `calledFrom`, which Tanka needs to find {written}.")
    folder = tree.joined(posixpath.dirname(str(caller)), written)
    switches = {
        "--include-crds": _option(options, "includeCrds") is not False,
        "--skip-tests": _option(options, "skipTests"),
        "--no-hooks": _option(options, "noHooks"),
    }
    return HelmSource(
        folder if f"{folder}/Chart.yaml" in tree.files else _required_chart(tree, folder),
        name,
        inline_values=json.dumps(_option(options, "values") or {}, ensure_ascii=False),
        release_namespace=_option(options, "namespace") or "default",
        kube_version=_option(options, "kubeVersion") or "",
        api_versions=tuple(_option(options, "apiVersions") or ()),
        flags=tuple(flag for flag, is_on in switches.items() if is_on),
        sees_cluster=False,
    )


def _option(options: Any, name: str) -> Any:
    """Go reads the keys of JSON in any case."""
    return next((value for (key,), value in items_at(options) if str(key).lower() == name.lower()), None)


def _required_chart(tree: Tree, folder: str) -> RemoteChart:
    """The chart that `tk tool charts vendor` would put in a folder."""
    for path in sorted(_chartfiles_above(tree, folder), reverse=True):
        chartfile = metadata(tree, path)
        addresses = {dig(each, "name"): str(dig(each, "url")) for _, each in items_at(chartfile, "repositories")}
        charts = posixpath.join(posixpath.dirname(path), str(chartfile.get("directory") or "charts"))
        for _, each in items_at(chartfile, "requires"):
            repository, _, name = str(dig(each, "chart")).partition("/")
            if posixpath.normpath(posixpath.join(charts, str(dig(each, "directory") or name))) == folder:
                return RemoteChart(addresses.get(repository, ""), name, str(dig(each, "version") or ""))
    return RemoteChart("", posixpath.basename(folder))


def by_key(objects: list[dict[str, Any]], options: Any) -> dict[str, Any]:
    """As `helmTemplate` returns them. The format of the keys is a Go template, which Helm can run."""
    if not objects:
        return {}
    heads = [{key: each.get(key) for key in ("apiVersion", "kind", "metadata")} for each in objects]
    chart = {
        "Chart.yaml": "{apiVersion: v2, name: names, version: 1.0.0}",
        "objects.json": json.dumps(heads),
        "templates/_format.tpl": str(_option(options, "nameFormat") or NAME_FORMAT),
        "templates/keys.yaml": NAMING,
    }
    output = sandbox.run(
        ["helm", "template", "./names"], {f"names/{path}": text.encode() for path, text in chart.items()}
    )
    keyed = dict(zip(output_documents(output)[0]["keys"], objects, strict=True))
    if len(keyed) < len(objects):
        raise InputError("`helmTemplate` gives two objects the same key. Put their namespace in its `nameFormat`.")
    return keyed
