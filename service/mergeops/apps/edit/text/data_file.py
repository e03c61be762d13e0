"""A YAML, JSON, HCL or Jsonnet file. Every edit is read back, and refused unless it did just what was asked."""

import codecs
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.documents import load
from mergeops.apps.edit.text.data import as_parsed, differences, has, opened, read
from mergeops.apps.edit.text.hcl_editor import HclFile
from mergeops.apps.edit.text.jsonnet_literals import JSONNET_SUFFIXES, JsonnetLiterals
from mergeops.apps.edit.text.object_editor import ObjectFile
from mergeops.apps.edit.text.removal import REMOVED
from mergeops.apps.edit.text.yaml_editor import set_in_yaml
from mergeops.apps.fields import spell
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig
from mergeops.repo.snapshot import is_binary


@dataclass(frozen=True)
class DataFile:
    path: str
    content: bytes

    @cached_property
    def documents(self) -> tuple[Any, ...]:
        if is_binary(self.content):
            raise InputError(f"{self.path} is not a text file. It may be encrypted.")
        try:
            text = self._body.decode()
            return (self._objects.value(),) if self._objects else load(text)
        except UnicodeDecodeError:
            raise InputError(f"{self.path} is not UTF-8 text.") from None
        except InputError as error:
            raise InputError(f"{self.path} cannot be read as YAML, JSON or tfvars: {error}") from error

    def with_value(self, document: int, path: FieldPath, value: Any) -> "DataFile":
        edited = self._edited(document, path, value)
        if edited and edited._holds(document, path, value) and self._only_aliases_followed(edited, document, path):
            return edited
        raise InputError(f"{spell(path)} cannot be set to that in {self.path} without disturbing the rest of the file.")

    def without(self, document: int, path: FieldPath) -> "DataFile":
        holder = opened(read(self.documents[document], path[:-1]))
        rest = holder.copy()
        del rest[path[-1]]
        edited = None if self.path.endswith(JSONNET_SUFFIXES) else self._edited(document, path, REMOVED)
        if edited and not self.also_changed(edited, document, path[:-1]):
            left = opened(read(list(edited.documents), (document, *path[:-1])))
            if not list(differences(left, rest)):
                return edited
        raise InputError(f"{spell(path)} cannot be removed from {self.path} without disturbing the rest of the file.")

    def _edited(self, document: int, path: FieldPath, value: Any) -> "DataFile | None":
        """None if the result cannot be written, or read back."""
        if any(dig(each, "sops", "mac") for each in self.documents):
            raise InputError(f"{self.path} is encrypted with SOPS, and an edit would break its checksum.")
        with suppress(InputError, UnicodeEncodeError):
            edited = DataFile(self.path, self.content.removesuffix(self._body) + self._set(document, path, value))
            return edited if edited.documents else None
        return None

    def also_changed(self, edited: "DataFile", document: int, path: FieldPath) -> list[FieldPath]:
        """What else differs. Each path begins with its document's index."""
        asked = (document, *path)
        changed = differences(list(self.documents), list(edited.documents))
        return [each for each in changed if each[: len(asked)] != asked[: len(each)]]

    @property
    def _body(self) -> bytes:
        return self.content.removeprefix(codecs.BOM_UTF8)

    @property
    def _objects(self) -> ObjectFile | JsonnetLiterals | None:
        if self.path.endswith(JSONNET_SUFFIXES):
            return JsonnetLiterals(self._body)
        if self.path.endswith(".hcl"):
            return HclFile(self._body)
        is_json = self.path.lower().endswith(".json")
        return ObjectFile(self._body, is_json) if is_json or self.path.lower().endswith(".tfvars") else None

    def _set(self, document: int, path: FieldPath, value: Any) -> bytes:
        if self._objects:
            return self._objects.with_value(path, value)
        return set_in_yaml(self._body.decode(), document, path, value).encode()

    def _holds(self, document: int, path: FieldPath, value: Any) -> bool:
        data, asked = list(self.documents), (document, *path)
        return has(data, asked) and not any(True for _ in differences(read(data, asked), as_parsed(value)))

    def _only_aliases_followed(self, edited: "DataFile", document: int, path: FieldPath) -> bool:
        """An alias of what was edited changes to the same thing, and nothing else may change."""
        data = list(edited.documents)
        along = [read(data, (document, *path[:depth])) for depth in range(len(path) + 1)]
        others = self.also_changed(edited, document, path)
        return all(each[0] == document and any(read(data, each) is value for value in along) for each in others)
