"""Finds the target that a plan is for. A plan names neither its folder nor its variables' files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.hcl.file_names import is_configuration
from mergeops.apps.source_lines import as_written
from mergeops.apps.supplied import SuppliedInput
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.terraform.plan.document import Plan
from mergeops.integrations.terraform.render.evaluate import evaluate
from mergeops.integrations.terraform.render.values import plain
from mergeops.integrations.terraform.rules.mistakes import root_of

BLOCK_PREFIXES = {"resource": (), "data": ("data",), "module": ("module",)}
WORD = re.compile(r"[a-z0-9]+")


class Declared(NamedTuple):
    """What the top of a root says."""

    blocks: set[str]
    variables: dict[str, Any]
    """Those that its files set to a known value."""


class Match(NamedTuple):
    target: Target
    doubt: str | None = None
    """Why the plan may be for another target with the same code."""


def declared_in(catalog: Catalog, target: Target | None) -> Declared:
    found = Declared(set(), {})
    if root := root_of(target):
        with suppress(InputError, IndexError):
            module = evaluate(catalog.tree, root).modules[0]
            blocks = (each.block for each in module.configuration.declarations if each.block.type in BLOCK_PREFIXES)
            found.blocks.update(".".join((*BLOCK_PREFIXES[each.type], *each.labels)) for each in blocks)
            values = {name: value() for name, value in module.inputs.items()}
            found.variables.update((name, plain(each)) for name, each in values.items() if each.is_known)
    return found


def is_same_value(written: Any, planned: Any) -> bool:
    """As far as Terraform's conversions allow: `"3"` is `3`, a set has no order, and an object may gain defaults."""
    if isinstance(written, dict) and isinstance(planned, dict):
        return all(each is None or is_same_value(each, planned.get(key)) for key, each in written.items())
    if isinstance(written, list) and isinstance(planned, list):
        pairs = [[is_same_value(one, other) for other in planned] for one in written]
        return bool(written) == bool(planned) and all(map(any, pairs)) and all(map(any, zip(*pairs, strict=True)))
    return written == planned or as_written(written) == as_written(planned)


def differing_variables(declared: Declared, plan: Plan) -> list[str]:
    given = ((name, value) for name, value in declared.variables.items() if name in plan.variables)
    return [name for name, value in given if not is_same_value(value, plan.variables[name].get("value"))]


def match(catalog: Catalog, plan: Plan, given: SuppliedInput) -> Match | None:
    """Among the roots that have most of its blocks, the one whose values agree best."""
    blocks = set(plan.configuration.root_module.blocks)
    alike = {each: declared_in(catalog, each) for each in _mentioning(catalog, blocks)}
    alike = {target: it for target, it in alike.items() if 2 * len(it.blocks & blocks) >= len(it.blocks | blocks) > 0}
    wanted, environments = given.environment, catalog.environments
    named = [each for each in alike if wanted and environments.same(each.environment, wanted)]
    scores = {each: _score(catalog, each, alike[each], plan, given) for each in named or alike}
    if not scores:
        return None
    best, *rivals = (each for each in scores if scores[each] == max(scores.values()))
    if rivals:
        return Match(best, f"It fits {best.label} and {rivals[0].label} alike")
    if wanted and not named and not (best.environment == NO_ENVIRONMENT and environments.is_production(wanted)):
        return Match(best, f"The repository has no {wanted} for that root")
    if not wanted and (differing := differing_variables(alike[best], plan)):
        return Match(best, f"Its `var.{differing[0]}` is not that of {best.label}")
    return Match(best)


def _mentioning(catalog: Catalog, blocks: set[str]) -> Iterator[Target]:
    """A search of the text spares most roots their evaluation."""
    names, tree = {each.rpartition(".")[2].encode() for each in blocks}, catalog.tree
    for target in filter(root_of, catalog.targets):
        paths = [each for each in catalog.existing_inputs(target) if is_configuration(each)]
        with suppress(InputError):
            text = b"".join(map(tree.content, paths))
            if 2 * sum(each in text for each in names) >= len(names):
                yield target


def _score(catalog: Catalog, target: Target, declared: Declared, plan: Plan, given: SuppliedInput) -> tuple[int, ...]:
    blocks = plan.configuration.root_module.blocks
    planned = {each.address: each.change.after for each in plan.resource_changes}
    for address, block in blocks.items():
        planned.setdefault(address, {key: dig(each, "constant_value") for key, each in block.expressions.items()})
    pairs = [(value, dig(plan.variables, name, "value")) for name, value in declared.variables.items()]
    for resource in catalog.rendered(target).resources:
        scalars = ((key, value) for key, value in resource.body.items() if isinstance(value, str | int))
        pairs += ((value, dig(planned, resource.name, key)) for key, value in scalars)
    agreement = sum(1 if is_same_value(*each) else -1 for each in pairs if each[1] is not None)
    own_words = set(WORD.findall(f"{target.label} {target.home}".lower()))
    return agreement - len(declared.blocks ^ set(blocks)), len(own_words.intersection(WORD.findall(given.path.lower())))
