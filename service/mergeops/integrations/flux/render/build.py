"""Builds a Flux Kustomization as kustomize-controller does: edit the folder's kustomization, build, substitute."""

import json
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mergeops.apps.documents import load_mapping
from mergeops.apps.inputs import inputs_of
from mergeops.apps.kustomizations import FILE_NAMES, kustomization_in
from mergeops.apps.render.rendered import Gap, Rendered, fingerprint_of, output_documents
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.targets import KustomizeSource
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.flux.render.post_renderers import with_common_metadata
from mergeops.integrations.flux.render.referents import ENCRYPTED
from mergeops.integrations.flux.render.source import FluxSource
from mergeops.integrations.flux.render.substitution import Substitution
from mergeops.integrations.kustomize.render import render_kustomize
from mergeops.remote.fetcher import Fetcher


def render_flux(tree: Tree, source: FluxSource, namespace: str | None, fetcher: Fetcher) -> Rendered:
    """Gives the objects that the Kustomization applies. Its HelmReleases are not yet installed."""
    if source.error:
        return Rendered(error=source.error)
    substitution = source.variables and Substitution(source.variables, namespace)
    read_output = substitution.documents if substitution else output_documents
    try:
        built_from = _with_edited_kustomization(_as_in_artifact(tree, source), source)
    except InputError as error:
        return Rendered(error=str(error))
    rendered = render_kustomize(built_from, KustomizeSource((source.folder,)), namespace, fetcher, read_output)
    if rendered.error:
        rendered.error += _left_out_note(tree, source, rendered.error)
        rendered.gaps += source.gaps
        return rendered

    common = json.loads(source.common_metadata)
    applied = (
        each for each in rendered.resources if (each.group, each.kind) != ("kustomize.config.k8s.io", "Kustomization")
    )
    rendered.resources = [with_common_metadata(each, common) for each in applied]
    rendered.gaps += [*source.gaps, *_encrypted_inputs(tree, source)]
    if substitution:
        rendered.add(substitution.account)
    return rendered


def _as_in_artifact(tree: Tree, source: FluxSource) -> Tree:
    """source-controller packs no symlinks."""
    links = [path for path, file in tree.files.items() if file.is_symlink] if source.artifact.is_git else []
    absent = [*source.left_out, *links]
    return tree.edited(dict.fromkeys(absent)) if absent else tree


def _left_out_note(tree: Tree, source: FluxSource, error: str) -> str:
    if source.left_out:
        return f" ({source.artifact.label} leaves out {', '.join(sorted(source.left_out)[:3])}.)"
    names = (posixpath.basename(path) for path, file in tree.files.items() if file.is_symlink)
    return " (Flux leaves symlinks out.)" if source.artifact.is_git and any(name in error for name in names) else ""


def _with_edited_kustomization(tree: Tree, source: FluxSource) -> Tree:
    def from_folder(path: str) -> str:
        return posixpath.join(".", posixpath.relpath(f"/{path}", f"/{source.folder}"))

    edits = json.loads(source.overrides)
    if "components" in edits:
        edits["components"] = [from_folder(each) for each in edits["components"]]
    path = kustomization_in(tree, source.folder)
    if path and source.resources == (source.folder,):
        if not edits:
            return tree
        try:
            content = load_mapping(tree.text(path))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    else:
        path = posixpath.join(source.folder, FILE_NAMES[0])
        content = {"resources": [from_folder(each) for each in source.resources]}
    text = json.dumps(_edited(content, edits), ensure_ascii=False)
    # What is there may be a symlink, whose mode an edit would keep.
    return tree.edited({path: None}).edited({path: text.encode()})


def _edited(content: dict[str, Any], edits: dict[str, Any]) -> dict[str, Any]:
    """A namespace, a prefix or a suffix replaces the folder's own. Patches and components come after its own."""
    edited = content | edits
    for key in edits.keys() & {"patches", "components"}:
        edited[key] = [*(each for _, each in items_at(content, key)), *edits[key]]
    if "images" in edits:
        edited["images"] = _images([each for _, each in items_at(content, "images")], edits["images"])
    return edited


def _images(own: list[Any], overrides: list[dict[str, Any]]) -> list[Any]:
    """An override is merged into the entry of its name. A tag and a digest each replace the other."""
    images = list(own)
    for override in overrides:
        at = next((at for at, each in enumerate(images) if dig(each, "name") == override.get("name")), None)
        if at is None:
            images.append(override)
            continue
        version = {"newTag", "digest"}
        replaced = version if version & override.keys() else set()
        images[at] = {key: value for key, value in images[at].items() if key not in replaced} | override
    return images


def _encrypted_inputs(tree: Tree, source: FluxSource) -> Iterator[Gap]:
    for path in sorted(inputs_of(tree, source) & tree.files.keys()):
        with suppress(InputError):
            if ENCRYPTED.encode() in tree.content(path):
                reason = (
                    f"{path} is encrypted with SOPS, so its values were not reviewed. Decrypt it and read the change."
                )
                yield Gap(reason, path, fingerprint=fingerprint_of(tree.files[path].blob), is_assumption=True)


RENDERER = Renderer(render_flux)
