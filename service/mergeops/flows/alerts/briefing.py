"""What an alert's issue says beyond the alert: an investigation of its workloads, or else a playbook."""

from collections import Counter

import structlog

from mergeops.core.alert_groups import REPEAT_SECONDS, AlertGroup
from mergeops.core.errors import TransientError, in_words
from mergeops.flows.alerts.allowance import Allowance
from mergeops.flows.investigate import investigate_in
from mergeops.flows.services import Services
from mergeops.flows.sources import RepoSources
from mergeops.github.repository import GitHubRepo
from mergeops.investigate.alert_labels import namespace_of, workloads_named
from mergeops.repo.config import load_config
from mergeops.repo.playbooks import best_playbook, load_playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.report import alerts as report
from mergeops.report import investigations
from mergeops.report.comments import render
from mergeops.store.alerts import Briefing, Response

MAX_OTHER_NAMESPACES = 20

log = structlog.get_logger(__name__)


def is_outdated(briefing: Briefing, group: AlertGroup) -> bool:
    """Once a group has resolved, its last briefing is the record of what was wrong."""
    is_old = briefing.at < group.changed_at or group.heard_at - briefing.at >= REPEAT_SECONDS
    return group.is_firing and (is_old or not _firing(group) <= briefing.about)


def _firing(group: AlertGroup) -> set[str]:
    return {f"{each.name}/{fingerprint}" for fingerprint, each in group.alerts.items() if each.is_firing}


def brief(
    services: Services, repo: GitHubRepo, allowance: Allowance, group: AlertGroup, response: Response
) -> Briefing:
    """Whatever goes wrong here, the alert still gets its issue."""
    assert response.issue
    try:
        return _Briefer(services, RepoSources(services, repo), allowance, group, response.issue.key).briefing()
    except TransientError:
        raise
    except Exception as error:
        log.exception("could not investigate an alert")
        problem = services.redactor.text(in_words(error))
    text = render("notice", text=f"I could not investigate this. {problem[:2000]}")
    return response.briefing or Briefing(text=text, at=allowance.now())


class _Briefer:
    def __init__(
        self, services: Services, sources: RepoSources, allowance: Allowance, group: AlertGroup, key: str
    ) -> None:
        self._services, self._sources, self._allowance = services, sources, allowance
        self._group, self._key = group, key
        self._notes = sources.notes

    def briefing(self) -> Briefing:
        main = self._sources.default_branch()
        namespace, workloads = self._subject()
        if namespace and (workloads or self._group.is_observed):
            briefing = self._investigation(main, namespace, workloads)
        else:
            briefing = self._playbook(main)
        briefing.about, briefing.notes = _firing(self._group), self._services.redactor.json(self._notes)
        return briefing

    def _subject(self) -> tuple[str | None, list[str]]:
        """The namespace that most of the alerts are in, and their workloads there."""
        reader = self._sources.live().reader(self._group.cluster)
        counts = Counter(name for each in self._group.current if (name := namespace_of(each.labels)))
        namespace = next((name for name, _ in counts.most_common() if reader.may_read(name)), None)
        for other in sorted(counts.keys() - {namespace})[:MAX_OTHER_NAMESPACES]:
            why = (
                "I investigate one for each group"
                if reader.may_read(other)
                else "it is outside this repository's scope"
            )
            self._notes.append(f"I did not read the namespace {other}: {why}.")
        if not namespace:
            return None, []
        labels = [each.labels for each in self._group.current if namespace_of(each.labels) == namespace]
        workloads, gaps = workloads_named(reader.within(namespace), namespace, labels)
        self._notes += gaps
        return namespace, workloads

    def _investigation(self, main: Snapshot, namespace: str, workloads: list[str]) -> Briefing:
        services, cluster = self._services, self._group.cluster
        found = investigate_in(services, self._sources, main, load_config(main), cluster, namespace, workloads)
        outcome = found.model_dump(mode="json", include={"target", "status", "root_cause", "confidence", "doubt"})
        services.audit.append(self._group.repo, self._key, "investigation", **outcome)
        return Briefing(
            text=investigations.briefing(found, self._sources.urls[""]),
            at=self._allowance.now(),
            rule=found.findings[0].rule if found.root_cause else None,
            actions=found.suggested_actions,
        )

    def _playbook(self, main: Snapshot) -> Briefing:
        alert, playbooks = self._group.current[0], load_playbooks(main)
        self._notes += [f"Skipped a broken playbook. {problem}" for problem in playbooks.problems[:10]]
        named = playbooks.by_name.get((alert.annotations | alert.labels).get("playbook", "").lower())
        about = " ".join([*alert.labels.values(), *alert.annotations.values()])
        playbook = named or best_playbook(playbooks, alert.name, about)
        briefing = Briefing(
            text=report.playbook_steps(playbook, self._sources.urls[""], main.commit), at=self._allowance.now()
        )
        if playbook and self._services.settings.has_model:
            key = self._key
            reserved = self._services.effects.remember(f"{key}/usd", key, lambda: str(self._allowance.reserve_usd(key)))
            briefing.playbook, briefing.model_usd = playbook.name, float(reserved)
            if not briefing.model_usd:
                self._notes.append("The model did not follow it, because alerts have reached their spend cap.")
        return briefing
