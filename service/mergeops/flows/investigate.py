"""Investigates an app, a workload or a namespace, for a comment, an alert or a failed apply."""

from collections.abc import Sequence
from functools import partial

import anyio

from mergeops.apps.catalog.catalog import Catalog
from mergeops.core.errors import ChoiceNeededError, InputError, UnreachableError
from mergeops.flows.commands import Investigate
from mergeops.flows.planning import catalog_at
from mergeops.flows.services import Services
from mergeops.flows.sources import Sources
from mergeops.flows.thread import Thread
from mergeops.investigate.graph import investigate
from mergeops.investigate.locate import locate, locate_in
from mergeops.investigate.result import Investigation, Subject
from mergeops.kube.api import ApiError
from mergeops.kube.live import Live
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.report.comments import render
from mergeops.report.investigations import briefing, timeline_comment

USAGE = ("investigate NAME [in ENV]", "timeline NAME [in ENV]")


def investigate_in(
    services: Services,
    sources: Sources,
    main: Snapshot,
    config: RepoConfig,
    cluster: str | None,
    namespace: str,
    workloads: Sequence[str] = (),
) -> Investigation:
    """Each workload is `Kind/name` or a bare name. Raises InputError if the cluster or the namespace is no such."""
    live, catalog = sources.live(), catalog_at(services.settings, main, config)
    return _run(services, sources, locate_in(live, catalog, cluster, namespace, workloads), live, catalog)


def on_command(
    services: Services,
    thread: Thread,
    sources: Sources,
    main: Snapshot,
    config: RepoConfig,
    command: Investigate,
    cluster: str | None,
) -> None:
    def look() -> str:
        if not command.name:
            raise ChoiceNeededError("Name an app, a workload or a namespace:", USAGE)
        live, catalog = sources.live(cluster), catalog_at(services.settings, main, config)
        found = _run(services, sources, locate(live, catalog, command.name, command.place), live, catalog)
        audit(thread, found)
        return (timeline_comment if command.only_timeline else briefing)(found, sources.urls[""])

    try:
        # A long briefing is several comments, and a retry must go on with the same one.
        body = services.effects.remember(f"{thread.job.key}/briefing", thread.job.key, look)
    except ChoiceNeededError as error:
        body = render("choices", question=services.redactor.text(error.question), choices=error.choices)
    except (InputError, UnreachableError, ApiError) as error:
        body = render("notice", text=services.redactor.text(str(error)))
    thread.reply(body)


def audit(thread: Thread, found: Investigation) -> None:
    fields = {"target", "status", "root_cause", "confidence", "doubt", "suggested_actions"}
    evidence = [each.id for each in found.evidence]
    thread.audit("investigation", **found.model_dump(mode="json", include=fields), evidence=evidence)


def _run(services: Services, sources: Sources, subject: Subject, live: Live, catalog: Catalog) -> Investigation:
    return anyio.run(partial(investigate, subject, live, catalog, services.redactor, pull_of=sources.repo.pull_of))
