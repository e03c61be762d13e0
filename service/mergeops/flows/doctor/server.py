"""Checks the server's own settings: what it needs to start, and what it would pass over in silence."""

import os
import stat
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from mergeops.core.errors import InputError
from mergeops.core.pin import DEVELOPMENT, UNPINNED, USE_A_RELEASE, check_pin
from mergeops.core.settings import Settings
from mergeops.core.tokens import read_token
from mergeops.flows.doctor.diagnostics import Result, failed, ok, warning
from mergeops.flows.listing import listed
from mergeops.flows.setup.folder import SETTINGS_FILE, default_folder
from mergeops.tools.extensions import InstalledExtensions

PREFIX = "MERGEOPS_"
# Kubernetes sets variables such as MERGEOPS_PORT, so only a near miss is taken for a mistake.
NEAR_MISS = 0.85


def check_settings(settings: Settings) -> Iterator[Result]:
    file = os.environ.get("MERGEOPS_SETTINGS_FILE")
    yield ok("settings", f"From {f'{file} and ' if file else ''}the environment, in the role `{settings.role}`.")
    if not file and not settings.github_app_id and (stored := default_folder() / SETTINGS_FILE).is_file():
        yield warning("settings", f"{stored} exists, and is not in use.", f"export MERGEOPS_SETTINGS_FILE={stored}")
    yield from _misspelt()
    yield from _open_to_others(settings.github_private_key_file)
    if file and not os.environ.get("MERGEOPS_GITHUB_WEBHOOK_SECRET") and settings.github_webhook_secret:
        yield from _open_to_others(Path(file))
    if settings.role == "reader":
        yield from _appliers_files(settings)
    if not settings.repos:
        fix = "List each OWNER/NAME in MERGEOPS_REPOS, or as `repos` in the settings file."
        yield failed("allow-list", "It is empty, so every request is refused.", fix)


def check_release() -> Iterator[Result]:
    try:
        release = check_pin()
        yield warning("release", UNPINNED, USE_A_RELEASE) if release == DEVELOPMENT else ok("release", release)
    except InputError as error:
        yield failed("release", "The server would refuse to start.", str(error))


def check_receivers(settings: Settings) -> Iterator[Result]:
    for receiver in settings.alerts.receivers if settings.role != "applier" else ():
        name = f"alerts from {receiver.cluster} to {receiver.repo}"
        try:
            read_token(receiver.token_file)
        except InputError as error:
            yield failed(name, str(error), "Put Alertmanager's bearer token in that file.")
            continue
        if receiver.repo not in settings.repos:
            yield failed(name, "That repository is not on the allow-list.", "Add it to MERGEOPS_REPOS.")
        elif receiver.cluster not in settings.bound_clusters(receiver.repo):
            yield failed(name, "That repository is not bound to that cluster.", "Add it to the binding's `clusters`.")
        else:
            yield ok(name, "The receiver has its token.")


def check_extensions(settings: Settings) -> Iterator[Result]:
    """Plugins are read, and none is started."""
    plugins = [(f"plugin {name}", each) for name, each in settings.plugins.items()]
    commands = [(f"{repo}: commands", each) for repo, each in settings.commands.items() if settings.role != "applier"]
    for name, each in (*plugins, *commands):
        try:
            each.environment()
        except InputError as error:
            yield failed(name, str(error), "Provide it, or take it out of `env`.")
    extensions = InstalledExtensions.load(settings)
    for problem in extensions.problems:
        yield failed("plugins", problem, "Correct the plugin or its settings. Until then it is left out.")
    if extensions.plugins:
        yield ok("plugins", f"Loaded {listed(extensions.plugins)}.")


def _misspelt() -> Iterator[Result]:
    known = [name.upper() for name in (*Settings.model_fields, "settings_file")]
    for variable in sorted(each for each in os.environ if each.upper().startswith(PREFIX)):
        for meant in get_close_matches(variable.upper().removeprefix(PREFIX), known, 1, NEAR_MISS):
            spelling = meant if meant.startswith("ANTHROPIC_") else PREFIX + meant
            if spelling != variable.upper():
                yield warning("settings", f"{variable} is not a setting, and is ignored.", f"Did you mean {spelling}?")


def _open_to_others(file: Path | None) -> Iterator[Result]:
    """One that belongs to someone else is usually mounted into a container, which has no other users."""
    if not file or not os.access(file, os.R_OK) or file.stat().st_uid != os.getuid():
        return
    is_in_reach = all(each.stat().st_mode & stat.S_IXOTH for each in file.resolve().parents)
    if is_in_reach and file.stat().st_mode & stat.S_IROTH:
        yield warning("settings", f"Every user of this machine can read {file}.", f"chmod o-r {file}")


def _appliers_files(settings: Settings) -> Iterator[Result]:
    """A reader ignores the appliers, but the point of its role is not to hold their credentials at all."""
    for name, cluster in settings.clusters.items():
        files = [cluster.applier.kubeconfig] if cluster.applier else []
        files += [cluster.alertmanager_applier.token_file] if cluster.alertmanager_applier else []
        for file in (each for each in files if each and os.access(each, os.R_OK)):
            detail = f"This process talks to the model, and can read {file}, which is the applier's."
            yield failed(f"cluster {name}: applier", detail, "Give that file to the applier's deployment alone.")
