"""A release's values, in the layers in which Helmfile gives them to Helm."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

from mergeops.apps.documents import YamlError, load_mapping, overlay
from mergeops.apps.render.rendered import fingerprint_of
from mergeops.core.errors import InputError
from mergeops.integrations.helmfile.state.environment import with_secret_references_replaced
from mergeops.integrations.helmfile.state.files import IgnoredFileError, RemoteFileError
from mergeops.integrations.helmfile.state.merging import as_values
from mergeops.integrations.helmfile.state.releases import Release
from mergeops.integrations.helmfile.templates.evaluator import each_of
from mergeops.integrations.helmfile.templates.stand_ins import shown, with_secrets_as_stand_ins
from mergeops.integrations.helmfile.templates.unknowns import Unknown, UnknownError


class Layer(NamedTuple):
    values: dict[str, Any]
    plain_file: str | None = None
    """Set if Helm can read the file just as it is."""
    unseen: str | None = None
    """Set if its values could not be had."""


@dataclass(frozen=True)
class Values:
    """Plain files stay files where their order allows, so that the rules and edits for values files apply to them."""

    files_below: list[str]
    inline: dict[str, Any]
    files_above: list[str]
    merged: dict[str, Any]
    unseen: tuple[str, ...]


def values_of(release: Release) -> Values:
    entries = [*(release.fields.get("valuesTemplate") or ()), *(release.fields.get("values") or ())]
    layers = [layer for found in each_of(entries, lambda entry: _layers(release, entry)) for layer in found]
    layers += [layer for entry in release.fields.get("secrets") or () for layer in _secret_layers(release, entry)]
    unseen = tuple(each.unseen for each in layers if each.unseen)

    evaluated = [at for at, each in enumerate(layers) if not each.plain_file]
    start, end = (evaluated[0], evaluated[-1] + 1) if evaluated else (len(layers), len(layers))
    if overlay(_merged(layers[:start]), _merged(layers[start:end])) != _merged(layers[:end]):
        start = 0  # One layer clears a mapping that a later one fills again.
    below, above = ([str(each.plain_file) for each in part] for part in (layers[:start], layers[end:]))
    return Values(below, _merged(layers[start:end]), above, _merged(layers), unseen)


def as_json(values: Any) -> str:
    return shown(json.dumps(values, ensure_ascii=False, indent=1))


def paths_of(release: Release, written: str) -> list[str]:
    """At most one, or none if a missing file is allowed."""
    paths = release.files.matching(written, _missing_file_handler(release))
    if len(paths) > 1:
        raise InputError(f"{written} matches several files, and Helmfile takes only one here.")
    return paths


def parameters_of(release: Release) -> Iterator[tuple[str, str, str]]:
    """Helm's `--set`, `--set-string` and `--set-file`, each with a key and a value."""
    for field, flag in (("setTemplate", "--set"), ("set", "--set"), ("setString", "--set-string")):
        for entry in release.fields.get(field) or ():
            key = _escaped(entry["name"])
            if entry.get("value"):
                yield flag, key, _escaped(entry["value"])
            elif entry.get("file"):
                yield "--set-file", key, release.files.matching(entry["file"])[0]
            elif entry.get("values"):
                yield flag, key, "{" + ",".join(map(_escaped, entry["values"])) + "}"


def _escaped(text: str) -> str:
    return re.sub(r"([{},])", r"\\\1", shown(with_secrets_as_stand_ins(str(text))))


def _merged(layers: list[Layer]) -> dict[str, Any]:
    return reduce(overlay, (each.values for each in layers), {})


def _layers(release: Release, entry: Any) -> list[Layer]:
    if not isinstance(entry, str):
        return [Layer(dict(with_secret_references_replaced(as_values(entry))))]
    try:
        return [_file_layer(release, path) for path in paths_of(release, release.text("valuesPathPrefix") + entry)]
    except (RemoteFileError, IgnoredFileError) as error:
        return [Layer({}, unseen=error.address)]


def _file_layer(release: Release, path: str) -> Layer:
    files = release.files
    try:
        text = files.evaluated(path, release.template_data)
        try:
            values, is_whole = _as_helm_reads(text)
        except InputError as error:
            raise files.trail.error(f"{path}: {error}") from error
    except UnknownError as error:
        if not files.trail.unknowns:
            raise
        # The other layers still show most of the release.
        subject = next(reversed(files.trail.unknowns)).subject
        files.trail.add(Unknown(subject, path, fingerprint_of(files.text(path), release.template_data, str(error))))
        return Layer({}, unseen=f"what {path} makes of {subject}")
    replaced = with_secret_references_replaced(values) if "ref+" in text else values
    return Layer(replaced, path if is_whole and replaced == values and not path.endswith(".gotmpl") else None)


def _as_helm_reads(text: str) -> tuple[dict[str, Any], bool]:
    """Also tells whether that is all of the text. Helm stops at a line that is less indented than the first."""
    try:
        return load_mapping(text), True
    except YamlError as error:
        if "expected <document start>" not in str(error):
            raise
        return load_mapping("\n".join(text.split("\n")[: error.line - 1])), False


def _secret_layers(release: Release, entry: Any) -> list[Layer]:
    if not isinstance(entry, str):
        return [Layer({}, unseen="the secrets that are written into the helmfile")]
    return list(map(Layer, release.files.secrets(entry, _missing_file_handler(release))))


def _missing_file_handler(release: Release) -> Any:
    return release.fields.get("missingFileHandler") or release.state.fields.get("missingFileHandler")
