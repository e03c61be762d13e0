"""Checks one repository: the App can clone it, its default branch is protected, and its config and playbooks load."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from mergeops.core.clusters import matches
from mergeops.core.errors import MergeopsError
from mergeops.core.settings import Settings
from mergeops.core.wording import listed
from mergeops.flows.doctor.diagnostics import Diagnostic, DiagnosticResult, contained, failed, ok, unknown, warning
from mergeops.flows.doctor.rulesets import check_rulesets
from mergeops.github.app import GitHubApp
from mergeops.github.checks import PLAN_CHECK
from mergeops.github.profile import is_installed_on, profile
from mergeops.github.protection import protection_of
from mergeops.github.repository import GitHubRepo
from mergeops.repo.clones import DEFAULT_BRANCH, Remote
from mergeops.repo.commands import git
from mergeops.repo.config import CONFIG_PATHS, ConfigError, RepoConfig, load_config
from mergeops.repo.playbooks import load_playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor


def check_repository(app: GitHubApp, settings: Settings, name: str, seconds: float) -> Iterator[DiagnosticResult]:
    """One that is only linked to is only cloned."""
    if not is_installed_on(app, name):
        detail = "The App is not installed on it, or there is no such repository. Nothing more of it was checked."
        yield failed(name, detail, f"Correct its name, or install the App: {profile(app).install_url}")
        return
    repo, is_served = GitHubRepo(app, name), name in settings.repos
    if is_served:
        yield from contained(Diagnostic(f"{name}: branch protection", partial(_check_protection, app, repo)))
        yield from contained(Diagnostic(f"{name}: rulesets", partial(check_rulesets, app, repo)))
    with tempfile.TemporaryDirectory(prefix="mergeops-doctor-", ignore_cleanup_errors=True) as scratch:
        try:
            commit = _fetch_tip(repo, Path(scratch), seconds)
        except MergeopsError as error:
            fix = (
                "Check that it has a commit, that the App may read its contents, and that git reaches GitHub from here."
            )
            yield failed(f"{name}: clone", f"{error} Its config and playbooks were not checked.", fix)
            return
        yield ok(f"{name}: clone", f"{repo.details.default_branch} is at {commit[:7]}.")
        if is_served:
            snapshot = Snapshot(Path(scratch), commit, Redactor(settings.secrets()))
            yield from _check_config(snapshot, settings, name)
            yield from _check_playbooks(snapshot, name)


def _fetch_tip(repo: GitHubRepo, folder: Path, seconds: float) -> str:
    """Not into the server's own clone, which another user may own and a job may have locked."""
    remote = Remote(repo.details.clone_url, repo.token("read"))
    refspec = f"refs/heads/{repo.details.default_branch}:{DEFAULT_BRANCH}"
    git(folder, "init", "--quiet", "--bare", "--template=")
    fetch = ("fetch", "--quiet", "--no-tags", "--depth=1", "--", remote.url, refspec)
    git(folder, *fetch, env=remote.environment(), timeout=seconds)
    return git(folder, "rev-parse", DEFAULT_BRANCH)


def _check_protection(app: GitHubApp, repo: GitHubRepo) -> Iterator[DiagnosticResult]:
    branch, pages = repo.details.default_branch, f"{repo.details.html_url}/settings"
    protection = protection_of(repo, branch)
    sources = {each.app_id for each in protection.checks if each.name == PLAN_CHECK}
    name, own = f"{repo.name}: required check", profile(app)
    fix = f"Require {PLAN_CHECK}, with {own.slug} as its source, at {pages}/rules or {pages}/branches"
    if not sources:
        yield failed(name, f"{branch} does not require {PLAN_CHECK}, so a plan that was refused can be merged.", fix)
    elif sources - {None, own.id}:
        yield failed(name, f"{branch} expects {PLAN_CHECK} from another App, so this one's does not count.", fix)
    elif own.id not in sources:
        yield warning(name, f"{branch} takes {PLAN_CHECK} from any source, so whoever can write can fake it.", fix)
    else:
        yield ok(name, f"{branch} requires {PLAN_CHECK} from this App.")

    name = f"{repo.name}: pull requests"
    if protection.requires_pulls:
        yield ok(name, f"{branch} changes only by pull request. Who may bypass that is hidden from the App.")
    elif protection.requires_pulls is None:
        detail = f"{branch} has classic protection, and the App may not read whether that requires pull requests."
        yield unknown(name, detail, f"Look at {pages}/branches, or require them in a ruleset.", by_hand=True)
    else:
        detail = f"{branch} takes direct pushes, which nobody reviews, and which the App's key could make too."
        yield failed(name, detail, f"Require a pull request before merging, at {pages}/rules")


def _check_config(snapshot: Snapshot, settings: Settings, repo: str) -> Iterator[DiagnosticResult]:
    name = f"{repo}: config"
    try:
        config = load_config(snapshot)
    except ConfigError as error:
        yield failed(name, str(error), "Correct that line on the default branch. Until then, every request is refused.")
        return
    path = next((each for each in CONFIG_PATHS if each in snapshot.files), None)
    fine = ok(name, f"{path} is valid." if path else "There is none, so the defaults hold.")
    yield from list(_beyond_binding(name, config, settings, repo)) or [fine]


def _beyond_binding(name: str, config: RepoConfig, settings: Settings, repo: str) -> Iterator[DiagnosticResult]:
    bound, binding = settings.bound_clusters(repo), settings.bindings.get(repo)
    fix = "Correct the config, or add to the repository's binding on the server."
    named = [*(each.cluster for each in config.environments.values()), *(each.cluster for each in config.observe)]
    if unbound := [each for each in named if each and each not in bound]:
        yield failed(name, f"It names clusters that the repository is not bound to: {listed(unbound)}.", fix)
    readable = [*binding.namespaces, *binding.read_only_namespaces] if binding else []
    if outside := [each.namespace for each in config.observe if not matches(each.namespace, readable)]:
        yield failed(name, f"It observes namespaces that the repository may not read: {listed(outside)}.", fix)


def _check_playbooks(snapshot: Snapshot, repo: str) -> Iterator[DiagnosticResult]:
    name, playbooks = f"{repo}: playbooks", load_playbooks(snapshot)
    for problem in playbooks.problems:
        yield failed(name, problem, "Correct it on the default branch. Until then it is left out.")
    if not playbooks.problems:
        own = sum(1 for each in playbooks.by_name.values() if each.path)
        yield ok(name, f"{own} of its own, and {len(playbooks.by_name) - own} built in.")
