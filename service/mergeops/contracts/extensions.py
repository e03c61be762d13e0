"""What a server offers the model beyond the repository tools: operators, and commands that it may run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mergeops.core.extension_settings import CommandSettings
from mergeops.core.mcp_servers import McpServer


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    body: str
    references: Mapping[str, str]
    """Longer material, by its file's name without `.md`."""


@dataclass(frozen=True)
class Operator:
    name: str
    description: str
    """What the supervisor chooses it by."""
    instructions: str
    servers: Mapping[str, McpServer]
    skills: Mapping[str, Skill]
    memory: str = ""
    """What the team wants it to know on every task."""


@dataclass(frozen=True)
class Extensions:
    operators: Mapping[str, Operator] = field(default_factory=dict)
    commands: CommandSettings | None = None
