import hashlib
import json
import subprocess

import pytest

from mergeops.core.errors import InputError
from mergeops.integrations.flux.render.values import set_in_place, settings_at
from tests.fakes.charts import FakeChartHost
from tests.integrations.flux.render.repositories import (
    OWN_SOURCE,
    RELEASE,
    config_map,
    findings,
    flux_kustomization,
    image,
    only,
    placed,
    reasons,
    release,
    released,
    replicas,
    shop,
    source,
)
from tests.samples import chart, claim, dump, line_of, manifest

VALUES = "apps/shop/values.yaml"
DEFAULTS = "charts/api/values.yaml"
BY_VERSION = {"reconcileStrategy": "ChartVersion"}
REMOTE = {
    "chart": "api",
    "version": "1.0.0",
    "sourceRef": {"kind": "HelmRepository", "name": "vendor", "namespace": "flux-system"},
}
VENDOR = {"sources/vendor.yaml": source("HelmRepository", "vendor", url="https://charts.example")}
ROOT = [{"op": "add", "path": "/spec/template/spec/containers/0/securityContext", "value": {"privileged": True}}]
AS_ROOT = [{"kustomize": {"patches": [{"target": {"kind": "Deployment"}, "patch": dump(ROOT)}]}}]


def values_from(kind="ConfigMap", **fields):
    return [{"kind": kind, "name": "values", **fields}]


def crd(group="a.example"):
    body = manifest("CustomResourceDefinition", "things.a.example", "apiextensions.k8s.io/v1", spec={"group": group})
    return {"charts/api/crds/things.yaml": dump(body)}


class TestNames:
    LONG = "shop-" + "x" * 50

    @pytest.mark.parametrize(
        ("spec", "namespace", "name"),
        [
            ({"storageNamespace": "helm"}, "shop", "api"),
            ({"targetNamespace": "web"}, "web", "web-api"),
            ({"targetNamespace": "web", "releaseName": "front"}, "web", "front"),
            (
                {"targetNamespace": "shop", "name": "x" * 50},
                "shop",
                f"{LONG[:40]}-{hashlib.sha256(LONG.encode()).hexdigest()[:12]}",
            ),
        ],
    )
    def test_the_release_and_its_namespace(self, render, spec, namespace, name):
        assert only(render(released(**spec)), "Deployment").identity[2:] == (namespace, name)

    @pytest.mark.parametrize("field", ["storageNamespace", "targetNamespace", "releaseName"])
    def test_moving_a_release_reinstalls_it(self, reviewed, field):
        change = release(**{field: "other"})
        assert ("flux/reinstall", RELEASE, line_of(change[RELEASE], field)) in findings(reviewed(released(), change))

    def test_spelling_out_a_default_does_not(self, reviewed):
        assert findings(reviewed(released(), release(releaseName="api", targetNamespace="shop"))) == []

    @pytest.mark.parametrize(("spec", "kinds"), [(None, {"Deployment"}), (REMOTE, {"HelmValues", "HelmChart"})])
    def test_each_object_knows_its_release(self, render, spec, kinds):
        rendered = render(released(spec) | VENDOR)
        assert {identity[1] for identity in rendered.installed_by} == kinds
        assert set(rendered.installed_by.values()) == {only(rendered, "HelmRelease").identity}


