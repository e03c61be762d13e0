"""`plugin.call`: the only way in which a plugin's tool runs, unless the server's settings list it as read-only."""

import json
from typing import Any, Literal, Self

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.display import shown_data
from mergeops.contracts.action import Level, LiveAction, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.run import PluginHost, PluginToolCall, Run
from mergeops.core.errors import InputError

MAX_ARGUMENT_CHARS = 50_000
MAX_DESCRIBED_CHARS = 1000


class PluginCall(LiveAction):
    """Call a plugin's tool once, after the merge, with exactly these arguments."""

    at_most_once = True
    is_told_by_touches = True

    op: Literal["plugin.call"] = "plugin.call"
    plugin: str = Field(max_length=64)
    server: str = Field(max_length=128)
    tool: str = Field(max_length=128)
    arguments: dict[str, Any] = Field({})
    cluster: SkipJsonSchema[None] = None
    commit: SkipJsonSchema[str | None] = None
    """Of a plugin from git: the code that is approved to run."""

    def describe(self) -> str:
        exact = json.dumps(self.arguments, ensure_ascii=False)
        shown = exact if len(exact) <= MAX_DESCRIBED_CHARS else f"{exact[:MAX_DESCRIBED_CHARS]}… (see the plan file)"
        return f"Call {self.tool} of the plugin {self.plugin} with {shown}"

    def risks(self) -> list[tuple[Level, str]]:
        return [("high", f"It calls {self.tool} of the plugin {self.plugin}, whose effect mergeops cannot see.")]

    def prepared(self, catalog: Catalog, reader: object) -> Self:
        if len(json.dumps(self.arguments)) > MAX_ARGUMENT_CHARS:
            raise InputError(f"The arguments of {self.tool} are longer than {MAX_ARGUMENT_CHARS:,} characters.")
        if shown_data(self.arguments, catalog.tree.snapshot.redactor) != self.arguments:
            raise InputError(f"A plan never holds a secret's value, and the arguments of {self.tool} seem to.")
        return self

    def touches(self, catalog: Catalog, reader: object) -> list[Touch]:
        return []

    def checks(self, catalog: Catalog) -> list[Check]:
        return []

    def rollback_note(self) -> str:
        return f"mergeops cannot undo {self.tool}."

    def dry_run(self, writer: object, run: Run) -> list[str]:
        _host(run).check(self._call)
        return ["The tool exists and takes these arguments. It was not called."]

    def find(self, reader: object, run: Run, marker: str) -> str | None:
        """A tool leaves no mark."""
        return None

    def apply(self, writer: object, run: Run, marker: str) -> str:
        return f"The plugin answered: {_host(run).call(self._call) or 'nothing.'}"

    @property
    def _call(self) -> PluginToolCall:
        return PluginToolCall(self.plugin, self.commit, self.server, self.tool, self.arguments)


def _host(run: Run) -> PluginHost:
    if not run.plugins:
        raise InputError("Only the server runs a plugin's tool.")
    return run.plugins
