"""`mergeops serve`"""

from typing import Annotated

import typer

from mergeops.core.pin import DEVELOPMENT, UNPINNED, USE_A_RELEASE, check_pin


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Receive GitHub's webhooks and answer them."""
    # Before the imports, so that what was changed is named, and not run.
    release = check_pin()

    import structlog
    import uvicorn

    from mergeops.core.settings import load_settings
    from mergeops.flows.services import Services
    from mergeops.github.key import signer_for
    from mergeops.secrets.logs import configure_logging
    from mergeops.web.app import create_app

    settings = load_settings().for_role()
    services = Services(settings)
    configure_logging(services.redactor)
    app = create_app(services)
    # Reading the key now turns a mistake in it into an error here, not into jobs that fail later.
    signer_for(settings)
    log = structlog.get_logger(__name__)
    log.info("serving", host=host, port=port, role=settings.role, release=release, repos=sorted(settings.repos))
    if release == DEVELOPMENT:
        log.warning(f"{UNPINNED} {USE_A_RELEASE}")
    if not settings.repos:
        log.warning("MERGEOPS_REPOS is empty, so every request will be refused")
    uvicorn.run(app, host=host, port=port, ws="none", log_config=None, access_log=False, timeout_graceful_shutdown=2)
