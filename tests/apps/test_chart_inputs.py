"""Every file that can change what a chart or a kustomization gives is an input, and its dependencies are Helm's."""

import subprocess

import pytest

from mergeops.apps.documents import load
from mergeops.apps.inputs import inputs_of
from mergeops.apps.targets import HelmSource, KustomizeSource
from mergeops.apps.tree import Tree
from mergeops.integrations.helm.render.releases import render_helm
from mergeops.integrations.kustomize.render import render_kustomize
from mergeops.remote.fetcher import OFFLINE
from tests.fakes.charts import FakeChartHost
from tests.fakes.git import Symlink
from tests.fakes.remotes import fetcher_for
from tests.integrations.argocd.render.shapes import ECHO, names_in, values_in
from tests.samples import chart, claim, deployment, dump, kustomization, manifest, packaged

DATA = ("README.md", "docs/a.txt", "files/b.txt", "values-prod.yaml")
VERSION = dump(manifest("ConfigMap", "VERSION")).replace("VERSION", "v{{ .Chart.Version }}")


@pytest.fixture
def tree_of(snapshot_of):
    return lambda files: Tree(snapshot_of(files))


@pytest.mark.parametrize(
    ("code", "inline_values", "read"),
    [
        ("", "", ()),
        ('{{ .Files.Get "values-prod.yaml" }}', "", ("values-prod.yaml",)),
        ('{{ $.Files.Glob "docs/**" }}', "", ("docs/a.txt",)),
        ('{{ .Files.Get (printf "files/%s" .Values.name) }}', "", ("files/b.txt",)),
        ("{{ .Files.Get .Values.name }}", "", DATA),
        ("{{ range $path, $_ := .Files }}{{ end }}", "", DATA),
        ("{{ tpl .Values.text . }}", "text: '{{ .Files.Get \"README.md\" }}'", ("README.md",)),
    ],
)
def test_data_files_are_inputs_if_they_may_be_read(tree_of, code, inline_values, read):
    tree = tree_of(chart("c", code) | {f"c/{path}": "" for path in DATA})
    inputs = inputs_of(tree, HelmSource("c", "c", inline_values=inline_values))
    assert tuple(path for path in DATA if f"c/{path}" in inputs) == read


TAG = '{{ $.Files.Get (printf "tags/%s/%s" $.Values.site "api") }}'
TAGS = {"c/tags/dev/api": "v1", "c/tags/prod/api": "v2", "dev.yaml": "site: dev\nother: {site: prod}\n"}


@pytest.mark.parametrize(
    ("code", "options", "tag", "is_narrowed"),
    [
        (TAG, {}, "v1", True),
        (TAG.replace("$", ""), {"inline_values": "site: prod"}, "v2", True),
        (TAG, {"inline_values": "site: prod", "files_over_inline_values": 1}, "v1", True),
        (TAG.replace(".site", ".other.site"), {}, "v2", True),
        ('{{ $_ := mergeOverwrite . (dict "Stack" "live") }}{{ $_ := set .Values "size" 2 }}' + TAG, {}, "v1", True),
        (TAG.replace('"api"', '"api" | replace "dev" "prod"'), {}, "v2", False),
        (TAG, {"parameters": (("--set", "site=prod"),)}, "v2", False),
        (TAG, {"unseen_values": ("$other/values.yaml",)}, "v1", False),
        ('{{ $_ := set .Values "site" "prod" }}' + TAG, {}, "v2", False),
        ("{{ range $k, $v := .Values.other }}{{ $_ := set $.Values $k $v }}{{ end }}" + TAG, {}, "v2", False),
        ("{{ $_ := mergeOverwrite .Values .Values.other }}" + TAG, {}, "v2", False),
        ("{{ $_ := .Values.other | mustMergeOverwrite .Values }}" + TAG, {}, "v2", False),
        ('{{ $_ := set . "Values" .Values.other }}' + TAG, {}, "v2", False),
        ('{{ with dict "Values" .Values.other }}' + TAG.replace("$.V", ".V") + "{{ end }}", {}, "v2", False),
        ("{{ with .Values.other }}" + TAG.replace("$.Values", "") + "{{ end }}", {}, "v2", False),
    ],
)
def test_a_value_narrows_a_read_only_if_it_is_certain(tree_of, code, options, tag, is_narrowed):
    tree = tree_of(chart("c", dump(manifest("ConfigMap", "NAME")).replace("NAME", code)) | TAGS)
    source = HelmSource("c", "c", ("dev.yaml",), **options)
    assert names_in(render_helm(tree, source, None, OFFLINE)) == [tag]
    read = {TAGS[path] for path in inputs_of(tree, source) if "/tags/" in path}
    assert read == ({tag} if is_narrowed else {"v1", "v2"})


