"""The body of a new resource as a reviewer may see it: redacted, and cut to a readable length."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from mergeops.apps.display import shown
from mergeops.apps.text_diff import clipped
from mergeops.core.resources import FieldPath, Resource, dig
from mergeops.core.text import REDACTED
from mergeops.secrets.redactor import Redactor

MAX_BODY_LINES = 60
MAX_BODY_CHARS = 4000
# A text is cut on its own first, so that one file in a ConfigMap does not push out the others.
MAX_TEXT_LINES = 20
# The heading above the body has the name and the namespace.
UNSHOWN_METADATA = ("name", "namespace", "managedFields", "creationTimestamp")
# For any of these, libyaml would fail, or would quote a whole text and put it on one line.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff\U00010000-\U0010ffff]")


def shown_body(resource: Resource, redactor: Redactor, secret_fields: Iterable[FieldPath]) -> str | None:
    """Return it as YAML, or None if it is empty. `secret_fields` are hidden even if redaction finds nothing in them."""
    body = _essentials(resource) if resource.family == "kubernetes" else resource.body
    if not body:
        return None
    visible = shown(resource, (), body, redactor)
    for path in secret_fields:
        if isinstance(value := dig(visible, *path), str) and REDACTED not in value:
            dig(visible, *path[:-1])[path[-1]] = REDACTED
    visible = _shortened(visible, redactor)
    lines = yaml.dump(visible, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000).splitlines()
    kept: list[str] = []
    size = 0
    for line in map(clipped, lines[:MAX_BODY_LINES]):
        size += len(line) + 1
        if size > MAX_BODY_CHARS:
            break
        kept.append(line)
    return "\n".join(_with_count(kept, len(lines)))


def _essentials(resource: Resource) -> dict[str, Any]:
    """What the object does comes first, and its labels last."""
    body = {key: value for key, value in resource.body.items() if key not in ("kind", "metadata", "status")}
    spec = body.get("spec")
    if resource.kind == "CustomResourceDefinition" and isinstance(spec, dict):
        body["spec"] = {key: _without_schemas(value) if key == "versions" else value for key, value in spec.items()}
    metadata = resource.body.get("metadata")
    if isinstance(metadata, dict):
        rest = {key: value for key, value in metadata.items() if value and key not in UNSHOWN_METADATA}
        body |= {"metadata": rest} if rest else {}
    return body


def _without_schemas(versions: Any) -> Any:
    if not isinstance(versions, list):
        return versions
    return [
        each | {"schema": "(not shown)"} if isinstance(each, dict) and "schema" in each else each for each in versions
    ]


def _shortened(value: Any, redactor: Redactor) -> Any:
    """Also redacts the keys, as the path of a changed field is."""
    if isinstance(value, dict):
        return {_printable(redactor.text(str(key))): _shortened(member, redactor) for key, member in value.items()}
    if isinstance(value, list):
        return [_shortened(item, redactor) for item in value]
    if not isinstance(value, str):
        return value
    if "\n" not in value:
        return clipped(_printable(value))
    # YAML cannot write a tab or a trailing space in a block, and would put the whole text on one line.
    lines = [_printable(line.expandtabs().rstrip()) for line in value.rstrip("\n").split("\n")]
    return "\n".join(_with_count(list(map(clipped, lines[:MAX_TEXT_LINES])), len(lines))) + "\n"


def _printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def _with_count(kept: list[str], total: int) -> list[str]:
    return kept if len(kept) == total else [*kept, f"… and {total - len(kept)} more lines"]


class _Dumper(yaml.CSafeDumper):
    """Writes a text of several lines as a block."""


def _text(dumper: yaml.CSafeDumper, text: str) -> yaml.ScalarNode:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _text)
