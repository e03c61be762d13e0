"""Renders a root with its remote modules, or without those that turn out to be more than mergeops can evaluate."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from mergeops.apps.hcl.syntax import LimitError
from mergeops.apps.render.rendered import Gap, Rendered
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.tree import Tree
from mergeops.core.resources import Resource
from mergeops.integrations.terraform.render.evaluate import Evaluation, evaluate, resource_of
from mergeops.integrations.terraform.render.limits import BudgetError
from mergeops.integrations.terraform.render.modules import Module
from mergeops.integrations.terraform.render.remote.downloads import Downloads
from mergeops.integrations.terraform.render.values import make
from mergeops.remote.fetcher import Fetcher

Evaluator = Callable[[Tree, Any, Downloads], Evaluation]


@dataclass(frozen=True, kw_only=True)
class TerraformRenderer(Renderer):
    """For Terraform, and for each tool that runs it. Rules that need more than the resources call `evaluate`."""

    evaluate: Callable[[Tree, Any, Fetcher], Evaluation]

    @classmethod
    def of(cls, evaluator: Evaluator) -> "TerraformRenderer":
        evaluate = partial(_with_readable_modules, evaluator)
        return cls(lambda tree, root, _, fetcher: _rendered(evaluate(tree, root, fetcher)), evaluate=evaluate)


def _with_readable_modules(evaluator: Evaluator, tree: Tree, root: Any, fetcher: Fetcher) -> Evaluation:
    downloads = Downloads(fetcher)
    while True:
        known = len(downloads.set_aside)
        found = evaluator(tree, root, downloads)
        if len(downloads.set_aside) == known:
            return found


def _rendered(found: Evaluation) -> Rendered:
    if not found.is_complete:
        error = "; ".join(f"{path}: {reason}" for path, reason in found.problems)
        return Rendered(error=error, is_inconclusive=found.ran_out_of_time)
    gaps = [*(Gap(reason, path) for path, reason in found.problems), *found.gaps]
    rendered = Rendered(found.resources, gaps, releases=found.releases, moved=found.moved, forgotten=found.forgotten)
    rendered.settings = [partial(_named_values, root) for root in found.modules[:1]]
    return rendered


def _named_values(root: Module) -> list[Resource]:
    """Each variable and local of the root module, as a resource whose one field has its name."""
    names = [("var", key[1]) for key in root.configuration.named if key[0] == "variable" and key[1:]]
    resources = []
    for kind, name in (*names, *(("local", each) for each in root.configuration.locals)):
        with suppress(BudgetError, LimitError, RecursionError):
            value, _ = root.resolve(kind, [make(name)])
            resources.append(resource_of(root.sources, kind, f"{kind}.{name}", make({name: value})))
    return resources


RENDERER = TerraformRenderer.of(evaluate)
