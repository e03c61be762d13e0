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
from mergeops.core.resources import Unknown, dig, leaves
from mergeops.integrations.terraform.plan.document import Plan
from mergeops.integrations.terraform.plan.origins import unread_root
from mergeops.integrations.terraform.render.values import plain
from mergeops.integrations.terraform.rules.mistakes import evaluation_of, root_of

BLOCK_PREFIXES = {"resource": (), "data": ("data",), "module": ("module",)}
WORD = re.compile(r"[a-z0-9]+")


class Declared(NamedTuple):
    """What the top of a root says."""

    blocks: set[str]
    variables: dict[str, Any]
    """Those that its files set to a known value."""
    is_unread: bool = False
    """The root itself is a remote module that could not be read, so only its variables are known."""


class Match(NamedTuple):
    target: Target
    doubt: str | None = None
    """Why the plan may be for another target with the same code."""


def declared_in(catalog: Catalog, target: Target | None) -> Declared:
    if root := root_of(target):
        with suppress(InputError, IndexError):
            found = evaluation_of(catalog, root)
            if call := unread_root(found.resources):
                known = {key: each for key, each in call.body.items() if _is_known(each) and key != "source"}
                return Declared(set(), known, is_unread=True)
            module = found.modules[0]
            blocks = (each.block for each in module.configuration.declarations if each.block.type in BLOCK_PREFIXES)
            addresses = {".".join((*BLOCK_PREFIXES[each.type], *each.labels)) for each in blocks}
            values = {name: value() for name, value in module.inputs.items()}
            return Declared(addresses, {name: plain(each) for name, each in values.items() if each.is_known})
    return Declared(set(), {})


def _is_known(value: Any) -> bool:
    return not any(isinstance(each, Unknown) for _, each in leaves(value))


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
    candidates = ((each, declared_in(catalog, each)) for each in _mentioning(catalog, plan))
    alike = {target: declared for target, declared in candidates if _is_alike(declared, plan)}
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
    # With no blocks to compare, the variables are all that ties the two together.
    if (alike[best].is_unread or not wanted) and (differing := differing_variables(alike[best], plan)):
        return Match(best, f"Its `var.{differing[0]}` is not that of {best.label}")
    return Match(best)


def _is_alike(declared: Declared, plan: Plan) -> bool:
    if declared.is_unread:
        # Many modules take a name and an environment, so most of what it is given must be in the plan.
        return 2 * len(declared.variables.keys() & plan.variables) > len(declared.variables)
    blocks = set(plan.configuration.root_module.blocks)
    return 2 * len(declared.blocks & blocks) >= len(declared.blocks | blocks) > 0


def _mentioning(catalog: Catalog, plan: Plan) -> Iterator[Target]:
    """A search of the text spares most roots their evaluation. One with no Terraform files has only its variables."""
    names, tree = {each.rpartition(".")[2].encode() for each in plan.configuration.root_module.blocks}, catalog.tree
    for target in filter(root_of, catalog.targets):
        inputs = catalog.existing_inputs(target)
        own = list(filter(is_configuration, inputs))
        with suppress(InputError):
            text = b"".join(map(tree.content, own or inputs))
            has_blocks = names and 2 * sum(each in text for each in names) >= len(names)
            if has_blocks if own else any(each.encode() in text for each in plan.variables):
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
    return agreement - (0 if declared.is_unread else len(declared.blocks ^ set(blocks))), len(
        own_words.intersection(WORD.findall(given.path.lower()))
    )
