"""A tfvars file as a value. Hundreds of units may read the same one, so it is evaluated once."""

from functools import partial

from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.recent import Recent
from mergeops.integrations.terraform.render import functions
from mergeops.integrations.terraform.render.expressions import EvaluationScope
from mergeops.integrations.terraform.render.limits import Budget
from mergeops.integrations.terraform.render.modules import Module, sensitive_by_name
from mergeops.integrations.terraform.render.sources import Sources
from mergeops.integrations.terraform.render.values import Value, make, unknown

_evaluated = Recent[Value](max_entries=256, max_size=8_000_000)


def tfvars_as_json(tree: Tree, path: str) -> Value:
    """What `read_tfvars_file` gives. Raises InputError."""
    key = (path, tree.files[tree.resolve(path)].blob)
    return _evaluated.get(key, partial(_evaluate, tree.only([path, tree.resolve(path)]), path), lambda each: each.size)


def tfvars(tree: Tree, path: str) -> Value:
    return functions.call("jsondecode", [tfvars_as_json(tree, path)])


def _evaluate(tree: Tree, path: str) -> Value:
    sources = Sources(tree)
    assigned = sources.variables((path,))
    if not sources.is_complete:
        raise InputError("; ".join(f"{path}: {reason}" for path, reason in sources.problems))
    if sources.problems:
        return unknown(f"encrypted({path}, {tree.files[path].blob[:12]})")
    module = Module(sources, Budget(), ("",), {})
    values = {name: EvaluationScope(module, each.path).attribute(each.attribute) for name, each in assigned.items()}
    return functions.call("jsonencode", [make({name: sensitive_by_name(name, each) for name, each in values.items()})])
