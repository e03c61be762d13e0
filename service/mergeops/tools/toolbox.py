"""The tools that the model is offered. They read or propose; none can write."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal, Protocol

import anyio.to_thread
from pydantic import ConfigDict, Field, ValidationError, create_model

from mergeops.contracts.extensions import Skill
from mergeops.contracts.output import Output, ToolResult
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError, MergeopsError, UnreachableError
from mergeops.kube.cluster import OutOfScopeError
from mergeops.store.conversations import Handoff
from mergeops.tools.changes import BlameTool, DiffTool, LogTool, OwnersTool, RecentChanges
from mergeops.tools.effective import Apps, CompareEnvironments, EffectiveValue, FindUses, ValueHistory
from mergeops.tools.files import GrepTool, ListTool, ReadTool, SearchTool

TIMEOUT_SECONDS = 60


class LoadPlaybook(Tool):
    """The steps of a playbook from the index."""

    name = "load_playbook"
    playbook: str

    def run(self, workspace: Workspace, output: Output) -> None:
        known = workspace.playbooks.by_name
        if not (playbook := known.get(self.playbook.lower())):
            raise InputError(f"There is no such playbook. There are: {', '.join(known)}")
        output.playbook = playbook.name
        output.procedure(playbook.body)


REPOSITORY_TOOLS: Sequence[type[Tool]] = (
    SearchTool,
    GrepTool,
    ReadTool,
    ListTool,
    LogTool,
    BlameTool,
    DiffTool,
    OwnersTool,
    RecentChanges,
    Apps,
    EffectiveValue,
    CompareEnvironments,
    ValueHistory,
    FindUses,
    LoadPlaybook,
)


class ToolSet(Protocol):
    def definitions(self) -> list[dict[str, Any]]: ...

    async def call(self, name: str, arguments: object) -> ToolResult: ...


class Toolbox:
    """The tools that a model is offered for one question. It describes them, and runs each call in a thread."""

    def __init__(self, workspace: Workspace, tools: Iterable[type[Tool]] = REPOSITORY_TOOLS) -> None:
        self.workspace = workspace
        self._tools = {tool.name: tool for tool in tools if tool.is_offered(workspace)}

    def definitions(self) -> list[dict[str, Any]]:
        return [tool.definition() for tool in self._tools.values()]

    async def call(self, name: str, arguments: object) -> ToolResult:
        """Never raises: whatever goes wrong is a result that the model can act on."""
        output = Output(self.workspace.main.redactor)
        try:
            with anyio.fail_after(TIMEOUT_SECONDS):
                return await anyio.to_thread.run_sync(self._run, name, arguments, abandon_on_cancel=True)
        except TimeoutError:
            output.error(f"{name} took longer than {TIMEOUT_SECONDS} s. Ask for less.")
        except ValidationError as error:
            output.error("; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()))
        except UnreachableError as error:
            output.unreachable(str(error))
            output.is_error = True
        except OutOfScopeError as error:
            output.refusal(str(error))
        except MergeopsError as error:
            output.error(str(error))
        except Exception as error:
            output.error(f"{name} failed: {error!r}")
        return output.result()

    def _run(self, name: str, arguments: object) -> ToolResult:
        if name not in self._tools:
            raise InputError(f"There is no tool {name}. There are: {', '.join(self._tools)}")
        tool = self._tools[name].model_validate(arguments)
        output = Output(self.workspace.main.redactor, tool.narrow_hint)
        tool.run(self.workspace, output)
        return output.result()


class HandOff(Tool):
    """Pass the request to the operator that owns it, or the rest of it. Your work ends with this call. That operator
    gets the request, your findings and all evidence so far, and writes the one answer."""

    model_config = ConfigDict(str_max_length=8000)

    name = "handoff"
    to: str
    request: str
    """What is left to find out or to propose."""
    findings: str = ""
    """What you have established, cited as in an answer."""

    def run(self, workspace: Workspace, output: Output) -> None:
        output.handoff = Handoff(to=self.to, request=self.request, findings=self.findings)
        output.say(f"Handed to {self.to}.")


def handoff_tool(names: list[str]) -> type[Tool]:
    to: Any = Literal[tuple(names)]
    return create_model("HandOff", __base__=HandOff, __doc__=HandOff.__doc__, to=(to, ...))


def skill_tool(skills: Mapping[str, Skill]) -> type[Tool]:
    class LoadSkill(Tool):
        """The procedure of a skill from your index, or one of its references."""

        name = "load_skill"
        skill: str
        reference: Annotated[str | None, Field(description="Such as `workflows`, which has worked examples.")] = None

        def run(self, workspace: Workspace, output: Output) -> None:
            if not (skill := skills.get(self.skill.lower())):
                raise InputError(f"There is no such skill. There are: {', '.join(skills)}")
            wanted = (self.reference or "").removeprefix("references/").removesuffix(".md")
            if wanted and wanted not in skill.references:
                raise InputError(f"There is no such reference. There are: {', '.join(skill.references) or 'none'}")
            output.procedure(skill.references[wanted] if wanted else skill.body)

    return LoadSkill
