"""Brings GitHub in step with the alert groups that have changed. It works from what is stored, so a round that
fails or is cut short loses nothing."""

from collections.abc import Callable
from functools import partial

import structlog

from mergeops.core.alert_groups import AlertGroup
from mergeops.core.errors import RateLimitError, TransientError
from mergeops.flows.access import judge_repository
from mergeops.flows.alerts.allowance import HOUR, TEN_MINUTES, Allowance, NoWritesLeftError
from mergeops.flows.alerts.briefing import brief, is_outdated
from mergeops.flows.alerts.follow_ups import submit_follow_ups
from mergeops.flows.alerts.issue import AlertIssue, IssueContent
from mergeops.flows.services import Services
from mergeops.github.repository import GitHubRepo
from mergeops.report import alerts as report
from mergeops.store.alerts import Alerts, DueGroup, IssueState, Response, Storm, StormLine

NO_WRITES_SECONDS = 20
OUTAGE_SECONDS = 10
FAILURE_SECONDS = 300
PUBLIC = "this repository is public, and its binding does not set live_data_in_public"


CALM_SECONDS = 30 * 60
MAX_GROUPS = 1000

log = structlog.get_logger(__name__)


class PublishingRound:
    """One pass over the alert groups that have news for GitHub.

    It raises TransientError while GitHub or the database is down. Any other failure holds up only its own group.
    """

    def __init__(self, services: Services, clock: Callable[[], float]) -> None:
        self._services, self._alerts, self._allowance = services, services.alerts, Allowance(services, clock)
        self._now = clock()
        self._storms = Storms(services.alerts, self._now)
        self._repos: dict[str, GitHubRepo] = {}

    def run(self) -> None:
        due = sorted(self._alerts.due_groups(self._now), key=lambda each: report.urgency(each.group))
        responses = {each.group.key: self._place(each) for each in due}
        # In this order, a crash leaves a group due, and never in two places.
        self._alerts.save_responses(responses)
        self._storms.save()
        self._alerts.put_off([each for each in due if responses[each.group.key].storm], None)
        for each in due:
            if (response := responses[each.group.key]).issue:
                show = partial(self._show_group, each.group, response)
                self._attempt(each.group.repo, show, partial(self._alerts.put_off, [each]))
        for storm in self._alerts.due_storms(self._now):
            self._attempt(storm.repo, partial(self._show_storm, storm), partial(self._alerts.save_storm, storm))

    def _place(self, due: DueGroup) -> Response:
        group, response = due.group, due.response
        if not response or self._is_new_incident(group, response):
            if self._allowance.take_issue(group.repo):
                response = Response(
                    issue=IssueState(key=f"alerts/{group.key}/{group.firings}", said_firing=group.is_firing)
                )
            else:
                response = Response(storm=self._storms.join(group))
        response.firings, response.resolved_at = group.firings, None if group.is_firing else group.changed_at
        if response.storm:
            self._storms.list(response.storm, group)
        return response

    def _is_new_incident(self, group: AlertGroup, response: Response) -> bool:
        if response.resolved_at is None or group.firings == response.firings:
            return False
        if response.storm:
            return self._storms.is_over(response.storm)
        return group.changed_at - response.resolved_at > self._services.settings.alerts.reuse_hours * HOUR

    def _attempt(
        self, name: str, show: Callable[[GitHubRepo], float | None], come_back: Callable[[float | None], None]
    ) -> None:
        repo = self._repos.setdefault(name, GitHubRepo(self._services.github, name))
        limits = self._services.rate_limits
        try:
            come_back(limits.obeying(name, lambda: show(repo) if self._may_publish(repo) else None))
        except RateLimitError as error:
            come_back(self._allowance.now() + error.retry_after)
        except NoWritesLeftError:
            come_back(self._allowance.now() + NO_WRITES_SECONDS)
        except TransientError:
            # If only this one fails, the others get their turn meanwhile.
            come_back(self._allowance.now() + OUTAGE_SECONDS)
            raise
        except Exception:
            log.exception("could not publish an alert", repo=name)
            come_back(self._allowance.now() + FAILURE_SECONDS)

    def _may_publish(self, repo: GitHubRepo) -> bool:
        settings, name = self._services.settings, repo.name
        if refusal := judge_repository(name, settings):
            reason = refusal.reason
        elif settings.shows_live_data(name, is_private=repo.details.private):
            return True
        else:
            reason = PUBLIC
        log.warning("an alert was not published", repo=name, reason=reason)
        self._services.audit.append(name, f"alerts/{name}", "gate", allowed=False, rule="alerts", reason=reason)
        return False

    def _show_group(self, group: AlertGroup, response: Response, repo: GitHubRepo) -> float | None:
        assert response.issue
        is_stale = bool(response.briefing and is_outdated(response.briefing, group))
        if not response.briefing or (is_stale and self._allowance.take_reinvestigation()):
            response.briefing, is_stale = brief(self._services, repo, self._allowance, group, response), False
        note = report.note(group.is_firing, group.changed_at, "observation" if group.is_observed else "alert")
        page = report.description(group, response.briefing)
        try:
            issue = AlertIssue(self._services, repo, self._allowance, response.issue)
            again = issue.show(IssueContent(report.title(group), [page], group.is_firing, group.changed_at, note))
        finally:
            self._alerts.save_responses({group.key: response})
        submit_follow_ups(self._services, group, response)
        return min(filter(None, [again, is_stale and self._allowance.now() + TEN_MINUTES]), default=None)

    def _show_storm(self, storm: Storm, repo: GitHubRepo) -> float | None:
        return AlertIssue(self._services, repo, self._allowance, storm.issue).show(storm_issue(storm))


