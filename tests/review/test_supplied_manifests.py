"""Reviews of manifests that the team rendered."""

import json
from pathlib import Path

import pytest

from tests.samples import application, dump, manifest

SOURCE = """package shop

web: {
	image:      "ghcr.io/acme/web:1.0.0"
	replicas:   2
	privileged: false
	settings:   "web-settings"
}
"""
SETTINGS = manifest("ConfigMap", "web-settings") | {"data": {"a": "b"}}


def web(image="1.0.0", replicas=2, privileged=False, settings="web-settings"):
    container = {"name": "web", "image": f"ghcr.io/acme/web:{image}", "securityContext": {"privileged": privileged}}
    container["envFrom"] = [{"configMapRef": {"name": settings}}]
    template = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}}
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": "web"}}, "template": template}
    return manifest("Deployment", "web", "apps/v1") | {"spec": spec}


def rendering(**changes):
    return {"web.yaml": dump(web(**changes)), "settings.yaml": dump(SETTINGS)}


def edited(old, new):
    return {"cue/web.cue": SOURCE.replace(old, new)}


def found(result):
    return [(each["rule"], f"{each['path']}:{each['line']}", *each["targets"]) for each in result["findings"]]


def unseen(result):
    return [each["path"] for each in result["not_reviewed"]]


@pytest.fixture
def review(checkout, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(change, head, *options, base=None, files=None):
        for side, rendered in (("base", base or rendering()), ("head", head)):
            Path(side).mkdir()
            for name, text in rendered.items():
                Path(side, name).parent.mkdir(parents=True, exist_ok=True)
                Path(side, name).write_text(text)
        start = checkout.commit({"cue/web.cue": SOURCE} | (files or {}))
        checkout.commit(change)
        arguments = ("--repo", checkout.path, "--base", start, "--rendered", "base", "head", "--json")
        return cli("review", *arguments, *options)

    return run


class TestFindings:
    def test_a_finding_is_traced_to_its_source_line(self, review):
        change = {"cue/web.cue": SOURCE.replace("false", "true").replace("1.0.0", "1.1.0")}
        done = review(change, rendering(privileged=True, image="1.1.0"))
        assert (done.code, found(done.json)) == (1, [("pods/privileged", "cue/web.cue:6", "rendered")])
        assert (done.json["findings"][0]["supplied"], done.json["reviewed"]) == ("head", ["cue/web.cue"])
        assert [each["source"] for each in done.json["changes"][0]["fields"]] == ["cue/web.cue:4", "cue/web.cue:6"]

    def test_references_are_resolved(self, review):
        result = review(edited("web-settings", "web-setings"), rendering(settings="web-setings")).json
        assert found(result) == [("reference/unresolved", "cue/web.cue:7", "rendered")]

    def test_the_repositorys_other_apps_resolve_them_too(self, review):
        files = {"shared/other.yaml": dump(manifest("ConfigMap", "shared-settings"))}
        done = review(edited("web-settings", "shared-settings"), rendering(settings="shared-settings"), files=files)
        assert (done.code, done.json["findings"]) == (0, [])

    def test_with_no_likely_source_it_points_at_the_rendered_file(self, review):
        result = review({"notes.txt": "true\n"}, rendering(privileged=True)).json
        assert found(result) == [("pods/privileged", "head/web.yaml:1", "rendered")]

    def test_environments_and_clusters_are_judged_apart(self, review):
        def spread(**changes):
            sites = {"staging": {}, "production/eu": changes, "production/us": {}}
            return {f"{site}/{name}": text for site, own in sites.items() for name, text in rendering(**own).items()}

        result = review(edited("false", "true"), spread(privileged=True), base=spread()).json
        assert found(result) == [("pods/privileged", "cue/web.cue:6", "rendered in eu/production")]
        assert len(result["supplied"][0]["targets"]) == 3

    def test_lists_and_maps_of_objects_are_read(self, review):
        head = {"all.json": json.dumps({"deployments": {"web": web(replicas=3)}, "others": [SETTINGS]}, indent="\t")}
        (change,) = review(edited("2", "3"), head).json["changes"]
        assert [(each["path"], each["after"]) for each in change["fields"]] == [("spec.replicas", 3)]

    @pytest.mark.parametrize("is_in_git", [False, True])
    def test_a_secret_is_hidden_and_reported_only_if_it_is_in_git(self, review, is_in_git):
        secret = manifest("Secret", "db") | {"stringData": {"password": "Xk29vLq81mZp"}}
        change = {"cue/db.cue": f'db: "{"Xk29vLq81mZp" if is_in_git else "<vault:db>"}"\n'}
        done = review(change, rendering() | {"db.yaml": dump(secret)})
        assert "Xk29vLq81mZp" not in done.out
        assert [each["rule"] for each in done.json["findings"]] == ["secrets/clear-text"] * is_in_git


class TestWhatCountsAsReviewed:
    def test_only_the_source_that_is_tied_to_the_output(self, review):
        others = {
            "cue/other.cue": "limit: 3\n",
            "cue/push.sh": "kubectl scale --replicas 3\n",
            "x/Pulumi.yaml": "replicas: 3",
        }
        done = review(edited("2", "3") | others, rendering(replicas=3))
        assert (done.code, done.json["reviewed"], unseen(done.json)) == (3, ["cue/web.cue"], sorted(others))
        assert ["--covers" in each["reason"] for each in done.json["not_reviewed"]] == [True, False, False]

    @pytest.mark.parametrize(("options", "code"), [((), 3), (("--covers", "cue/"), 0), (("--covers", "*.cue"), 3)])
    def test_no_visible_effect_needs_the_teams_word(self, review, options, code):
        assert review(edited("web: {", "site: {"), rendering(), *options).code == code

    def test_that_word_does_not_lift_mergeops_own_gaps(self, review):
        files = {"main.tf": 'resource "helm_release" "a" {\n  chart = "one"\n}\n'}
        result = review({"main.tf": files["main.tf"].replace("one", "two")}, rendering(), "--covers", "**", files=files)
        assert unseen(result.json) == ["main.tf"]

    @pytest.mark.parametrize(("folder", "code"), [("production", 0), ("staging", 3)])
    def test_a_plugins_app_counts_only_in_its_own_environment(self, review, folder, code):
        files = {"argocd/production/web.yaml": application("web", path="cue", plugin={"name": "cue"})}
        base, head = ({f"{folder}/{name}": text for name, text in rendering(replicas=n).items()} for n in (2, 3))
        assert review(edited("2", "3"), head, base=base, files=files).code == code

    @pytest.mark.parametrize("head", [{}, {"web.yaml": ""}, rendering(replicas=3) | {"settings.yaml": "a: [\n"}])
    def test_a_failed_rendering_removes_nothing_and_proves_nothing(self, review, head):
        result = review(edited("2", "3"), head, "--covers", "cue").json
        assert (unseen(result), result["not_reviewed"][1]["is_new"]) == (["cue/web.cue", "head"], True)
        assert "removed" not in [each["change"] for each in result["changes"]]


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (("--rendered", ".", "nowhere"), "nowhere does not exist"),
        (("--rendered", ".", "./"), "are the same"),
        (("--covers", "cue"), "needs --terraform-plan or --rendered"),
    ],
)
def test_bad_usage(checkout, cli, arguments, problem):
    done = cli("review", "--repo", checkout.path, "--base", checkout.commit({"a": ""}), *arguments)
    assert (done.code, problem in done.err) == (2, True)
