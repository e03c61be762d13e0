import pytest


@pytest.fixture(autouse=True)
def no_earlier_setup(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
