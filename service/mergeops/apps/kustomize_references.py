"""The files that a kustomization, or a plugin's configuration, names."""

import posixpath
from collections.abc import Iterator
from typing import Any

from mergeops.core.errors import InputError
from mergeops.core.resources import leaves

# Kustomize reads its keys in any case, so these are compared in lower case.
FILE_KEYS = frozenset(
    {"path", "paths", "files", "envs", "env", "crds", "configurations", "patchesstrategicmerge", "targetfilepath"}
)
NOT_FILE_PARENTS = frozenset(
    {"fieldspecs", "replicafieldspecs", "fields", "labels", "annotations", "commonlabels", "commonannotations", "pairs"}
)


def named_files(content: Any) -> Iterator[str]:
    for path, value in leaves(content):
        keys = [step.lower() for step in path if isinstance(step, str)]
        is_file = keys and keys[-1] in FILE_KEYS and not NOT_FILE_PARENTS.intersection(keys)
        if is_file and isinstance(value, str) and "\n" not in value and not value.startswith("{"):
            yield value.split("=")[-1] if keys[-1] == "files" else value


def patch_files(content: Any) -> Iterator[str]:
    """Those that change other objects, and are not deployed themselves."""
    keys = [key for key in content if str(key).lower().startswith("patches")]
    return named_files({key: content[key] for key in keys})


def joined(folder: str, reference: str) -> str:
    if reference.startswith("/"):
        raise InputError(f"{reference} is outside the repository.")
    return posixpath.normpath(posixpath.join(folder, reference))
