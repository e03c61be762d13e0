import os
import subprocess

import pytest
import yaml

from mergeops.apps.targets import KustomizeSource
from mergeops.apps.tree import Tree
from mergeops.integrations.kustomize.render import render_kustomize
from mergeops.plans.edits import Promote, Scale, SetImage
from mergeops.remote.sources import RemoteSource
from tests.fakes.git import Submodule, Symlink
from tests.plans.edits.conftest import edit as edit
from tests.samples import (
    PRIVILEGED,
    application,
    changed_fields,
    chart,
    claim,
    deployment,
    dump,
    kustomization,
    line_of,
    manifest,
    unreviewed,
)

OVERLAY = "api/overlays/prod/kustomization.yaml"
BASE = {"config/kustomization.yaml": kustomization("api.yaml", "data.yaml"), "config/data.yaml": claim()}
SETTINGS = dump(manifest("ConfigMap", "settings", data={"a": "1"}))
SCALE_UP = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 4}}"


@pytest.fixture
def base(git_host):
    v1, v2 = BASE | {"config/api.yaml": deployment()}, {"config/api.yaml": deployment(image="api:2.0", **PRIVILEGED)}
    return git_host.release("acme/base", v1=v1, v2=v2)


@pytest.fixture
def build(snapshot_of, fetcher):
    return lambda files: render_kustomize(Tree(snapshot_of(files)), KustomizeSource(("app",)), None, fetcher)


@pytest.fixture
def real_build(checkout, git_host):
    """Every host is `git_host`: git may speak only plain HTTP, and Kustomize's own requests meet it as their proxy."""
    hosts = ("https://github.com/", "git@github.com:", "https://git.test/", "git@git.test:", "git@git.test/")
    hosts += ("ssh://git@git.test/", "ssh://git@git.test:2222/", "https://me@git.test/")
    environment = {"PATH": os.environ["PATH"], "HTTPS_PROXY": git_host.url, "GIT_ALLOW_PROTOCOL": "http"}
    environment |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_COUNT": str(len(hosts))}
    for n, host in enumerate(hosts):
        environment |= {f"GIT_CONFIG_KEY_{n}": f"url.{git_host.url}/.insteadOf", f"GIT_CONFIG_VALUE_{n}": host}

    def run():
        command = ["kustomize", "build", "--load-restrictor=LoadRestrictionsNone", checkout.path / "app"]
        done = subprocess.run(command, env=environment, capture_output=True)
        return None if done.returncode else list(yaml.safe_load_all(done.stdout))

    return run


def bodies(rendered):
    assert (rendered.error, rendered.gaps) == (None, [])
    return [each.body for each in rendered.resources]


def overlay(*resources, **fields):
    return {OVERLAY: kustomization(*resources, **fields)}


def test_every_spelling_of_an_address_builds_as_in_kustomize(build, real_build, git_host, fetcher, monkeypatch):
    def version(text):
        files = {"kustomization.yaml": f"configMapGenerator: [{{name: root, literals: [v={text}]}}]"}
        return files | {"a/b/kustomization.yaml": f"configMapGenerator: [{{name: inner, literals: [v={text}]}}]"}

    git_host.release("o/r", **{"v1": version("1"), "rel/2": version("2"), "v3": version("3")})
    git_host.repos |= dict.fromkeys(("g/s/r", "o/p/_git/r"), git_host.repos["o/r"])
    first = git_host.repos["o/r"].git("rev-parse", "v1")
    spellings = [
        "github.com/o/r",
        "GitHub.com:o/r/a/b?ref=v1",
        f"https://github.com/o/r/a/b/?ref={first}",
        "git::https://git.test/o/r.git/a/b?version=v1&timeout=90s",
        "https://git.test/g/s/r//a/b?version=v1&ref=rel%2F2",
        "https://me@git.test/o/p/_git/r/a/b?ref=main",
        "git@git.test:g/s/r.git?ref=refs/tags/v1&submodules=false",
        "git@github.com/o/r//a/../a/b?ref=rel/2",
        "ssh://git@git.test:2222/o/r.git//a/b?ref=v1",
    ]
    files = {
        f"app/{n}/kustomization.yaml": kustomization(each, namePrefix=f"p{n}-") for n, each in enumerate(spellings)
    }
    fetch = fetcher.repository
    monkeypatch.setattr(fetcher, "repository", lambda url, at: fetch(f"{git_host.url}/{RemoteSource.of(url).name}", at))

    rendered = build(files | {"app/kustomization.yaml": kustomization(*map(str, range(len(spellings))))})

    assert bodies(rendered) == real_build()
    assert len(rendered.resources) == len(spellings)


