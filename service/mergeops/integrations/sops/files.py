"""Reads the values and the metadata of a SOPS file in YAML, JSON or dotenv."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import re2

from mergeops.apps.documents import TextNode, parse
from mergeops.apps.fields import spell
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig

CIPHERTEXT = re.compile(r"ENC\[AES256_GCM,data:(?P<data>[^,\]]*)(?:,iv:[^,]*,tag:[^,]*)?(?:,type:(?P<type>\w+))?\]")
DOTENV_LINE = re.compile(r"([^#=\s:][^=:]*)=(.*)")
DOTENV_STEP = re.compile(r"__(?:map|list)_")
# The field that names a recipient, for age, PGP, AWS, GCP, Azure, Vault and Huawei.
RECIPIENT_FIELDS = ("recipient", "fp", "arn", "resource_id", "name", "key_name", "key_id")


class Value(NamedTuple):
    path: FieldPath
    text: str
    line: int

    @property
    def is_encrypted(self) -> bool:
        return bool(CIPHERTEXT.fullmatch(self.text))

    @property
    def size(self) -> int:
        """Of the value in the clear, in bytes. The cipher keeps that."""
        found = CIPHERTEXT.fullmatch(self.text)
        return len(found["data"].rstrip("=")) * 3 // 4 if found else len(self.text.encode())

    @property
    def keys(self) -> tuple[str, ...]:
        """SOPS binds a ciphertext to these, but not to a position in a list."""
        return tuple(step for step in self.path if isinstance(step, str))


@dataclass(frozen=True)
class Document:
    name: str
    """What tells it from the file's other documents."""
    values: list[Value]
    metadata: list[Value]
    """What is under `sops`."""

    def setting(self, name: str) -> str:
        return next((each.text for each in self.metadata if each.path == (name,)), "")

    @property
    def recipients(self) -> list[Value]:
        return [each for each in self.metadata if each.path[-1] in RECIPIENT_FIELDS]

    @property
    def in_mac(self) -> list[str]:
        """The values that its checksum covers, in their order."""
        only_encrypted = self.setting("mac_only_encrypted") == "True"
        return [each.text for each in self.values if each.text and (each.is_encrypted or not only_encrypted)]

    def must_encrypt(self, value: Value) -> bool:
        """By the rule that the file itself records. One that goes by comments is not followed."""
        if not self.setting("mac") or any(each.keys[-1].endswith("comment_regex") for each in self.metadata):
            return False
        if pattern := self.setting("encrypted_regex"):
            return _matches(pattern, value.keys)
        if pattern := self.setting("unencrypted_regex"):
            return not _matches(pattern, value.keys)
        if suffix := self.setting("encrypted_suffix"):
            return any(key.endswith(suffix) for key in value.keys)
        return not any(key.endswith(self.setting("unencrypted_suffix") or "_unencrypted") for key in value.keys)


def _matches(pattern: str, keys: tuple[str, ...]) -> bool:
    options = re2.Options()
    options.log_errors = False
    try:
        return any(map(re2.compile(pattern, options).search, keys))
    except re2.error:
        return False  # As in SOPS.


def documents_in(text: str) -> list[Document]:
    """Raises InputError for any other format."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip() and line[0] != "#"]
    assignments = [(number, found) for number, line in lines if (found := DOTENV_LINE.fullmatch(line))]
    if lines and len(assignments) == len(lines):
        return [
            _document("", [Value(_dotenv_path(each[1]), _dotenv_text(each), number) for number, each in assignments])
        ]
    roots = parse(text)
    if not all(isinstance(each.value, dict) for each in roots):
        raise InputError("It holds no keys and values.")
    return [_document(_name_of(root.value, number), list(_values(root, ()))) for number, root in enumerate(roots, 1)]


def _dotenv_path(name: str) -> FieldPath:
    return ("sops", *DOTENV_STEP.split(name.removeprefix("sops_"))) if name.startswith("sops_") else (name,)


def _dotenv_text(assignment: re.Match[str]) -> str:
    return assignment[2].capitalize() if assignment[1] == "sops_mac_only_encrypted" else assignment[2]


def _name_of(body: Any, number: int) -> str:
    name = dig(body, "metadata", "name")
    return f"{body.get('kind')}/{name}" if name and "ENC[" not in f"{body.get('kind')}{name}" else f"document {number}"


def _values(node: TextNode, path: FieldPath) -> Iterator[Value]:
    """An encrypted comment in a list is written as an item, but is none."""
    if isinstance(node.members, dict):
        for key, member in node.members.items():
            yield from _values(member, (*path, key))
    elif isinstance(node.members, list):
        items = (
            each for each in node.members if not (isinstance(each.value, str) and each.value.endswith("type:comment]"))
        )
        for position, member in enumerate(items):
            yield from _values(member, (*path, position))
    else:
        yield Value(path, "" if node.value is None else str(node.value), node.line)


def _document(name: str, values: list[Value]) -> Document:
    metadata = [each._replace(path=each.path[1:]) for each in values if each.path[0] == "sops" and each.keys[1:]]
    return Document(name, [each for each in values if each.path[0] != "sops"], metadata)


def by_label(documents: list[Document], *, with_names: bool) -> dict[str, Value]:
    return {
        f"`{spell(value.path)}`" + (f" of {document.name}" if with_names else ""): value
        for document in documents
        for value in document.values
    }
