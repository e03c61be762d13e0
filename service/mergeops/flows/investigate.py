"""Investigates an app, a workload or a namespace, for a comment, an alert or a failed apply."""

from collections.abc import Sequence
from functools import partial

import anyio

from mergeops.apps.catalog.catalog import Catalog
from mergeops.core.errors import ChoiceNeededError, InputError, UnreachableError
from mergeops.flows.planning import catalog_at
from mergeops.flows.request import CommentRequest
from mergeops.flows.services import Services
from mergeops.flows.sources import RepoSources
from mergeops.investigate.graph import investigate
from mergeops.investigate.locate import locate, locate_in
from mergeops.investigate.result import Investigation, Subject
from mergeops.kube.api import ApiError
from mergeops.kube.live import Live
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.report.investigations import briefing, timeline_comment


def investigate_in(
    services: Services,
    sources: RepoSources,
    main: Snapshot,
    config: RepoConfig,
    cluster: str | None,
    namespace: str,
    workloads: Sequence[str] = (),
) -> Investigation:
    """Each workload is `Kind/name` or a bare name. Raises InputError if the cluster or the namespace is no such."""
    live, catalog = sources.live(), catalog_at(services.settings, main, config, sources.fetcher(main))
    return _run(services, sources, locate_in(live, catalog, cluster, namespace, workloads), live, catalog)


def investigate_on_request(
    request: CommentRequest, name: str | None, place: str | None, usage: Sequence[str], *, only_timeline: bool
) -> None:
    """Replies with the briefing or the timeline, or with `usage` if the comment named nothing."""
    services, thread, sources = request.services, request.thread, request.thread.sources

    def look() -> str:
        if not name:
            raise ChoiceNeededError("Name an app, a workload or a namespace:", usage)
        live, catalog = sources.live(request.cluster), request.catalog
        found = _run(services, sources, locate(live, catalog, name, place), live, catalog)
        fields = {"target", "status", "root_cause", "confidence", "doubt", "suggested_actions"}
        evidence = [each.id for each in found.evidence]
        thread.audit("investigation", **found.model_dump(mode="json", include=fields), evidence=evidence)
        return (timeline_comment if only_timeline else briefing)(found, sources.urls[""])

    try:
        # A long briefing is several comments, and a retry must go on with the same one.
        body = services.effects.remember(f"{thread.job.key}/briefing", thread.job.key, look)
    except (InputError, UnreachableError, ApiError) as error:
        body = thread.explanation(error)
    thread.reply(body)


def _run(services: Services, sources: RepoSources, subject: Subject, live: Live, catalog: Catalog) -> Investigation:
    return anyio.run(partial(investigate, subject, live, catalog, services.redactor, pull_of=sources.repo.pull_of))
