import pytest
import yaml

from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.fields import value_at
from mergeops.core.errors import InputError
from mergeops.plans.adopt import Adopt, LiveValue

WEB = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  minReadySeconds: 5
  # The pods.
  template:
    spec:
      containers:
        - name: app
          image: web:1
          env: [{name: HOST, value: db}, {name: URL, value: "http://$(HOST)"}]
"""
OVERLAYS = {
    "web/base/web.yaml": WEB,
    "web/base/kustomization.yaml": "resources: [web.yaml]\n",
    **{f"web/{name}/kustomization.yaml": "resources: [../base]\n" for name in ("staging", "production")},
}
ENV = ["spec", "template", "spec", "containers", {"name": "app"}, "env"]


def adopted(catalog, path, value):
    live = LiveValue(kind="Deployment", name="web", path=path, value=value)
    return Adopt(app="web", environment="staging", values=[live]).edit(catalog).files


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        ([{"name": "URL"}, "value"], "tcp://$(HOST)", [("HOST", "db"), ("URL", "tcp://$(HOST)")]),
        ([{"name": "X"}], {"name": "X", "value": "1"}, [("HOST", "db"), ("URL", "http://$(HOST)"), ("X", "1")]),
        ([{"name": "URL"}], None, [("HOST", "db")]),
    ],
)
def test_an_overlay_gets_a_patch_that_keeps_the_order(catalog_of, path, value, expected):
    catalog = catalog_of(OVERLAYS)
    files = adopted(catalog, [*ENV, *path], value)
    assert list(files) == ["web/staging/kustomization.yaml"] and b"image" not in files["web/staging/kustomization.yaml"]
    (web,) = catalog.rendered_with(find_target(catalog, "web", "staging"), files).resources
    env = value_at(web.body, LiveValue(kind="", name="", path=ENV).steps)
    assert [(each["name"], each["value"]) for each in env] == expected


def test_a_removal_keeps_every_other_byte(catalog_of):
    files = adopted(catalog_of({"web/staging/web.yaml": WEB}), ["spec", "minReadySeconds"], None)
    assert files == {"web/staging/web.yaml": WEB.replace("  minReadySeconds: 5\n", "").encode()}


def test_a_field_that_no_value_sets_is_refused(catalog_of):
    chart = yaml.safe_dump({"apiVersion": "v2", "name": "web", "version": "1.0.0"})
    template = f"{{{{- if .Values.a }}}}\n{WEB}{{{{- end }}}}\n"
    catalog = catalog_of(
        {"web/Chart.yaml": chart, "web/templates/web.yaml": template, "web/values-staging.yaml": "a: 1\n"}
    )
    with pytest.raises(InputError, match="No value in the repository was found"):
        adopted(catalog, ["spec", "paused"], True)
