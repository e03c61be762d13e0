"""Checks what the server needs to start: its settings, its data directory and its database.

It creates and migrates nothing, since an older server may be running.
"""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import sqlalchemy as sa

from mergeops.core.errors import InputError
from mergeops.core.pin import DEVELOPMENT, UNPINNED, USE_A_RELEASE, check_pin
from mergeops.core.settings import Settings
from mergeops.core.tokens import read_token
from mergeops.core.wording import listed
from mergeops.flows.doctor.diagnostics import DiagnosticResult, failed, ok, warning
from mergeops.flows.setup.folder import SETTINGS_FILE, default_folder
from mergeops.store.database import database_url, stored_revision
from mergeops.store.schema import REVISION
from mergeops.tools.extensions import InstalledExtensions

PREFIX = "MERGEOPS_"
# Kubernetes sets variables such as MERGEOPS_PORT, so only a near miss is taken for a mistake.
NEAR_MISS = 0.85
LOW_SPACE_BYTES = 500_000_000
DATABASE = "database"
URL_FORM = "postgresql://USER@HOST/NAME"
# The tables go in the current schema, and the queues in one of their own.
POSTGRES_FACTS = sa.text("""
    SELECT current_setting('server_version') AS version,
           current_setting('transaction_read_only') = 'on' AS is_read_only,
           coalesce(has_schema_privilege(current_schema(), 'CREATE'), false) AS may_create_tables,
           to_regnamespace('dbos') IS NOT NULL OR has_database_privilege(current_database(), 'CREATE') AS has_queues
""")


def check_settings(settings: Settings) -> Iterator[DiagnosticResult]:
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


def check_release() -> Iterator[DiagnosticResult]:
    try:
        release = check_pin()
        yield warning("release", UNPINNED, USE_A_RELEASE) if release == DEVELOPMENT else ok("release", release)
    except InputError as error:
        yield failed("release", "The server would refuse to start.", str(error))


def check_receivers(settings: Settings) -> Iterator[DiagnosticResult]:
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


def check_extensions(settings: Settings) -> Iterator[DiagnosticResult]:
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


def _misspelt() -> Iterator[DiagnosticResult]:
    known = [name.upper() for name in (*Settings.model_fields, "settings_file")]
    for variable in sorted(each for each in os.environ if each.upper().startswith(PREFIX)):
        for meant in get_close_matches(variable.upper().removeprefix(PREFIX), known, 1, NEAR_MISS):
            spelling = meant if meant.startswith("ANTHROPIC_") else PREFIX + meant
            if spelling != variable.upper():
                yield warning("settings", f"{variable} is not a setting, and is ignored.", f"Did you mean {spelling}?")


def _open_to_others(file: Path | None) -> Iterator[DiagnosticResult]:
    """One that belongs to someone else is usually mounted into a container, which has no other users."""
    if not file or not os.access(file, os.R_OK) or file.stat().st_uid != os.getuid():
        return
    is_in_reach = all(each.stat().st_mode & stat.S_IXOTH for each in file.resolve().parents)
    if is_in_reach and file.stat().st_mode & stat.S_IROTH:
        yield warning("settings", f"Every user of this machine can read {file}.", f"chmod o-r {file}")


def _appliers_files(settings: Settings) -> Iterator[DiagnosticResult]:
    """A reader ignores the appliers, but the point of its role is not to hold their credentials at all."""
    for name, cluster in settings.clusters.items():
        files = [cluster.applier.kubeconfig] if cluster.applier else []
        files += [cluster.alertmanager_applier.token_file] if cluster.alertmanager_applier else []
        for file in (each for each in files if each and os.access(each, os.R_OK)):
            detail = f"This process talks to the model, and can read {file}, which is the applier's."
            yield failed(f"cluster {name}: applier", detail, "Give that file to the applier's deployment alone.")


def check_data_directory(settings: Settings) -> Iterator[DiagnosticResult]:
    name, folder = "data directory", settings.data_dir
    try:
        existing = next(each for each in (folder, *folder.parents) if each.exists())
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        fix = "Set MERGEOPS_DATA_DIR to a folder that the server's user may write."
        yield failed(name, f"{folder} cannot be written: {error.strerror}.", fix)
        return
    free = shutil.disk_usage(existing).free
    detail = f"{folder}, with {free / 1e9:.1f} GB free."
    yield warning(name, detail, "Make room for the clones.") if free < LOW_SPACE_BYTES else ok(name, detail)


def check_database(settings: Settings) -> Iterator[DiagnosticResult]:
    try:
        url = database_url(settings)
    except InputError as error:
        yield failed(DATABASE, str(error), f"Write it as {URL_FORM}, or unset it for SQLite.")
        return
    if url.get_backend_name() != "sqlite":
        yield _postgres(url)
    elif settings.role != "all":
        detail = f"The role `{settings.role}` shares its work through PostgreSQL, and this is SQLite."
        yield failed(DATABASE, detail, f"Give both roles the same MERGEOPS_DATABASE_URL: {URL_FORM}.")
    else:
        yield _sqlite(url, settings.data_dir)


def _sqlite(url: sa.URL, data_dir: Path) -> DiagnosticResult:
    file = Path(url.database or "").absolute()
    if not file.exists():
        if file.parent == data_dir or os.access(file.parent, os.W_OK):
            return ok(DATABASE, f"SQLite. The server will create {file}.")
        return failed(
            DATABASE, f"{file} cannot be created.", f"Create {file.parent}, and let the server's user write it."
        )
    if not os.access(file, os.R_OK | os.W_OK):
        return failed(DATABASE, f"{file} cannot be written.", "Run the server as the file's owner.")
    try:
        with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
            return _schema(connection, f"SQLite at {file}")
    except sa.exc.DBAPIError as error:
        return failed(DATABASE, f"{file} cannot be read: {error.orig}.", "Restore it from a backup.")


def _postgres(url: sa.URL) -> DiagnosticResult:
    if "@" in (url.host or ""):
        # The driver's error would print the host, which is then the end of the password.
        return failed(DATABASE, "MERGEOPS_DATABASE_URL has more than one @.", "Write an @ in the password as %40.")
    try:
        with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
            facts = connection.execute(POSTGRES_FACTS).one()
            if facts.is_read_only:
                return failed(DATABASE, "This PostgreSQL is read-only.", "Point MERGEOPS_DATABASE_URL at the primary.")
            if not (facts.may_create_tables and facts.has_queues):
                detail = f"{url.username} may not create the tables or the queues' schema."
                return failed(DATABASE, detail, f"Make {url.username} the owner of the database {url.database}.")
            return _schema(connection, f"PostgreSQL {facts.version}")
    except ImportError:
        return failed(DATABASE, "PostgreSQL's driver is not installed.", "Install mergeops with its `postgres` extra.")
    except sa.exc.DBAPIError as error:
        reason = str(error.orig).partition("\n")[0]
        return failed(DATABASE, reason, "Check MERGEOPS_DATABASE_URL, and that this machine may connect.")


def _schema(connection: sa.Connection, what: str) -> DiagnosticResult:
    current = stored_revision(connection)
    if not current:
        return ok(DATABASE, f"{what}. The server will create its tables.")
    if current > REVISION:
        detail = f"{what} has schema {current}, from a newer release than this one's {REVISION}."
        return failed(DATABASE, detail, "Run that release, or restore a backup from before it.")
    return ok(
        DATABASE, f"{what}, schema {current}." + f" The server will migrate it to {REVISION}." * (current < REVISION)
    )
