"""The manual's table of rules names exactly those that an investigation can report."""

import ast
import re

from mergeops.integrations.argocd import client
from mergeops.investigate import delivery
from tests.harness import PROJECT

NAME = re.compile(r"[a-z]+([-/][a-z]+)*")
# One analyser makes these from the kind that is missing.
BY_KIND = {"missing-configmap", "missing-secret"}


def named_in(node):
    """A rule is the first argument of a cause or a metric, a finding's `rule`, or what `_rule` returns."""
    if isinstance(node, ast.FunctionDef) and node.name == "_rule":
        values = [each.value for each in ast.walk(node) if isinstance(each, ast.Return)]
    elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("Cause", "cause", "Metric"):
        values = node.args[:1]
    elif isinstance(node, ast.Call) and [*map(ast.unparse, (node.func, *node.args[:1]))] == ["partial", "Cause"]:
        values = node.args[1:2]
    else:
        values = [node.value] if isinstance(node, ast.keyword) and node.arg == "rule" else []
    choices = (one for each in values for one in ([each.body, each.orelse] if isinstance(each, ast.IfExp) else [each]))
    return {each.value for each in choices if isinstance(each, ast.Constant) and NAME.fullmatch(each.value)}


def test_the_published_table_is_current():
    modules = (PROJECT / "service/mergeops/investigate").rglob("*.py")
    rules = {rule for each in modules for node in ast.walk(ast.parse(each.read_text())) for rule in named_in(node)}
    constants = [*vars(delivery).values(), *vars(client).values()]
    rules |= {each for each in constants if isinstance(each, str) and each.startswith("argocd-")}
    section = (PROJECT / "docs/investigations.md").read_text().partition("## Rules")[2].partition("\n## ")[0]
    first_cells = "".join(re.findall(r"^\|(.*?)\|", section, re.MULTILINE))
    assert set(re.findall(r"`(.*?)`", first_cells)) == rules | BY_KIND
