import pytest

from tests.samples import deployment, dump, manifest

PATH = "apps/api/app.yaml"
SETTINGS = {
    "variable": lambda port: ({"env": [{"name": "SERVER_PORT", "value": str(port)}]}, {}),
    "flag": lambda port: ({"args": [f"--listen-address=:{port}"]}, {}),
    "config map": lambda port: ({"envFrom": [{"configMapRef": {"name": "settings"}}]}, {"PORT": str(port)}),
}


def app(way, setting, declared):
    fields, data = SETTINGS[way](setting)
    workload = deployment(ports=[{"containerPort": declared}], **fields)
    return {PATH: f"{workload}---\n{dump(manifest('ConfigMap', 'settings', data=data))}"}


@pytest.mark.parametrize("way", SETTINGS)
@pytest.mark.parametrize(("setting", "declared", "is_found"), [(8000, 80, True), (80, 8000, True), (8000, 8000, False)])
def test_a_port_and_its_setting_move_together(reviewed, way, setting, declared, is_found):
    after = app(way, setting, declared)
    found = [each for each in reviewed(app(way, 80, 80), after).findings if each.rule == "harm/moved-port"]
    assert ["8000" in after[PATH].splitlines()[each.line - 1] for each in found] == [True] * is_found


def test_a_setting_that_never_was_the_containers_port_is_left_alone(reviewed):
    assert reviewed(app("variable", 5432, 80), app("variable", 6432, 80)).findings == []
