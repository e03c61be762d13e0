"""Pickles data, and never code: built-in values, patterns, and mergeops' own dataclasses and named tuples."""

import copyreg
import io
import pickle
import re
from dataclasses import is_dataclass
from typing import Any, TypeVar

T = TypeVar("T")

COMPILE = ("re", "_compile")


class RefusedError(pickle.PickleError):
    """It holds something other than data."""


def dumps(value: object) -> bytes:
    content = io.BytesIO()
    _Pickler(content, protocol=5).dump(value)
    return content.getvalue()


def loads(content: bytes, kind: type[T]) -> T:
    value = _Unpickler(io.BytesIO(content)).load()
    if not isinstance(value, kind):
        raise RefusedError(type(value).__name__)
    return value


def _is_data(kind: object) -> bool:
    is_own_class = isinstance(kind, type) and kind.__module__.startswith("mergeops.")
    return is_own_class and (is_dataclass(kind) or issubclass(kind, tuple))  # type: ignore[arg-type]


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Called for all but the built-in values. A dataclass is stored without its cached properties."""
        kind = type(value)
        if _is_data(kind) and (fields := getattr(kind, "__dataclass_fields__", None)):
            state = {name: each for name, each in vars(value).items() if name in fields}
            return copyreg.__newobj__, (kind,), state  # type: ignore[attr-defined]
        if _is_data(kind) or _is_data(value) or kind is re.Pattern or value is re._compile:  # type: ignore[attr-defined]
            return NotImplemented
        raise RefusedError(kind.__name__)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == COMPILE:
            return super().find_class(module, name)
        if module.startswith("mergeops.") and _is_data(found := super().find_class(module, name)):
            return found
        raise RefusedError(f"{module}.{name}")
