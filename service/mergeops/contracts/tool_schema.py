"""A tool's arguments as the JSON Schema that a model is sent."""

import ast
import gc
import inspect
import threading
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

_parsing = threading.Lock()


class LeanSchema(GenerateJsonSchema):
    """Without what only repeats a name, since it is sent on every turn. A field's docstring describes it.

    Pydantic would read those docstrings at import, which is a quarter of the time of a plan that needs no model.
    """

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def tagged_union_schema(self, schema: Any) -> JsonSchemaValue:
        return {key: each for key, each in super().tagged_union_schema(schema).items() if key != "discriminator"}

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        result = super().model_schema(schema)
        result.pop("title", None)
        for name, field in result.get("properties", {}).items():
            if text := _docstring(schema["cls"], name):
                field.setdefault("description", text)
        return result


def _docstring(model: type[BaseModel], field: str) -> str | None:
    owner = next((each for each in model.__mro__ if field in inspect.get_annotations(each)), None)
    return _docstrings_in(inspect.getfile(owner)).get((owner.__name__, field)) if owner else None


@cache
def _docstrings_in(path: str) -> dict[tuple[str, str], str]:
    found = {}
    for model in (each for each in ast.walk(_parse(Path(path).read_bytes())) if isinstance(each, ast.ClassDef)):
        for pair in pairwise(model.body):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[model.name, field] = inspect.cleandoc(text)
    return found


def _parse(source: bytes) -> ast.Module:
    """Debian 12's Python raises SystemError if a garbage collection lets another thread parse meanwhile."""
    with _parsing:
        gc.disable()
        try:
            return ast.parse(source)
        finally:
            gc.enable()
