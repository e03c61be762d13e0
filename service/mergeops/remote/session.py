"""The requests for one source: redirects, logins, a registry's tokens, and the limits on size and time."""

import base64
import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import httpx2

from mergeops.core.caching import cached_property
from mergeops.remote.connections import Connections
from mergeops.remote.errors import FetchError, HostDownError, NotFetchedError
from mergeops.remote.logins import Login
from mergeops.remote.sources import RemoteSource

MAX_DOWNLOAD_BYTES = 64_000_000
DOWNLOAD_SECONDS = 60
MAX_HOPS = 10
LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Some hosts hide a private repository behind 403 or 404.
MAY_WANT_LOGIN = (401, 403, 404)


class Page(NamedTuple):
    body: bytes
    headers: Mapping[str, str]
    """Their names are in lower case."""
    url: str
    """Where it came from, after any redirects."""
    is_unchanged: bool = False


class Session:
    """The login goes only to the source's own host, and to the token service that this host names."""

    def __init__(self, source: RemoteSource, connections: Connections, login: Login | None) -> None:
        self.source, self._connections, self._login = source, connections, login
        self._authorizations: dict[tuple[str, bytes], str] = {}

    def get(self, address: str, headers: Mapping[str, str] | None = None) -> Page:
        with self.open(address, headers or {}, None, time.monotonic() + DOWNLOAD_SECONDS) as (response, url):
            self.require_success(response, url)
            return Page(self._body(response), dict(response.headers), str(url), response.status_code == 304)

    @contextmanager
    def open(
        self, address: str, headers: Mapping[str, str], body: bytes | None, deadline: float
    ) -> Iterator[tuple[httpx2.Response, httpx2.URL]]:
        """The last response, whatever its status, and its address."""
        url, signed_in = self._secured(address), set()
        for _ in range(MAX_HOPS):
            origin = url.scheme, url.netloc
            authorization = {"Authorization": self._authorizations[origin]} if origin in self._authorizations else {}
            with self._connections.open(url, {**headers, **authorization}, body, deadline) as response:
                if response.has_redirect_location:
                    url = self._secured(response.headers["location"], url)
                elif origin not in signed_in and (answer := self._sign_in(response, url, deadline)):
                    self._authorizations[origin] = answer
                    signed_in.add(origin)
                else:
                    yield response, url
                    return
        raise FetchError("there were too many redirects")

    def require_success(self, response: httpx2.Response, url: httpx2.URL) -> None:
        """An answer that nothing has changed counts as one."""
        status, host = response.status_code, url.netloc.decode()
        if response.is_success or status == 304:
            return
        if response.is_server_error:
            raise HostDownError(f"{host} answered {status}")
        if status in (401, 403):
            hint = "it refused the login" if self._basic_for(url) else "it may need a login"
            raise FetchError(f"{host} answered {status}, so {hint}")
        raise FetchError(f"{host} answered {status}")

    def chunks(self, response: httpx2.Response, max_bytes: int, size: int = 0) -> Iterator[bytes]:
        """`size` is what earlier responses have used of the limit."""
        for chunk in response.iter_bytes():
            size += len(chunk)
            self._connections.count(len(chunk))
            if size > max_bytes:
                raise FetchError(f"the download is larger than {max_bytes // 1_000_000} MB")
            yield chunk

    def _body(self, response: httpx2.Response) -> bytes:
        return b"".join(self.chunks(response, MAX_DOWNLOAD_BYTES))

    def _secured(self, address: str, base: httpx2.URL | None = None) -> httpx2.URL:
        """Only a listed host is read over plain HTTP. Any other is asked for the same page over HTTPS."""
        try:
            url = (base.join(address) if base else httpx2.URL(address)).copy_with(userinfo=b"")
        except (httpx2.InvalidURL, ValueError) as error:
            raise FetchError(f"{self.source.host} gave an address that is not valid") from error
        if url.scheme not in ("http", "https") or not url.raw_host:
            raise NotFetchedError(f"{self.source.host} refers to an address that is not on the web")
        return url if self._connections.policy.names(url.netloc.decode()) else url.copy_with(scheme="https")

    def _sign_in(self, response: httpx2.Response, url: httpx2.URL, deadline: float) -> str | None:
        """The header with which to ask again, if there is one to try."""
        if response.status_code not in MAY_WANT_LOGIN:
            return None
        challenge = response.headers.get("www-authenticate", "")
        asked = dict(re.findall(r'(\w+)="([^"]*)"', challenge))
        if challenge.lower().startswith("bearer") and "://" in asked.get("realm", ""):
            return self._token(self._secured(asked.pop("realm")), asked, self._basic_for(url), deadline)
        return self._basic_for(url)

    def _token(self, realm: httpx2.URL, asked: dict[str, str], basic: str | None, deadline: float) -> str:
        url = realm.copy_merge_params({key: asked[key] for key in ("service", "scope") if key in asked})
        headers = {"Authorization": basic} if basic and _is_confidential(realm) else {}
        with self._connections.open(url, headers, None, deadline) as response:
            if not response.is_success:
                # A login that has expired must not keep a public chart from being read.
                if headers and response.is_client_error:
                    return self._token(realm, asked, None, deadline)
                self.require_success(response, url)
            body = self._body(response)
        try:
            granted = json.loads(body)
            token = granted.get("token") or granted["access_token"]
            if re.fullmatch(r"[!-~]+", token):
                return f"Bearer {token}"
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass
        raise FetchError(f"{realm.netloc.decode()} gave no token")

    def _basic_for(self, url: httpx2.URL) -> str | None:
        return self._basic if url.netloc.decode() == self.source.api_host and _is_confidential(url) else None

    @cached_property
    def _basic(self) -> str | None:
        credential = self._login and self._login.read()
        return f"Basic {base64.b64encode(':'.join(credential).encode()).decode()}" if credential else None


def _is_confidential(url: httpx2.URL) -> bool:
    return url.scheme == "https" or url.host in LOOPBACK
