"""Adds a plugin to the operators. It can add, and never replace."""

from collections.abc import Mapping
from dataclasses import replace

from mergeops.contracts.extensions import Operator
from mergeops.core.errors import InputError
from mergeops.core.mcp_servers import OWN_SERVER
from mergeops.tools.plugins.plugin import Plugin


def joined(operators: Mapping[str, Operator], plugin: Plugin) -> dict[str, Operator]:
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
