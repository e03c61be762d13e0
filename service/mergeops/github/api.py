"""One REST call through PyGithub, with its failures sorted into those worth retrying and the rest."""

import re
import threading
import time
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any
from urllib.parse import unquote

from github import Auth, Github, GithubException, RateLimitExceededException
from github.Requester import Requester

from mergeops.core.errors import MergeopsError, RateLimitError, TransientError

# The 2026 version drops `merge_commit_sha`.
API_VERSION = "2022-11-28"
TIMEOUT_SECONDS = 20
PAGE_SIZE = 100
MAX_CAUSES_CHARS = 1000
NEXT_CURSOR = re.compile(r'[?&]cursor=([^&>]+)[^>]*>; rel="next"')


class GitHubError(MergeopsError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class NotFoundError(GitHubError):
    """GitHub answered 404."""


class _Connection(Auth.Auth):
    """One thread's client, which signs each request as whoever makes it. A new one would cost a TLS handshake."""

    def __init__(self, base_url: str, auth: Auth.Auth) -> None:
        self.base_url, self.auth = base_url, auth
        # PyGithub's own retries repeat POSTs, and its pauses would delay every reply.
        self.requester = Github(
            base_url=base_url.rstrip("/"),
            auth=self,
            api_version=API_VERSION,
            timeout=TIMEOUT_SECONDS,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    @property
    def token_type(self) -> str:
        return self.auth.token_type

    @property
    def token(self) -> str:
        return self.auth.token


_of_thread = threading.local()


class Api:
    def __init__(self, base_url: str, auth: Auth.Auth) -> None:
        self._base_url, self._auth = base_url, auth

    @property
    def _requester(self) -> Requester:
        connection: _Connection | None = getattr(_of_thread, "connection", None)
        if not connection or connection.base_url != self._base_url:
            connection = _of_thread.connection = _Connection(self._base_url, self._auth)
        connection.auth = self._auth
        return connection.requester

    def call(self, verb: str, path: str, body: object = None, **parameters: object) -> Any:
        return self._request(verb, path, body, parameters)[1]

    def pages(self, path: str, **parameters: str) -> Iterator[Any]:
        for page in count(1):
            items = self.call("GET", path, per_page=PAGE_SIZE, page=page, **parameters)
            yield from items
            if len(items) < PAGE_SIZE:
                return

    def cursor_pages(self, path: str) -> Iterator[Any]:
        position: dict[str, str] = {}
        while True:
            headers, items = self._request("GET", path, None, {"per_page": PAGE_SIZE, **position})
            yield from items
            if not (following := NEXT_CURSOR.search(headers.get("link", ""))):
                return
            position = {"cursor": unquote(following[1])}

    def _request(self, verb: str, path: str, body: object, parameters: dict[str, object]) -> tuple[dict[str, Any], Any]:
        try:
            return self._requester.requestJsonAndCheck(verb, path, parameters or None, input=body)
        except GithubException as error:
            message = f"GitHub answered {error.status} to {verb} {path}: {_reason(error.data)}"
            headers = error.headers or {}
            if error.status == 429 or isinstance(error, RateLimitExceededException) or "retry-after" in headers:
                raise RateLimitError(message, _rate_limit_wait(headers)) from error
            if error.status >= 500:
                raise TransientError(message) from error
            raise (NotFoundError if error.status == 404 else GitHubError)(message, error.status) from error
        except OSError as error:
            raise TransientError(f"GitHub is unreachable: {error}") from error


def _reason(body: object) -> str:
    """The message of a 422 is only "Validation Failed". Its `errors` say why, as text or by field and code."""
    if not isinstance(body, dict):
        return ""
    errors = body.get("errors") or []
    causes = "; ".join(map(_cause, errors if isinstance(errors, list) else [errors]))
    return f"{body.get('message', '')}: {causes[:MAX_CAUSES_CHARS]}" if causes else str(body.get("message", ""))


def _cause(error: object) -> str:
    if not isinstance(error, dict):
        return str(error)
    return str(
        error.get("message") or " ".join(str(error[key]) for key in ("resource", "field", "code") if key in error)
    )


def _rate_limit_wait(headers: Mapping[str, str]) -> float:
    if headers.get("retry-after", "").isdigit():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
        return max(1, float(headers["x-ratelimit-reset"]) - time.time())
    return 60
