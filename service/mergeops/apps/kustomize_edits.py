"""Writes Argo CD's `kustomize` options into a kustomization, as its `kustomize edit` commands do.

They change the folder's own file, so a prefix or an image replaces the one that is there and is not applied after it.
This is done without the program because the result also decides which files are inputs.
"""

import posixpath
import re
from typing import Any

from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at

KEEP = "*"
"""In an image, this keeps the part that the kustomization already sets."""


def edited_kustomization(content: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    edited = content | {key: options[key] for key in ("namePrefix", "nameSuffix", "namespace") if options.get(key)}
    if images := options.get("images"):
        written = [*_entries(edited, "images"), *_entries(edited, "imageTags")]
        edited = {key: value for key, value in edited.items() if key != "imageTags"}
        edited["images"] = _with_images(written, images)
    if replicas := options.get("replicas"):
        edited["replicas"] = _replaced_by_name(_entries(edited, "replicas"), replicas)
    if options.get("commonLabels"):
        edited |= _with_labels(edited, options)
    if annotations := options.get("commonAnnotations"):
        old = edited.get("commonAnnotations")
        edited["commonAnnotations"] = _added(old, annotations, options, "forceCommonAnnotations")
    if patches := options.get("patches"):
        edited["patches"] = [*_entries(edited, "patches"), *patches]
    if components := options.get("components"):
        present = _entries(edited, "components")
        added = dict.fromkeys(map(posixpath.normpath, components))
        edited["components"] = [*present, *(each for each in added if each not in present)]
    return edited


def image_entry(argument: str) -> dict[str, str]:
    """Reads `[name=]image[:tag][@digest]` as `kustomize edit set image` does."""
    name, has_name, reference = argument.rpartition("=")
    reference, _, digest = reference.partition("@")
    image, tag = tagged.groups() if (tagged := re.fullmatch(r"(.*):([^/:]*)", reference)) else (reference, "")
    if not has_name and not tag and not digest:
        raise InputError(f"The image override {argument} has no new name, tag or digest.")
    names = {"name": name, "newName": image} if has_name else {"name": image}
    return {key: value for key, value in (names | {"newTag": tag, "digest": digest}).items() if value}


def _entries(content: dict[str, Any], key: str) -> list[Any]:
    return [each for _, each in items_at(content, key)]


def _with_images(written: list[Any], arguments: list[str]) -> list[Any]:
    entries = []
    for entry in map(image_entry, arguments):
        old = next((each for each in written if dig(each, "name") == entry.get("name")), None)
        filled = {key: dig(old, key) if value == KEEP else value for key, value in entry.items()}
        entries.append({key: value for key, value in filled.items() if value})
    return _replaced_by_name(written, entries)


def _replaced_by_name(written: list[Any], entries: list[Any]) -> list[Any]:
    """Kustomize sorts the result, which matters where one entry renames an image to the name of another."""
    by_name = {str(dig(each, "name")): each for each in (*reversed(written), *entries)}
    return [by_name[name] for name in sorted(by_name)]


def _with_labels(content: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    labels, in_templates = options["commonLabels"], bool(options.get("labelIncludeTemplates"))
    if not options.get("labelWithoutSelector"):
        if in_templates:
            raise InputError("Kustomize takes `labelIncludeTemplates` only together with `labelWithoutSelector`.")
        return {"commonLabels": _added(content.get("commonLabels"), labels, options, "forceCommonLabels")}
    entries = _entries(content, "labels")
    alike = [
        position
        for position, each in enumerate(entries)
        if not dig(each, "includeSelectors") and bool(dig(each, "includeTemplates")) == in_templates
    ]
    if not alike:
        return {"labels": [*entries, {"pairs": _added({}, labels, options, ""), "includeTemplates": in_templates}]}
    for key, value in labels.items():
        home = next((position for position in alike if key in (dig(entries[position], "pairs") or {})), alike[0])
        pairs = _added(dig(entries[home], "pairs"), {key: value}, options, "forceCommonLabels")
        entries[home] = {**entries[home], "pairs": pairs}
    return {"labels": entries}


def _added(written: Any, pairs: dict[str, str], options: dict[str, Any], force: str) -> dict[str, Any]:
    old = written if isinstance(written, dict) else {}
    if (clashing := sorted(old.keys() & pairs.keys())) and not options.get(force):
        raise InputError(f"The kustomization already sets {clashing[0]}. To replace it, set `{force}: true`.")
    return old | {key: re.sub(r'^"(.*)"$', r"\1", value) for key, value in pairs.items()}
