"""The objects that Flux objects refer to by name, reduced to what a rendering needs. A Secret's values are not kept."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.documents import load_mapping
from mergeops.apps.render.rendered import fingerprint_of
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at, leaves
from mergeops.secrets.in_data import decoded

SOURCE_KINDS = frozenset({"Bucket", "GitRepository", "HelmChart", "HelmRepository", "OCIRepository"})
DATA_KINDS = frozenset({"ConfigMap", "Secret"})
ENCRYPTED = "ENC[AES256_GCM,"


@dataclass(frozen=True)
class Referent:
    kind: str
    name: str
    namespace: str | None
    """None if it is not known."""
    content: str
    """JSON: a source's spec, or the `data` and `hidden` of a ConfigMap or a Secret."""

    @property
    def spec(self) -> Any:
        return json.loads(self.content)

    @property
    def data(self) -> dict[str, str]:
        """The values that may be used and shown."""
        return dict(self.spec["data"])

    @property
    def hidden(self) -> dict[str, dict[str, Any]]:
        """For each secret or encrypted value: its `digest`, and the `paths` that it sets if it is readable YAML."""
        return dict(self.spec["hidden"])

    def may_be_in(self, namespace: str | None) -> bool:
        return not namespace or not self.namespace or namespace == self.namespace


def referents_in(body: dict[str, Any]) -> list[Referent]:
    """What an object can be referred to as. Most are nothing, and an ArtifactGenerator is each of its artifacts."""
    kind, name = body["kind"], str(dig(body, "metadata", "name"))
    namespace = str(dig(body, "metadata", "namespace") or "") or None
    is_flux = ".fluxcd.io/" in body["apiVersion"]
    if kind in SOURCE_KINDS and is_flux:
        return [Referent(kind, name, namespace, _json(body.get("spec") or {}))]
    if kind == "ArtifactGenerator" and is_flux:
        sources = dig(body, "spec", "sources")
        return [
            Referent("ExternalArtifact", str(each.get("name")), namespace, _json({**each, "sources": sources}))
            for _, each in items_at(body, "spec", "artifacts")
            if isinstance(each, dict)
        ]
    if kind in (*DATA_KINDS, "SealedSecret"):
        return [Referent(kind.removeprefix("Sealed"), name, namespace, _json(_entries(body)))]
    return []


def pick(referents: Iterable[Referent], kind: object, name: object, namespace: str | None) -> Referent | None:
    """The first in exactly that namespace. Failing that, one that may be there, if no other could be meant."""
    possible = [each for each in referents if (each.kind, each.name) == (kind, name) and each.may_be_in(namespace)]
    if exact := [each for each in possible if each.namespace == namespace]:
        return exact[0]
    return possible[0] if len({each.content for each in possible}) == 1 else None


def _entries(body: dict[str, Any]) -> dict[str, Any]:
    data = {str(path[-1]): str(value) for path, value in items_at(body, "data")}
    if body["kind"] == "ConfigMap":
        hidden = {key: text for key, text in data.items() if ENCRYPTED in text}
        data = {key: text for key, text in data.items() if key not in hidden}
    else:
        plain = (*items_at(body, "stringData"), *items_at(body, "spec", "encryptedData"))
        hidden = {key: decoded(text) or text for key, text in data.items()}
        hidden |= {str(path[-1]): str(value) for path, value in plain}
        data = {}
    described = {key: {"digest": fingerprint_of(text), "paths": _paths_in(text)} for key, text in hidden.items()}
    return {"data": data, "hidden": described}


def _paths_in(text: str) -> list[list[str | int]] | None:
    """SOPS leaves the keys of a values file readable."""
    with suppress(InputError):
        return [list(path) for path, _ in leaves(load_mapping(text)) if path and path[0] != "sops"]
    return None


def _json(value: object) -> str:
    return json.dumps(value, sort_keys=True)
