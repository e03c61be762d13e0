"""What ships in `built_in_subagents`."""

import ast
import re

import pytest
from pydantic import ValidationError

from mergeops.plans.ops import every_op
from mergeops.tools.operators import built_in_operators
from mergeops.tools.propose import propose_tool
from mergeops.tools.servers import built_in_tools, server_names
from mergeops.tools.toolbox import REPOSITORY_TOOLS, handoff_tool, skill_tool

OPERATORS, PROBLEMS = built_in_operators()
CODE = re.compile(r"```[^\n]*\n(.*?)```|`([^`]+)`", re.DOTALL)
CALL = re.compile(r"[a-z][a-z_]*\((\w+=.*)?\)", re.DOTALL)
SNAKE_CASE = re.compile(r"(get|list|find|search|load|show|check|read)_[a-z_]+")
OP = re.compile(r"(kubernetes|helm|argocd|flux|image|value|file)\.[a-z_]+")


def tools_of(operator):
    offers = list(map(built_in_tools, operator.servers))
    own = [skill_tool(operator.skills), handoff_tool([each for each in OPERATORS if each != operator.name])]
    own.append(propose_tool(action for each in offers for action in each.actions))
    return {each.name: each for each in (*REPOSITORY_TOOLS, *own, *(tool for each in offers for tool in each.tools))}


def mistakes_in(text, tools):
    ops = every_op()
    for span in ((block or inline).strip() for block, inline in CODE.findall(text)):
        if CALL.fullmatch(span):
            yield from mistakes_in_call(ast.parse(span, mode="eval").body, tools)
        elif (SNAKE_CASE.fullmatch(span) and span not in tools) or (OP.fullmatch(span) and span not in ops):
            yield f"{span} does not exist"


def mistakes_in_call(node, tools):
    if node.func.id not in tools:
        yield f"{node.func.id} does not exist"
        return
    as_json = {"true": True, "false": False, "null": None, "__builtins__": {}}
    try:
        tools[node.func.id].model_validate({each.arg: eval(ast.unparse(each.value), as_json) for each in node.keywords})
    except ValidationError as error:
        yield f"{ast.unparse(node)}: {error}"


def test_each_folder_is_an_operator():
    assert PROBLEMS == []
    assert set(OPERATORS) >= {"app-operator", "helm-operator", "k8s-operator", "observability-operator"}


def test_no_two_tools_share_a_name():
    names = [
        each.name for each in (*REPOSITORY_TOOLS, *(t for name in server_names() for t in built_in_tools(name).tools))
    ]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("operator", OPERATORS.values(), ids=list(OPERATORS))
def test_what_the_skills_mention_exists_and_their_examples_are_valid(operator):
    texts = [each for skill in operator.skills.values() for each in (skill.body, *skill.references.values())]
    text = "\n".join([operator.instructions, *texts])
    assert list(mistakes_in(text, tools_of(operator))) == []
    offers = list(map(built_in_tools, operator.servers))
    offered = [tool.name for each in offers for tool in each.tools]
    offered += [action.model_fields["op"].default for each in offers for action in each.actions]
    assert [each for each in offered if each not in text] == []


@pytest.mark.parametrize("example", ["`get_nothing`", "`nothing(a=1)`", '`read(file="a")`', "`helm.destroy`"])
def test_a_wrong_example_is_noticed(example):
    assert list(mistakes_in(example, tools_of(OPERATORS["k8s-operator"])))
