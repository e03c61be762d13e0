"""What a template guards with a question about the cluster either shows or is listed."""

import pytest

from mergeops.apps.render import sandbox
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree
from mergeops.integrations.helm.render.releases import render_helm
from mergeops.remote.fetcher import OFFLINE
from tests.integrations.argocd.render.shapes import changes_in, names_in, reasons_in
from tests.samples import application, chart, dump, manifest

MONITOR = '.Capabilities.APIVersions.Has "monitoring.coreos.com/v1"'
GUARDED = "charts/api/templates/guarded.yaml"
OBJECT = dump(manifest("ConfigMap", "guarded", data={"size": "SIZE"})).replace("SIZE", '"{{ .Values.size }}"')
LABELLED = OBJECT.replace("metadata:", 'metadata:\n  labels: {app.kubernetes.io/version: "{{ .Values.tag }}"}')


def guarded(condition, **helm):
    template = f"{{{{- if {condition} }}}}\n{LABELLED}{{{{- end }}}}\n"
    return chart() | {GUARDED: template, "argo/api.yaml": application("api", path="charts/api", helm=helm)}


def values(size=1, tag="1.0"):
    return {"charts/api/values.yaml": dump({"size": size, "debug": False, "tag": tag})}


@pytest.mark.parametrize(
    ("condition", "helm"),
    [
        ('.Capabilities.APIVersions.Has "apps/v1/DaemonSet"', {}),
        ('semverCompare ">=1.19-0" .Capabilities.KubeVersion.Version', {}),
        (MONITOR, {"apiVersions": ["monitoring.coreos.com/v1"]}),
        (f"not ({MONITOR})", {"apiVersions": ["example.com/v1"]}),
        ('semverCompare "<1.31" .Capabilities.KubeVersion.Version', {"kubeVersion": "1.30.0"}),
        ('not (lookup "v1" "Secret" "shop" "api")', {}),
    ],
)
def test_a_settled_question_takes_one_run_and_leaves_no_gap(catalog_of, monkeypatch, condition, helm):
    catalog = catalog_of(guarded(condition, **helm))
    (target,) = [each for each in catalog.targets if each.controller]
    runs, run = [], sandbox.run
    monkeypatch.setattr(sandbox, "run", lambda *arguments: runs.append(arguments) or run(*arguments))
    found = render_helm(catalog.tree, target.sources[0], None, OFFLINE)
    assert (names_in(found), found.gaps, len(runs)) == (["api", "guarded"], [], 1)


@pytest.mark.parametrize(
    "condition",
    [
        MONITOR,
        'has "monitoring.coreos.com/v1/ServiceMonitor" .Capabilities.APIVersions',
        '$.Capabilities.APIVersions.Has (printf "%s/v1" "monitoring.coreos.com")',
    ],
)
def test_an_add_on_is_taken_to_be_there(reviewed, condition):
    review = reviewed(guarded(condition), values(size=2))
    assert (changes_in(review), review.not_reviewed) == ([("modified", "ConfigMap"), ("modified", "Deployment")], [])


@pytest.mark.parametrize(
    "condition",
    [
        f"not ({MONITOR})",
        '.Capabilities.APIVersions.Has "route.openshift.io/v1"',
        'and (.Capabilities.APIVersions.Has "a.io/v1") (not (.Capabilities.APIVersions.Has "b.io/v1"))',
        'semverCompare "<1.31-0" .Capabilities.KubeVersion.Version',
        "lt (int .Capabilities.KubeVersion.Minor) 31",
    ],
)
def test_a_branch_that_is_not_shown_is_listed_only_when_it_changes(reviewed, condition):
    assert reviewed(guarded(condition), values(tag="2.0")).not_reviewed == []
    assert "The objects of api depend on" in reasons_in(reviewed({}, values(size=2, tag="2.0")))


def test_putting_an_object_behind_a_guard_is_listed(reviewed):
    assert "monitoring.coreos.com/v1" in reasons_in(reviewed(guarded("true"), guarded(MONITOR)))


def test_a_chart_that_takes_only_older_clusters_renders(snapshot_of):
    tree = Tree(snapshot_of(chart(kubeVersion="<1.31.0-0")))
    assert names_in(render_helm(tree, HelmSource("charts/api", "api"), None, OFFLINE)) == ["api"]


@pytest.mark.parametrize(
    "condition", ['lookup "v1" "Secret" "shop" "api"', '(lookup "v1" "Secret" "shop" "api").type', ".Release.IsUpgrade"]
)
def test_under_helm_itself_the_cluster_is_live(snapshot_of, condition):
    def fingerprints(**changed):
        random = {"charts/api/templates/random.yaml": dump(manifest("Secret", "s")) + "data: {a: {{ randAlpha 8 }}}"}
        template = {GUARDED: f"{{{{- if {condition} }}}}\n{OBJECT}{{{{- end }}}}\n"}
        tree = Tree(snapshot_of(chart() | template | random | values(**changed)))
        return [each.fingerprint for each in render_helm(tree, HelmSource("charts/api", "api"), None, OFFLINE).gaps]

    assert fingerprints() == fingerprints(tag="2.0") != fingerprints(size=2)


def test_a_lookup_that_is_never_reached_leaves_no_gap(snapshot_of):
    unused = {"charts/api/templates/_a.tpl": '{{ define "a" }}{{ lookup "v1" "Secret" "shop" "api" }}{{ end }}'}
    assert render_helm(Tree(snapshot_of(chart() | unused)), HelmSource("charts/api", "api"), None, OFFLINE).gaps == []
