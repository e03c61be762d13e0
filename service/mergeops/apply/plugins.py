"""Runs a plugin's tool for a plan. Policy has already found that the repository may use the plugin."""

import anyio

from mergeops.actions.plugin_call import PluginCall
from mergeops.core.errors import InputError, MergeopsError, UnreachableError
from mergeops.core.mcp_servers import OutsideServer
from mergeops.core.settings import Settings
from mergeops.secrets.redactor import Redactor
from mergeops.tools.plugins.plugin import read_plugin

MAX_RESULT_CHARS = 1400


class Plugins:
    def __init__(self, settings: Settings, redactor: Redactor) -> None:
        self._settings, self._redactor = settings, redactor

    def check(self, action: PluginCall) -> None:
        anyio.run(self._visit, action, self._server(action), False)

    def call(self, action: PluginCall) -> str:
        return anyio.run(self._visit, action, self._server(action), True)

    def _server(self, action: PluginCall) -> OutsideServer:
        if not (wanted := self._settings.plugins.get(action.plugin)):
            raise InputError(f"The server no longer has the plugin {action.plugin}.")
        if wanted.commit != action.commit:
            raise InputError(f"The plugin {action.plugin} is no longer at the commit that was planned for.")
        try:
            servers = read_plugin(action.plugin, wanted, self._settings.data_dir).servers
        except (MergeopsError, OSError) as error:
            raise InputError(f"The plugin {action.plugin} is broken: {error}") from error
        if action.server not in servers:
            raise InputError(f"The plugin {action.plugin} has no server {action.server}. It has: {', '.join(servers)}")
        return servers[action.server]

    async def _visit(self, action: PluginCall, server: OutsideServer, is_for_real: bool) -> str:
        # No other plan pays for importing MCP.
        from mergeops.systems.mcp_client import connected, text_of
        from mergeops.tools.plugins.arguments import check_call
        from mergeops.tools.structured import redacted_output

        async with connected({action.server: server}) as (connection,):
            check_call(connection, action.tool, action.arguments)
            if not is_for_real:
                return ""
            try:
                result = await connection.call(action.tool, action.arguments)
            except UnreachableError as error:
                raise MergeopsError(f"{error} {action.tool} may or may not have taken effect.") from error
        text = redacted_output(text_of(result), self._redactor)
        text = text if len(text) <= MAX_RESULT_CHARS else f"{text[:MAX_RESULT_CHARS]}…"
        if result.is_error:
            raise MergeopsError(f"{action.tool} failed: {text}")
        return text
