"""Sends one HTTP request to an address that has been judged, and remembers the hosts that do not answer."""

import os
import ssl
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from urllib.request import getproxies, proxy_bypass

import httpx2

from mergeops.remote.errors import FetchError, HostDownError
from mergeops.remote.hosts import HostPolicy, addresses_of, public_addresses

CONNECT_SECONDS = 4
READ_SECONDS = 30
MAX_ADDRESSES = 2
# When this many hosts have timed out and none has answered, there is taken to be no network.
MAX_SILENT_HOSTS = 3
MAX_TOTAL_BYTES = 2_000_000_000


class Connections:
    """Those of one request to mergeops. Threads may share it."""

    def __init__(self, policy: HostPolicy) -> None:
        self.policy = policy
        self._received_bytes = 0
        self._answering: set[str] = set()
        self._silent: set[str] = set()
        self._down: dict[str, str] = {}
        self._first_contact: dict[str, threading.Lock] = defaultdict(threading.Lock)

    @contextmanager
    def open(
        self, url: httpx2.URL, headers: Mapping[str, str], body: bytes | None, deadline: float
    ) -> Iterator[httpx2.Response]:
        """A GET, or with a body a POST. No redirect is followed."""
        host, proxy = url.netloc.decode(), _proxy_for(url)
        self.policy.require_allowed(host)
        with httpx2.HTTPTransport(verify=_authorities(), proxy=proxy) as transport:
            # A host that sends a byte now and then would never meet the timeout for a read.
            watchdog = threading.Timer(deadline - time.monotonic(), transport.close)
            watchdog.daemon = True
            watchdog.start()
            try:
                # Until a host has answered, one thread tries it for all.
                with threading.Lock() if host in self._answering else self._first_contact[host]:
                    response = self._send(transport, url, headers, body, is_proxied=bool(proxy))
                yield response
            except httpx2.HTTPError as error:
                problem = "took too long" if time.monotonic() > deadline else f"broke off ({_in_words(error)})"
                raise FetchError(f"the download from {host} {problem}") from error
            finally:
                watchdog.cancel()

    def count(self, received_bytes: int) -> None:
        self._received_bytes += received_bytes
        if self._received_bytes > MAX_TOTAL_BYTES:
            raise FetchError(f"one request may download {MAX_TOTAL_BYTES // 1_000_000} MB in all")

    def _send(
        self,
        transport: httpx2.HTTPTransport,
        url: httpx2.URL,
        headers: Mapping[str, str],
        body: bytes | None,
        *,
        is_proxied: bool,
    ) -> httpx2.Response:
        host = url.netloc.decode()
        if host in self._down:
            raise HostDownError(self._down[host])
        if len(self._silent) >= MAX_SILENT_HOSTS and not self._answering:
            raise HostDownError(f"{host} was not tried, because no other host has answered")
        try:
            *first, last = self._addresses(url, is_proxied=is_proxied)[:MAX_ADDRESSES]
            for address in first:
                try:
                    response = transport.handle_request(_request(url, address, headers, body))
                    break
                except (httpx2.ConnectError, httpx2.ConnectTimeout):
                    continue
            else:
                response = transport.handle_request(_request(url, last, headers, body))
        except (OSError, httpx2.ConnectError, httpx2.ProxyError, httpx2.TimeoutException) as error:
            if isinstance(error, TimeoutError | httpx2.TimeoutException):
                self._silent.add(host)
            advice = "; if the proxy takes only names, list it in MERGEOPS_PRIVATE_HOSTS"
            is_advised = is_proxied and not self.policy.names(host)
            self._down[host] = f"{host} could not be reached ({_in_words(error)}){advice if is_advised else ''}"
            raise HostDownError(self._down[host]) from error
        self._answering.add(host)
        return response

    def _addresses(self, url: httpx2.URL, *, is_proxied: bool) -> list[str]:
        """A proxy, too, is given the address that was judged. Only a listed host's name is left for it to look up."""
        name = url.raw_host.decode()
        if not self.policy.names(url.netloc.decode()):
            return public_addresses(name)
        return [name] if is_proxied else addresses_of(name)


def _request(url: httpx2.URL, address: str, headers: Mapping[str, str], body: bytes | None) -> httpx2.Request:
    timeouts = httpx2.Timeout(READ_SECONDS, connect=CONNECT_SECONDS).as_dict()
    return httpx2.Request(
        "GET" if body is None else "POST",
        url.copy_with(host=address),
        headers={"User-Agent": "mergeops", "Accept-Encoding": "gzip", **headers, "Host": url.netloc.decode()},
        content=body,
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": timeouts},
    )


def _proxy_for(url: httpx2.URL) -> httpx2.URL | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode()):
        return None
    with suppress(httpx2.InvalidURL):
        if (found := httpx2.URL(proxy if "://" in proxy else f"http://{proxy}")).scheme in ("http", "https"):
            return found
    raise FetchError("the proxy in the environment is not the address of an HTTP proxy")


def _authorities() -> ssl.SSLContext:
    return _loaded_authorities(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _loaded_authorities(*_places: str | None) -> ssl.SSLContext:
    """Loading them takes longer than most requests."""
    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        raise FetchError(f"the certificates in SSL_CERT_FILE cannot be read ({error})") from error


def _in_words(error: Exception) -> str:
    return "it did not answer in time" if isinstance(error, TimeoutError | httpx2.TimeoutException) else str(error)
