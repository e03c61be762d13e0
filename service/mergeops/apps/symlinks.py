"""Every file on which reading a path depends."""

from contextlib import suppress

from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.repo.snapshot import File, follow_symlinks


def links_on_the_way(tree: Tree, path: str) -> set[str]:
    """The symlinks that are followed to reach a file or a folder. Changing any of them changes what is read."""
    file = tree.files.get(path)
    if (file and not file.is_symlink) or path in tree.folders:
        return set()
    links = set()

    def read(link: File) -> bytes:
        links.add(link.path)
        return tree.link_target(link)

    with suppress(InputError):
        follow_symlinks(path, tree.files, read)
    return links


def files_behind(tree: Tree, path: str) -> set[str]:
    """The path itself, the symlinks on its way, and the file at which it ends."""
    found = {path} | links_on_the_way(tree, path)
    with suppress(InputError):
        found.add(tree.resolve(path))
    return found
