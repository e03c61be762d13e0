import yaml

from mergeops.core.settings import Settings
from tests.harness import PROJECT

SERVICES = yaml.safe_load((PROJECT / "infra/compose/compose.yaml").read_text())["services"]


def holders(section, text):
    return [name for name, service in SERVICES.items() if text in str(service.get(section))]


def test_the_models_key_and_the_appliers_credentials_never_meet():
    assert holders("environment", "ANTHROPIC_API_KEY") == holders("ports", "8000") == ["reader"]
    assert holders("volumes", "private/applier") == ["applier"]


def test_each_server_has_its_role_and_time_to_finish():
    for role in ("reader", "applier"):
        environment = SERVICES[role]["environment"]
        named = {name.removeprefix("MERGEOPS_").lower() for name in environment}
        assert named - set(Settings.model_fields) == {"settings_file"}
        assert environment["MERGEOPS_ROLE"] == role
        assert int(SERVICES[role]["stop_grace_period"].removesuffix("s")) > Settings().shutdown_seconds
