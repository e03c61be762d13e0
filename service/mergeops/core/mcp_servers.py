"""How to reach an MCP server, as an `.mcp.json` file says it."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

OWN_SERVER = "mergeops"


class _Server(BaseModel):
    # Editors keep their own keys in these files.
    model_config = ConfigDict(frozen=True, extra="ignore", populate_by_name=True)


class BuiltInServer(_Server):
    """The tools of the integration of the same name."""

    type: Literal["builtin"]


class _OutsideServer(_Server):
    read_only_tools: tuple[str, ...] = Field((), alias="readOnlyTools")
    """The only tools that the model is offered. For a plugin, the server's settings replace what the file says."""
    plugin: str | None = None
    """The one that it came with."""


class StdioServer(_OutsideServer):
    type: Literal["stdio"] = "stdio"
    command: str
    args: tuple[str, ...] = Field((), repr=False)
    env: dict[str, str] = Field({}, repr=False)
    cwd: Path | None = None


class HttpServer(_OutsideServer):
    type: Literal["http", "streamable-http"] = "http"
    url: str = Field(repr=False)
    headers: dict[str, str] = Field({}, repr=False)


OutsideServer = StdioServer | HttpServer
McpServer = BuiltInServer | OutsideServer
SERVER_TYPES: dict[str, type[McpServer]] = {
    "builtin": BuiltInServer,
    "stdio": StdioServer,
    "http": HttpServer,
    "streamable-http": HttpServer,
}