class TestValues:
    def test_a_change_at_a_target_path_reaches_the_deployment(self, reviewed):
        base = released(valuesFrom=values_from(valuesKey="tag", targetPath="tag")) | {
            VALUES: config_map("values", "shop", tag="1.6.0")
        }
        review = reviewed(base, {VALUES: config_map("values", "shop", tag="1.7.0")})
        assert [each.fields[0].after for each in review.changes if each.kind == "Deployment"] == ["api:1.7.0"]

    @pytest.mark.parametrize(
        ("earlier", "path", "winner"),
        [("{}", "image.tag", "new"), ("image: {name: a}", "image.tag", "inline"), ("{}", "tag", "inline")],
    )
    def test_a_target_path_beats_inline_values_only_where_flux_shares_the_mapping(self, render, earlier, path, winner):
        entries = [*values_from(valuesKey="all"), *values_from(valuesKey="one", targetPath=path)]
        files = released(REMOTE, valuesFrom=entries, values={"image": {"tag": "inline"}, "tag": "inline"})
        values = only(render(files | {VALUES: config_map("values", "shop", all=earlier, one="new")}), "HelmValues").body
        assert (values["image"] if "." in path else values)["tag"] == winner

    def test_a_target_path_is_read_as_helm_reads_set(self, tmp_path):
        texts = ["7", "007", "-3", "1.5", "True", "{x,2}", r"a\,b", "a=b", "one\n", "x,extra.key=1"]
        settings = [(f"k{at}.{path}", text) for at, text in enumerate(texts) for path in ["a", r"b\.c", "d[1].e"]]
        for path, text in chart("api", "# {{ toJson .Values }}\nkind: A").items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text("" if path.endswith("values.yaml") else text)
        command = ["helm", "template", tmp_path / "api", *(f"--set={path}={text}" for path, text in settings)]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        ours = {}
        for path, text in settings:
            for each in settings_at(path, text, is_literal=False):
                set_in_place(ours, *each)
        assert ours == json.loads(output.split("\n")[2].removeprefix("# "))

    def test_quotes_and_literal_keep_text_as_text(self):
        assert settings_at("a", '"true"', is_literal=False) == [(("a",), "true")]
        assert settings_at("a", r'{x,\y}="', is_literal=True) == [(("a",), r'{x,\y}="')]
        with pytest.raises(InputError, match="literal: true"):
            settings_at("a", "x,y", is_literal=False)

    def test_a_config_map_of_another_kustomization_feeds_the_release(self, reviewed):
        def sized(size):
            return {"config/values.yaml": config_map("values", "shop", **{"values.yaml": f"size: {size}"})}

        base = released(valuesFrom=values_from()) | {
            "clusters/prod/config.yaml": flux_kustomization("config", "./config")
        }
        review = reviewed(base | sized(2), sized(3))
        assert [each.fields[0].after for each in review.changes if each.kind == "Deployment"] == [3]
        assert review.not_reviewed == []

    def test_a_missing_key_is_an_error_unless_optional(self, render):
        holder = {VALUES: config_map("values", "shop")}
        assert "no key values.yaml" in render(released(valuesFrom=values_from()) | holder).error
        assert replicas(render(released(valuesFrom=values_from(optional=True)) | holder)) == 1

    def test_unseen_values_leave_only_what_they_can_decide_unreviewed(self, reviewed):
        secret = values_from("Secret")
        assert reviewed(released(valuesFrom=secret), release(valuesFrom=secret, values={"tag": "2"})).not_reviewed == []
        assert "Secret values" in reasons(reviewed({"README.md": ""}, {DEFAULTS: "size: 2\ndebug: false\n"}))

    def test_a_secret_value_is_a_placeholder(self, render):
        files = released(valuesFrom=values_from("Secret", valuesKey="k", targetPath="tag"))
        secret = {VALUES: placed("Secret", "values", namespace="shop", stringData={"k": "private"})}
        assert image(render(files | secret)) == "api:${values.k}"

    def test_values_files_replace_the_charts_own(self, render):
        files = {"env/prod.yaml": "size: 5\n"}
        rendered = render(
            released({"valuesFiles": ["./env/prod.yaml", "gone.yaml"], "ignoreMissingValuesFiles": True}) | files
        )
        assert (replicas(rendered), image(rendered)) == (5, "api:")
        assert "gone.yaml" in render(released({"valuesFiles": ["gone.yaml"]})).error


class TestCharts:
    def test_values_files_of_a_downloaded_chart_lie_inside_it(self, render, monkeypatch):
        with FakeChartHost() as host:
            monkeypatch.setenv("MERGEOPS_FETCH", "true")
            monkeypatch.setenv("MERGEOPS_CHART_HOSTS", host.host)
            host.publish("1.0.0", chart("api") | {"api/large.yaml": "size: 6\n"})
            vendor = {"sources/vendor.yaml": source("HelmRepository", "vendor", url=host.url)}
            rendered = render(released(REMOTE | {"valuesFiles": ["values.yaml", "large.yaml"]}) | vendor)
        assert (replicas(rendered), image(rendered), rendered.gaps) == (6, "api:1.0", [])

    def test_a_reference_to_a_helm_chart(self, reviewed):
        holder = source("HelmChart", "api", url=None, chart="charts/api", sourceRef=OWN_SOURCE)
        base = released(chartRef={"kind": "HelmChart", "name": "api", "namespace": "flux-system"})
        review = reviewed(
            base | {"clusters/prod/chart.yaml": holder}, {DEFAULTS: 'size: 2\ndebug: false\ntag: "1.0"\n'}
        )
        assert findings(review) == [("flux/chart-not-rebuilt", DEFAULTS, 1)]

    def test_a_digest_wins_over_a_tag(self, render):
        holder = source(
            "OCIRepository", "api", url="oci://registry.example/api", ref={"tag": "1.0.0", "digest": "sha256:ab"}
        )
        files = released(chartRef={"kind": "OCIRepository", "name": "api", "namespace": "flux-system"})
        assert only(render(files | {"sources/api.yaml": holder}), "HelmChart").body["version"] == "sha256:ab"

    def test_a_chart_of_another_repository_is_not_taken_from_this_one(self, render):
        sources = source() + "---\n" + source(name="other", url="https://github.com/vendor/api")
        rendered = render(released({"sourceRef": OWN_SOURCE | {"name": "other"}}) | {"clusters/prod/s.yaml": sources})
        assert [(each.cause, "vendor/api" in each.reason) for each in rendered.gaps] == [("remote", True)]

    def test_a_chart_that_a_patch_names_feeds_the_target(self, reviewed):
        patch = dump([{"op": "replace", "path": "/spec/chart/spec/chart", "value": "./charts/next"}])
        base = released() | chart("charts/next") | shop(patches=[{"target": {"kind": "HelmRelease"}, "patch": patch}])
        review = reviewed(base, {"charts/next/values.yaml": 'size: 2\ndebug: false\ntag: "1.0"\n'})
        assert [(each.app, each.kind) for each in review.changes] == [("shop", "Deployment")]

    def test_the_file_of_a_repository_is_still_reviewed_when_no_kustomization_deploys_the_release(self, reviewed):
        base = release(REMOTE) | VENDOR | {"apps/shop/kustomization.yaml": "resources: [release.yaml]\n"}
        moved = source("HelmRepository", "vendor", url="https://other.example") + "---\n" + claim()
        kinds = {each.kind for each in reviewed(base, {"sources/vendor.yaml": moved}).changes}
        assert kinds == {"HelmChart", "HelmRepository", "PersistentVolumeClaim"}

    @pytest.mark.parametrize(
        ("more", "is_held_back"),
        [
            ({}, True),
            (release(BY_VERSION, values={"size": 3}), True),
            ({"charts/api/Chart.yaml": chart(version="1.0.1")["charts/api/Chart.yaml"]}, False),
            (release(), False),
            (release(BY_VERSION | {"interval": "1m"}), False),
        ],
    )
    def test_a_chart_is_rebuilt_only_for_a_new_version_or_spec(self, reviewed, more, is_held_back):
        review = reviewed(released(BY_VERSION), {DEFAULTS: 'size: 1\ndebug: false\ntag: "2.0"\n'} | more)
        assert findings(review) == [("flux/chart-not-rebuilt", DEFAULTS, 3)] * is_held_back

    @pytest.mark.parametrize(("policy", "count"), [(None, 1), ("Create", 1), ("CreateReplace", 0)])
    def test_a_changed_crd_needs_the_upgrade_policy(self, reviewed, policy, count):
        review = reviewed(released(upgrade={"crds": policy}) | crd(), crd("b.example"))
        assert [rule for rule, *_ in findings(review)] == ["flux/crd-not-upgraded"] * count

    def test_skipped_crds_are_neither_installed_nor_removed(self, render, reviewed):
        review = reviewed(released() | crd(), release(install={"crds": "Skip"}))
        assert [each.kind for each in review.changes] == ["HelmRelease"]
        assert {each.kind for each in render(released(install={"crds": "Skip"}) | crd()).resources} == {
            "HelmRelease",
            "Deployment",
        }


