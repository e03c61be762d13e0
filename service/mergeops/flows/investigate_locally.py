"""Investigates with the caller's own credentials, in a checkout or outside one."""

from pathlib import Path

import anyio

from mergeops.core.errors import InputError
from mergeops.core.settings import Settings
from mergeops.flows.fetching import local_fetcher
from mergeops.flows.kubeconfig import callers_cluster
from mergeops.flows.planning import catalog_at
from mergeops.investigate.graph import investigate
from mergeops.investigate.locate import locate, locate_environment, locate_in
from mergeops.investigate.result import Investigation
from mergeops.kube.live import Live
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor


def investigate_locally(
    settings: Settings,
    directory: Path | None,
    context: str | None,
    name: str | None,
    environment: str | None,
    namespace: str | None,
) -> Investigation:
    if environment and namespace:
        raise InputError("Give --env or --namespace, not both.")
    redactor, live = Redactor(settings.secrets()), Live(callers_cluster(context, settings.clusters))
    main = Snapshot.local_if_any(directory, redactor, is_needed=bool(environment))
    catalog = catalog_at(settings, main, load_config(main), local_fetcher(settings)) if main else None
    if namespace:
        subject = locate_in(live, catalog, None, namespace, [name] if name else [])
    elif name:
        subject = locate(live, catalog, name, environment)
    elif catalog and environment:
        subject = locate_environment(live, catalog, environment)
    else:
        raise InputError("Give a NAME, --env ENV or --namespace NAMESPACE.")
    return anyio.run(investigate, subject, live, catalog, redactor)
