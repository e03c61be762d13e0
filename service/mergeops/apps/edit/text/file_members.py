"""Removes the key that a person names from a file, or adds an item to the list that they name."""

from typing import Any

from mergeops.apps.documents import load
from mergeops.apps.edit.text.data import as_parsed, differences, has, opened, read
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.text.file_value import anchor_warnings, find_key, parse_user_value
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath


def remove_value(file: DataFile, key: str) -> DataFile:
    document, data, path = find_key(file, key)
    if not has(data, path):
        raise InputError(f"{file.path} has no {key}.")
    return file.without(document, path)


def append_value(file: DataFile, key: str, text: str) -> tuple[DataFile, list[str]]:
    """Gives the edited file, and warnings. An item that the list has already is not added again."""
    document, data, path = find_key(file, key)
    items = opened(read(data, path))
    if not isinstance(items, list | None):
        raise InputError(f"{key} is not a list in {file.path}.")
    items = items or []
    place = (*path, len(items))
    item = _parse_item(text, place, items)
    if any(not list(differences(each, as_parsed(item))) for each in items):
        return file, []
    edited = file.with_value(document, place, item)
    return edited, anchor_warnings(file, edited, document, place)


def _parse_item(text: str, place: FieldPath, items: list[Any]) -> Any:
    """A single value takes the type of the list's last item."""
    if text.lstrip().startswith("{") and not text.lstrip().startswith("{{"):
        return load(text)[0]
    return parse_user_value(text, place, items[-1] if items else None)
