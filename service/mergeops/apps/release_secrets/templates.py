"""Which values a chart's templates write into a Secret. This finds one that is hashed or cut up on the way."""

import re
from collections.abc import Iterator, Mapping

from mergeops.apps.resources import FieldPath
from mergeops.repo.snapshot import decode
from mergeops.secrets.names import REFERENCE_NAME

DOCUMENT_START = re.compile(r"^---", re.MULTILINE)
SECRET_KIND = re.compile(r"""^kind: *["']?Secret\b""", re.MULTILINE)
DATA = re.compile(r"^(?:data|stringData):.*?(?=^[a-z]\w*:(?<!data:)(?<!Data:)|\Z)", re.MULTILINE | re.DOTALL)
ACTION = re.compile(r"\{\{-?\s*(.{0,2000}?)\}\}", re.DOTALL)
CONDITION = re.compile(r"(?:else +)?if\b")
ASSIGNMENT = re.compile(r"(\$\w+) *:?=")
VALUE = re.compile(r"\.Values((?:\.\w+)+)")


def written_into_secrets(templates: Mapping[str, bytes]) -> set[FieldPath]:
    documents = (each for content in templates.values() for each in DOCUMENT_START.split(decode(content)))
    actions = (action for each in documents if SECRET_KIND.search(each) for action in _feeding_data(each))
    paths = {tuple(path.split(".")[1:]) for action in actions for path in VALUE.findall(action)}
    return {path for path in paths if not REFERENCE_NAME.search(path[-1])}


def _feeding_data(document: str) -> Iterator[str]:
    """The actions that print the data, and those that set a variable which they use."""
    printing = [each for data in DATA.findall(document) for each in ACTION.findall(data) if not CONDITION.match(each)]
    used = set(re.findall(r"\$\w+", " ".join(printing)))
    yield from printing
    for action in reversed(ACTION.findall(document)):
        if (assigned := ASSIGNMENT.match(action)) and assigned[1] in used:
            used.update(re.findall(r"\$\w+", action))
            yield action
