"""Reads address ranges as Terraform does."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network


def parsed_network(text: str) -> IPv4Network | IPv6Network | None:
    """As Terraform reads one: it needs a length, and may have leading zeros or bits beyond that length."""
    try:
        return ip_network(without_leading_zeros(text), strict=False) if "/" in text else None
    except ValueError:
        return None


def without_leading_zeros(text: str) -> str:
    return re.sub(r"\b0+(?=\d)", "", text)
