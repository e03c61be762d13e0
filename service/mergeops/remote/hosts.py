"""Decides which hosts and network addresses may be connected to."""

import socket
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from mergeops.core.clusters import matches
from mergeops.remote.errors import NotFetchedError

LOOKUP_SECONDS = 4
NAT64 = ip_network("64:ff9b::/96")
GLOBAL_UNICAST = ip_network("2000::/3")


@dataclass(frozen=True)
class HostPolicy:
    """Hosts are written with their port, unless it is the usual one. The lists may hold `*`."""

    only: frozenset[str] = frozenset()
    """If there are any, no other host is read."""
    private: frozenset[str] = frozenset()

    def require_allowed(self, host: str) -> None:
        if self.only and not matches(host, self.only):
            raise NotFetchedError(f"{host} is not in MERGEOPS_CHART_HOSTS")

    def names(self, host: str) -> bool:
        """Whether a list names the host, which may then be private, and speak plain HTTP. A bare `*` names none."""
        return matches(host, (each for each in self.only | self.private if each.partition(":")[0].strip("*.")))


def public_addresses(name: str) -> list[str]:
    """The caller connects to one of these, and not to the name, whose next lookup could give another answer."""
    if public := [each for each in addresses_of(name) if is_public(ip_address(each))]:
        return public
    raise NotFetchedError(f"{name} has a private address, and is not in MERGEOPS_PRIVATE_HOSTS")


def addresses_of(name: str) -> list[str]:
    """IPv4 comes first. The system's resolver has no time limit of its own, so it is asked in a thread."""
    answer = Future[list[str]]()

    def look_up() -> None:
        try:
            answer.set_result([str(each[4][0]) for each in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)])
        except (OSError, UnicodeError):
            answer.set_exception(socket.gaierror("its name was not found"))

    threading.Thread(target=look_up, daemon=True).start()
    return sorted(dict.fromkeys(answer.result(LOOKUP_SECONDS)), key=lambda each: ":" in each)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    translated = IPv4Address(address.packed[-4:]) if address in NAT64 else None
    if embedded := address.ipv4_mapped or address.sixtofour or translated:
        return is_public(embedded)
    return address.is_global and address in GLOBAL_UNICAST
