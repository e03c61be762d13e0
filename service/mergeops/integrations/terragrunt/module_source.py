"""Tells from `terraform.source` where a unit's module is."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from mergeops.apps.own_repository import repository_name
from mergeops.core.resources import UNKNOWN_PART
from mergeops.integrations.terraform.render.remote.addresses import split_address
from mergeops.integrations.terraform.render.values import Value, innermost_pieces, known_text
from mergeops.integrations.terragrunt.config.reader import Reader

REMOTE = re.compile(r"\w+::|\w+://|[\w.-]+@|[\w-]+(\.[\w-]+)+/")
LOGIN = re.compile(r"(?<=https://)[^/]*@")
DEFAULT_BRANCHES = ("", "HEAD", "main", "master")


class ModulePlace(NamedTuple):
    kind: Literal["local", "remote", "unknown"]
    folder: str
    address: str = ""


def address_in(source: Value) -> str:
    """With a mark in place of what is unknown. A login is left out, since mergeops fetches with its own."""
    return LOGIN.sub("", "".join(map(known_text, innermost_pieces(source))))


def module_place(reader: Reader, sources: Sequence[str], own_name: Callable[[], str | None]) -> ModulePlace:
    """`sources` are the texts that the source may be. `own_name` gives this repository's `owner/name`."""
    own = reader.entry.own_folder
    written = {_local_folder(reader, each) for each in sources if not REMOTE.match(each)}
    folders = written | {_own_folder(each, written, own_name) for each in sources if REMOTE.match(each)}
    if not sources:
        return ModulePlace("local", own)
    if len(folders) == 1 and (folder := folders.pop()) is not None:
        return ModulePlace("local", folder)
    is_remote = len(sources) == 1 and REMOTE.match(sources[0]) and UNKNOWN_PART not in sources[0]
    return ModulePlace("remote", own, sources[0]) if is_remote else ModulePlace("unknown", own)


def _local_folder(reader: Reader, source: str) -> str | None:
    path = source.partition("?")[0]
    return None if UNKNOWN_PART in path else reader.locate(reader.entry.folder, path)


def _own_folder(source: str, written: set[str | None], own_name: Callable[[], str | None]) -> str | None:
    """A module of this repository, at its default branch or at a revision that a run chooses, is read as it is now."""
    package, folder, query = split_address(source)
    revision = query.get("ref", "")
    if UNKNOWN_PART in folder or not (UNKNOWN_PART in revision or revision in DEFAULT_BRANCHES):
        return None
    return folder if folder in written or repository_name(package) == own_name() else None
