"""The server's routes."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import anyio
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest

from mergeops.core.errors import InputError, TransientError
from mergeops.flows.services import Services
from mergeops.jobs.supervisor import WorkerSupervisor
from mergeops.registry import integrations
from mergeops.store.leases import Workers
from mergeops.web import webhook
from mergeops.web.alerts import AlertWebhookHandler
from mergeops.web.metrics import StoredMetrics
from mergeops.web.webhook import BatchWriter


def create_app(services: Services, clock: Callable[[], float] = time.time) -> FastAPI:
    settings = services.settings
    if settings.role != "all" and services.database.is_sqlite:
        raise InputError(f"The {settings.role} shares its work through PostgreSQL. Set MERGEOPS_DATABASE_URL.")
    workers = Workers(services.database, settings.takeover_seconds)
    supervisor, registry = WorkerSupervisor(workers, settings.shutdown_seconds), CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(StoredMetrics(services, workers))

    @asynccontextmanager
    async def with_worker(_app: FastAPI) -> AsyncIterator[None]:
        async with anyio.create_task_group() as group:
            group.start_soon(supervisor.run)
            yield
            group.cancel_scope.cancel()

    app = FastAPI(title="mergeops", lifespan=with_worker, openapi_url=None)
    if settings.role != "applier":
        _add_webhooks(app, services, clock)

    @app.exception_handler(TransientError)
    async def unavailable(_request: Request, _error: TransientError) -> Response:
        return JSONResponse({"detail": "The database is unavailable."}, 503)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/readyz")
    def readyz() -> dict[str, str]:
        workers.alive()
        if not supervisor.is_worker_running:
            raise HTTPException(503, "The worker is not running.")
        return {"status": "ok"}

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return app


def _add_webhooks(app: FastAPI, services: Services, clock: Callable[[], float]) -> None:
    if not services.settings.github_webhook_secret:
        raise InputError("Set MERGEOPS_GITHUB_WEBHOOK_SECRET.")
    secret = services.settings.github_webhook_secret.get_secret_value()
    writer = BatchWriter(services.inbox)

    @app.post("/webhooks/github")
    async def github_webhook(request: Request) -> Response:
        return await webhook.receive(request, secret, services.redactor, writer)

    for each in integrations():
        if each.alert_webhook:
            handler = AlertWebhookHandler(services, each.load(each.alert_webhook), clock)
            app.post(f"/webhooks/{each.name}")(handler.receive)
