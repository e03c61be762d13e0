"""Both ends of MCP: connects to servers in this process, over stdio or over HTTP, and offers a toolbox as one."""

import math
import os
import signal
import subprocess
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

import anyio
import httpx2
from anyio.abc import ObjectReceiveStream, ObjectSendStream, Process
from anyio.streams.buffered import BufferedByteReceiveStream
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server.lowlevel import Server
from mcp.shared.message import SessionMessage

from mergeops.core.errors import MergeopsError, UnreachableError
from mergeops.core.mcp_servers import HttpServer, OutsideServer, StdioServer
from mergeops.core.programs import find_program
from mergeops.tools.toolbox import ToolSet

START_SECONDS = 20
CALL_SECONDS = 90
MAX_TOOL_PAGES = 20

McpTarget = OutsideServer | Server[Any]
MAX_MESSAGE_BYTES = 8 * 1024**2
EXIT_SECONDS = 1
POLL_SECONDS = 0.02
CLOSED = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)

Streams = tuple[MemoryObjectReceiveStream[SessionMessage | Exception], MemoryObjectSendStream[SessionMessage]]
RECORD = "mergeops/record"


class McpConnection:
    """It lives in a task of its own, so that a server which dies takes nothing else with it."""

    def __init__(self, name: str, target: McpTarget) -> None:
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
async def connected(targets: Mapping[str, McpTarget]) -> AsyncIterator[list[McpConnection]]:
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


@asynccontextmanager
async def stdio_transport(server: StdioServer) -> AsyncIterator[Streams]:
    """The SDK's own transport passes on our HOME, and leaves a child's children running when the child exits."""
    async with _running(server) as process, anyio.create_task_group() as group:
        to_client, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, from_client = anyio.create_memory_object_stream[SessionMessage]()
        group.start_soon(_receive, process, to_client)
        group.start_soon(_send, process, from_client)
        # A child's child may hold the pipes open, and so hide that the server has died.
        group.start_soon(_end_group_after, process)
        with incoming, outgoing:
            yield incoming, outgoing
        group.cancel_scope.cancel()


@asynccontextmanager
async def _running(server: StdioServer) -> AsyncIterator[Process]:
    env = {"PATH": os.environ.get("PATH", os.defpath), **server.env}
    if os.sep not in server.command:
        find_program(server.command, env["PATH"])
    with tempfile.TemporaryDirectory(prefix="mergeops-", ignore_cleanup_errors=True) as home:
        with anyio.CancelScope(shield=True):
            process = await anyio.open_process(
                [server.command, *server.args],
                env={"HOME": home, "TMPDIR": home, **env},
                cwd=server.cwd or home,
                stderr=subprocess.DEVNULL,  # What a server logs has not been through redaction.
                start_new_session=True,
            )
        try:
            yield process
        finally:
            assert process.stdin
            with anyio.move_on_after(EXIT_SECONDS, shield=True), suppress(*CLOSED):
                await process.stdin.aclose()
                await _exit_of(process)
            _kill_group(process)
            with anyio.move_on_after(EXIT_SECONDS, shield=True):
                await process.aclose()


async def _receive(process: Process, client: ObjectSendStream[SessionMessage | Exception]) -> None:
    assert process.stdout
    lines = BufferedByteReceiveStream(process.stdout)
    async with client:
        with suppress(anyio.IncompleteRead, anyio.DelimiterNotFound, *CLOSED):
            while True:
                line = await lines.receive_until(b"\n", MAX_MESSAGE_BYTES)
                with suppress(ValueError):  # Many servers print a banner.
                    message = types.jsonrpc_message_adapter.validate_json(line.decode(errors="replace"), by_name=False)
                    await client.send(SessionMessage(message))


async def _send(process: Process, client: ObjectReceiveStream[SessionMessage]) -> None:
    assert process.stdin
    async with client:
        with suppress(*CLOSED):
            async for each in client:
                await process.stdin.send(
                    f"{each.message.model_dump_json(by_alias=True, exclude_unset=True)}\n".encode()
                )


async def _end_group_after(process: Process) -> None:
    await _exit_of(process)
    _kill_group(process)


async def _exit_of(process: Process) -> None:
    """`wait` also waits for the pipes to close."""
    while process.returncode is None:
        await anyio.sleep(POLL_SECONDS)


def _kill_group(process: Process) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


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
