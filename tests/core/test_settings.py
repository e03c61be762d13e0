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


@pytest.mark.parametrize(
    ("name", "value", "named"),
    [
        ("MERGEOPS_REPOS", "infra", "repos"),
        ("MERGEOPS_MAX_TURNS", "many", "max_turns"),
        ("MERGEOPS_LINKS", "a/b=c/d", "links"),
        ("MERGEOPS_LINKS", '{"a/b": ["c/d"], "A/b": []}', "a/b is there twice"),
        ("MERGEOPS_CHART_HOSTS", "https://charts.example.com", "the host alone"),
        ("MERGEOPS_SETTINGS_FILE", "absent.toml", "absent.toml"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, named):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=named):
        load_settings()
