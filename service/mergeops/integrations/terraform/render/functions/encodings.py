"""JSON, YAML, base64 and digests."""

import base64
import hashlib
import json
from collections.abc import Callable
from typing import Any

import yaml

from mergeops.apps.hcl.syntax import check_nesting
from mergeops.integrations.terraform.render.functions.signature import Function, on_data
from mergeops.integrations.terraform.render.limits import MEMBER_SIZE, check_size
from mergeops.integrations.terraform.render.text import joined, with_document
from mergeops.integrations.terraform.render.values import Value, describe, text_of, unknown


def _encoder(name: str, dump: Callable[[Any], str]) -> Function:
    def encode(value: Value) -> Value:
        text = on_data(dump)(value) if value.is_known else unknown(f"{name}({describe(value)})", value)
        return with_document(text, value) if isinstance(value.data, dict | list) else text

    return encode


def _decoder(load: Callable[[str], Any]) -> Function:
    return lambda text: document.via(text.trace) if (document := _document(text)) else on_data(load)(text)


def _document(text: Value) -> Value | None:
    return text.document or (joined([text]).document if isinstance(text.data, str) else None)


def _dump_json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"), sort_keys=True, ensure_ascii=False)


def _dump_yaml(data: Any) -> str:
    return yaml.dump(json.loads(json.dumps(data)), Dumper=yaml.CSafeDumper)  # The dumper refuses subclasses of str.


def _load_yaml(text: str) -> Any:
    try:
        _check_expansion(text)
        return yaml.load(text, yaml.CSafeLoader)
    except yaml.YAMLError as error:
        raise ValueError("not YAML") from error


def _check_expansion(text: str) -> None:
    """Measures a document with its aliases expanded, before anything is built."""
    size, sizes, unclosed = 0, dict[str | None, int](), list[tuple[str | None, int]]()
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, size))
            check_nesting(len(unclosed))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before = unclosed.pop()
            sizes[anchor] = size - size_before
        elif isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
        check_size(size := size + MEMBER_SIZE // 2)


def _digest(algorithm: str) -> Function:
    return on_data(lambda text: hashlib.new(algorithm, text_of(text).encode(), usedforsecurity=False).hexdigest())


FUNCTIONS: dict[str, Function] = {
    "base64decode": on_data(lambda text: base64.b64decode(text, validate=True).decode()),
    "base64encode": on_data(lambda text: base64.b64encode(text_of(text).encode()).decode()),
    "jsondecode": _decoder(json.loads),
    "jsonencode": _encoder("jsonencode", _dump_json),
    "md5": _digest("md5"),
    "sha1": _digest("sha1"),
    "sha256": _digest("sha256"),
    "yamldecode": _decoder(_load_yaml),
    "yamlencode": _encoder("yamlencode", _dump_yaml),
}
