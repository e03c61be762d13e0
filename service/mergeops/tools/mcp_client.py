"""Connections to MCP servers: in this process, over stdio, or over streamable HTTP."""

import math
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import anyio
import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server.lowlevel import Server

from mergeops.core.errors import MergeopsError, UnreachableError
from mergeops.core.mcp_servers import HttpServer, OutsideServer, StdioServer
from mergeops.tools.mcp_stdio import stdio_transport

START_SECONDS = 20
CALL_SECONDS = 90
MAX_TOOL_PAGES = 20

Target = OutsideServer | Server[Any]


class McpConnection:
    """It lives in a task of its own, so that a server which dies takes nothing else with it."""

    def __init__(self, name: str, target: Target) -> None:
        self.name = name
        self.tools: list[types.Tool] = []
        self.problem: str | None = None
        self._target = target
        self._client: Client | None = None
        self._settled = anyio.Event()

    async def call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        if not self._client:
            raise UnreachableError(self.problem or f"The MCP server {self.name} has stopped.")
        try:
            with anyio.fail_after(CALL_SECONDS):
                return await self._client.call_tool(tool, arguments)
        except Exception as error:
            if isinstance(error, MCPError) and error.code != types.CONNECTION_CLOSED:
                raise MergeopsError(f"{tool} failed: {error}") from error
            raise UnreachableError(self._down(error)) from error

    async def _hold(self, until: anyio.Event) -> None:
        try:
            with anyio.fail_after(START_SECONDS) as starting:
                async with AsyncExitStack() as stack:
                    client = await stack.enter_async_context(Client(await self._transport(stack)))
                    self.tools, self._client = await _every_tool(client), client
                    starting.deadline = math.inf
                    self._settled.set()
                    await until.wait()
                    starting.deadline = anyio.current_time() + START_SECONDS
        except Exception as error:
            self.problem = self._down(error)
        finally:
            self._client = None
            self._settled.set()

    async def _transport(self, stack: AsyncExitStack) -> Any:
        match self._target:
            case StdioServer():
                return stdio_transport(self._target)
            case HttpServer(url=url, headers=headers):
                http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=CALL_SECONDS))
                return streamable_http_client(url, http_client=http)
        return self._target

    def _down(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        said = str(error).partition("\n")[0] or type(error).__name__
        reason = "it did not answer in time" if isinstance(error, TimeoutError) else said
        return f"The MCP server {self.name} is out of reach: {reason.rstrip('.')}."


@asynccontextmanager
async def connected(targets: Mapping[str, Target]) -> AsyncIterator[list[McpConnection]]:
    """Starts them together and stops them at the end, however it comes. One that fails to start has a `problem`."""
    connections, finished = [McpConnection(name, each) for name, each in targets.items()], anyio.Event()
    failure: Exception | None = None
    async with anyio.create_task_group() as group:
        for each in connections:
            group.start_soon(each._hold, finished)
        try:
            for each in connections:
                await each._settled.wait()
            yield connections
        except Exception as error:
            failure = error  # Raised in here, it would reach the caller wrapped in a group.
        finally:
            finished.set()
    if failure:
        raise failure


def text_of(result: types.CallToolResult) -> str:
    parts = (each.text if isinstance(each, types.TextContent) else f"({each.type})" for each in result.content)
    return "\n".join(parts) or str(result.structured_content or "")


async def _every_tool(client: Client) -> list[types.Tool]:
    tools: list[types.Tool] = []
    cursor = None
    for _ in range(MAX_TOOL_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools
