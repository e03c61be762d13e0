"""Finds the folders that ship with mergeops, and tells one version of its code from another."""

import hashlib
import os
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def is_checkout() -> bool:
    """As opposed to an installed wheel. An editable install runs the checkout."""
    return PACKAGE.parent.name == "service" and (PACKAGE.parents[1] / "pyproject.toml").is_file()


def shipped_folder(name: str) -> Path:
    """The wheel carries it inside the package; a checkout keeps it at the top."""
    return (PACKAGE.parents[1] if is_checkout() else PACKAGE) / name


@cache
def code_digest() -> bytes:
    """Unlike the version number, it also changes between two commits of one release."""
    digest = hashlib.sha256()
    for folder, subfolders, names in os.walk(PACKAGE):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(each for each in names if each.endswith(".py")):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                digest.update(b"%b\0%b\0" % (name.encode(), file.read()))
    return digest.digest()