class Storms:
    """A storm is one issue that lists the groups which come faster than issues may be opened for them.

    This gathers one round's changes, so that a storm is stored once for all its groups.
    """

    def __init__(self, alerts: Alerts, now: float) -> None:
        self._alerts, self._now = alerts, now
        self._read: dict[str, Storm] = {}
        self._latest: dict[str, Storm] = {}

    def is_over(self, key: str) -> bool:
        return self._now - self._storm(key).joined_at > CALM_SECONDS

    def join(self, group: AlertGroup) -> str:
        """Gives the storm's key."""
        storm = self._latest.get(group.repo) or self._alerts.storm_joined_since(group.repo, self._now - CALM_SECONDS)
        storm = storm and self._read.setdefault(storm.key, storm)
        if not storm or len(storm.lines) >= MAX_GROUPS:
            storm = self._begin(group)
        storm.joined_at, self._latest[group.repo] = self._now, storm
        return storm.key

    def list(self, key: str, group: AlertGroup) -> None:
        storm = self._storm(key)
        was_firing = storm.is_firing
        line = StormLine(title=report.name_of(group), severity=report.severity_of(group), is_firing=group.is_firing)
        storm.lines[group.key] = line
        if storm.is_firing != was_firing:
            storm.changed_at = self._now

    def save(self) -> None:
        for storm in self._read.values():
            self._alerts.save_storm(storm, due_at=self._now)

    def _storm(self, key: str) -> Storm:
        if key not in self._read:
            self._read[key] = self._alerts.storm(key)
        return self._read[key]

    def _begin(self, group: AlertGroup) -> Storm:
        key, now = f"alerts/storm/{group.key}/{group.firings}", self._now
        issue = IssueState(key=key, said_firing=group.is_firing)
        storm = Storm(key=key, repo=group.repo, started_at=now, joined_at=now, changed_at=now, issue=issue)
        # Stored at once, since its groups' responses will name it.
        self._alerts.save_storm(storm, due_at=None)
        self._read[key] = storm
        return storm


def storm_issue(storm: Storm) -> IssueContent:
    note = report.note(storm.is_firing, storm.changed_at, "storm")
    return IssueContent(report.storm_title(storm), report.storm_pages(storm), storm.is_firing, storm.changed_at, note)
