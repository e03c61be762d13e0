"""The checks of what is on the server's own machine, of its database, and of the model."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from mergeops.core.clusters import Cluster
from mergeops.core.extension_settings import CommandSettings
from mergeops.core.settings import Settings, load_settings
from mergeops.flows.doctor import model as model_checks
from mergeops.flows.doctor import programs
from mergeops.flows.doctor.diagnostics import run_checks
from mergeops.flows.doctor.server import (
    check_data_directory,
    check_database,
    check_extensions,
    check_receivers,
    check_release,
    check_settings,
)
from mergeops.store.database import Database
from mergeops.store.schema import REVISION
from tests.fakes.anthropic import error, say
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response
from tests.flows.doctor.findings import assert_problems


def test_settings_that_would_be_passed_over(monkeypatch, tmp_path):
    (stored := tmp_path / "config/mergeops/settings.toml").parent.mkdir(parents=True)
    stored.touch()
    for name in ("REPO", "ANTHROPIC_API_KEY", "PORT", "SERVICE_HOST"):
        monkeypatch.setenv(f"MERGEOPS_{name}", "x")

    assert_problems(
        check_settings(load_settings()),
        ("warning", f"export MERGEOPS_SETTINGS_FILE={stored}"),
        ("warning", "Did you mean ANTHROPIC_API_KEY?"),
        ("warning", "Did you mean MERGEOPS_REPOS?"),
        ("failed", "allow-list"),
    )


def test_a_key_that_everyone_can_read():
    with tempfile.NamedTemporaryFile(dir="/tmp") as key:
        settings = Settings(github_private_key_file=key.name, repos="acme/infra")
        assert_problems(check_settings(settings))

        Path(key.name).chmod(0o644)
        assert_problems(check_settings(settings), ("warning", f"chmod o-r {key.name}"))


def test_a_reader_that_holds_the_appliers_kubeconfig(tmp_path):
    (tmp_path / "applier").touch()
    given = {
        "clusters": {"eu": Cluster(reader={}, applier={"kubeconfig": tmp_path / "applier"})},
        "repos": "acme/infra",
    }

    assert_problems(check_settings(Settings(**given, role="reader")), ("failed", "talks to the model"))
    assert_problems(check_settings(Settings(**given, role="all")))


def test_a_checkout_warns_and_a_release_with_no_pin_fails(monkeypatch):
    assert_problems(check_release(), ("warning", "development checkout"))
    monkeypatch.setattr("mergeops.core.shipped.is_checkout", lambda: False)
    assert_problems(check_release(), ("failed", "Install it again"))


def test_receivers_plugins_and_commands_that_cannot_work(tmp_path):
    (token := tmp_path / "token").write_text("sesame\n")
    receivers = [(tmp_path / "absent", "acme/infra"), (token, "acme/other"), (token, "acme/infra")]
    settings = Settings(
        repos="acme/infra",
        alerts={"receivers": [{"token_file": file, "repo": repo, "cluster": "eu"} for file, repo in receivers]},
        plugins={"costs": {"directory": tmp_path / "absent"}},
        commands={"acme/infra": {"env": {"AWS_SECRET_ACCESS_KEY": {"file": tmp_path / "absent"}}}},
    )

    assert_problems(check_receivers(settings), ("failed", "token"), ("failed", "allow-list"), ("failed", "not bound"))
    assert_problems(check_extensions(settings), ("failed", "AWS_SECRET_ACCESS_KEY"), ("failed", "plugin costs"))


def test_programs_that_are_old_broken_or_absent(tmp_path, monkeypatch):
    scripts = {
        "git": "echo git version 2.9.5",
        "helm": "echo v3.19.0+g3d8990f",
        "kustomize": "echo No libc >&2; exit 127",
    }
    for name, script in (scripts | dict.fromkeys(programs.FILTERS.keys() - {"jq"}, "")).items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))

    results = list(run_checks(programs.checks({"acme/infra": CommandSettings(programs=["aws"])}), 60))

    assert results[1].detail == f"3.19.0, at {tmp_path}/helm"
    assert_problems(
        results,
        ("failed", "2.9.5, older than 2.31"),
        ("failed", "exits with 127: No libc"),
        ("warning", "brew install helmfile", "Only repositories with a helmfile"),
        ("warning", "aws", "brew install awscli"),
        ("warning", "apt install jq"),
    )


def test_a_data_directory_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()

    assert_problems(
        check_data_directory(Settings().model_copy(update={"data_dir": tmp_path / "file/data"})), ("failed",)
    )


def test_sqlite_is_looked_at_and_never_migrated():
    Database(Settings()).engine.dispose()
    file = Path(os.environ["MERGEOPS_DATA_DIR"], "mergeops.sqlite")

    def at_revision(revision):
        with closing(sqlite3.connect(file, isolation_level=None)) as connection:
            connection.execute("UPDATE alembic_version SET version_num = ?", [revision])
            (result,) = check_database(Settings())
            assert connection.execute("SELECT * FROM alembic_version").fetchall() == [(revision,)]
        return result

    assert at_revision("0001").detail.endswith(f"schema 0001. The server will migrate it to {REVISION}.")
    assert_problems([at_revision("9999")], ("failed", "newer release"))
    file.write_text("This is not a database, though it is long enough to be taken for one." * 20)
    assert_problems(check_database(Settings()), ("failed", "backup"))
    assert_problems(check_database(Settings(database_url="mysql://db/x")), ("failed", "postgresql://"))
    assert_problems(check_database(Settings(database_url=f"sqlite:///{file.parent}/absent/db")), ("failed", "created"))


@pytest.mark.slow
def test_postgres(postgres):
    def checked(url):
        return list(check_database(Settings(database_url=url, role="applier")))

    url = postgres.new_database()
    assert checked(url)[0].detail.endswith("The server will create its tables.")
    Database(Settings(database_url=url)).engine.dispose()
    assert checked(url)[0].detail.endswith(f"schema {REVISION}.")

    guest = f"guest_{url.rpartition('_')[2]}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {guest} LOGIN")
    assert_problems(checked(url.replace("mergeops@", f"{guest}@")), ("failed", f"Make {guest} the owner"))
    assert_problems(checked(f"{url}?options=-c%20default_transaction_read_only%3Don"), ("failed", "primary"))
    assert_problems(checked(f"{url}_typo"), ("failed", "does not exist"))


def models():
    return run_checks(model_checks.checks(load_settings(), 60), 60)


@pytest.mark.parametrize(
    ("failure", "expected"),
    [
        (error(401, "authentication_error"), ("failed", "ANTHROPIC_API_KEY")),
        (error(404, "not_found_error"), ("failed", "claude-opus-5-5", "Set MERGEOPS_DEEP_MODEL")),
        (error(400, "invalid_request_error", "Your credit balance is too low"), ("failed", "balance is too low")),
        (error(429, "rate_limit_error", headers={"retry-after": "3600"}), ("unknown", "busy")),
    ],
)
def test_each_model_is_tried_once(model, failure, expected):
    model.always(lambda request: failure if "opus" in request["model"] else say("Hello"))

    assert_problems(models(), expected)
    assert len(model.requests) == 2


def test_a_model_with_no_known_price(model, monkeypatch):
    monkeypatch.setattr("tests.fakes.anthropic.fake.MODELS", {"in-house-1", "claude-opus-5-5"})
    monkeypatch.setenv("MERGEOPS_ROUTINE_MODEL", "in-house-1")
    model.always(say("Hello"))

    assert_problems(models(), ("warning", "MERGEOPS_MODEL_PRICES"))


def test_an_address_that_is_not_the_models(model, monkeypatch):
    with FakeMonitoring(Response(200, b"<html>", {"Content-Type": "text/html"})) as website:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", website.url)
        assert_problems(models(), *[("failed", "not the Messages API")] * 2)
    assert_problems(models(), *[("failed", "did not answer")] * 2)