def test_nested_bases_components_submodules_and_files_build_as_in_kustomize(build, real_build, git_host, base):
    git_host.files = {"/o/raw/v1.0/settings.yaml": SETTINGS, "/o/raw/scale": SCALE_UP, "/o/raw/motd.txt": "hello"}
    git_host.files["/o/raw/latest"] = dump(manifest("ServiceAccount", "api"))
    git_host.files["/o/raw/suffix.yaml"] = dump(
        manifest("SuffixTransformer", "s", "builtin", suffix="-x", fieldSpecs=[{"path": "metadata/name"}])
    )
    library = git_host.add("acme/library", {"kustomization.yaml": kustomization("c.yaml"), "c.yaml": claim("cache")})
    middle = {
        ".gitmodules": '[submodule "lib"]\n  path = vendor/lib\n  url = ../library\n',
        "vendor/lib": Submodule(library.head),
        "deploy/kustomization.yaml": kustomization(f"{base}/config?ref=v1", "../vendor/lib", namespace="inner"),
        "part/kustomization.yaml": dump({"kind": "Component", "commonAnnotations": {"from": "component"}}),
    }
    url, raw = git_host.release("acme/middle", v1=middle), f"{git_host.url}/o/raw"
    top = kustomization(
        f"{url}/deploy?ref=v1",
        f"{raw}/v1.0/settings.yaml",
        f"{raw}/latest",
        components=[f"{url}/part?ref=v1"],
        patches=[{"path": f"{raw}/scale"}],
        transformers=[f"{raw}/suffix.yaml"],
        configMapGenerator=[{"name": "texts", "files": [f"{raw}/motd.txt", f"other={raw}/motd.txt"]}],
    )

    rendered = build({"app/kustomization.yaml": top})

    assert bodies(rendered) == real_build()
    assert len(rendered.resources) == 6


@pytest.mark.parametrize(
    "files",
    [
        {"kustomization.yaml": kustomization("../../app/own.yaml")},
        {"kustomization.yaml": kustomization("link.yaml"), "link.yaml": Symlink("../../app/own.yaml")},
        {"kustomization.yaml": dump({"configMapGenerator": [{"name": "a", "files": ["k={/../../../app/own.yaml"]}]})},
        {
            "kustomization.yaml": kustomization("a"),
            "a/kustomization.yaml": kustomization("../b.yaml"),
            "b.yaml": claim(),
        },
    ],
    ids=["dots", "symlink", "like a patch", "above its folder"],
)
def test_base_reads_no_more_than_kustomize_lets_it(build, real_build, git_host, files):
    url = git_host.release("acme/prying", v1=files)
    rendered = build({"app/kustomization.yaml": kustomization("own.yaml", f"{url}?ref=v1"), "app/own.yaml": SETTINGS})
    assert "outside" in rendered.error
    assert ".mergeops-remote" not in rendered.error
    assert real_build() is None


def test_chart_in_a_base_cannot_take_this_repositorys_values(build, git_host):
    charts = dump({"helmCharts": [{"name": "api", "valuesFile": "../../app/values.yaml"}]})
    url = git_host.release("acme/prying", v1={"kustomization.yaml": charts, **chart()})
    assert "outside" in build({"app/kustomization.yaml": kustomization(url), "app/values.yaml": "size: 3"}).error


def test_chart_takes_values_by_url(build, git_host):
    git_host.files["/o/raw/values.yaml"] = "size: 7"
    charts = dump({"helmCharts": [{"name": "api", "valuesFile": f"{git_host.url}/o/raw/values.yaml"}]})
    (body,) = bodies(build({"app/kustomization.yaml": charts, **chart("app/charts/api")}))
    assert body["spec"]["replicas"] == 7


