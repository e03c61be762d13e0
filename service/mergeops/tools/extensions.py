"""Loads a server's operators and plugins, and gives each repository the part that it may use."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Self

from mergeops.contracts.extensions import Extensions, Operator
from mergeops.core.clusters import matches
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.extension_settings import CommandSettings
from mergeops.core.mcp_servers import OWN_SERVER, BuiltInServer, McpServer
from mergeops.core.settings import Settings
from mergeops.secrets.redactor import Redactor
from mergeops.tools.operators import built_in_operators
from mergeops.tools.plugins.plugin import Plugin, drop_old_checkouts, read_plugin


@dataclass(frozen=True)
class InstalledExtensions(Extensions):
    problems: tuple[str, ...] = ()
    """What could not be loaded, and why."""
    plugins: Mapping[str, Plugin] = field(default_factory=dict)
    _built_in: Mapping[str, Operator] = field(default_factory=dict)
    _commands_by_repo: Mapping[str, CommandSettings] = field(default_factory=dict)

    @classmethod
    def load(cls, settings: Settings) -> Self:
        """Once per process."""
        built_in, problems = built_in_operators()
        operators, plugins = built_in, {}
        # Those that extend operators come last, as they may extend another plugin's.
        for name, wanted in sorted(settings.plugins.items(), key=lambda each: bool(each[1].operators)):
            try:
                _require_known(wanted.operators, operators)
                plugin = read_plugin(name, wanted, settings.data_dir)
                operators, plugins[name] = _with_plugin(operators, plugin), plugin
            except (MergeopsError, OSError) as error:
                problems.append(Redactor(settings.secrets()).text(f"The plugin {name} is broken: {error}"))
        with suppress(OSError):  # What cannot be tidied away harms no plugin.
            drop_old_checkouts(settings.plugins.values(), settings.data_dir)
        return cls(
            operators,
            problems=tuple(problems),
            plugins=plugins,
            _built_in=built_in,
            _commands_by_repo=settings.commands,
        )

    def listing(self) -> dict[str, Any]:
        """Describes each operator, for `mergeops operators`. It starts no server."""
        operators = [
            {
                "name": each.name,
                "description": each.description,
                "skills": list(each.skills),
                "servers": [_described(name, server) for name, server in each.servers.items()],
            }
            for each in self.operators.values()
        ]
        return {"operators": operators, "problems": list(self.problems)}

    def for_repository(self, repo: str, *, shows_live_data: bool) -> Self:
        """The part that questions in this repository may use. What plugins and commands give is live data."""
        plugins = {
            name: each for name, each in self.plugins.items() if shows_live_data and matches(repo, each.settings.repos)
        }
        return replace(
            self,
            operators=reduce(_with_plugin, plugins.values(), dict(self._built_in)),
            plugins=plugins,
            commands=self._commands_by_repo.get(repo.lower()) if shows_live_data else None,
        )


def _require_known(names: Iterable[str], operators: Mapping[str, Operator]) -> None:
    if unknown := [each for each in names if each not in operators]:
        raise InputError(f"there is no operator called {unknown[0]}. There are: {', '.join(operators)}.")


def _with_plugin(operators: Mapping[str, Operator], plugin: Plugin) -> dict[str, Operator]:
    """An operator that it extends may be absent, as another plugin's is where that one may not be used."""
    if taken := sorted(operators.keys() & plugin.operators.keys()):
        raise InputError(f"there is already an operator called {taken[0]}.")
    if OWN_SERVER in plugin.servers:
        raise InputError(f"no server may be called {OWN_SERVER}.")
    extended = {name: _extended(each, plugin) for name, each in operators.items() if name in plugin.settings.operators}
    return {**operators, **extended, **plugin.operators}


def _extended(operator: Operator, plugin: Plugin) -> Operator:
    for what, ours, theirs in (("server", operator.servers, plugin.servers), ("skill", operator.skills, plugin.skills)):
        if taken := sorted(ours.keys() & theirs.keys()):
            raise InputError(f"{operator.name} already has a {what} called {taken[0]}.")
    return replace(
        operator,
        servers={**operator.servers, **plugin.servers},
        skills={**operator.skills, **plugin.skills},
        memory="\n\n".join(filter(None, (operator.memory, plugin.memory))),
    )


def _described(name: str, server: McpServer) -> dict[str, Any]:
    if not isinstance(server, BuiltInServer):
        return {"name": name, "type": server.type, "tools": list(server.read_only_tools), "actions": []}
    # Only a listing pays for importing every built-in tool.
    from mergeops.tools.servers import built_in_tools

    offer = built_in_tools(name)
    ops = [each.model_fields["op"].default for each in offer.actions]
    return {"name": name, "type": server.type, "tools": [each.name for each in offer.tools], "actions": ops}