class TestPostRenderers:
    def test_a_patch_is_judged(self, reviewed):
        review = reviewed(released(), release(postRenderers=AS_ROOT))
        assert [(each.rule, each.resource) for each in review.findings] == [("pods/privileged", "Deployment/api")]

    def test_they_run_in_order_and_leave_crds_alone(self, render):
        steps = [
            {"kustomize": {"images": [each]}}
            for each in ({"name": "api", "newName": "b"}, {"name": "b", "newTag": "9"})
        ]
        rendered = render(released(postRenderers=steps, commonMetadata={"labels": {"team": "a"}}) | crd())
        labelled = [each.kind for each in rendered.resources if "labels" in each.body["metadata"]]
        assert (image(rendered), labelled) == ("b:9", ["Deployment"])
        assert rendered.chart_crds == {only(rendered, "CustomResourceDefinition").identity}

    @pytest.mark.parametrize(
        ("spec", "labels"),
        [
            ({}, [{"a": "b"}]),
            ({"postRenderStrategy": "nohooks"}, [None]),
            ({"install": {"disableHooks": True}, "upgrade": {"disableHooks": True}}, []),
        ],
    )
    def test_hooks(self, render, spec, labels):
        hook = "apiVersion: v1\nkind: Pod\nmetadata: {name: h, annotations: {helm.sh/hook: pre-upgrade}}\n"
        rendered = render(
            released(commonMetadata={"labels": {"a": "b"}}, **spec) | {"charts/api/templates/h.yaml": hook}
        )
        assert [each.body["metadata"].get("labels") for each in rendered.resources if each.kind == "Pod"] == labels

    @pytest.mark.parametrize(
        ("test", "pods"),
        [
            ({}, set()),
            ({"enable": True}, {"a", "b"}),
            ({"enable": True, "filters": [{"name": "a"}]}, {"a"}),
            ({"enable": True, "filters": [{"name": "a", "exclude": True}]}, {"b"}),
        ],
    )
    def test_test_hooks(self, render, test, pods):
        hook = "apiVersion: v1\nkind: Pod\nmetadata: {name: %s, annotations: {helm.sh/hook: test}}\n"
        rendered = render(released(test=test) | {f"charts/api/templates/{name}.yaml": hook % name for name in "ab"})
        assert {each.name for each in rendered.resources if each.kind == "Pod"} == pods

    @pytest.mark.parametrize(("spec", "is_listed"), [({"postRenderers": AS_ROOT}, True), ({"timeout": "9m"}, False)])
    def test_on_a_chart_that_was_not_rendered_they_are_unreviewed(self, reviewed, spec, is_listed):
        assert bool(reviewed(released(REMOTE) | VENDOR, release(REMOTE, **spec)).not_reviewed) == is_listed
