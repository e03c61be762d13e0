"""Reads a system's JSON API, within limits of time and size. Its clients say what the answers mean."""

import json
import time
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeVar

import httpx2
from pydantic import TypeAdapter, ValidationError

from mergeops.core.clusters import Endpoint
from mergeops.core.errors import InputError, UnreachableError
from mergeops.core.query_tokens import quoted
from mergeops.core.text import REDACTED
from mergeops.core.tokens import read_token

__all__ = ["TIMEOUT_SECONDS", "HttpApi", "Parameters", "WritingApi", "quoted"]

TIMEOUT_SECONDS = 10
MAX_RESPONSE_BYTES = 8_000_000
MAX_REASON_CHARS = 300
BAD_REQUEST = (400, 422)

T = TypeVar("T")
Parameters = Mapping[str, str | float | Sequence[str]]

# Loading the trusted certificates takes longer than most reads.
_tls_context = cache(httpx2.create_ssl_context)


class HttpApi:
    """It follows no redirect, so the token goes only to the address in the server's settings."""

    def __init__(self, system: str, endpoint: Endpoint, seconds: float = TIMEOUT_SECONDS) -> None:
        self._system, self._endpoint, self._seconds = system, endpoint, seconds

    def get(self, path: str, parameters: Parameters, shape: TypeAdapter[T]) -> T:
        return self._request("GET", path, parameters, None, shape)

    def _request(self, method: str, path: str, parameters: Parameters, sent: object, shape: TypeAdapter[T]) -> T:
        self._endpoint.require_usable(self._system)
        token = self._token()
        try:
            status, body = self._fetch(method, path, parameters, sent, token)
        except httpx2.TimeoutException:
            raise self._too_slow() from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise UnreachableError(f"{self._system} is unreachable: {_without(token, str(error))}") from None
        body = _without(token, body)
        if status in BAD_REQUEST:
            raise InputError(f"{self._system} refused the request: {_reason(body)}")
        if status != httpx2.codes.OK:
            raise UnreachableError(f"{self._system} answered {status}. {_reason(body)}".strip())
        try:
            return shape.validate_json(body or "null")
        except ValidationError:
            raise UnreachableError(f"What answers at {self._system}'s address is not {self._system}.") from None

    def _fetch(
        self, method: str, path: str, parameters: Parameters, sent: object, token: str | None
    ) -> tuple[int, str]:
        wanted = {"Authorization": token and f"Bearer {token}", "X-Scope-OrgID": self._endpoint.tenant}
        headers = {name: value for name, value in wanted.items() if value}
        url, deadline, body = self._endpoint.url.rstrip("/") + path, time.monotonic() + self._seconds, bytearray()
        request = httpx2.stream(
            method, url, params=parameters, json=sent, headers=headers, timeout=self._seconds, verify=_tls_context()
        )
        with request as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_RESPONSE_BYTES:
                    limit = MAX_RESPONSE_BYTES // 1_000_000
                    raise InputError(f"{self._system}'s answer is larger than {limit} MB. Ask for less.")
                if time.monotonic() > deadline:
                    raise self._too_slow()
        return response.status_code, body.decode(errors="replace")

    def _token(self) -> str | None:
        """Read anew each time, since a mounted token is renewed in place."""
        try:
            return read_token(self._endpoint.token_file) if self._endpoint.token_file else None
        except InputError as error:
            raise UnreachableError(f"{self._system} was not asked. {error}") from None

    def _too_slow(self) -> UnreachableError:
        return UnreachableError(f"{self._system} did not answer within {self._seconds:g} s.")


class WritingApi(HttpApi):
    def send(self, method: str, path: str, body: object, shape: TypeAdapter[T]) -> T:
        return self._request(method, path, {}, body, shape)


def _without(token: str | None, text: str) -> str:
    """The token may have been renewed since the server's redactor was made."""
    return text.replace(token, REDACTED) if token else text


def _reason(body: str) -> str:
    try:
        said = json.loads(body)
    except ValueError:
        said = "" if body.lstrip().startswith("<") else body
    reason = said.get("error") or said.get("message") or "" if isinstance(said, dict) else said
    return " ".join(str(reason).split())[:MAX_REASON_CHARS]
