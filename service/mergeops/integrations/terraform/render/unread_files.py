"""The files of a fetched module that it may use in ways that are not followed, such as the code of a function."""

import posixpath
import re
from collections.abc import Iterable

from mergeops.apps.hcl import file_names
from mergeops.apps.render.rendered import fingerprint_of
from mergeops.integrations.terraform.render.sources import Sources

NOT_DEPLOYED = re.compile(
    r"(^|/)(\.|(docs?|examples?|tests?|wrappers)/|(LICENSE|NOTICE|CODEOWNERS|Makefile)[^/]*$)|\.(md|png|svg|jpe?g)$"
)


def digest_of_unread_files(sources: Sources, folders: Iterable[str]) -> str | None:
    """None if some module folders have no such file. It changes when any of them does."""
    tree = sources.tree
    found = {
        (inside, tree.files[path].blob)
        for folder in folders
        for path in tree.under(folder)
        if not (file_names.is_configuration(path) or path in sources.read or path in sources.copies)
        if not NOT_DEPLOYED.search(inside := posixpath.relpath(path, folder))
    }
    return fingerprint_of(sorted(found)) if found else None
