"""The forms that the API server demands of names, numbers, paths and addresses."""

import ipaddress
import re
from typing import Any

from mergeops.integrations.kubernetes.rules.validation.checks import Format
from mergeops.kube.quantities import quantity

LABEL = r"[a-z0-9]([a-z0-9-]*[a-z0-9])?"
SUBDOMAIN = rf"{LABEL}(\.{LABEL})*"
WORD = r"[A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?"


def matching(pattern: str, wanted: str, max_chars: int = 253) -> Format:
    return Format(wanted, lambda value: len(str(value)) <= max_chars and re.fullmatch(pattern, str(value)))


def between(low: int, high: int) -> Format:
    return Format(f"from {low} to {high}", lambda value: _is_number(value) and low <= value <= high)


def at_least(low: int) -> Format:
    return Format(f"at least {low}", lambda value: _is_number(value) and value >= low)


def at_most_chars(limit: int) -> Format:
    return Format(f"at most {limit} characters long", lambda value: len(str(value)) <= limit, shows_value=False)


def address(text: Any) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return None if "%" in str(text) else ipaddress.ip_address(_without_leading_zeros(text))
    except ValueError:
        return None


def network(text: Any) -> ipaddress.IPv4Network | ipaddress.IPv6Network | None:
    try:
        has_length = re.fullmatch(r"[^%]+/[0-9]+", str(text))
        return ipaddress.ip_network(_without_leading_zeros(text), strict=False) if has_length else None
    except ValueError:
        return None


def _without_leading_zeros(text: Any) -> str:
    """The server tolerates them in IPv4 addresses, and Python does not."""
    return str(text) if ":" in str(text) else re.sub(r"\b0+(?=[0-9])", "", str(text)[:100])


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _is_label_key(value: Any) -> bool:
    prefix, slash, name = str(value).rpartition("/")
    return bool(re.fullmatch(WORD, name) and (not slash or DNS_NAME.accepts(prefix)))


def _is_port_or_name(value: Any) -> object:
    return (PORT if _is_number(value) else PORT_NAME).accepts(value)


def _is_count_or_percentage(value: Any) -> object:
    return value >= 0 if _is_number(value) else re.fullmatch(r"[0-9]+%", str(value))


def _is_count_or_share(value: Any) -> object:
    return value >= 0 if _is_number(value) else re.fullmatch(r"0*([0-9]{1,2}|100)%", str(value))


def _stays_inside(value: Any) -> bool:
    return not str(value).startswith("/") and ".." not in str(value).split("/")


DNS_LABEL = matching(LABEL, "at most 63 lower-case letters, digits and `-`, with no `-` at either end", 63)
DNS_NAME = matching(SUBDOMAIN, "lower-case letters, digits, `-` and `.`, with a letter or digit at each end")
HOST = matching(rf"(\*\.)?{SUBDOMAIN}", "a host name in lower case, with no scheme, port or path")
PATH_SEGMENT = Format("a name with no `/` or `%`", lambda value: not re.search(r"[/%]|^\.\.?$", str(value)))
LABEL_KEY = Format("a name of at most 63 letters, digits, `-`, `_` and `.`, after an optional `domain/`", _is_label_key)
ANNOTATION_KEY = Format(LABEL_KEY.wanted, lambda value: _is_label_key(str(value).lower()))
LABEL_VALUE = matching(
    f"({WORD})?", "at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end", 63
)
CSI_DRIVER = matching(f"(?i){SUBDOMAIN}", "a domain name of at most 63 characters", 63)
DATA_KEY = matching(r"(?!\.$|\.\.)[A-Za-z0-9_.-]+", "made of letters, digits, `-`, `_` and `.`")

NOT_NEGATIVE = at_least(0)
POSITIVE = at_least(1)
USER_ID = between(0, 2**31 - 1)
FILE_MODE = Format("a file mode from 0 to 0777, which is 511 in decimal", between(0, 0o777).accepts)
COUNT_OR_PERCENTAGE = Format("a whole number without quotes, or a percentage such as `25%`", _is_count_or_percentage)
COUNT_OR_SHARE = Format("a whole number without quotes, or a percentage up to `100%`", _is_count_or_share)
NO_NEGATIVE_AMOUNT = Format("at least 0", lambda value: (quantity(value) or 0) >= 0)
POSITIVE_AMOUNT = Format("above 0", lambda value: (found := quantity(value)) is None or found > 0)

PORT = between(1, 65535)
PORT_OR_UNSET = Format(PORT.wanted, between(0, 65535).accepts)
PORT_NAME = matching(
    r"(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*", "at most 15 lower-case letters, digits and `-`, with a letter among them", 15
)
PORT_OR_NAME = Format(f"a port {PORT.wanted} without quotes, or a name of {PORT_NAME.wanted}", _is_port_or_name)
IP_ADDRESS = Format("an IP address", lambda value: address(value) is not None)
CIDR = Format("a range of addresses, such as `10.0.0.0/8`", lambda value: network(value) is not None)

ABSOLUTE_PATH = Format("a path that starts with `/`", lambda value: str(value).startswith("/"))
RELATIVE_PATH = Format("a relative path with no `..`", _stays_inside)
FILE_IN_VOLUME = Format(RELATIVE_PATH.wanted, lambda value: _stays_inside(value) and not str(value).startswith(".."))
NO_PARENT_STEPS = Format("a path with no `..`", lambda value: ".." not in str(value).split("/"))
