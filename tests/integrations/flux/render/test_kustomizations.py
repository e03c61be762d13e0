import pytest

from mergeops.integrations.flux.render.artifacts import IgnoreRules
from mergeops.integrations.flux.render.fields import FIELDS
from tests.fakes.git import Symlink
from tests.harness import PROJECT
from tests.integrations.flux.render.repositories import (
    config_map,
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
from tests.samples import deployment, dump, kustomization

APP = {"apps/shop/app.yaml": deployment()}
SOURCE = "clusters/prod/source.yaml"
OTHER = {"kind": "GitRepository", "name": "other"}
DIGEST = "sha256:" + "a" * 64


def overlay(**fields):
    return APP | {"apps/shop/kustomization.yaml": kustomization("app.yaml", **fields)}


def scaled_to(count, name="api"):
    return {"target": {"name": name}, "patch": dump([{"op": "replace", "path": "/spec/replicas", "value": count}])}


def names(rendered):
    assert rendered.error is None
    return sorted(each.name for each in rendered.resources)


class TestEdits:
    def test_a_prefix_and_a_namespace_replace_the_folders_own(self, render):
        files = overlay(namePrefix="a-", nameSuffix="-z", namespace="old") | shop(
            namePrefix="b-", targetNamespace="new"
        )
        assert only(render(files), "Deployment").identity == ("apps", "Deployment", "new", "b-api-z")

    @pytest.mark.parametrize(
        ("own", "override", "expected"),
        [
            ({"newName": "mirror/api", "newTag": "2"}, {"newTag": "3"}, "mirror/api:3"),
            ({"newTag": "2"}, {"newName": "mirror/api"}, "mirror/api:2"),
            ({"digest": DIGEST}, {"newTag": "3"}, "api:3"),
            ({"newTag": "2"}, {"digest": DIGEST}, f"api@{DIGEST}"),
        ],
    )
    def test_an_image_is_merged_into_the_entry_of_its_name(self, render, own, override, expected):
        files = overlay(images=[{"name": "api", **own}]) | shop(images=[{"name": "api", **override}])
        assert image(render(files)) == expected

    def test_patches_follow_the_folders_own_but_come_before_its_other_fields(self, render):
        assert replicas(render(overlay(patches=[scaled_to(2)]) | shop(patches=[scaled_to(3)]))) == 3
        assert replicas(render(overlay(replicas=[{"name": "api", "count": 4}]) | shop(patches=[scaled_to(3)]))) == 4

    def test_components_get_the_folders_prefix_and_may_be_missing(self, render):
        component = dump(
            {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component", "resources": ["c.yaml"]}
        )
        files = overlay(namePrefix="a-") | {
            "apps/more/kustomization.yaml": component,
            "apps/more/c.yaml": config_map("c"),
        }
        components = ["../more", "../gone"]
        assert names(render(files | shop(components=components, ignoreMissingComponents=True))) == ["a-api", "a-c"]
        assert "gone" in render(files | shop(components=components)).error

    def test_common_metadata_wins_and_stays_off_the_pods(self, render):
        files = overlay(labels=[{"pairs": {"team": "a"}}]) | shop(commonMetadata={"labels": {"team": "b"}})
        body = only(render(files), "Deployment").body
        assert (body["metadata"]["labels"], body["spec"]["template"]["metadata"]["labels"]) == (
            {"team": "b"},
            {"app": "api"},
        )

    def test_origin_annotations_start_at_the_folder(self, render):
        body = only(render(APP | shop(buildMetadata=["originAnnotations"])), "Deployment").body
        assert body["metadata"]["annotations"] == {"config.kubernetes.io/origin": "path: app.yaml\n"}


class TestFiles:
    FILES = shop() | {f"apps/shop/{path}.yaml": config_map(path[-1]) for path in ("a", ".hidden/b", "sub/c", "sub/d")}

    def test_without_a_kustomization_every_yaml_file_counts(self, render):
        more = {
            "apps/shop/sub/kustomization.yaml": kustomization("c.yaml"),
            "apps/shop/e.json": config_map("e"),
            "apps/shop/.sops.yaml": "creation_rules: []\n",
            "apps/shop/link.yaml": Symlink("../f.yaml"),
            "apps/f.yaml": config_map("f"),
        }
        assert names(render(self.FILES | more)) == ["a", "b", "c"]

    def test_a_yaml_file_that_is_no_manifest_breaks_the_build(self, render):
        assert "values.yaml" in render(self.FILES | {"apps/shop/values.yaml": "size: 1\n"}).error

    @pytest.mark.parametrize(
        ("rules", "expected"),
        [
            ({".sourceignore": "sub/\n!d.yaml\n"}, ["a", "b", "d"]),
            ({"apps/shop/sub/.sourceignore": "/c.yaml\na.yaml\n"}, ["a", "b", "d"]),
            ({".sourceignore": "!a.yaml", SOURCE: source(ignore="/*\n!/apps/shop/sub/")}, ["c", "d"]),
            ({SOURCE: source(sparseCheckout=["apps/shop/sub"])}, ["c", "d"]),
        ],
    )
    def test_what_the_source_leaves_out(self, render, rules, expected):
        assert names(render(self.FILES | rules)) == expected

    def test_ignoring_a_file_removes_its_objects(self, reviewed):
        review = reviewed(self.FILES, {".sourceignore": "a.yaml\n"})
        assert [(each.name, each.change) for each in review.changes if each.app == "shop" and each.cluster] == [
            ("a", "removed")
        ]

    def test_a_listed_file_that_is_ignored_breaks_the_build(self, render):
        assert "leaves out apps/shop/app.yaml" in render(overlay() | shop() | {".sourceignore": "app.yaml"}).error

    def test_any_rule_turns_the_default_rules_off(self):
        assert [IgnoreRules([("", text)]).ignores(".github/a.yaml") for text in ("# none", "docs/")] == [True, False]

    def test_only_a_change_to_an_encrypted_file_is_unreviewed(self, reviewed):
        def secret(text):
            return {
                "apps/shop/s.yaml": placed("Secret", "s", stringData={"k": f"ENC[AES256_GCM,data:{text},type:str]"})
            }

        assert reviewed(shop() | APP | secret("a"), {"apps/shop/app.yaml": deployment(replicas=2)}).not_reviewed == []
        review = reviewed({"README.md": ""}, APP | secret("b"))
        assert [(each.path, "SOPS" in each.reason) for each in review.not_reviewed] == [("apps/shop/s.yaml", True)]


class TestSources:
    def other(self, url, **spec):
        return APP | shop(sourceRef=OTHER, **spec) | {SOURCE: source() + "---\n" + source(name="other", url=url)}

    def test_another_repository_is_not_rendered_from_a_folder_of_this_one(self, render):
        rendered = render(self.other("https://github.com/vendor/shop"))
        assert (rendered.resources, [each.cause for each in rendered.gaps]) == ([], ["remote"])

    def test_this_repository_under_another_spelling_is(self, render):
        assert names(render(self.other("ssh://git@github.com/Acme/infra"))) == ["api"]

    def test_a_patch_of_what_lies_elsewhere_is_unreviewed(self, reviewed):
        base = self.other("https://github.com/vendor/shop")
        assert "vendor/shop" in reasons(reviewed(base, shop(sourceRef=OTHER, patches=[scaled_to(0)])))

    @pytest.mark.parametrize("ref", [{"branch": "wip"}, {"tag": "v2"}])
    def test_a_new_revision_is_unreviewed(self, reviewed, ref):
        review = reviewed(APP | shop() | {SOURCE: source(ref={"branch": "main"})}, {SOURCE: source(ref=ref)})
        assert "which was not fetched" in reasons(review)

    @pytest.mark.parametrize(("folder", "expected"), [("apps/shop/vendor", ["api"]), ("apps", [])])
    def test_an_included_repository_is_a_gap(self, render, folder, expected):
        rendered = render(APP | shop() | {SOURCE: source(include=[{"repository": {"name": "x"}, "toPath": folder}])})
        assert (names(rendered), "`include`" in rendered.gaps[0].reason) == (expected, True)

    def test_a_generated_artifact_is_followed_to_its_folder(self, render):
        spec = {
            "sources": [{"alias": "git", "kind": "GitRepository", "name": "flux-system"}],
            "artifacts": [{"name": "shop", "copy": [{"from": "@git/apps/shop/**", "to": "@artifact/"}]}],
        }
        generator = placed("ArtifactGenerator", "all", "source.extensions.fluxcd.io/v1beta1", spec=spec)
        files = shop(path="./", sourceRef={"kind": "ExternalArtifact", "name": "shop"}) | {SOURCE: generator}
        assert names(render(APP | files)) == ["api"]


class TestFields:
    @pytest.mark.parametrize(
        ("files", "field"),
        [
            ({"clusters/prod/shop.yaml": flux_kustomization(patchesJson6902=[])}, "spec.patchesJson6902"),
            (shop(patches=[{**scaled_to(1, "none"), "path": "x"}]), "spec.patches.path"),
            ({SOURCE: source(ref={"branch": "main", "pull": 1})}, "spec.ref.pull"),
            (release(postRenderers=[{"script": "x"}]), "spec.postRenderers.script"),
        ],
    )
    def test_an_unknown_field_is_named(self, render, files, field):
        assert {f"`{field}`" in each.reason for each in render(released() | files).gaps} == {True}

    def test_a_field_without_effect_is_no_gap(self, render):
        files = released(timeout="1m", install={"remediation": {"retries": 3}}) | shop(
            wait=True, dependsOn=[{"name": "a"}]
        )
        assert render(files).gaps == []

    def test_the_manual_names_each_field_without_effect(self):
        page = (PROJECT / "docs/rendering-flux.md").read_text()
        fields = {field.rpartition(".")[2] for each in FIELDS.values() for field in each.without_effect}
        assert [field for field in sorted(fields) if f"{field}`" not in page] == []
