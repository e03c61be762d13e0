"""`POST /webhooks/NAME` for each integration that sends alerts: authenticate, redact, store, acknowledge."""

import hmac
import time
from collections.abc import Callable

import anyio.to_thread
import structlog
from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import ValidationError

from mergeops.contracts.alerts import AlertParser
from mergeops.core.errors import InputError, TransientError
from mergeops.core.settings import AlertReceiver, Settings
from mergeops.core.tokens import read_token
from mergeops.flows.services import Services
from mergeops.web.webhook import body_chunks, refusal_of

MAX_BODY_BYTES = 4 * 1024 * 1024
TOO_LARGE = "The body is larger than 4 MB. Set max_alerts on the receiver."
MIN_TOKEN_CHARS = 16
STORED_AT_ONCE = 4

log = structlog.get_logger(__name__)


class AlertWebhookHandler:
    def __init__(self, services: Services, parse: AlertParser, clock: Callable[[], float] = time.time) -> None:
        self._services, self._parse, self._clock = services, parse, clock
        self._receivers = _receivers_by_token(services.settings)
        # Its own threads, so that a storm leaves some for GitHub's deliveries.
        self._threads = anyio.CapacityLimiter(STORED_AT_ONCE)

    async def receive(self, request: Request) -> JSONResponse:
        receiver = self._authenticated(request.headers.get("authorization", ""))
        body = b"".join([chunk async for chunk in body_chunks(request, MAX_BODY_BYTES, TOO_LARGE)])
        try:
            await anyio.to_thread.run_sync(self._store, body, receiver, limiter=self._threads)
        except ValidationError as error:
            raise refusal_of(error) from None
        except TransientError as error:
            log.error("could not store an alert", problem=str(error))
            raise HTTPException(503, "The alerts could not be stored. Deliver them again.") from error
        return JSONResponse({"status": "accepted"}, 202)

    def _authenticated(self, header: str) -> AlertReceiver:
        if not self._receivers:
            raise HTTPException(404, "Alerts are off: the server's settings have no alerts.receivers.")
        scheme, _, offered = header.partition(" ")
        token = offered.strip().encode()
        found = [receiver for known, receiver in self._receivers.items() if hmac.compare_digest(known, token)]
        if not found or scheme.lower() != "bearer":
            raise HTTPException(401, "The bearer token is missing or wrong.", {"WWW-Authenticate": "Bearer"})
        return found[0]

    def _store(self, body: bytes, receiver: AlertReceiver) -> None:
        self._services.alerts.record(self._parse(body, receiver, self._services.redactor, self._clock()))


def _receivers_by_token(settings: Settings) -> dict[bytes, AlertReceiver]:
    receivers: dict[bytes, AlertReceiver] = {}
    for each in settings.alerts.receivers:
        token = read_token(each.token_file).encode()
        if len(token) < MIN_TOKEN_CHARS:
            raise InputError(f"The token in {each.token_file} needs at least {MIN_TOKEN_CHARS} characters.")
        if token in receivers:
            raise InputError(f"Two alert receivers have the token in {each.token_file}. Give each its own.")
        if each.repo not in settings.repos:
            raise InputError(f"An alert receiver names {each.repo}, which is not in MERGEOPS_REPOS.")
        if each.cluster not in settings.bound_clusters(each.repo):
            raise InputError(f"An alert receiver names the cluster {each.cluster}, which {each.repo} is not bound to.")
        receivers[token] = each
    return receivers