def test_a_library_chart_reads_its_parents_files(tree_of):
    library = chart("library", "", type="library") | {
        "library/templates/_read.tpl": '{{ define "read" }}{{ .Files.Get "docs/a.txt" }}{{ end }}'
    }
    parent = chart("c", claim("NAME").replace("NAME", '{{ include "read" . }}'), dependencies=[local("library")])
    assert names_in(
        render_helm(tree_of(library | parent | {"c/docs/a.txt": "a"}), HelmSource("c", "c"), None, OFFLINE)
    ) == ["a"]


def test_each_helmignore_holds_for_its_own_chart_only(tree_of):
    files = chart("c", claim("c"), dependencies=[local("part")]) | chart("part", claim("part"))
    files |= {"c/.helmignore": "extra.yaml\n", "c/templates/extra.yaml": claim("ignored")}
    files |= {"part/.helmignore": "/templates/app.*\n", "part/templates/extra.yaml": claim("extra")}
    tree = tree_of(files)
    assert names_in(render_helm(tree, HelmSource("c", "c"), None, OFFLINE)) == ["c", "extra"]
    assert {"c/.helmignore", "part/.helmignore"} < inputs_of(tree, HelmSource("c", "c"))


def local(name):
    return {"name": name, "version": "1.0.0", "repository": f"file://../{name}"}


class TestDependencies:
    @pytest.fixture
    def host(self):
        with FakeChartHost() as host:
            host.publish("1.0.0", chart("part", VERSION), "part")
            yield host

    def parent(self, host, version, template=""):
        dependency = {"name": "part", "version": version, "repository": host.url, "import-values": ["a"], "tags": ["t"]}
        return chart("c", template, dependencies=[dependency])

    def test_the_lock_decides_and_must_be_in_step(self, host, tree_of, checkout):
        checkout.commit(self.parent(host, ">=1.0.0"))
        subprocess.run(["helm", "dependency", "update", checkout.path / "c"], check=True, capture_output=True)
        host.publish("1.1.0", chart("part", VERSION, version="1.1.0"), "part")
        locked = tree_of({"c/Chart.lock": (checkout.path / "c/Chart.lock").read_text()})
        by_argocd, by_helm = HelmSource("c", "c", by_argocd=True), HelmSource("c", "c")
        assert names_in(render_helm(locked, by_argocd, None, fetcher_for(host.host))) == ["v1.0.0"]
        stale = tree_of(self.parent(host, "1.1.0"))
        assert "helm dependency update" in render_helm(stale, by_argocd, None, fetcher_for(host.host)).error
        assert "helm dependency update" in render_helm(stale, by_helm, None, fetcher_for(host.host)).gaps[0].reason

    def test_a_vendored_archive_is_used_and_its_wrong_version_is_listed(self, host, tree_of, tmp_path):
        archive = {"c/charts/part-1.0.0.tgz": packaged(chart("part", VERSION), tmp_path / "scratch")}
        for wanted, gaps in (("1.x", 0), ("2.0.0", 1)):
            found = render_helm(
                tree_of(self.parent(host, wanted) | archive), HelmSource("c", "c"), None, fetcher_for(host.host)
            )
            assert (names_in(found), len(found.gaps), host.requests) == (["v1.0.0"], gaps, [])

    @pytest.mark.parametrize(
        ("hosts", "cause"), [([], "remote"), (["example.com"], "remote"), (["127.0.0.1:*"], "download")]
    )
    def test_a_chart_that_fails_for_want_of_one_is_a_gap(self, host, tree_of, hosts, cause):
        host.is_down = True
        found = render_helm(
            tree_of(self.parent(host, "9.0.0", '{{ include "part.x" . }}')),
            HelmSource("c", "c"),
            None,
            fetcher_for(*hosts),
        )
        assert (found.error, {each.cause for each in found.gaps}) == (None, {cause})

    def test_a_syntax_error_beside_a_missing_one_is_still_an_error(self, host, tree_of):
        assert render_helm(tree_of(self.parent(host, "1.0.0", "{{ if }}")), HelmSource("c", "c"), None, OFFLINE).error


