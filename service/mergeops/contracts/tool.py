"""What a tool is: typed arguments that know how to run."""

import json
from abc import ABC, abstractmethod
from inspect import cleandoc
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from pydantic import BaseModel, ConfigDict

from mergeops.contracts.output import Output
from mergeops.contracts.tool_schema import LeanSchema
from mergeops.contracts.workspace import Workspace

# Some tools are made for one question, and must not outlive it.
_definitions: WeakKeyDictionary[type, dict[str, Any]] = WeakKeyDictionary()


class Tool(BaseModel, ABC):
    """A subclass's docstrings are what the model reads about it."""

    model_config = ConfigDict(extra="forbid", str_max_length=2000, defer_build=True)

    name: ClassVar[str]
    narrow_hint: ClassVar[str] = "Give a narrower `path`."
    reads_history: ClassVar[bool] = False
    """It reads a stretch of time that ends now, so the same call never gives the same lines again."""
    checks_itself: ClassVar[bool] = False
    """It reads again what its result rests on, and says if that fails."""

    @abstractmethod
    def run(self, workspace: Workspace, output: Output) -> None: ...

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        """A system that is not configured offers no tools."""
        return True

    @classmethod
    def definition(cls) -> dict[str, Any]:
        if cls not in _definitions:
            schema = cls.model_json_schema(schema_generator=LeanSchema)
            description = cleandoc(schema.pop("description"))
            _definitions[cls] = {"name": cls.name, "description": description, "input_schema": schema}
        return _definitions[cls]


class ClusterTool(Tool):
    narrow_hint = "Ask for one namespace, or for fewer objects."

    cluster: str | None = None
    """By default the thread's cluster, or the only one."""

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return bool(workspace.live.clusters)


def describe_call(name: str, arguments: object) -> str:
    values = arguments.values() if isinstance(arguments, dict) else [arguments]
    return " ".join([name, *(json.dumps(value, ensure_ascii=False) for value in values)])
