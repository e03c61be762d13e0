import pytest

from mergeops.investigate.wording import near_miss
from mergeops.kube.ports import announced_ports


@pytest.mark.parametrize(
    ("line", "ports"),
    [
        ("Tomcat started on port(s): 8080 (http)", {8080}),
        ("Uvicorn running on http://10.0.0.12:8000", {8000}),
        ('msg="Listening on" address=[::]:9100', {9100}),
        ("started at 2026-01-05T10:15:30Z", set()),
        ("started at 10:15", set()),
        ("started, connecting to db:5432", set()),
        ("running migrations against pg:5432", set()),
    ],
)
def test_the_port_that_a_log_announces(line, ports):
    assert announced_ports(line) == ports


@pytest.mark.parametrize(
    ("wanted", "known", "nearest"),
    [
        ("DB_HOST", ["db-host", "db-port"], "db-host"),
        ("wbe", ["web", "api"], "web"),
        ("settings-v3", ["settings-v1", "settings-v2"], None),
        ("orders", ["payments"], None),
    ],
)
def test_a_near_miss_is_offered_only_if_there_is_one(wanted, known, nearest):
    assert near_miss(wanted, known) == nearest
