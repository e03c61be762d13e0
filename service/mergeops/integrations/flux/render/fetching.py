"""Builds a Kustomization whose files lie in another repository, at another revision or in a registry."""

import json
from dataclasses import replace

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.inputs import inputs_of
from mergeops.apps.render.remote_files import RemoteFiles
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.renderer import Renderer, render_fetching
from mergeops.apps.tree import Tree, from_root
from mergeops.integrations.flux.render.fetched_artifacts import fetched_artifact
from mergeops.integrations.flux.render.folders import folder_source
from mergeops.integrations.flux.render.source import FetchedFluxSource
from mergeops.remote.fetcher import Fetcher


def render_fetched(tree: Tree, source: FetchedFluxSource, namespace: str | None, fetcher: Fetcher) -> Rendered:
    """Raises UnfetchedError if its files cannot be had."""
    spec, remote = json.loads(source.spec), RemoteFiles(fetcher)
    path = from_root(spec.get("path"))
    files, artifact = fetched_artifact(tree, source.artifact, path, remote, source.inputs)
    if built := folder_source(files, Declaration({"spec": spec}, "", frozenset()), artifact):
        left_out = (each for each in inputs_of(files, built) if each in files.files and not built.artifact.holds(each))
        built = replace(built, left_out=frozenset(left_out), variables=source.variables, gaps=source.gaps)
        rendered = render_fetching(files, built, namespace, fetcher)
    else:
        rendered = Rendered(error=f"There is no folder {path}.")
    rendered.fetched |= remote.fetched
    if rendered.error and files.origin:
        rendered.error = f"In {files.origin.name}: {rendered.error}"
    return rendered


RENDERER = Renderer(render_fetched)