class TestKustomize:
    def build(self, tree):
        source = KustomizeSource(("k",))
        return render_kustomize(tree, source, None, OFFLINE), inputs_of(tree, source)

    def test_plugins_in_a_folder_and_the_files_that_they_name(self, tree_of):
        files = {
            "k/kustomization.yaml": kustomization("link", transformers=["plugins"]),
            "k/link": Symlink("../base"),
            "base/kustomization.yaml": kustomization("a.yaml"),
            "base/a.yaml": deployment(),
            "k/plugins/kustomization.yaml": kustomization("p.yaml"),
            "k/plugins/p.yaml": dump(manifest("PatchTransformer", "p", "builtin", path="patch.yaml")),
            "k/patch.yaml": deployment(replicas=5),
        }
        found, inputs = self.build(tree_of(files))
        assert (found.resources[0].body["spec"]["replicas"], inputs) == (5, set(files))

    def test_the_rest_is_built_without_an_exec_plugin(self, tree_of):
        files = {
            "k/kustomization.yaml": kustomization("a.yaml", generators=["g.yaml"]),
            "k/a.yaml": claim(),
            "k/g.yaml": dump(manifest("ksops", "g", "viaduct.ai/v1", files=["secret.enc.yaml"])),
            "k/secret.enc.yaml": "",
        }
        found, inputs = self.build(tree_of(files))
        assert (names_in(found), "ksops is a plugin" in found.gaps[0].reason, inputs) == (["data"], True, set(files))

    def test_a_patch_of_a_remote_base_is_a_gap(self, tree_of):
        text = kustomization("https://example.com/base.yaml", patches=[{"patch": deployment()}])
        found, _ = self.build(tree_of({"k/kustomization.yaml": text}))
        assert (found.error, [each.cause for each in found.gaps]) == (None, ["remote"])

    @pytest.mark.parametrize("merge", ["override", "merge", "replace"])
    @pytest.mark.parametrize("as_generator", [False, True])
    def test_a_chart_is_rendered_as_kustomize_does_it(self, tree_of, checkout, merge, as_generator):
        entry = {"name": "api", "valuesFile": "first.yaml", "additionalValuesFiles": ["last.yaml"]}
        entry |= {"valuesInline": {"a": "inline", "b": "inline"}, "valuesMerge": merge}
        generator = dump(manifest("HelmChartInflationGenerator", "g", "builtin", chartHome="charts") | entry)
        files = chart("k/charts/api", ECHO) | {
            "k/charts/api/crds/a.yaml": claim("left-out"),
            "k/kustomization.yaml": dump({"generators": [generator]} if as_generator else {"helmCharts": [entry]}),
            "k/first.yaml": "{a: first, c: first}",
            "k/last.yaml": "b: last",
        }
        found, inputs = self.build(tree_of(files))
        real = subprocess.run(
            ["kustomize", "build", "--enable-helm", checkout.path / "k"], capture_output=True, text=True
        )
        assert [each.body for each in found.resources] == list(load(real.stdout))
        assert (values_in(found)["b"], "k/last.yaml" in inputs) == ("last", True)
