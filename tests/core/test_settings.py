import re

import pytest

from mergeops.core.errors import InputError
from mergeops.core.settings import load_settings


def test_the_environment_overrides_the_file(monkeypatch, tmp_path):
    file = tmp_path / "mergeops.toml"
    file.write_text('\ufeffgithub_app_id = 7\r\nmax_turns = 3\r\nanthropic_api_key = "k"\r\nrepos = ["a/b"]\r\n')
    monkeypatch.setenv("MERGEOPS_SETTINGS_FILE", str(file))
    monkeypatch.setenv("MERGEOPS_REPOS", " Acme/Infra, acme/shop.web,")
    settings = load_settings()
    assert settings.repos == {"acme/infra", "acme/shop.web"}
    assert (settings.github_app_id, settings.max_turns, settings.secrets()) == ("7", 3, ["k"])


def test_a_variable_is_merged_into_the_files_table(monkeypatch, tmp_path):
    file = tmp_path / "mergeops.toml"
    file.write_text('max_turns = 3\nalerts = {daily_usd = 1, reuse_hours = 2}\nlinks = {"a/b" = "c/d"}\n')
    monkeypatch.setenv("MERGEOPS_SETTINGS_FILE", str(file))
    monkeypatch.setenv("MERGEOPS_ALERTS", '{"daily_usd": 9}')
    monkeypatch.setenv("mergeops_links", '{"e/f": "g/h"}')
    monkeypatch.setenv("MERGEOPS_MAX_TURNS", "")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "k")
    settings = load_settings()
    assert (settings.alerts.daily_usd, settings.alerts.reuse_hours, settings.max_turns) == (9, 2, 3)
    assert (settings.links, settings.secrets()) == ({"a/b": ["c/d"], "e/f": ["g/h"]}, ["k"])


def test_a_lone_name_is_a_list_of_one(monkeypatch, tmp_path):
    listed = """
        links = {"a/b" = ["C/d"]}
        commands = {"a/b" = {programs = ["aws"]}}
        plugins.cdn = {directory = "cdn", repos = ["a/*"], operators = ["k8s"], read_only_tools = {cdn = ["zones"]}}
        [bindings."a/b"]
        clusters = ["eu"]
        namespaces = ["shop-*"]
        cluster_kinds = ["Namespace"]
        argocd_projects = ["shop"]
        read_only_namespaces = ["*"]
        read_only_cluster_kinds = ["Node"]
    """
    monkeypatch.setenv("MERGEOPS_SETTINGS_FILE", str(file := tmp_path / "mergeops.toml"))
    file.write_text(listed)
    expected = load_settings()
    file.write_text(re.sub(r'\[("[^"]+")\]', r"\1", listed))
    assert load_settings() == expected
    assert (expected.links, expected.bindings["a/b"].namespaces) == ({"a/b": ["c/d"]}, ["shop-*"])


@pytest.mark.parametrize(
    ("name", "value", "named"),
    [
        ("MERGEOPS_REPOS", "infra", "repos"),
        ("MERGEOPS_MAX_TURNS", "many", "max_turns"),
        ("MERGEOPS_LINKS", "a/b=c/d", "links"),
        ("MERGEOPS_LINKS", '{"a/b": ["c/d"], "A/b": []}', "a/b is there twice"),
        ("MERGEOPS_BINDINGS", '{"a/b": {"clusters": "eu, us"}}', "a/b.clusters: .* list"),
        ("MERGEOPS_BINDINGS", '{"a/b": {"clusters": "eu", "namespaces": ""}}', "setting bindings.a/b.namespaces"),
        ("MERGEOPS_CHART_HOSTS", "https://charts.example.com", "the host alone"),
        ("MERGEOPS_SCHEMA_CATALOG", "http://schemas.example.com", "a folder, or an https address"),
        ("MERGEOPS_SCHEMA_CATALOG", "https://me:word@schemas.example.com", "with no login"),
        ("MERGEOPS_SETTINGS_FILE", "absent.toml", "absent.toml"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, named):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=named):
        load_settings()
