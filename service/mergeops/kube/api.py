"""Requests to an API server as one identity.

The `kubernetes` package loads credentials and sets up TLS. Its generated clients are left out: they load slowly,
hide warnings, and turn a misspelt dry run into a real write.
"""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from mergeops.core.caching import cached_property
from mergeops.core.clusters import Identity
from mergeops.core.errors import MergeopsError, UnreachableError

CONNECT_SECONDS = 3
READ_SECONDS = 5
# Admission webhooks may take 30 s.
WRITE_SECONDS = 35
PEEK_SECONDS = 3
PEEK_BYTES = 2000
# An investigation makes this many reads at once.
KEPT_CONNECTIONS = 32
JSON = "application/json"


class ClusterUnreachableError(UnreachableError):
    pass


class ApiError(MergeopsError):
    """The API server said no."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_lack_of_rights(self) -> bool:
        """Admission and quotas answer 403 too, but about the object."""
        return self.status == 403 and bool(re.search(r'User ".*" cannot |attempting to grant RBAC', str(self)))


class DisruptionBudgetError(ApiError):
    """An eviction must wait. The server says so with the status that otherwise means that it is overloaded."""


class Reply(NamedTuple):
    body: dict[str, Any]
    warnings: list[str]


class Credentials(NamedTuple):
    configuration: Any
    kubeconfig: str | None
    """None for the pod's own service account."""
    context: str | None

    def login_headers(self) -> dict[str, str]:
        """Ask for each request, since asking renews a token that has expired."""
        return {each["key"]: each["value"] for each in self.configuration.auth_settings().values() if each["value"]}

    def absolute_kubeconfig(self) -> str:
        """As `KUBECONFIG`, for a program that runs in another folder."""
        paths = filter(None, (self.kubeconfig or "").split(os.pathsep))
        return os.pathsep.join(str(Path(each).expanduser().absolute()) for each in paths)


@dataclass
class CircuitBreaker:
    """Shared by some connections. Once one of them has failed to get an answer, none of them waits for another."""

    is_open: bool = False


class Connection:
    def __init__(self, cluster: str, identity: Identity, breaker: CircuitBreaker | None = None) -> None:
        self._cluster, self._identity, self._breaker = cluster, identity, breaker

    @cached_property
    def credentials(self) -> Credentials:
        try:
            return _load(self._identity)
        except Exception as error:  # The loader lets through whatever a malformed file or a login plugin causes.
            # A parser's message may quote the file, and so a credential.
            reason = str(error) if type(error).__name__ == "ConfigException" else type(error).__name__
            raise self._unreachable(f"its kubeconfig is unusable ({reason})") from error

    def request(
        self,
        method: str,
        path: str,
        query: Mapping[str, str] | None = None,
        body: object = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        response = self._send(method, path, query, body, headers)
        if (answer := _parsed(response.data)) is None:
            raise ApiError(response.status, f"{path} answered {response.status}")
        return Reply(answer, [_warning_text(each) for each in response.headers.getlist("Warning")])

    def text(self, path: str, query: Mapping[str, str] | None = None) -> str:
        return str(self._send("GET", path, query, None, {"Accept": "*/*"}).data.decode(errors="replace"))

    def peek(self, path: str) -> tuple[int, bytes] | None:
        """The status and the start of an answer that is passed on from a pod. None if none comes soon."""
        import urllib3

        url, login = self.credentials.configuration.host + path, self.credentials.login_headers()
        options = {"timeout": PEEK_SECONDS, "retries": False, "preload_content": False}
        with (
            suppress(urllib3.exceptions.HTTPError),
            self._pool.request("GET", url, headers={"User-Agent": "mergeops", **login}, **options) as response,
        ):
            return response.status, response.read(PEEK_BYTES)
        return None

    def _send(
        self, method: str, path: str, query: Mapping[str, str] | None, body: object, headers: Mapping[str, str] | None
    ) -> Any:
        import urllib3

        if self._breaker and self._breaker.is_open:
            raise self._unreachable("an earlier connection failed")
        configuration, login = self.credentials.configuration, self.credentials.login_headers()
        try:
            response = self._pool.request(
                method,
                configuration.host + path + (f"?{urlencode(query)}" if query else ""),
                body=None if body is None else json.dumps(body),
                headers={"Accept": JSON, "Content-Type": JSON, "User-Agent": "mergeops", **login, **(headers or {})},
                timeout=urllib3.Timeout(
                    connect=CONNECT_SECONDS, read=READ_SECONDS if method == "GET" else WRITE_SECONDS
                ),
                retries=False,
            )
        except urllib3.exceptions.HTTPError as error:
            if self._breaker:
                self._breaker.is_open = True
            raise self._unreachable(f"the connection failed ({type(error).__name__})") from error
        if response.status == 429 and b"disruption budget" in response.data:
            raise DisruptionBudgetError(response.status, "A disruption budget does not allow the eviction.")
        if response.status in (401, 429, 502, 503, 504):
            raise self._unreachable(f"it answered {response.status} {response.reason}")
        if response.status >= 300:
            message = (_parsed(response.data) or {}).get("message")
            raise ApiError(response.status, message or f"{path} answered {response.status}")
        return response

    @cached_property
    def _pool(self) -> Any:
        from kubernetes.client.rest import RESTClientObject

        try:
            return RESTClientObject(self.credentials.configuration).pool_manager
        except (OSError, ValueError) as error:
            raise self._unreachable(f"its connection settings are unusable ({type(error).__name__})") from error

    def _unreachable(self, reason: str) -> ClusterUnreachableError:
        return ClusterUnreachableError(f"The cluster {self._cluster} is out of reach: {reason}.")


def _load(identity: Identity) -> Credentials:
    import kubernetes

    config: Any = kubernetes.config  # It has no types.
    configuration = kubernetes.client.Configuration()
    configuration.connection_pool_maxsize = KEPT_CONNECTIONS
    named = identity.kubeconfig or os.environ.get("KUBECONFIG")
    usual = Path.home() / ".kube" / "config"
    if not named and not identity.context and not usual.exists() and "KUBERNETES_SERVICE_HOST" in os.environ:
        config.load_incluster_config(configuration)
        return Credentials(configuration, None, None)
    kubeconfig = str(named or usual)
    # Fixed now, so that helm reaches the same cluster even if someone switches the current context.
    context = identity.context or config.list_kube_config_contexts(kubeconfig)[1]["name"]
    config.load_kube_config(kubeconfig, context, configuration, persist_config=False)
    return Credentials(configuration, kubeconfig, context)


def _parsed(content: bytes) -> dict[str, Any] | None:
    try:
        found = json.loads(content)
    except ValueError:
        return None
    return found if isinstance(found, dict) else None


def _warning_text(header: str) -> str:
    return re.sub(r'^\d+ \S+ "|"$', "", header).replace('\\"', '"')
