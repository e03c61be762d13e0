"""How each of the known exporters is run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

HOST_AND_PORT = r"^[A-Za-z0-9]([A-Za-z0-9.-]{0,251}[A-Za-z0-9])?:[0-9]{1,5}$"


@dataclass(frozen=True)
class KnownExporter:
    """`{address}` stands for where its source is."""

    image: str
    port: int
    example: str | None = None
    """Of an address. None if it has no single source."""
    up: str | None = None
    """The gauge that is 0 while it cannot read its source."""
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    login: tuple[str, str] | None = None
    """The variables that take the user's name and the password."""
    needs_login: bool = False


EXPORTERS = {
    "postgres": KnownExporter(
        "quay.io/prometheuscommunity/postgres-exporter:v0.17.1",
        9187,
        "db:5432/shop?sslmode=require",
        "pg_up",
        env={"DATA_SOURCE_URI": "{address}"},
        login=("DATA_SOURCE_USER", "DATA_SOURCE_PASS"),
        needs_login=True,
    ),
    "mysql": KnownExporter(
        "docker.io/prom/mysqld-exporter:v0.17.2",
        9104,
        "db:3306",
        "mysql_up",
        args=("--mysqld.address={address}", "--mysqld.username=$(MYSQLD_EXPORTER_USER)"),
        login=("MYSQLD_EXPORTER_USER", "MYSQLD_EXPORTER_PASSWORD"),
        needs_login=True,
    ),
    "redis": KnownExporter(
        "ghcr.io/oliver006/redis_exporter:v1.74.0",
        9121,
        "redis://cache:6379",
        "redis_up",
        env={"REDIS_ADDR": "{address}"},
        login=("REDIS_USER", "REDIS_PASSWORD"),
    ),
    "nginx": KnownExporter(
        "docker.io/nginx/nginx-prometheus-exporter:1.4.2",
        9113,
        "http://web:8080/stub_status",
        "nginx_up",
        args=("--nginx.scrape-uri={address}",),
    ),
    "blackbox": KnownExporter("quay.io/prometheus/blackbox-exporter:v0.27.0", 9115),
}
