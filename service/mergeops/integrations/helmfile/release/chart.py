"""Finds the chart that a release names: a folder, or a chart in a repository at the version that is locked."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qs

from mergeops.apps.targets import RemoteChart
from mergeops.core.errors import InputError
from mergeops.core.versions import newest_matching
from mergeops.integrations.helmfile.state.files import LOGIN
from mergeops.integrations.helmfile.state.loader import STATE_FILE
from mergeops.integrations.helmfile.state.merging import is_true, read_fields
from mergeops.integrations.helmfile.state.releases import Release
from mergeops.integrations.helmfile.templates.stand_ins import STAND_IN, shown
from mergeops.integrations.helmfile.templates.unknowns import UnknownError

IN_REGISTRY = re.compile(r"(?P<repository>oci://.+)/(?P<name>[^/:@]+)(?::(?P<tag>[^/@]+))?(?:@(?P<digest>.+))?")
ARCHIVE = re.compile(r"(?P<name>[^/]+?)(?:-v?(?P<version>\d[^/]*))?\.(?:tgz|tar\.gz)$")
# The folder follows the repository after `//` or `@`. An `@` before the host belongs to a user's name.
GIT_FOLDER = re.compile(r"git::(?P<repository>(?:\w+://)?[^/]+/[^@]*?)(?:(?://|@)/?(?P<folder>.*))?")

Repositories = Mapping[str, dict[str, Any]]


def chart_of(release: Release, repositories: Repositories) -> str | RemoteChart:
    written, version = release.text("chart") or release.text("directory"), shown(release.text("version"))
    if not written:
        raise InputError("It names no chart.")
    if found := IN_REGISTRY.fullmatch(shown(written)):
        return RemoteChart(found["repository"], found["name"], found["digest"] or found["tag"] or version)
    address, _, query = LOGIN.sub("", shown(written)).partition("?")
    if GIT_FOLDER.fullmatch(address):
        return RemoteChart(address, posixpath.basename(address.rstrip("/")), parse_qs(query).get("ref", [""])[0])
    if (archive := ARCHIVE.search(address)) and address.startswith(("https://", "http://")):
        return RemoteChart(address, archive["name"], archive["version"] or "")
    tree, folder = release.files.tree, release.files.path_of(written)
    if folder in tree.folders or any(each in tree.submodules for each in (folder, posixpath.dirname(folder))):
        return folder
    if archive and folder in tree.files:
        release.files.trail.files.add(folder)
        # The blob's id makes an archive with other content another source.
        return RemoteChart(folder, archive["name"], f"{archive['version'] or ''}+{tree.files[folder].blob[:12]}")

    alias, _, name = written.partition("/")
    if repository := repositories.get(alias):
        address = str(repository.get("url") or "").strip().rstrip("/")
        address = f"oci://{address.removeprefix('oci://')}" if is_true(repository.get("oci")) else address
        if address.startswith("oci://"):
            address, _, name = f"{address}/{name}".rpartition("/")
        return RemoteChart("" if STAND_IN.search(address) else address, name, _locked(release, name, version))
    if name and not alias.startswith(".") and release.files.path_of(alias) not in tree.folders:
        return RemoteChart("", name, version)  # Whoever runs Helmfile has added the repository.
    if release.fields.get("hooks") or release.state.fields.get("hooks"):
        raise UnknownError(f"There is no chart in {folder}. A hook may make it, and hooks are never run.")
    raise InputError(f"There is no chart in {folder}.")


def _locked(release: Release, name: str, wanted: str) -> str:
    """`helmfile deps` writes a lock file, and its versions then win over the ranges in the helmfile."""
    state, files = release.state, release.files
    default = STATE_FILE.sub(".lock", posixpath.basename(state.path))
    for path in files.matching(state.fields.get("lockFilePath") or default, missing_file_handler="Info"):
        lock: Any = next(iter(read_fields(files.text(path))), {})
        versions = [str(each["version"]) for each in lock.get("dependencies") or () if _name(each) == name]
        same = (each for each in versions if each.removeprefix("v") == wanted.removeprefix("v"))
        if not (version := next(same, None) or newest_matching(wanted, versions)):
            raise InputError(f"{path} has no version of {name} that matches {wanted or '*'}. Run `helmfile deps`.")
        return version
    return wanted


def _name(dependency: dict[str, Any]) -> str:
    return posixpath.basename(str(dependency["name"]))
