"""The `clusters` generator. The lab compares it with the real Argo CD where the clusters are known."""

import json
from base64 import b64encode

import pytest

from mergeops.contracts.scope import Scope
from mergeops.core.settings import load_settings
from mergeops.flows.review import compare
from mergeops.kube.cluster import Reader
from mergeops.plans.edits import Scale
from mergeops.repo.config import RepoConfig
from tests.integrations.argocd.objects import argo
from tests.integrations.argocd.render.shapes import changes_in, echoing, reasons_in, values_in
from tests.samples import URL, application, deployment, dump, manifest

TYPE = {"argocd.argoproj.io/secret-type": "cluster"}
TOKEN = "k3Jd9sLq0ZxV7bNw2Yt5"
ANY = {"clusters": {}}


def secret(name, **labels):
    data = {"name": name, "server": f"https://{name}.example.com", "config": json.dumps({"bearerToken": TOKEN})}
    body = manifest("Secret", name, stringData=data)
    return body | {"metadata": {"name": name, "labels": TYPE | labels}}


def selecting(**labels):
    return {"clusters": {"selector": {"matchLabels": labels}}}


def owner(*generators, path="web", helm=None, name="web-{{name}}", server="{{server}}", **spec):
    source = {"repoURL": URL, "path": path} | ({"helm": helm} if helm else {})
    inner = {"source": source, "destination": {"server": server, "namespace": "web"}}
    fields = {"generators": list(generators), "template": {"metadata": {"name": name}, "spec": inner}, **spec}
    return {"argo/web.yaml": dump(manifest("ApplicationSet", "web", "argoproj.io/v1alpha1", spec=fields))}


def folders(*paths, value="1"):
    return {f"{each}/map.yaml": dump(manifest("ConfigMap", "web", data={"value": value})) for each in paths}


def merged(*names, **settings):
    base = {"clusters": {"values": {"folder": "usual"}, **settings}}
    listed = {"list": {"elements": [{"nameNormalized": each, "values.folder": each} for each in names]}}
    generator = {"merge": {"mergeKeys": ["nameNormalized"], "generators": [base, listed]}}
    return owner(generator, path="web/{{values.folder}}")


def generated(catalog):
    return [each for each in catalog.targets if each.controller and each.controller.generated_by]


def labels_in(catalog):
    return sorted(each.label for each in generated(catalog))


def test_secrets_in_git_give_clusters_and_their_labels_give_environments(catalog_of):
    clusters = {"clusters.yaml": dump(secret("one", env="prod"), secret("two", env="staging"))}
    catalog = catalog_of(folders("web") | clusters | owner(ANY))
    assert labels_in(catalog) == ["web", "web in one/prod", "web in two/staging"]
    assert not any(catalog.rendered(each).gaps for each in generated(catalog))
    assert labels_in(catalog_of(owner(selecting(env="prod")) | folders("web") | clusters)) == ["web in one/prod"]


@pytest.mark.parametrize("kind", ["encoded", "ExternalSecret", "SealedSecret", "config"])
def test_other_descriptions_of_a_cluster(catalog_of, kind):
    written = secret("one", env="prod")
    described = {"metadata": {"labels": written["metadata"]["labels"]}, "data": {"name": "one", "server": "{{ .url }}"}}
    data = {key: b64encode(text.encode()).decode() for key, text in written.pop("stringData").items()}
    bodies = {
        "encoded": written | {"data": data},
        "ExternalSecret": manifest(kind, "x", "external-secrets.io/v1", spec={"target": {"template": described}}),
        "SealedSecret": manifest(kind, "x", "bitnami.com/v1alpha1", spec={"template": described}),
        "config": {"argocd_clusters": {"one": {"labels": {"env": "prod"}}}},
    }
    files = {".github/mergeops.yaml" if kind == "config" else "one.yaml": dump(bodies[kind])}
    catalog = catalog_of(files | folders("web") | owner(selecting(env="prod")))
    assert labels_in(catalog) == ["web in one/prod"]
    assert not catalog.rendered(generated(catalog)[0]).gaps


def test_no_credential_reaches_a_template(catalog_of):
    written = secret("one", env="prod")
    written["metadata"]["annotations"] = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(written)}
    written["stringData"]["server"] = f"https://admin:{TOKEN}@one.example.com"
    generator = {"clusters": selecting(env="prod")["clusters"] | {"flatList": True}}
    helm = {"valuesObject": {"all": "{{ toJson . }}"}}
    files = owner(generator, path="charts/api", helm=helm, name="web", server="https://hub", goTemplate=True)
    catalog = catalog_of(echoing() | files | {"one.yaml": dump(written)})
    (cluster,) = json.loads(values_in(catalog.rendered(generated(catalog)[0]))["all"])["clusters"]
    assert (cluster["server"], TOKEN in str(cluster)) == ("https://one.example.com", False)


