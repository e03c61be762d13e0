"""Address ranges that a provider will refuse."""

import re
from collections.abc import Iterable, Iterator
from ipaddress import IPv4Network, IPv6Network, ip_address

from mergeops.contracts.rule import RuleSet, Transition, Violation, failure, warning
from mergeops.core.resources import Resource, leaves
from mergeops.integrations.terraform.rules.arguments import name_of
from mergeops.integrations.terraform.validation.cidr import parsed_network, without_leading_zeros
from mergeops.integrations.terraform.validation.mistake import INVALID_CIDR

RANGE_ARGUMENT = re.compile(
    r"(?:\w+_)?cidr(?:s|_blocks?|_ipv[46]|_range)?|(?:source|destination)_ranges|dest_range"
    r"|(?:\w+_)?address_(?:space|prefix|prefixes)|authorized_ip_ranges|(?:private|public|database|intra)_subnets"
)
FREE_FORM = {"tags", "labels", "annotations", "metadata", "environment", "variables", "app_settings", "parameters"}
# Anything else may be a name that the provider knows, or a placeholder that a run replaces.
LOOKS_LIKE_ADDRESS = re.compile(r"\s*(?:\d+(?:\.\d*)+|[0-9a-fA-F]*:[0-9a-fA-F:]*:[0-9a-fA-F]*)(?:/\d*)?\s*")
# These want a length, and the first address of the range.
STRICT_KINDS = re.compile(
    r"aws_(?:vpc|subnet|route|route_table|security_group|security_group_rule|vpc_security_group_(?:in|e)gress_rule)"
)


def invalid_ranges(resource: Resource) -> Iterator[Violation]:
    if not resource.kind.startswith(("aws_", "google_", "azurerm_", "module")):
        return
    for field, text in leaves(resource.body):
        if type(text) is not str or not LOOKS_LIKE_ADDRESS.fullmatch(text) or not FREE_FORM.isdisjoint(field):
            continue
        name = name_of(field).rpartition(".")[2]
        if RANGE_ARGUMENT.fullmatch(name) and (problem := _problem(text, bool(STRICT_KINDS.fullmatch(resource.kind)))):
            message = f"`{text}` in `{name}` {problem}"
            if resource.kind == "module":
                # What a remote module does with it is not known.
                yield warning(INVALID_CIDR, field, f"{message}.", "high")
            else:
                yield failure(INVALID_CIDR, field, f"{message}, so it will be refused.")


def _problem(text: str, is_strict: bool) -> str | None:
    if not is_strict:
        text = text.strip()
    network = parsed_network(text)
    if not network:
        is_address = parsed_network(f"{text}/32") is not None
        return "is no valid CIDR" if not is_address else "lacks a length, such as `/32`" if is_strict else None
    is_first = ip_address(without_leading_zeros(text).partition("/")[0]) == network.network_address
    return f"does not start its range, which is `{network}`" if is_strict and not is_first else None


def overlapping_subnets(change: Transition) -> Iterator[Violation]:
    subnet = change.after
    if subnet and subnet_range(subnet) != subnet_range(change.before):
        siblings = (each for each in change.all_after if is_in_same_vpc(each, subnet))
        yield from filter(None, [overlap(subnet, siblings)])


def is_in_same_vpc(one: Resource, other: Resource) -> bool:
    return one.body.get("vpc_id") == other.body.get("vpc_id")


def overlap(subnet: Resource, others: Iterable[Resource]) -> Violation | None:
    network = subnet_range(subnet)
    for other in (each for each in others if each is not subnet):
        theirs = subnet_range(other)
        if network and theirs and theirs.overlaps(network):
            message = f"`{network}` overlaps `{theirs}` of `{other.name}` in the same VPC, so AWS will refuse it."
            # Which VPC each is in rests on how it is written, so this is short of certain.
            return warning(INVALID_CIDR, ("cidr_block",), message, "high")
    return None


def subnet_range(resource: Resource | None) -> IPv4Network | IPv6Network | None:
    if not resource or resource.kind != "aws_subnet" or "count" in resource.body or "for_each" in resource.body:
        return None
    text = resource.body.get("cidr_block")
    return parsed_network(text) if type(text) is str and resource.body.get("vpc_id") else None


RULES = RuleSet(
    "terraform",
    {INVALID_CIDR: "An address range is no valid CIDR, has no room, or overlaps another subnet."},
    state=[invalid_ranges],
    change=[overlapping_subnets],
)
