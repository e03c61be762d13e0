"""Finds one plugin, in a directory or at a git commit, and reads it.

Its files say what it has. The server's settings say what it gets and what may be offered.
"""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from mergeops.contracts.extensions import Operator, Skill
from mergeops.core.errors import InputError
from mergeops.core.extension_settings import PluginSettings
from mergeops.core.mcp_servers import HttpServer, McpServer, OutsideServer, StdioServer
from mergeops.repo.commands import git
from mergeops.tools.operators import read_agents, read_memory, read_servers, read_skills

ROOT = "CLAUDE_PLUGIN_ROOT"
VARIABLE = re.compile(r"\$\{(?P<name>\w+)(?::-(?P<default>[^}]*))?\}")
FULL_COMMIT = re.compile(r"[0-9a-f]{40}")
# A server that has not yet restarted with the new settings may be running one of these.
SPARE_CHECKOUTS = 5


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


def plugin_folder(settings: PluginSettings, data_dir: Path) -> Path:
    if settings.git:
        checkout = _checkout(settings.git, (settings.commit or "").lower(), _cache(data_dir)).resolve()
        folder = (checkout / (settings.directory or "")).resolve()
        if not folder.is_relative_to(checkout):
            raise InputError(f"{settings.directory} is outside its git repository.")
    elif settings.directory and not settings.commit:
        folder = settings.directory.expanduser().resolve()
    else:
        raise InputError("give it a `directory`, or `git` and `commit`.")
    if not folder.is_dir():
        raise InputError(f"there is no directory {settings.directory}.")
    return folder


def drop_old_checkouts(plugins: Iterable[PluginSettings], data_dir: Path) -> None:
    """Keeps those of these plugins, and the last few others that were fetched."""
    named, cache = {each.commit.lower() for each in plugins if each.git and each.commit}, _cache(data_dir)
    if not named or not cache.is_dir():
        return
    with _lock(cache), tempfile.TemporaryDirectory(dir=cache) as trash:
        others = (each for each in cache.iterdir() if each.is_dir() and each.name not in (*named, Path(trash).name))
        for each in sorted(others, key=lambda each: -each.stat().st_mtime)[SPARE_CHECKOUTS:]:
            each.rename(Path(trash, each.name))  # Half deleted under its own name, it would pass for whole.


def _cache(data_dir: Path) -> Path:
    return data_dir / "plugins"


def _lock(cache: Path) -> FileLock:
    return FileLock(cache / "checkouts.lock")


def _checkout(url: str, commit: str, cache: Path) -> Path:
    if not FULL_COMMIT.fullmatch(commit):
        raise InputError("`commit` must be all 40 digits of a commit, since a branch or a tag can move.")
    cache.mkdir(parents=True, exist_ok=True)
    with _lock(cache):
        if not (cache / commit).is_dir():
            # It takes its name only when it is whole.
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                git(Path(scratch), "init", "--quiet", "--template=", "checkout")
                work = Path(scratch, "checkout")
                git(work, "fetch", "--quiet", "--depth=1", "--no-tags", "--", url, commit)
                git(work, "checkout", "--quiet", "--detach", commit)
                shutil.rmtree(work / ".git")
                work.rename(cache / commit)
    return cache / commit
