"""An operator is a folder: an agent file, the MCP servers that it uses, and its skills."""

import json
from pathlib import Path

from pydantic import ValidationError

from mergeops.contracts.extensions import Operator, Skill
from mergeops.core.errors import InputError
from mergeops.core.mcp_servers import SERVER_TYPES, McpServer
from mergeops.core.shipped import shipped_folder
from mergeops.repo.playbooks import Playbook, parse_playbook

BUILT_IN = shipped_folder("built_in_subagents")
MAX_MEMORY_CHARS = 20_000


def built_in_operators() -> tuple[dict[str, Operator], list[str]]:
    """Also the reason for each folder that could not be read."""
    operators: dict[str, Operator] = {}
    problems = []
    for folder in sorted(each for each in BUILT_IN.iterdir() if each.is_dir()):
        try:
            operators |= {each.name: each for each in read_operators(folder)}
        except InputError as error:
            problems.append(f"The operator {folder.name} is broken: {error}")
    return operators, problems


def read_operators(folder: Path) -> list[Operator]:
    """One for each agent file. They share the folder's servers and skills."""
    servers, skills, memory = read_servers(folder), read_skills(folder), read_memory(folder)
    return [Operator(each.name, each.description, each.body, servers, skills, memory) for each in read_agents(folder)]


def read_agents(folder: Path) -> list[Playbook]:
    return [_document(file.stem, file, folder) for file in sorted(folder.glob("agents/*.md"))]


def read_servers(folder: Path) -> dict[str, McpServer]:
    if not (file := folder / ".mcp.json").is_file():
        return {}
    try:
        written = json.loads(_text(file))
    except ValueError as error:
        raise InputError(f".mcp.json is not JSON: {error}") from None
    # Claude Code takes the servers with or without this key around them.
    servers = written.get("mcpServers", written) if isinstance(written, dict) else None
    if not isinstance(servers, dict):
        raise InputError('.mcp.json must look like {"mcpServers": {"NAME": {…}}}.')
    return {name: _server(name, each) for name, each in servers.items()}


def _server(name: str, written: object) -> McpServer:
    if not isinstance(written, dict):
        raise InputError(f".mcp.json: {name}: expected an object with a `command` or a `url`.")
    if not (model := SERVER_TYPES.get(str(written.get("type", "http" if "url" in written else "stdio")))):
        raise InputError(f".mcp.json: {name}: the type must be stdio or http.")
    try:
        return model.model_validate(written)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f".mcp.json: {name}: {first['loc'][0]}: {first['msg']}") from None


def read_memory(folder: Path) -> str:
    memory = "\n\n".join(_text(each).strip() for each in sorted(folder.glob("memory/*.md")))
    if len(memory) > MAX_MEMORY_CHARS:
        raise InputError(f"memory/ holds more than {MAX_MEMORY_CHARS:,} characters. Move the rest into a skill.")
    return memory


def read_skills(folder: Path) -> dict[str, Skill]:
    skills = {}
    for file in sorted(folder.glob("skills/*/SKILL.md")):
        skill = _document(file.parent.name, file, folder)
        references = {each.stem: _text(each) for each in sorted(file.parent.glob("references/*.md"))}
        skills[skill.name] = Skill(skill.name, skill.description, skill.body, references)
    return skills


def _document(name: str, file: Path, folder: Path) -> Playbook:
    """Agent files and skills are written like playbooks: a description, then Markdown."""
    try:
        return parse_playbook(name.lower(), _text(file), None)
    except (InputError, OSError) as error:
        raise InputError(f"{file.relative_to(folder)}: {error}") from error


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")
