"""Runs a plugin's tool for a plan. Policy has already found that the repository may use the plugin."""

import anyio

from mergeops.contracts.run import PluginToolCall
from mergeops.core.errors import InputError, MergeopsError, UnreachableError
from mergeops.core.mcp_servers import OutsideServer
from mergeops.core.settings import Settings
from mergeops.secrets.redactor import Redactor
from mergeops.tools.plugins.plugin import read_plugin

MAX_RESULT_CHARS = 1400


class Plugins:
    def __init__(self, settings: Settings, redactor: Redactor) -> None:
        self._settings, self._redactor = settings, redactor

    def check(self, call: PluginToolCall) -> None:
        anyio.run(self._visit, call, self._server(call), False)

    def call(self, call: PluginToolCall) -> str:
        return anyio.run(self._visit, call, self._server(call), True)

    def _server(self, call: PluginToolCall) -> OutsideServer:
        if not (wanted := self._settings.plugins.get(call.plugin)):
            raise InputError(f"The server no longer has the plugin {call.plugin}.")
        if wanted.commit != call.commit:
            raise InputError(f"The plugin {call.plugin} is no longer at the commit that was planned for.")
        try:
            servers = read_plugin(call.plugin, wanted, self._settings.data_dir).servers
        except (MergeopsError, OSError) as error:
            raise InputError(f"The plugin {call.plugin} is broken: {error}") from error
        if call.server not in servers:
            raise InputError(f"The plugin {call.plugin} has no server {call.server}. It has: {', '.join(servers)}")
        return servers[call.server]

    async def _visit(self, call: PluginToolCall, server: OutsideServer, is_for_real: bool) -> str:
        # No other plan pays for importing MCP.
        from mergeops.tools.mcp_connections import connected, text_of
        from mergeops.tools.plugins.schemas import check_call
        from mergeops.tools.structured import redacted_output

        async with connected({call.server: server}) as (connection,):
            check_call(connection, call.tool, call.arguments)
            if not is_for_real:
                return ""
            try:
                result = await connection.call(call.tool, call.arguments)
            except UnreachableError as error:
                raise MergeopsError(f"{error} {call.tool} may or may not have taken effect.") from error
        text = redacted_output(text_of(result), self._redactor)
        text = text if len(text) <= MAX_RESULT_CHARS else f"{text[:MAX_RESULT_CHARS]}…"
        if result.is_error:
            raise MergeopsError(f"{call.tool} failed: {text}")
        return text
