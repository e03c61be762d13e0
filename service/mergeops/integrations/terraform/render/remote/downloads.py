"""The remote modules of one root, and which of them have to be left to their arguments."""

from typing import Literal, NamedTuple

from mergeops.apps.hcl import file_names
from mergeops.apps.render.rendered import Gap
from mergeops.apps.tree import Tree
from mergeops.integrations.terraform.render.remote.packages import fetch_package
from mergeops.remote.errors import FetchError, NotFetchedError, cause_of
from mergeops.remote.fetcher import OFFLINE, Fetcher

MAX_PACKAGES = 100


class Unread(NamedTuple):
    """Why a remote module was not read."""

    reason: str
    cause: Literal["limit", "remote", "download"]

    def gap(self, address: str, path: str) -> Gap:
        reason = f"{address} is a remote module, and only its arguments were read: {self.reason.removesuffix('.')}."
        return Gap(reason, path, address, self.cause)


class Downloads:
    def __init__(self, fetcher: Fetcher = OFFLINE) -> None:
        self._fetcher = fetcher
        self.set_aside: dict[str, str] = {}
        """The mounts that could not be evaluated, each with the reason. That is no fault of this repository's."""

    def mounted(self, tree: Tree, source: str, version: str) -> tuple[Tree, str | Unread]:
        """The tree with a module's package in it, and the module's folder."""
        if len(tree.mounts) >= MAX_PACKAGES:
            return tree, Unread(f"the root has more than {MAX_PACKAGES} remote modules", "limit")
        try:
            mount, inside = fetch_package(self._fetcher, source, version)
        except (NotFetchedError, FetchError) as error:
            return tree, Unread(str(error), cause_of(error))
        if reason := self.set_aside.get(mount.root):
            return tree, Unread(reason, "limit")
        larger = tree.mounting(mount)
        folder = file_names.locate(larger, mount.root, inside or ".")
        if folder is None or not larger.mount_of(folder) or not file_names.configuration_files(larger, folder):
            return tree, Unread(f"{mount.name} has no module in {inside or 'its top folder'}", "download")
        return larger, folder
