"""Opens the database and brings it to this release's schema."""

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.dialects import sqlite

from mergeops.core.errors import InputError, TransientError
from mergeops.core.settings import Settings
from mergeops.store.schema import REVISION

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

T = TypeVar("T")
BUSY_TIMEOUT_SECONDS = 30
BUSY_POLL_SECONDS = 0.001
PAGE_CACHE_KIB = 128
ENGINE: dict[str, Any] = {
    "isolation_level": "AUTOCOMMIT",
    "skip_autocommit_rollback": True,
    "execution_options": {"preserve_rowcount": True},
    "hide_parameters": True,
    "pool_size": 10,
    "max_overflow": 5,
}
MIGRATION_LOCK = int.from_bytes(b"mergeops")
# So that a server which has vanished is noticed within seconds, and not at TCP's own pace.
POSTGRES_TIMEOUTS = {"connect_timeout": "10", "tcp_user_timeout": "15000", "keepalives_idle": "10"}


def database_url(settings: Settings) -> sa.URL:
    if not settings.database_url:
        return sa.URL.create("sqlite", database=str(settings.data_dir / "mergeops.sqlite"))
    try:
        url = sa.make_url(settings.database_url.get_secret_value())
    except (sa.exc.ArgumentError, ValueError):
        raise InputError("MERGEOPS_DATABASE_URL is not a URL.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg", query={**POSTGRES_TIMEOUTS, **url.query})
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError("MERGEOPS_DATABASE_URL must name a PostgreSQL database or an SQLite file.")
    return url


def stored_revision(connection: sa.Connection) -> str:
    """Empty for a database that has no tables yet."""
    is_versioned = sa.inspect(connection).has_table("alembic_version")
    return (is_versioned and connection.scalar(sa.text("SELECT version_num FROM alembic_version"))) or ""


@contextmanager
def naming_outages() -> Iterator[None]:
    try:
        yield
    except sa.exc.OperationalError as error:
        raise TransientError(f"The database is unavailable: {error.orig}") from error
    except sa.exc.TimeoutError as error:
        raise TransientError("The database is too slow: every connection to it is in use.") from error


class Database:
    def __init__(self, settings: Settings) -> None:
        url = database_url(settings)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._inserts: dict[sa.Table, sa.Insert] = {}
        try:
            settings.data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.engine = _sqlite_engine(url) if self.is_sqlite else sa.create_engine(url, **ENGINE)
            with FileLock(settings.data_dir / "migration.lock"):
                self._migrate()
        except OSError as error:
            raise InputError(f"Cannot use the data directory (MERGEOPS_DATA_DIR): {error}") from error
        except ModuleNotFoundError as error:
            raise InputError("PostgreSQL needs the `postgres` extra: pip install '.[postgres]'") from error

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with naming_outages(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        """Elsewhere each statement stands alone, which saves two round trips."""
        with self.reading() as connection:
            connection.execution_options(isolation_level="SERIALIZABLE" if self.is_sqlite else "READ COMMITTED")
            yield connection
            connection.commit()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self.transaction() as connection:
            if self.is_sqlite:
                # A transaction that reads first cannot wait for the write lock later.
                _take_write_lock(connection)
            yield connection

    def rows(
        self, query: sa.Executable, values: Mapping[str, object] | None = None
    ) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        with self.reading() as connection:
            return connection.execute(query, values).all()

    def scalar(self, query: sa.Select[T], values: Mapping[str, object] | None = None) -> T | None:
        """The first column of the first row, or None if there is no row."""
        with self.reading() as connection:
            return connection.scalar(query, values)

    def write(self, statement: sa.Executable, values: Mapping[str, object] | None = None) -> int:
        """Commits one statement, and gives the number of rows that it touched.

        Prefer this to `writing`. A thread can wait long for the interpreter between two statements, and in a
        transaction it would hold SQLite's only write lock meanwhile, keeping webhooks from being stored.
        """
        with self.reading() as connection:
            return connection.execute(statement, values).rowcount

    def insert_new(self, table: sa.Table) -> sa.Insert:
        """An INSERT that skips rows whose key is taken."""
        if table not in self._inserts:
            self._inserts[table] = self.upsert(table).on_conflict_do_nothing()
        return self._inserts[table]

    def upsert(self, table: sa.Table) -> "postgresql.Insert | sqlite.Insert":
        """An INSERT that can be told what to do about a key that is taken."""
        if self.is_sqlite:
            return sqlite.insert(table)
        from sqlalchemy.dialects.postgresql import insert

        return insert(table)

    @property
    def now(self) -> sa.ColumnElement[float]:
        """Seconds since 1970, by the database's clock."""
        sql = "(julianday('now') - 2440587.5) * 86400" if self.is_sqlite else "date_part('epoch', clock_timestamp())"
        return sa.literal_column(f"({sql})", sa.Double[float]())

    def _migrate(self) -> None:
        with self.reading() as connection:
            current = stored_revision(connection)
        if current == REVISION:
            return
        if current > REVISION:
            raise InputError(f"The database is from a newer release of mergeops (schema {current}).")
        from alembic import command, config

        with self.writing() as connection:
            if not self.is_sqlite:
                # Replicas start together. Each but the first then finds nothing left to do.
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            alembic = config.Config(attributes={"connection": connection})
            alembic.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
            command.upgrade(alembic, "head")


class Store:
    """The base of the classes that each read and write one group of tables."""

    def __init__(self, database: Database) -> None:
        self._database = database


def _take_write_lock(connection: sa.Connection) -> None:
    """SQLite itself waits longer after each try, and so sleeps through the gaps between a busy worker's writes."""
    deadline = time.monotonic() + BUSY_TIMEOUT_SECONDS
    connection.exec_driver_sql("PRAGMA busy_timeout=0")
    try:
        while True:
            try:
                # Through the driver, as each of SQLAlchemy's errors stays in memory until the next collection.
                connection.connection.cursor().execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise sa.exc.OperationalError(None, None, error) from error
            time.sleep(BUSY_POLL_SECONDS)
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={BUSY_TIMEOUT_SECONDS * 1000}")


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(url, connect_args={"timeout": BUSY_TIMEOUT_SECONDS}, **ENGINE)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")

    return engine


@sa.event.listens_for(sa.Pool, "connect")
def _limit_page_cache(connection: object, _record: object) -> None:
    """On every pool, as DBOS makes its own. Each connection would otherwise fill 2 MB as its file grows."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute(f"PRAGMA cache_size=-{PAGE_CACHE_KIB}")