def test_base_that_includes_itself_is_refused(build, git_host):
    url = f"{git_host.url}/acme/loop"
    git_host.release("acme/loop", v1={"kustomization.yaml": kustomization(url)})
    assert "include one another" in build({"app/kustomization.yaml": kustomization(url)}).error


@pytest.mark.usefixtures("fetching")
class TestReviews:
    def test_bump_shows_the_objects_and_blames_its_line(self, reviewed, base, git_host):
        other = git_host.release("acme/other", v1=BASE)
        labels = {f"label{n}": "old" for n in range(10)}
        before = overlay(f"{base}/config?ref=v1", metadata={"annotations": labels})
        after = overlay(f"{base}/config?ref=v2", metadata={"annotations": dict.fromkeys(labels, "new")})

        review = reviewed(before | {"web/kustomization.yaml": kustomization(f"{other}/config")}, after)

        assert ("image", "api:1.0", "api:2.0") in changed_fields(review)
        assert {(each.path, each.line) for each in review.findings} == {(OVERLAY, line_of(after[OVERLAY], "ref=v2"))}
        assert review.reviewed == [OVERLAY]
        assert not any("other" in each for each in git_host.requests)

    def test_revision_that_cannot_be_had_removes_nothing(self, reviewed, base):
        own = {"api/overlays/prod/own.yaml": SETTINGS}
        review = reviewed(
            own | overlay("own.yaml", f"{base}/config?ref=v1"), overlay("own.yaml", f"{base}/config?ref=v9")
        )
        assert (review.changes, review.findings) == ([], [])
        assert "has no branch or tag v9" in unreviewed(review)

    def test_leaving_a_revision_that_cannot_be_had_is_listed(self, reviewed, base):
        review = reviewed(overlay(f"{base}/config?ref=v0"), overlay(f"{base}/config?ref=v1"))
        assert "before this change is not fully known" in unreviewed(review)

    def test_folder_that_the_revision_lacks_is_broken(self, reviewed, base):
        (finding,) = reviewed(overlay(f"{base}/config?ref=v1"), overlay(f"{base}/conf?ref=v2")).findings
        assert (finding.rule, "has no folder conf" in finding.message) == ("render/broken", True)

    def test_rest_is_reviewed_without_a_base_that_is_gone(self, reviewed, base, git_host):
        gone = SCALE_UP.replace("name: api", "name: gone")
        fields = {
            "patches": [{"path": "both.yaml"}],
            "replicas": [{"name": "gone", "count": 2}],
            "configMapGenerator": [{"name": "theirs", "behavior": "merge"}],
        }
        files = overlay(f"{base}/config?ref=v1", f"{git_host.url}/acme/gone", **fields)
        patch = "api/overlays/prod/both.yaml"
        both = f"---\n{gone}\n---\n{SCALE_UP}"

        review = reviewed(files | {patch: both}, {patch: both.replace("4", "6")})

        assert changed_fields(review) == [("replicas", 4, 6)]
        assert "acme/gone was not fetched" in unreviewed(review)

    def test_missing_base_does_not_excuse_a_missing_patch_file(self, reviewed, base, git_host):
        def with_patch(name):
            fields = {"patchesStrategicMerge": [name], "replicas": [{"name": "gone", "count": 2}]}
            theirs = {
                "api/overlays/prod/theirs/kustomization.yaml": kustomization(f"{git_host.url}/acme/gone", **fields)
            }
            first = {"api/overlays/prod/first/kustomization.yaml": kustomization(replicas=fields["replicas"])}
            patch = {"api/overlays/prod/theirs/patch.yaml": SCALE_UP}
            return overlay("first", "theirs", f"{base}/config?ref=v1") | first | theirs | patch

        review = reviewed(with_patch("patch.yaml"), with_patch("pacth.yaml"))

        assert [each.rule for each in review.findings] == ["render/broken"]

    def test_patch_that_a_bump_strands_is_found(self, reviewed, base, git_host):
        git_host.release("acme/base", v3={"config/api.yaml": deployment("server")})
        patches = [{"target": {"kind": "Deployment", "name": "api"}, "patch": SCALE_UP}]
        review = reviewed(
            overlay(f"{base}/config?ref=v1", patches=patches), overlay(f"{base}/config?ref=v3", patches=patches)
        )
        assert "effect/unmatched-patch" in [each.rule for each in review.findings]

    def test_image_entry_is_judged_against_the_base(self, reviewed, base):
        address = f"{base}/config?ref=v1"
        (finding,) = reviewed(overlay(address), overlay(address, images=[{"name": "apj", "newTag": "3"}])).findings
        assert finding.rule == "effect/unmatched-image"

    def test_reference_is_resolved_in_another_apps_base(self, reviewed, git_host):
        classes = dump(manifest("PriorityClass", "tiers-high", "scheduling.k8s.io/v1", value=1))
        url = git_host.release("acme/tiers", v1={"kustomization.yaml": kustomization("a.yaml"), "a.yaml": classes})
        files = {"tiers/overlays/prod/kustomization.yaml": kustomization(url), **overlay("api.yaml")}
        path, pod = "api/overlays/prod/api.yaml", {"priorityClassName": "tiers-high"}

        review = reviewed(files | {path: deployment()}, {path: deployment(pod=pod)})
        assert (review.findings, [each for each in review.notes if "tiers-high" in each]) == ([], [])
        review = reviewed({}, {path: deployment(pod={"priorityClassName": "tiers-hihg"})})
        assert "tiers-high" in review.findings[0].message

    def test_secret_in_a_base_is_hidden(self, reviewed, git_host):
        def version(password):
            secret = dump(manifest("Secret", "db", stringData={"password": password}))
            return BASE | {"config/data.yaml": secret, "config/api.yaml": deployment(args=[f"--dsn={password}"])}

        url = git_host.release("acme/base", v1=version("tr0ub4dor-and-3"), v2=version("c0rrect-h0rse-9"))
        review = reviewed(overlay(f"{url}/config?ref=v1"), overlay(f"{url}/config?ref=v2"))
        assert len(review.changes) == 2
        assert not any(each in review.model_dump_json() for each in ("tr0ub4dor", "c0rrect"))

    def test_application_in_a_base_is_followed_only_when_it_is_reached(self, reviewed, base, git_host, catalog_of):
        def version(tag):
            app = application("api", repoURL=base, path="config", targetRevision=tag)
            return {"kustomization.yaml": kustomization("app.yaml"), "app.yaml": app}

        apps = git_host.release("acme/apps", v1=version("v1"), v2=version("v2"))
        assert len(catalog_of(overlay(f"{apps}?ref=v1")).targets) == 1
        assert git_host.requests == []

        review = reviewed({}, overlay(f"{apps}?ref=v2"))

        assert ("image", "api:1.0", "api:2.0") in changed_fields(review)
        assert {(each.path, each.line) for each in review.findings} == {(OVERLAY, 2)}
        assert review.not_reviewed == []

    def test_fixed_commands_work_through_a_base(self, edit, base):
        staging = kustomization(f"{base}/config?ref=v2", images=[{"name": "api", "newTag": "2.1"}])
        files = overlay(f"{base}/config?ref=v1") | {OVERLAY.replace("prod", "staging"): staging}

        def edited(action):
            edits, warnings = edit(files, action)
            return yaml.safe_load(edits[OVERLAY]), warnings

        assert edited(SetImage(app="api", environment="prod", image="3.0"))[0]["images"] == [
            {"name": "api", "newTag": "3.0"}
        ]
        assert edited(Scale(app="api", environment="prod", replicas=5))[0]["replicas"] == [{"name": "api", "count": 5}]
        promoted, warnings = edited(Promote(app="api", source="staging", destination="prod"))
        assert promoted["images"] == [{"name": "api", "newTag": "2.1"}]
        assert "stays at v1, while api in staging has v2" in " ".join(warnings)
