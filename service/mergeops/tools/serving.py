"""Offers a toolbox as an MCP server."""

from typing import Any

from mcp import types
from mcp.server.lowlevel import Server

from mergeops.tools.toolbox import ToolSet

RECORD = "mergeops/record"


def mcp_server(name: str, toolbox: ToolSet, instructions: str | None = None) -> Server[Any]:
    """A result's text is for the model, and its `_meta` holds the evidence and the proposed actions as data."""

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        harmless = types.ToolAnnotations(read_only_hint=True)
        return types.ListToolsResult(tools=[types.Tool(**each, annotations=harmless) for each in toolbox.definitions()])

    async def call_tool(_context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        result = await toolbox.call(params.name, params.arguments or {})
        return types.CallToolResult(
            content=[types.TextContent(text=result.text)],
            is_error=result.is_error,
            _meta={RECORD: result.model_dump(mode="json", exclude={"text", "is_error"})},
        )

    return Server(name, instructions=instructions, on_list_tools=list_tools, on_call_tool=call_tool)