def test_a_new_label_on_a_cluster_shows_what_it_will_get(reviewed):
    base = folders("web") | owner(selecting(web="yes")) | {"a.yaml": dump(secret("a", web="yes"))}
    review = reviewed(base | {"b.yaml": dump(secret("b"))}, {"b.yaml": dump(secret("b", web="yes"))})
    assert ("added", "ConfigMap") in changes_in(review)
    assert TOKEN not in review.model_dump_json()


def test_a_stand_in_is_named_and_counts_as_production(catalog_of, reviewed):
    base = folders("web") | owner(ANY)
    (target,) = generated(catalog_of(base))
    assert (target.label, "stand-in" in target.named_because) == ("web in stand-in", True)
    review = reviewed(base, folders("web", value="2"))
    assert (changes_in(review), review.complete) == ([("modified", "ConfigMap")], True)


def test_each_value_that_a_selector_allows_has_a_stand_in(catalog_of):
    selector = {"matchExpressions": [{"key": "env", "operator": "In", "values": ["dev", "prod"]}]}
    catalog = catalog_of(folders("web") | owner({"clusters": {"selector": selector}}, selecting(gpu="yes")))
    assert labels_in(catalog) == ["web in stand-in", "web in stand-in-dev/dev", "web in stand-in-prod/prod"]


def test_a_new_selector_over_unknown_clusters_is_not_called_reviewed(reviewed):
    review = reviewed(folders("web") | owner(selecting(a="1")), owner(selecting(a="2")))
    assert "which clusters the ApplicationSet web selects" in reasons_in(review)


@pytest.mark.parametrize("value", ["{{ .name }}", '{{ if eq .metadata.labels.tier "gold" }}3{{ else }}1{{ end }}'])
def test_what_depends_on_a_stand_in_gets_no_all_clear(reviewed, value):
    helm = {"valuesObject": {"value": value}}
    files = owner(ANY, path="charts/api", helm=helm, name="web-{{.name}}", server="{{.server}}", goTemplate=True)
    branch = {"charts/api/templates/more.yaml": '{{ if eq (toString .Values.value) "3" }}a: b{{ end }}'}
    assert "A real cluster may get other objects" in reasons_in(reviewed(echoing() | files, branch))


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("{{name}}", ["web in dev", "web in prod"]),
        ("{{metadata.labels.env}}", ["web in stand-in-dev/dev", "web in stand-in-prod/prod"]),
    ],
)
def test_folders_that_a_path_could_mean_each_get_a_target(catalog_of, part, expected):
    files = folders("web/base", "web/dev", "web/prod") | owner(ANY, path=f"web/{part}")
    assert labels_in(catalog_of(files)) == expected


def test_a_path_that_nothing_fits_is_not_expanded(catalog_of):
    catalog = catalog_of(folders("web") | owner(ANY, path="web/{{name}}"))
    assert "depends on a cluster" in catalog.rendered(generated(catalog)[0]).gaps[0].reason


def test_a_merge_names_clusters_and_a_stand_in_gets_the_defaults(catalog_of, reviewed):
    base = folders("web/usual", "web/prod-eu") | merged("prod-eu", "elsewhere")
    assert [each.cluster for each in generated(catalog_of(base))] == ["stand-in", "prod-eu"]
    review = reviewed(base, folders("web/prod-eu", value="2"))
    assert (changes_in(review), review.complete) == ([("modified", "ConfigMap")], True)


@pytest.mark.parametrize("change", [merged("prod-eu", "prod-us"), {"web/prod-eu/map.yaml": None}])
def test_a_named_cluster_that_comes_to_lack_its_folder_is_listed(reviewed, change):
    review = reviewed(folders("web/usual", "web/prod-eu") | merged("prod-eu"), change)
    assert "which is not there" in reasons_in(review)


def test_naming_a_cluster_that_has_no_folder_is_a_finding(reviewed):
    review = reviewed(folders("web/usual", "web/prod-eu") | merged("prod-eu"), merged("prod-eu", "prod-us"))
    assert [(each.rule, each.severity) for each in review.findings] == [("reference/path", "medium")]


def test_a_newly_named_cluster_is_reviewed_but_not_a_new_selector_over_it(reviewed):
    review = reviewed(folders("web/a") | merged("a"), folders("web/b") | merged("a", "b"))
    assert (("added", "ConfigMap") in changes_in(review), review.complete) == (True, True)
    assert "which clusters" in reasons_in(
        reviewed({"README.md": ""}, merged("a", "b", selector={"matchLabels": {"c": "d"}}))
    )


