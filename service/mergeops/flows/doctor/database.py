"""Checks the data directory and the database. It creates and migrates nothing, since an older server may be running."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sa

from mergeops.core.errors import InputError
from mergeops.core.settings import Settings
from mergeops.flows.doctor.diagnostics import Result, failed, ok, warning
from mergeops.store.database import database_url, stored_revision
from mergeops.store.schema import REVISION

LOW_SPACE_BYTES = 500_000_000
NAME = "database"
URL_FORM = "postgresql://USER@HOST/NAME"
# The tables go in the current schema, and the queues in one of their own.
POSTGRES_FACTS = sa.text("""
    SELECT current_setting('server_version') AS version,
           current_setting('transaction_read_only') = 'on' AS is_read_only,
           coalesce(has_schema_privilege(current_schema(), 'CREATE'), false) AS may_create_tables,
           to_regnamespace('dbos') IS NOT NULL OR has_database_privilege(current_database(), 'CREATE') AS has_queues
""")


def check_data_directory(settings: Settings) -> Iterator[Result]:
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


def check_database(settings: Settings) -> Iterator[Result]:
    try:
        url = database_url(settings)
    except InputError as error:
        yield failed(NAME, str(error), f"Write it as {URL_FORM}, or unset it for SQLite.")
        return
    if url.get_backend_name() != "sqlite":
        yield _postgres(url)
    elif settings.role != "all":
        detail = f"The role `{settings.role}` shares its work through PostgreSQL, and this is SQLite."
        yield failed(NAME, detail, f"Give both roles the same MERGEOPS_DATABASE_URL: {URL_FORM}.")
    else:
        yield _sqlite(url, settings.data_dir)


def _sqlite(url: sa.URL, data_dir: Path) -> Result:
    file = Path(url.database or "").absolute()
    if not file.exists():
        if file.parent == data_dir or os.access(file.parent, os.W_OK):
            return ok(NAME, f"SQLite. The server will create {file}.")
        return failed(NAME, f"{file} cannot be created.", f"Create {file.parent}, and let the server's user write it.")
    if not os.access(file, os.R_OK | os.W_OK):
        return failed(NAME, f"{file} cannot be written.", "Run the server as the file's owner.")
    try:
        with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
            return _schema(connection, f"SQLite at {file}")
    except sa.exc.DBAPIError as error:
        return failed(NAME, f"{file} cannot be read: {error.orig}.", "Restore it from a backup.")


def _postgres(url: sa.URL) -> Result:
    if "@" in (url.host or ""):
        # The driver's error would print the host, which is then the end of the password.
        return failed(NAME, "MERGEOPS_DATABASE_URL has more than one @.", "Write an @ in the password as %40.")
    try:
        with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
            facts = connection.execute(POSTGRES_FACTS).one()
            if facts.is_read_only:
                return failed(NAME, "This PostgreSQL is read-only.", "Point MERGEOPS_DATABASE_URL at the primary.")
            if not (facts.may_create_tables and facts.has_queues):
                detail = f"{url.username} may not create the tables or the queues' schema."
                return failed(NAME, detail, f"Make {url.username} the owner of the database {url.database}.")
            return _schema(connection, f"PostgreSQL {facts.version}")
    except ImportError:
        return failed(NAME, "PostgreSQL's driver is not installed.", "Install mergeops with its `postgres` extra.")
    except sa.exc.DBAPIError as error:
        reason = str(error.orig).partition("\n")[0]
        return failed(NAME, reason, "Check MERGEOPS_DATABASE_URL, and that this machine may connect.")


def _schema(connection: sa.Connection, what: str) -> Result:
    current = stored_revision(connection)
    if not current:
        return ok(NAME, f"{what}. The server will create its tables.")
    if current > REVISION:
        detail = f"{what} has schema {current}, from a newer release than this one's {REVISION}."
        return failed(NAME, detail, "Run that release, or restore a backup from before it.")
    return ok(NAME, f"{what}, schema {current}." + f" The server will migrate it to {REVISION}." * (current < REVISION))
