import pytest

from tests.fakes.charts import FakeChartHost
from tests.fakes.git import Symlink
from tests.integrations.argocd.render.shapes import ECHO, changes_in, echoing, names_in, reasons_in, values_in
from tests.samples import URL, application, chart, dump, manifest

SHARED, OWN = "charts/api/.argocd-source.yaml", "charts/api/.argocd-source-api.yaml"
OTHER_REPOSITORY = "https://example.com/settings.git"


def parameters(**values):
    return {"parameters": [{"name": name, "value": value} for name, value in values.items()]}


class TestOverrideFiles:
    def test_the_applications_own_file_wins_and_replaces_lists(self, rendered):
        files = echoing(valuesObject={"a": 1, "b": 1}, **parameters(c="app", d="app")) | {
            SHARED: dump({"path": "ignored", "helm": {"valuesObject": {"b": 2}, **parameters(c="shared", e="shared")}}),
            OWN: dump({"helm": parameters(c="own")}),
            "charts/api/.argocd-source-other.yaml": dump({"helm": parameters(c="other")}),
        }
        assert values_in(rendered(files)) == {"a": 1, "b": 2, "c": "own"}

    @pytest.mark.parametrize(("before", "after"), [(None, "1"), ("1", "2"), ("1", None)])
    def test_adding_editing_and_deleting_one_shows(self, reviewed, before, after):
        old, new = (each and dump({"helm": parameters(tag=each)}) for each in (before, after))
        review = reviewed(echoing() | ({OWN: old} if old else {}), {OWN: new})
        assert (changes_in(review), review.reviewed) == ([("modified", "ConfigMap")], [OWN])

    def test_outside_argo_cds_namespace_the_name_has_a_prefix(self, rendered):
        files = echoing() | {"charts/api/.argocd-source-team_api.yaml": dump({"helm": parameters(a="x")})}
        files["argo/api.yaml"] = files["argo/api.yaml"].replace("name: api", "name: api\n  namespace: team")
        assert values_in(rendered(files)) == {"a": "x"}

    @pytest.mark.parametrize("text", ["oops: [", "- a", dump({"helm": parameters(size=3)})])
    def test_a_file_that_argo_cd_rejects_breaks_the_target(self, reviewed, text):
        (finding,) = reviewed(echoing(), {SHARED: text}).findings
        assert (finding.rule, finding.path) == ("render/broken", SHARED)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("a,b", "a,b"),
        ("{a,b}", ["a", "b"]),
        ("x{a},b", "x{a},b"),
        ("$ARGOCD_APP_NAME.${ARGOCD_APP_NAMESPACE}", "api.shop"),
        ("$$HOME$HOME", "$HOME"),
        ("$ARGOCD_APP_REVISION", "$ARGOCD_APP_REVISION"),
    ],
)
def test_parameters_are_expanded_and_escaped(rendered, written, value):
    assert values_in(rendered(echoing(**parameters(a=written)))) == {"a": value}


def test_a_pattern_skips_files_that_are_named_and_goes_folder_by_folder(rendered):
    files = echoing(valueFiles=["v/**/*.yaml", "v/a.yaml", "v/$ARGOCD_APP_NAME.yml"]) | {
        "charts/api/v/a.yaml": "x: named",
        "charts/api/v/b/c.yaml": "{x: deep, w: deep}",
        "charts/api/v/z.yaml": "{x: flat, w: flat}",
        "charts/api/v/api.yml": "v: expanded",
    }
    assert values_in(rendered(files)) == {"x": "named", "w": "deep", "v": "expanded"}


@pytest.mark.parametrize("path", ["absent.yaml", "absent/*.yaml"])
def test_a_missing_values_file_is_an_error_unless_it_is_ignored(rendered, path):
    assert "absent" in rendered(echoing(valueFiles=[path])).error
    assert values_in(rendered(echoing(valueFiles=[path], ignoreMissingValueFiles=True))) == {}


def test_a_file_parameter_is_an_input_through_every_symlink(reviewed):
    links = {"first": Symlink("second"), "second": Symlink("a.txt"), "a.txt": "a,b", "b.txt": "c"}
    base = echoing(fileParameters=[{"name": "note", "path": "/first"}]) | links
    (change,) = reviewed(base, {"second": Symlink("b.txt")}).changes
    assert "a,b" in str(change.fields[0].before)


