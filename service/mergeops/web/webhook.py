"""`POST /webhooks/github`: verify, store, acknowledge."""

import hmac
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from tempfile import SpooledTemporaryFile

import anyio
import anyio.to_thread
import structlog
from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from mergeops.core.errors import TransientError
from mergeops.github.jobs import Job
from mergeops.github.webhooks import job_for
from mergeops.secrets.redactor import Redactor
from mergeops.store.inbox import Inbox

MAX_BODY_BYTES = 25 * 1024 * 1024
IN_MEMORY_BYTES = 1024 * 1024
DELIVERY_ID = re.compile(r"[!-~]{1,200}")

log = structlog.get_logger(__name__)


@dataclass
class _Batch:
    jobs: list[tuple[str, str]] = field(default_factory=list)
    written: anyio.Event = field(default_factory=anyio.Event)
    error: Exception | None = None


class BatchWriter:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._gathering: _Batch | None = None
        self._writing = anyio.Lock()

    async def store(self, job: Job) -> None:
        """Returns once the job is on disk. The first caller of a batch writes it for all who join."""
        is_first = self._gathering is None
        batch = self._gathering = self._gathering or _Batch()
        batch.jobs.append((job.key, job.model_dump_json()))
        if is_first:
            with anyio.CancelScope(shield=True):
                await self._write(batch)
        await batch.written.wait()
        if batch.error:
            raise batch.error

    async def _write(self, batch: _Batch) -> None:
        async with self._writing:
            self._gathering = None
            try:
                await anyio.to_thread.run_sync(self._add, batch.jobs)
            except Exception as error:
                batch.error = error
            batch.written.set()

    def _add(self, jobs: list[tuple[str, str]]) -> None:
        try:
            self._inbox.add(jobs)
        except TransientError:
            # After a restart of the database, the first use of an old connection fails, and renews them all.
            self._inbox.add(jobs)


async def receive(request: Request, secret: str, redactor: Redactor, writer: BatchWriter) -> JSONResponse:
    job = _job(request, await _verified_body(request, secret), redactor)
    if not job:
        return JSONResponse({"status": "ignored"})
    try:
        await writer.store(job)
    except TransientError as error:
        log.error("could not store an event", delivery=job.delivery, problem=str(error))
        raise HTTPException(503, "The event could not be stored. Deliver it again.") from error
    log.info("accepted", delivery=job.delivery, job=job.key)
    return JSONResponse({"status": "accepted"}, 202)


def refusal_of(error: ValidationError) -> HTTPException:
    first = error.errors()[0]
    status = 400 if first["type"] == "json_invalid" else 422
    return HTTPException(status, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}")


async def body_chunks(request: Request, max_bytes: int, too_large: str) -> AsyncIterator[bytes]:
    size = 0
    try:
        async for chunk in request.stream():
            if (size := size + len(chunk)) > max_bytes:
                raise HTTPException(413, too_large)
            yield chunk
    except ClientDisconnect:
        raise HTTPException(400, "The body is incomplete.") from None


async def _verified_body(request: Request, secret: str) -> bytes:
    too_large = "The body is larger than 25 MB."
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise HTTPException(413, too_large)
    digest = hmac.new(secret.encode(), digestmod="sha256")
    # Until it is verified, a large body is a stranger's, and waits on disk.
    with SpooledTemporaryFile(IN_MEMORY_BYTES) as body:
        async for chunk in body_chunks(request, MAX_BODY_BYTES, too_large):
            digest.update(chunk)
            body.write(chunk)
        signature = request.headers.get("x-hub-signature-256", "")
        if not hmac.compare_digest(f"sha256={digest.hexdigest()}".encode(), signature.encode()):
            raise HTTPException(401, "X-Hub-Signature-256 is missing or wrong.")
        body.seek(0)
        return body.read()


def _job(request: Request, body: bytes, redactor: Redactor) -> Job | None:
    delivery = request.headers.get("x-github-delivery", "")
    try:
        job = job_for(request.headers.get("x-github-event", ""), delivery, body, redactor)
    except ValidationError as error:
        raise refusal_of(error) from None
    if job and not DELIVERY_ID.fullmatch(delivery):
        raise HTTPException(400, "X-GitHub-Delivery is missing or malformed.")
    return job
