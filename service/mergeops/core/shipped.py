"""Finds the folders that ship with mergeops."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def is_checkout() -> bool:
    """As opposed to an installed wheel. An editable install runs the checkout."""
    return PACKAGE.parent.name == "service" and (PACKAGE.parents[1] / "pyproject.toml").is_file()


def shipped_folder(name: str) -> Path:
    """The wheel carries it inside the package; a checkout keeps it at the top."""
    return (PACKAGE.parents[1] if is_checkout() else PACKAGE) / name
