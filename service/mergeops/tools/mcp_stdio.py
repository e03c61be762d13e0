"""MCP over a child's standard input and output.

The SDK's own transport passes on the server's HOME, and leaves a child's children running when the child exits.
"""

import os
import signal
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream, Process
from anyio.streams.buffered import BufferedByteReceiveStream
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp import types
from mcp.shared.message import SessionMessage

from mergeops.core.mcp_servers import StdioServer
from mergeops.core.programs import find_program

MAX_MESSAGE_BYTES = 8 * 1024**2
EXIT_SECONDS = 1
POLL_SECONDS = 0.02
CLOSED = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)

Streams = tuple[MemoryObjectReceiveStream[SessionMessage | Exception], MemoryObjectSendStream[SessionMessage]]


@asynccontextmanager
async def stdio_transport(server: StdioServer) -> AsyncIterator[Streams]:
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
