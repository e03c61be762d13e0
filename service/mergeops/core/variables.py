"""Reads a model's fields from environment variables.

pydantic-settings does the same, but importing it takes a twentieth of a whole review's time.
"""

import json
import os
from typing import Any, get_origin

from pydantic import BaseModel

from mergeops.core.errors import InputError


def overridden_by_variables(model: type[BaseModel], given: dict[str, Any], prefix: str) -> dict[str, Any]:
    """Case does not matter, and an empty variable is unset. A field that has an alias takes no prefix."""
    variables = {name.lower(): text for name, text in os.environ.items() if text}
    found = {}
    for name, field in model.model_fields.items():
        if text := variables.get(name if field.validation_alias else prefix.lower() + name):
            is_table = get_origin(field.annotation) in (dict, tuple) or isinstance(field.default, BaseModel)
            try:
                found[name] = json.loads(text) if is_table else text
            except ValueError:
                raise InputError(f"Bad setting {name}: write it as JSON.") from None
    return _merged(given, found)


def _merged(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    tables = (key for key in over if isinstance(over[key], dict) and isinstance(under.get(key), dict))
    return {**under, **over, **{key: _merged(under[key], over[key]) for key in tables}}
