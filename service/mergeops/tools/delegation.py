"""The tools that are about operators themselves: passing a request on, and loading a skill."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, create_model

from mergeops.contracts.extensions import Skill
from mergeops.contracts.output import Output
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.store.conversations import Handoff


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
