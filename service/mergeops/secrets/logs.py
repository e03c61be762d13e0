"""Structured logs on stderr, redacted after formatting so that libraries and tracebacks are covered too."""

import logging

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from mergeops.secrets.redactor import Redactor


def configure_logging(redactor: Redactor) -> None:
    def redact(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
        return {
            key: value if isinstance(value, int | float | None) else redactor.text(str(value))
            for key, value in event.items()
        }

    context: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    structlog.configure(
        processors=[*context, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=context,
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.format_exc_info,
                redact,
                structlog.processors.JSONRenderer(),
            ],
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("mergeops").setLevel(logging.INFO)
    # DBOS installs an unredacted handler of its own unless its logger has one.
    logging.getLogger("dbos").handlers = [logging.NullHandler()]
