"""Tells from `terraform.source` where a unit's module is."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from mergeops.apps.own_repository import repository_name
from mergeops.core.resources import UNKNOWN_PART
from mergeops.integrations.terraform.render.remote.addresses import split_address
from mergeops.integrations.terragrunt.config.reader import Reader

REMOTE = re.compile(r"\w+::|\w+://|[\w.-]+@|[\w-]+(\.[\w-]+)+/")
DEFAULT_BRANCHES = ("", "HEAD", "main", "master")


class ModulePlace(NamedTuple):
    kind: Literal["local", "remote", "unknown"]
    folder: str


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
    return ModulePlace("remote" if is_remote else "unknown", own)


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
