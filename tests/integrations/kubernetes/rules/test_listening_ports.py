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


@pytest.mark.parametrize(
    ("line", "probed", "is_found"),
    [
        ("metrics: 0.0.0.0:{}", 2000, True),
        ('address = ":{}"', 2000, True),
        ("  listen {};", 2000, True),
        ("metrics: 0.0.0.0:{}", 2001, False),
        ("upstream: db.example:{}", 2000, False),
    ],
)
def test_a_port_in_a_mounted_file_moves_with_its_probe(reviewed, line, probed, is_found):
    def files(port, probed):
        container = {
            "name": "api",
            "image": "api:1.0",
            "livenessProbe": {"tcpSocket": {"port": probed}},
            "volumeMounts": [{"name": "files", "mountPath": "/etc/api"}],
        }
        pod = {"containers": [container], "volumes": [{"name": "files", "configMap": {"name": "settings"}}]}
        workload = manifest("Pod", "api", spec=pod)
        settings = manifest("ConfigMap", "settings", data={"api.conf": line.format(port)})
        return {PATH: f"{dump(workload)}---\n{dump(settings)}"}

    assert [each.rule for each in reviewed(files(2000, 2000), files(2001, probed)).findings].count(
        "harm/moved-port"
    ) == is_found
