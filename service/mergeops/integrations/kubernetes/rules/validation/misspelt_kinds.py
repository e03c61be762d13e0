"""Finds a custom kind or API that is one slip away from one that the repository uses. No CRD is needed for that."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mergeops.apps.catalog.layout import Layout
from mergeops.contracts.context import Context
from mergeops.contracts.node import body
from mergeops.contracts.rule import Violation, warning
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.schemas.in_git import CRD
from mergeops.integrations.kubernetes.schemas.near_names import is_slip

DOCUMENT_START = re.compile(rb"^---", re.MULTILINE)
HEADER = [re.compile(rb"""^%b: *["']?([\w./-]+)""" % key, re.MULTILINE) for key in (b"apiVersion", b"kind")]
USUAL_VERSION = r"v[0-9]+((alpha|beta)[0-9]+)?"


def misspelt_custom_kind(resource: Resource, context: Context) -> Iterator[Violation]:
    """The change must bring the spelling in. The other one must outlive it, or else the change may be the cure."""
    own = body(resource).at("apiVersion").text, resource.kind
    if context.before and body(context.before).at("apiVersion").text == own[0]:
        return
    known = _used_in(context) - {own}
    defined = set(_defined_in(context))
    if own in defined or (context.without_change and own in _used_in(context.earlier)):
        return
    for api_version, kind in sorted(known | defined):
        if api_version == own[0] and is_slip(resource.kind, kind):
            yield _violation(resource, "kind", kind)
        elif kind == resource.kind and _is_misspelt_api(own[0], api_version):
            yield _violation(resource, "apiVersion", api_version)
        else:
            continue
        return


def _is_misspelt_api(typed: str, used: str) -> bool:
    """`v1beta2` is one slip away from `v1beta1`, but is as likely to be right."""
    (group, _, version), (used_group, _, used_version) = typed.rpartition("/"), used.rpartition("/")
    if group != used_group:
        return not group or is_slip(group, used_group)
    return not re.fullmatch(USUAL_VERSION, version) and is_slip(version, used_version)


def _violation(resource: Resource, field: str, meant: str) -> Violation:
    typed = body(resource).at(field).text
    message = f"`{typed}` looks like a misspelling of `{meant}`. If so, {resource.label} cannot be applied."
    return replace(warning("api/unknown-kind", (field,), message, "high"), fix=meant)


def _defined_in(context: Context) -> Iterator[tuple[str, str]]:
    for spec in (body(each).at("spec") for each in context.objects if each.kind == CRD):
        for version in spec.at("versions"):
            yield f"{spec.at('group').text}/{version.at('name').text}", spec.at("names", "kind").text


def _used_in(context: Context) -> set[tuple[str, str]]:
    """The `apiVersion` and kind of every object in the target, and of those written in the repository's manifests."""
    written = context.neighbours.catalog.layout.shared(_written_in) if context.neighbours else set()
    rendered = {(body(each).at("apiVersion").text, each.kind) for each in context.objects}
    return {each for each in written | rendered if "." in each[0]}


def _written_in(layout: Layout) -> set[tuple[str, str]]:
    documents = (each for path in layout.manifests for each in DOCUMENT_START.split(layout.tree.content(path)))
    headers = ([pattern.search(document) for pattern in HEADER] for document in documents)
    return {(api_version[1].decode(), kind[1].decode()) for api_version, kind in headers if api_version and kind}
