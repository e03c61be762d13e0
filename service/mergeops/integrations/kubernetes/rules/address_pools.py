"""Finds a Service that asks for an address which none of its cluster's Cilium or MetalLB pools holds."""

from collections.abc import Iterator

from mergeops.contracts.context import Context
from mergeops.contracts.node import body
from mergeops.contracts.references import each_at
from mergeops.contracts.rule import RuleSet, Violation, warning
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.references.services import asked_addresses
from mergeops.integrations.kubernetes.rules.validation.formats import address, network

OUTSIDE_POOLS = "harm/outside-pool"
POOL_KINDS = ("CiliumLoadBalancerIPPool", "IPAddressPool")


def outside_pools(service: Resource, context: Context) -> Iterator[Violation]:
    known = {text for text, _ in asked_addresses(context.before)} if context.before else set()
    new = [(text, node) for text, node in asked_addresses(service) if text not in known and address(text)]
    # Only a new address is worth rendering the targets that have the pools.
    ranges = _ranges(context) if new and context.without_change else []
    for text, node in new if ranges else ():
        if not any(_holds(each, text) for each in ranges):
            message = f"No address pool in git holds {text}, so the Service will get no address."
            yield warning(OUTSIDE_POOLS, node.path, message, "medium")


def _ranges(context: Context) -> list[str]:
    """Each as `10.0.0.0/24` or `10.0.0.1-10.0.0.9`."""
    objects = list(context.objects)
    if neighbours := context.neighbours:
        holders = [target for kind in POOL_KINDS for target in neighbours.with_kind(kind)]
        objects += [each for rendered in neighbours.rendered(holders).values() for each in rendered.resources]
    pools = [body(each) for each in objects if each.kind in POOL_KINDS]
    blocks = [each for pool in pools for key in ("blocks", "cidrs") for each in pool.at("spec", key)]
    return [
        *(each.text for pool in pools for each in each_at(pool, "spec.addresses.*")),
        *(
            each.at("cidr").text or f"{each.at('start').text}-{(each.at('stop') or each.at('start')).text}"
            for each in blocks
        ),
    ]


def _holds(written: str, text: str) -> bool:
    """A range that cannot be read, such as a variable, may hold any address."""
    asked, whole = address(text), network(written)
    first, last = (whole[0], whole[-1]) if whole else (address(each.strip()) for each in written.partition("-")[::2])
    return not (asked and first and last) or (first.version == asked.version and int(first) <= int(asked) <= int(last))


RULES = RuleSet(
    "kubernetes",
    {OUTSIDE_POOLS: "A Service asks for an address outside its cluster's address pools."},
    context=[outside_pools],
)
