"""Looks for drift on the config's schedule, and keeps one issue for each environment up to date.

An issue's last line records its environment and its entries, so the issues themselves are all the state there is.
"""

import hashlib
import re
import time
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import chain, islice

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import targets_in
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.drift.findings import find_drift
from mergeops.drift.result import DriftReport
from mergeops.flows.planning import catalog_at
from mergeops.flows.review import reading_scope
from mergeops.flows.services import Services
from mergeops.flows.sources import RepoSources
from mergeops.github.jobs import DriftCheck
from mergeops.github.repository import MAX_SEARCHED, GitHubRepo, open_issue, update_issue
from mergeops.repo import history
from mergeops.repo.config import load_config
from mergeops.report.drift import drift_comment

# A change that was merged this recently may still be on its way, whoever deploys it.
DELIVERY_TIME = timedelta(minutes=15)
MAX_RECENT_COMMITS = 200
MAX_RECORDED = 200
RECORD = re.compile(r"<!-- mergeops:drift (?P<environment>\w+)(?P<entries>(?: \w+/\w+)*) -->\s*\Z")
FOOTER = "mergeops keeps this issue up to date, and closes it once the drift is gone."


@dataclass(frozen=True)
class DriftIssue:
    number: int
    is_open: bool
    body: str
    entries: frozenset[str]


def check_drift(services: Services, job: DriftCheck) -> None:
    repo = GitHubRepo(services.github, job.repo)
    if time.time() > job.next_at:
        return  # The next check is due already.
    if not (scope := reading_scope(services.settings, job.repo, is_private=repo.details.private)):
        return
    sources = RepoSources(services, repo)
    main = sources.default_branch()
    catalog = catalog_at(services.settings, main, load_config(main), sources.fetcher(main))
    issues, earlier = _own_issues(repo, services.github.login), _before_recent_merges(catalog)
    for environment, targets in _watched(catalog).items():
        report = find_drift(targets, catalog, scope, earlier)
        if issue := issues.pop(_digest(environment), None):
            _update(repo, issue, environment, report)
        elif report.drift:
            _open(services, repo, f"{job.key}/{environment}", environment, report)
    # Their environments have left the repository, or the config's list.
    for issue in (each for each in issues.values() if each.is_open):
        update_issue(repo, issue.number, state="closed")


def _watched(catalog: Catalog) -> dict[str, list[Target]]:
    named, watched = catalog.config.drift.environments, defaultdict(list)
    for each in targets_in(catalog, None):
        if not named or any(catalog.environments.same(name, each.environment) for name in named):
            watched[each.environment].append(each)
    return watched


def _before_recent_merges(catalog: Catalog) -> Catalog | None:
    main = catalog.tree.snapshot
    recent = history.log(main, limit=MAX_RECENT_COMMITS, since=datetime.now(UTC) - DELIVERY_TIME)
    return catalog.at(catalog.tree.at(main.at(recent[-1].parent or recent[-1].sha))) if recent else None


def _own_issues(repo: GitHubRepo, login: str) -> dict[str, DriftIssue]:
    """By the digest of the environment. An open one comes before a closed one, and then the newest."""
    listed = partial(repo.pages, "comment", f"/repos/{repo.name}/issues", creator=login)
    found: dict[str, DriftIssue] = {}
    for each in chain(listed(state="open"), islice(listed(state="closed"), MAX_SEARCHED)):
        if "pull_request" not in each and (record := RECORD.search(each["body"] or "")):
            issue = DriftIssue(
                each["number"], each["state"] == "open", each["body"], frozenset(record["entries"].split())
            )
            found.setdefault(record["environment"], issue)
    return found


def _open(services: Services, repo: GitHubRepo, key: str, environment: str, report: DriftReport) -> None:
    """A retry finds the issue by its record, and never gets here."""
    title = "Drift from git" if environment == NO_ENVIRONMENT else f"Drift from git in {environment}"
    body = _body(environment, report, _entries(report))
    number = services.effects.remember(key, key, lambda: str(open_issue(repo, title, body)))
    services.audit.append(f"{repo.name}#{number}", key, "reply", body=body)


def _update(repo: GitHubRepo, issue: DriftIssue, environment: str, report: DriftReport) -> None:
    """An issue that a person has closed stays closed until another object drifts."""
    entries = _entries(report) | _unsettled(issue, report)
    is_open = bool(entries if issue.is_open else entries - issue.entries)
    body = _body(environment, report, entries)
    if is_open != issue.is_open or entries != issue.entries or (is_open and body != issue.body):
        update_issue(repo, issue.number, body=body, state="open" if is_open else "closed")


def _entries(report: DriftReport) -> frozenset[str]:
    return frozenset(f"{_digest(each.target)}/{_digest(each.resource)}" for each in report.drift[:MAX_RECORDED])


def _unsettled(issue: DriftIssue, report: DriftReport) -> frozenset[str]:
    """The entries that could not be compared this time, and so are not known to be mended."""
    undecided = (each for each in (*report.unknown, *report.in_progress) if not each.is_partial)
    starts = tuple(f"{_digest(each.target)}/{_digest(each.resource) if each.resource else ''}" for each in undecided)
    return frozenset(each for each in issue.entries if each.startswith(starts))


def _body(environment: str, report: DriftReport, entries: frozenset[str]) -> str:
    record = " ".join([_digest(environment), *sorted(entries)[:MAX_RECORDED]])
    return f"{drift_comment(report)}\n\n{FOOTER}\n\n<!-- mergeops:drift {record} -->"


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:8]
