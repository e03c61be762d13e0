"""Sets the key that a person names, in the file that they name. Nothing is rendered."""

import re
from collections.abc import Sequence
from typing import Any

from mergeops.apps.edit.text.data import as_parsed, differences, has, read
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.text.keys import locate, parse_key, steps_missing
from mergeops.apps.edit.text.typed import typed
from mergeops.apps.fields import Selector, Steps, spell, steps_to
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import dig

# These would parse as YAML by accident, as one long string or a few stray keys.
OTHER_FORMATS = (".tf", ".tofu", ".hcl", ".toml", ".ini", ".env", ".properties", ".md", ".txt", ".sh", ".tpl")
YAML_KEY = re.compile(rb"^[\w.-]+: ", re.MULTILINE)
ASSIGNMENT = re.compile(rb"^(export )?\w+=", re.MULTILINE)


def set_value(file: DataFile, key: str, text: str) -> tuple[DataFile, list[str]]:
    """Gives the edited file, and warnings."""
    # Helmfile's environment values are YAML, and are often called `.env`.
    is_yaml_env = file.path.endswith(".env") and YAML_KEY.search(file.content) and not ASSIGNMENT.search(file.content)
    if file.path.lower().endswith(OTHER_FORMATS) and not is_yaml_env:
        raise InputError(f"{file.path} is not a YAML, JSON or tfvars file.")
    document, steps = _choose_document(file, parse_key(key))
    data = dig(list(file.documents), document)
    path = locate(data, steps)
    old = read(data, path)
    if isinstance(old, dict | list):
        raise InputError(f"{key} is a {'list' if isinstance(old, list) else 'mapping'}. Name one value in it.")
    value = typed(text, path, old)
    if has(data, path) and not list(differences(old, as_parsed(value))):
        return file, []
    edited = file.with_value(document, path, value)
    others = [spell(steps_to(data, each[1:])) for each in file.also_changed(edited, document, path)]
    return edited, [f"Through a YAML anchor, this also changes {', '.join(others)}."] if others else []


def has_key(file: DataFile, key: str) -> bool:
    document, steps = _choose_document(file, parse_key(key))
    return not steps_missing(dig(list(file.documents), document), steps)


def _choose_document(file: DataFile, steps: Steps) -> tuple[int, Steps]:
    """The one that has most of the key. The key may begin by naming one: `[1]`, `[kind=Service]` or `[name=api]`."""
    documents = dict(enumerate(file.documents))
    if len(documents) < 2:
        return 0, steps
    while len(steps) > 1 and isinstance(first := steps[0], int | Selector):
        documents = {at: each for at, each in documents.items() if first in _names(at, each)}
        steps = steps[1:]
    missing = {at: steps_missing(each, steps) for at, each in documents.items()}
    closest = [at for at in missing if missing[at] == min(missing.values())]
    if len(closest) == 1:
        return closest[0], steps
    choices = [f"{spell((at, *steps))} ({_title(file.documents[at])})" for at in closest or range(len(file.documents))]
    raise ChoiceNeededError(f"{file.path} holds several documents. Which key do you mean?", choices)


def _names(index: int, document: Any) -> Sequence[int | Selector]:
    return index, Selector("kind", dig(document, "kind")), Selector("name", dig(document, "metadata", "name"))


def _title(document: Any) -> str:
    return (
        "/".join(str(each) for each in (dig(document, "kind"), dig(document, "metadata", "name")) if each) or "unnamed"
    )
