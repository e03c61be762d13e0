"""Continuous observation. A confirmed finding is recorded as an alert would be, and is published in the same way."""

from collections.abc import Callable

import structlog

from mergeops.core.alert_groups import Alert, AlertGroup
from mergeops.core.errors import InputError, MergeopsError
from mergeops.flows.investigate import investigate_in
from mergeops.flows.services import Services
from mergeops.flows.sources import RepoSources
from mergeops.github.repository import GitHubRepo
from mergeops.investigate.result import Investigation
from mergeops.repo.config import load_config

# A namespace has one finding at a time: its root cause.
FINGERPRINT = "root-cause"

log = structlog.get_logger(__name__)


def observe_repository(services: Services, name: str, clock: Callable[[], float]) -> None:
    sources = RepoSources(services, GitHubRepo(services.github, name))
    main = sources.default_branch()
    config = load_config(main)
    for each in config.observe:
        try:
            reader = sources.live().reader(each.cluster)
            if not reader.may_read(each.namespace):
                raise InputError("It is outside this repository's scope.")
            found = investigate_in(services, sources, main, config, reader.name, each.namespace)
            _record(services, name, found, clock(), may_plan=each.open_plan)
        except MergeopsError as error:
            log.warning("could not observe", repo=name, namespace=each.namespace, problem=str(error))


def _record(services: Services, repo: str, found: Investigation, now: float, *, may_plan: bool) -> None:
    cluster, namespace = found.target.cluster, found.target.namespace
    key = f"observed/{repo}/{cluster}/{namespace}"
    known = services.alerts.group(key)
    ongoing = known.alerts[FINGERPRINT] if known and known.is_firing else None
    if found.root_cause and not found.doubt:
        alert = _finding(found, ongoing.started_at if ongoing else now)
    elif ongoing and _has_recovered(found, ongoing):
        alert = ongoing.model_copy(update={"ended_at": now, "end_heard_at": now})
    else:
        return
    services.alerts.record(
        AlertGroup(
            key=key,
            repo=repo,
            cluster=cluster,
            labels={"namespace": namespace},
            alerts={FINGERPRINT: alert},
            is_observed=True,
            may_plan=may_plan,
            heard_at=now,
            changed_at=now,
        )
    )


def _finding(found: Investigation, since: float) -> Alert:
    cause = found.findings[0]
    labels = {"alertname": cause.rule, "namespace": found.target.namespace, "severity": cause.severity}
    return Alert(labels=labels, started_at=since, unread=sorted({each.source for each in found.degraded}))


def _has_recovered(found: Investigation, ongoing: Alert) -> bool:
    """Finding nothing proves it only if all that showed the problem could be read again."""
    is_blinder = any(each.source not in ongoing.unread for each in found.degraded)
    return not found.root_cause and found.status != "unknown" and not is_blinder
