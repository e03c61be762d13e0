"""Tells which repository a tree was cloned from, to compare with the addresses that declarations name."""

import re

from mergeops.apps.tree import Tree

NETWORK_ADDRESS = re.compile(r"(https?|ssh|git)://|[\w.-]+@[\w.-]+:")


def repository_name(url: object) -> str:
    """`owner/name`, however the address is spelled. The host is left out, as it differs for SSH and for mirrors."""
    without_user = str(url).lower().rpartition("@")[2].rstrip("/").removesuffix(".git")
    return "/".join([each for each in re.split("[/:]", without_user) if each not in ("", "_git")][-2:])


def origin_name(tree: Tree) -> str | None:
    """The server's bare clones have no remote, but lie at `owner/name.git`."""
    if tree.snapshot.directory.suffix == ".git":
        return repository_name(tree.snapshot.directory.as_posix())
    address = origin_address(tree)
    return address and repository_name(address)


def origin_address(tree: Tree) -> str | None:
    url = tree.snapshot.origin_url
    return url if NETWORK_ADDRESS.match(url) else None