def test_live_applications_name_clusters_and_no_secret_is_read(api, snapshot_of, tmp_path):
    for name, set_name in (("prod-eu", "web"), ("other", "another")):
        owned = {"ownerReferences": [{"kind": "ApplicationSet", "name": set_name}]}
        api.add(argo("Application", f"web-{name}", {"project": "shop", "destination": {"name": name}}, **owned))
    cluster = api.cluster(tmp_path)
    scope = Scope({"hub": cluster}, lambda _: Reader("hub", cluster), is_local=True)
    base, head = snapshot_of(folders("web") | owner(ANY)), snapshot_of(folders("web", value="2"))
    comparison = compare(load_settings(), RepoConfig(), base, head, scope=scope)
    assert sorted(each.target.label for each in comparison.targets) == ["web in prod-eu/prod", "web in stand-in"]
    assert api.requests
    assert "secrets" not in str(api.requests)


def test_an_override_for_some_clusters_does_not_hide_the_default(catalog_of):
    usual = {"clusters": {"values": {"folder": "usual"}}}
    large = {"clusters": selecting(size="large")["clusters"] | {"values": {"folder": "large"}}}
    files = owner({"merge": {"mergeKeys": ["server"], "generators": [usual, large]}}, path="web/{{values.folder}}")
    catalog = catalog_of(files | folders("web/usual", "web/large"))
    assert [each.sources[0].paths for each in generated(catalog)] == [("web/usual/map.yaml",), ("web/large/map.yaml",)]


def test_two_argo_cds_that_share_a_list_show_a_change_once(reviewed):
    files = folders("web/usual", "web/prod-eu") | merged("prod-eu")
    files["argo/kustomization.yaml"] = dump({"resources": ["web.yaml"]})
    for hub in ("one", "two"):
        files[f"hubs/{hub}/kustomization.yaml"] = dump({"namespace": hub, "resources": ["../../argo"]})
    assert changes_in(reviewed(files, folders("web/prod-eu", value="2"))) == [("modified", "ConfigMap")]


def test_two_argo_cds_that_share_a_list_do_not_hinder_an_edit(catalog_of):
    files = folders("web/usual") | merged("prod-eu") | {"web/prod-eu/app.yaml": deployment("web")}
    files["argo/kustomization.yaml"] = dump({"resources": ["web.yaml"]})
    for hub in ("one", "two"):
        files[f"hubs/{hub}/kustomization.yaml"] = dump({"namespace": hub, "resources": ["../../argo"]})
    catalog = catalog_of(files)
    repeat = next(each for each in catalog.targets if each.repeats and "web/prod-eu/app.yaml" in catalog.inputs(each))
    edited = Scale(app=repeat.app, environment=f"{repeat.cluster}/{repeat.environment}", replicas=3).edit(catalog)
    assert edited.files == {"web/prod-eu/app.yaml": deployment("web", replicas=3).encode()}


def test_a_cluster_that_only_a_rendering_describes_is_listed_when_it_changes(reviewed):
    files = (
        folders("web") | owner(selecting(env="prod")) | {"argo/clusters.yaml": application("clusters", path="fleet")}
    )
    files |= {"fleet/a.yaml": dump(secret("a")), "fleet/kustomization.yaml": dump({"resources": ["a.yaml"]})}
    relabelled = dump({"resources": ["a.yaml"], "labels": [{"pairs": {"env": "prod"}}]})
    assert "registers a cluster" in reasons_in(reviewed(files, {"fleet/kustomization.yaml": relabelled}))


def test_a_merge_that_argo_cd_fails_on_is_not_expanded(catalog_of):
    generators = [{"clusters": {"values": {"a": "1"}}}, {"list": {"elements": [{"name": "x", "values": {"a": "2"}}]}}]
    files = owner({"merge": {"mergeKeys": ["name"], "generators": generators}}, goTemplate=True)
    catalog = catalog_of(files | folders("web"))
    assert "Argo CD fails on a merge" in catalog.rendered(generated(catalog)[0]).gaps[0].reason


def test_a_fixed_command_reaches_the_stand_ins_of_two_argo_cds(catalog_of):
    files = {"web/prod/d.yaml": deployment("web")}
    for hub in ("one", "two"):
        files[f"hubs/{hub}.yaml"] = owner(selecting(hub=hub), path="web/prod")["argo/web.yaml"]
    assert list(Scale(app="web", environment="prod", replicas=9).edit(catalog_of(files)).files) == ["web/prod/d.yaml"]
