"""Reads one plugin. Its files say what it has; the server's settings say what it gets and what may be offered."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mergeops.contracts.extensions import Operator, Skill
from mergeops.core.errors import InputError
from mergeops.core.extension_settings import PluginSettings
from mergeops.core.mcp_servers import HttpServer, McpServer, OutsideServer, StdioServer
from mergeops.tools.operators import read_agents, read_memory, read_servers, read_skills
from mergeops.tools.plugins.source import plugin_folder

ROOT = "CLAUDE_PLUGIN_ROOT"
VARIABLE = re.compile(r"\$\{(?P<name>\w+)(?::-(?P<default>[^}]*))?\}")


@dataclass(frozen=True)
class Plugin:
    name: str
    settings: PluginSettings
    operators: Mapping[str, Operator]
    """Its own, one for each agent file."""
    servers: Mapping[str, OutsideServer]
    skills: Mapping[str, Skill]
    memory: str


def read_plugin(name: str, settings: PluginSettings, data_dir: Path) -> Plugin:
    folder = plugin_folder(settings, data_dir)
    declared, skills, memory = read_servers(folder), read_skills(folder), read_memory(folder)
    if unknown := sorted(settings.read_only_tools.keys() - declared.keys()):
        raise InputError(f"`read_only_tools` names {unknown[0]}, but its servers are: {', '.join(declared) or 'none'}.")
    servers = {
        server: _resolved(server, each, settings.environment(), folder).model_copy(
            update={"plugin": name, "read_only_tools": tuple(settings.read_only_tools.get(server, ()))}
        )
        for server, each in declared.items()
    }
    operators = {
        each.name: Operator(each.name, each.description, each.body, servers, skills, memory)
        for each in read_agents(folder)
    }
    if not (operators or servers or skills):
        raise InputError(f"{folder} holds no agents/, skills/ or .mcp.json.")
    if bool(operators) == bool(settings.operators):
        raise InputError(
            "it has agents of its own, so it cannot extend `operators`."
            if operators
            else "it has no agents, so `operators` must name those that it extends."
        )
    return Plugin(name, settings, operators, servers, skills, memory)


def _resolved(name: str, server: McpServer, given: Mapping[str, str], folder: Path) -> OutsideServer:
    """`${NAME}` is looked up in what the settings give, and never in the server's own environment."""
    variables = {"MERGEOPS_PYTHON": sys.executable, **given, ROOT: str(folder)}

    def value_of(found: re.Match[str]) -> str:
        if (value := variables.get(found["name"], found["default"])) is None:
            raise InputError(f".mcp.json uses ${{{found['name']}}}, which the plugin's `env` setting does not give.")
        return value

    def expanded(text: str) -> str:
        return VARIABLE.sub(value_of, text)

    match server:
        case StdioServer():
            own = {key: expanded(each) for key, each in server.env.items()}
            return StdioServer(
                command=expanded(server.command),
                args=tuple(map(expanded, server.args)),
                env={**own, **given, ROOT: str(folder)},
                cwd=folder / expanded(str(server.cwd or "")),
            )
        case HttpServer():
            headers = {key: expanded(each) for key, each in server.headers.items()}
            return HttpServer(url=expanded(server.url), headers=headers)
    raise InputError(f".mcp.json: {name}: a plugin's server is stdio or http.")
