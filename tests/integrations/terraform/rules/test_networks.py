import pytest

from tests.integrations.terraform.hcl import resource, verdict


@pytest.mark.parametrize(
    ("kind", "body", "problem"),
    [
        ("aws_vpc", 'cidr_block = "10.0.0.0/33"', "is no valid CIDR"),
        ("aws_vpc", 'cidr_block = "10.0.0/16"', "is no valid CIDR"),
        ("aws_subnet", 'cidr_block = "10.0.1.0/16"', "does not start its range, which is `10.0.0.0/16`"),
        ("aws_security_group", 'ingress { cidr_blocks = ["10.0.0.0/8", "203.0.113.7"] }', "lacks a length"),
        ("aws_route", 'destination_ipv6_cidr_block = "2001:db8::/129"', "is no valid CIDR"),
        ("google_compute_firewall", 'source_ranges = ["10.0.256.0/24"]', "is no valid CIDR"),
        ("azurerm_subnet", 'address_prefixes = ["10.0.0.0/244"]', "is no valid CIDR"),
    ],
)
def test_an_invalid_range_is_a_failure(violations, kind, body, problem):
    (found,) = violations("", resource(kind, body))
    assert (found.rule, found.in_plan) == ("terraform/invalid-cidr", "failure")
    assert problem in found.message


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("aws_vpc", 'cidr_block = "10.0.0.0/16"; tags = { cidr = "10.0/16" }'),
        ("aws_vpc", 'cidr_block = "10.${data.a.b.octet}.0.0/16"'),
        ("aws_route", 'destination_ipv6_cidr_block = "2001:0db8::/32"'),
        ("google_compute_firewall", 'source_ranges = ["203.0.113.7", "10.0.1.0/16", "2001:db8::1"]'),
        ("google_compute_instance", 'alias_ip_range { ip_cidr_range = "/24" }'),
        ("azurerm_route", 'address_prefix = "AzureMonitor"'),
    ],
)
def test_what_a_provider_accepts_is_no_finding(violations, kind, body):
    assert violations("", resource(kind, body)) == []


def subnet(name, network, vpc="a"):
    return resource("aws_subnet", f'vpc_id = aws_vpc.{vpc}.id; cidr_block = "{network}"', name)


def test_subnets_of_one_vpc_may_not_overlap(violations):
    old = subnet("a", "10.0.0.0/23")
    assert verdict(violations(old, old + subnet("b", "10.0.1.0/24"))) == "high terraform/invalid-cidr"
    assert violations(old, old + subnet("b", "10.0.2.0/24")) == []
    assert violations(old, old + subnet("b", "10.0.1.0/24", vpc="b")) == []
