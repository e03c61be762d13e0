"""`POST /webhooks/github`: verify, store, acknowledge."""

import re
from tempfile import SpooledTemporaryFile

import structlog
from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from mergeops.core.errors import TransientError
from mergeops.github.jobs import Job
from mergeops.github.signature import SignatureCheck
from mergeops.github.webhooks import job_for
from mergeops.secrets.redactor import Redactor
from mergeops.web.intake import Intake

MAX_BODY_BYTES = 25 * 1024 * 1024
IN_MEMORY_BYTES = 1024 * 1024
DELIVERY_ID = re.compile(r"[!-~]{1,200}")

log = structlog.get_logger(__name__)


async def receive(request: Request, secret: str, redactor: Redactor, intake: Intake) -> JSONResponse:
    job = _job(request, await _verified_body(request, secret), redactor)
    if not job:
        return JSONResponse({"status": "ignored"})
    try:
        await intake.store(job)
    except TransientError as error:
        log.error("could not store an event", delivery=job.delivery, problem=str(error))
        raise HTTPException(503, "The event could not be stored. Deliver it again.") from error
    log.info("accepted", delivery=job.delivery, job=job.key)
    return JSONResponse({"status": "accepted"}, 202)


def refusal_of(error: ValidationError) -> HTTPException:
    first = error.errors()[0]
    status = 400 if first["type"] == "json_invalid" else 422
    return HTTPException(status, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}")


async def _verified_body(request: Request, secret: str) -> bytes:
    too_large = HTTPException(413, "The body is larger than 25 MB.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    signature = SignatureCheck(secret)
    # Until it is verified, a large body is a stranger's, and waits on disk.
    with SpooledTemporaryFile(IN_MEMORY_BYTES) as body:
        try:
            async for chunk in request.stream():
                if body.tell() + len(chunk) > MAX_BODY_BYTES:
                    raise too_large
                signature.update(chunk)
                body.write(chunk)
        except ClientDisconnect:
            raise HTTPException(400, "The body is incomplete.") from None
        if not signature.matches(request.headers.get("x-hub-signature-256", "")):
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