def test_a_file_parameters_name_cannot_name_another_file(rendered, tmp_path):
    (tmp_path / "private").write_text("private")
    parameter = {"name": f"a={tmp_path}/private,b", "path": "values.yaml"}
    assert "not a valid name" in rendered(echoing(fileParameters=[parameter])).error


def test_the_release_has_its_own_name_and_namespace(rendered):
    (found,) = rendered(echoing(releaseName="shop.api", namespace="other")).resources
    assert (found.name, found.body["data"]["namespace"], found.namespace) == ("shop.api", "other", "shop")
    assert "release name" in rendered(echoing(releaseName="a" * 54)).error


def test_crds_tests_and_the_schema_can_be_skipped(rendered):
    def hook(name, events):
        return dump(manifest("Pod", name) | {"metadata": {"name": name, "annotations": {"helm.sh/hook": events}}})

    extras = {
        "charts/api/crds/a.yaml": dump(manifest("CustomResourceDefinition", "crd", "apiextensions.k8s.io/v1")),
        "charts/api/templates/test.yaml": hook("never-run", "test"),
        "charts/api/templates/both.yaml": hook("hook", "test,post-install"),
    }
    assert names_in(rendered(echoing() | extras)) == ["api", "crd", "hook"]
    extras["charts/api/values.schema.json"] = '{"required": ["absent"]}'
    assert "absent" in rendered(echoing() | extras).error
    assert names_in(rendered(echoing(skipCrds=True, skipTests=True, skipSchemaValidation=True) | extras)) == ["api"]


def test_a_chart_from_a_host_reads_its_own_values_files_in_order(rendered, monkeypatch):
    with FakeChartHost() as host:
        monkeypatch.setenv("MERGEOPS_FETCH", "true")
        monkeypatch.setenv("MERGEOPS_CHART_HOSTS", host.host)
        host.publish("1.0.0", chart("api", ECHO) | {"api/values.yaml": "", "api/large.yaml": "{a: chart, b: chart}"})
        helm = {"valueFiles": ["$here/first.yaml", "large.yaml", "$here/last.yaml"]}
        sources = [{"repoURL": host.url, "chart": "api", "helm": helm}, {"repoURL": URL, "ref": "here"}]
        files = {"first.yaml": "a: first", "last.yaml": "b: last", "argo/api.yaml": application("api", sources=sources)}
        assert values_in(rendered(files)) == {"a": "chart", "b": "last"}


class TestValuesThatCannotBeSeen:
    def files(self, path, lender):
        source = {"repoURL": URL, "path": "charts/api", "helm": {"valueFiles": [path]}}
        needy = chart(template=ECHO + '  size: {{ required "a size" .Values.needed | quote }}\n')
        return needy | {"argo/api.yaml": application("api", sources=[source, {"ref": "env", **lender}])}

    @pytest.mark.parametrize(
        ("path", "lender"),
        [
            ("$env/prod.yaml", {"repoURL": OTHER_REPOSITORY}),
            ("$env/prod.yaml", {"repoURL": URL, "targetRevision": "v1.0.0"}),
            ("https://example.com/prod.yaml", {"repoURL": URL}),
            ("secrets://prod.yaml", {"repoURL": URL}),
        ],
    )
    def test_they_are_a_gap_even_if_the_chart_needs_them(self, reviewed, path, lender):
        review = reviewed({"README.md": ""}, self.files(path, lender))
        assert path in reasons_in(review)
        assert "render/broken" not in [each.rule for each in review.findings]

    def test_a_file_of_the_same_name_here_is_not_taken_for_them(self, rendered):
        found = rendered(self.files("$env/prod.yaml", {"repoURL": OTHER_REPOSITORY}) | {"prod.yaml": "needed: 1"})
        assert ({each.cause for each in found.gaps}, names_in(found)) == ({"remote"}, ["api"])
        assert [each.family for each in found.resources] == ["values"]

    def test_a_ref_that_no_source_has_is_an_error(self, rendered):
        assert "$typo" in rendered(self.files("$typo/prod.yaml", {"repoURL": URL})).error
