import pytest
import yaml

from mergeops.apps.fields import spell
from mergeops.apps.live.drift import DesiredObject
from mergeops.apps.render.rendered import as_resources
from tests.fakes.kubernetes import manifest

SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "api"}, "data": {"mode": "fast"}}
NAMED = [{"name": "A"}, {"name": "B"}]
TOLERATIONS = [{"operator": "Exists"}, {"operator": "Exists", "effect": "NoSchedule"}]


def pods(**spec):
    return {"spec": {"template": {"spec": spec}}}


def repository(*objects, namespace="shop", **config):
    app = {"name": "api", "environment": "staging", "path": "api", "namespace": namespace}
    return {
        "api/all.yaml": yaml.safe_dump_all(objects),
        ".github/mergeops.yaml": yaml.safe_dump({"apps": [app], **config}),
    }


@pytest.mark.parametrize(
    ("written", "live", "differing"),
    [
        ({"resources": {"limits": {"cpu": 1}}}, {"resources": {"limits": {"cpu": "1000m"}}}, []),
        ({"image": "1.10"}, {"image": "1.1"}, ["image"]),
        ({"tty": False, "args": [], "workingDir": ""}, {"imagePullPolicy": "Always"}, []),
        ({"allowPrivilegeEscalation": False}, {}, ["allowPrivilegeEscalation"]),
        ({"args": ["a", "b"]}, {"args": ["b", "a"]}, ["args"]),
        ({"steps": [{"name": "A"}, {"name": "B"}]}, {"steps": [{"name": "B"}, {"name": "A"}]}, ["steps"]),
        (pods(containers=[{"name": "c", "env": NAMED}]), pods(containers=[{"name": "c", "env": NAMED[::-1]}]), []),
        (pods(initContainers=NAMED), pods(initContainers=NAMED[::-1]), ["spec.template.spec.initContainers"]),
        (pods(tolerations=TOLERATIONS), pods(tolerations=TOLERATIONS[::-1]), []),
        (
            pods(securityContext={"supplementalGroups": [1, 2]}),
            pods(securityContext={"supplementalGroups": [2, 1]}),
            [],
        ),
        (
            pods(tolerations=TOLERATIONS),
            pods(tolerations=[TOLERATIONS[0]] * 2),
            ["spec.template.spec.tolerations[1].effect"],
        ),
        ({"env": [{"name": "A"}]}, {"env": [{"name": "B"}]}, ["env[name=B].name", "env[name=A].name"]),
        ({"rules": [{"to": 1}]}, {"rules": [{"to": 1, "protocol": "TCP"}]}, []),
        ({"rules": [{"to": 1}]}, {"rules": [{"to": 1}, {"to": 2}]}, ["rules[1].to"]),
        ({"checksum": "<generated>"}, {"checksum": "abc"}, []),
    ],
)
def test_what_counts_as_drift(written, live, differing):
    in_git, running = ({"apiVersion": "apps/v1", "kind": "Deployment", **each} for each in (written, live))
    drift = DesiredObject(as_resources([in_git], None)[0]).drift(running)
    assert [spell(each.steps) for each in (drift.fields if drift else ())] == differing


def test_the_cluster_is_never_guessed(api, tools_for):
    api.add(manifest("ConfigMap", "api", "shop", data={"mode": "slow"}))
    switched = tools_for(repository(SETTINGS), clusters=["east", "west"], preferred="east")
    assert switched("get_drift", app="api").text.splitlines()[0].partition("] ")[2].startswith("east: ")
    unbound = tools_for(repository(SETTINGS) | {"y": ""}, clusters=["east", "west"])
    assert unbound("get_drift", app="api").text.endswith("Git does not say. east; west")
    assert 'data.mode | "fast" | "slow"' in unbound("get_drift", app="api", cluster="west").text

    files = repository(SETTINGS, environments={"staging": {"cluster": "west"}})
    bound = tools_for(files, clusters=["east", "west"], preferred="east")
    assert bound("get_drift", app="api").evidence[0].source.startswith("west: ")
    assert "is in the cluster west, not in east" in bound("get_drift", app="api", cluster="east").text
    assert (
        "no cluster here has that name" in tools_for(files | {"x": ""}, clusters=["east"])("get_drift", app="api").text
    )


def test_what_is_out_of_scope_is_named_and_not_read(api, tools_for):
    outside = SETTINGS | {"metadata": {"name": "shared", "namespace": "billing"}}
    api.add(manifest("ConfigMap", "api", "shop", data={"mode": "fast"}))
    text = tools_for(repository(SETTINGS, outside))("get_drift", app="api").text
    assert "0 of 1 compared objects differ; git has 2." in text and "Not read: ConfigMap/shared." in text
    assert not any("billing" in path for path, _ in api.requests)


def test_the_namespace_is_never_guessed(api, tools_for):
    use = tools_for(repository(SETTINGS, namespace=None))
    assert "Give `namespace`" in use("get_drift", app="api").text
    assert "the whole object | present | absent" in use("get_drift", app="api", namespace="shop").text


def test_a_long_file_is_shown_where_it_differs(api, tools_for):
    file = "# a comment\n" * 100 + "password: {}\nworkers: {}\n"
    api.add(manifest("ConfigMap", "api", "shop", data={"8080": "web", "app.yaml": file.format("live-one", 9)}))
    written = SETTINGS | {"data": {8080: "web", "app.yaml": file.format("git-one", 4)}}
    (row,) = tools_for(repository(written))("get_drift", app="api").text.splitlines()[3:]
    assert "workers: 4" in row and "workers: 9" in row and "-one" not in row
