"""Patches, images and manifests that do nothing, in a kustomization and in a controller's own options."""

import pytest

from tests.integrations.helm.rules.test_idle_edits import chart, idle, places
from tests.samples import application, claim, deployment, dump, flux_kustomization, kustomization, line_of, manifest

PROD, STAGING, API = "overlays/prod/kustomization.yaml", "overlays/staging/kustomization.yaml", "base/api.yaml"
SCALE = '[{"op": "replace", "path": "/spec/replicas", "value": 5}]'


def overlay(**fields):
    return kustomization("../../base", **fields)


def patch(**target):
    return {"patches": [{"target": target, "patch": SCALE}]}


def container_patch(**container):
    spec = {"template": {"spec": {"containers": [container]}}}
    return dump(manifest("Deployment", "api", "apps/v1", spec=spec))


BASE = {
    API: deployment(image="registry.example/api:1.0"),
    "base/kustomization.yaml": kustomization("api.yaml"),
    PROD: overlay(),
    STAGING: overlay(),
}
PINNED = {"images": [{"name": "registry.example/api", "newTag": "2.0"}]}


class TestPatches:
    @pytest.mark.parametrize(
        ("target", "wrong", "suggestion"),
        [
            ({"kind": "Deployment", "name": "apy"}, "apy", "    name: api"),
            ({"kind": "StatefulSet", "name": "api"}, "StatefulSet", "    kind: Deployment"),
            ({"group": "app", "kind": "Deployment"}, "group", "    group: apps"),
            ({"kind": "Deployment", "labelSelector": "tier=web"}, "tier", None),
        ],
    )
    def test_a_target_that_matches_nothing(self, reviewed, target, wrong, suggestion):
        text = overlay(**patch(**target))
        review = reviewed(BASE, {PROD: text})
        assert places(review) == [("effect/unmatched-patch", "medium", PROD, line_of(text, wrong))]
        assert idle(review)[0].suggestion == suggestion

    def test_a_name_with_the_prefix_that_is_added_only_later(self, reviewed):
        review = reviewed(BASE, {PROD: overlay(namePrefix="prod-", **patch(kind="Deployment", name="prod-api"))})
        assert [each.rule for each in idle(review)] == ["effect/unmatched-patch"]

    @pytest.mark.parametrize(
        "fields",
        [
            patch(kind="Deployment", name="a.*") | {"namePrefix": "prod-"},
            {"patches": [{"target": {"name": "api"}, "patch": "$patch: delete\nkind: A\nmetadata: {name: a}"}]},
            {"patches": [{"target": {"name": "api"}, "patch": SCALE.replace("5", "1")}]},
            patch(kind="Deployment", name="other") | {"components": ["https://git.example.invalid/other"]},
        ],
        ids=["a pattern", "a deletion", "the value that it has", "a remote part"],
    )
    def test_passes_over(self, reviewed, fields):
        assert idle(reviewed(BASE, {PROD: overlay(**fields)})) == []

    def test_a_shared_patch_that_matches_in_one_overlay(self, reviewed):
        def component(**fields):
            return {"parts/kustomization.yaml": dump({"kind": "Component", **fields})}

        base = BASE | component(commonAnnotations={"a": "b"}) | {"overlays/prod/web.yaml": deployment("web")}
        base[PROD] = kustomization("../../base", "web.yaml", components=["../../parts"])
        base[STAGING] = overlay(components=["../../parts"])
        assert idle(reviewed(base, component(**patch(name="web")))) == []

    def test_a_rename_in_the_base_strands_it(self, reviewed):
        base = BASE | {PROD: overlay(**patch(kind="Deployment", name="api"))}
        review = reviewed(base, {API: BASE[API].replace("name: api", "name: shop", 1)})
        assert places(review) == [("effect/unmatched-patch", "medium", API, 4)]

    @pytest.mark.parametrize(
        ("container", "is_found"),
        [
            ({"name": "apy", "image": "other:1"}, True),
            ({"name": "web", "env": [{"name": "A", "value": "b"}]}, True),
            ({"name": "web", "image": "registry.example/api:2.0"}, True),
            ({"name": "api-proxy", "image": "proxy:1"}, False),
            ({"name": "worker", "image": "registry.example/api:1.0", "args": ["work"]}, False),
        ],
    )
    def test_a_container_by_another_name(self, reviewed, container, is_found):
        file = "overlays/prod/patch.yaml"
        base = BASE | {PROD: overlay(patches=[{"path": "patch.yaml"}]), file: container_patch(name="api")}
        review = reviewed(base, {file: container_patch(**container)})
        said = [text for each in review.findings for text in (each.message, *each.also) if each.path == file]
        assert any("so it adds one and leaves `api`" in text for text in said) == is_found


class TestImages:
    @pytest.mark.parametrize("name", ["api", "registry.example/apy"])
    def test_an_entry_that_matches_nothing(self, reviewed, name):
        (finding,) = idle(reviewed(BASE, {PROD: overlay(images=[{"name": name, "newTag": "2.0"}])}))
        assert (finding.rule, finding.line) == ("effect/unmatched-image", 4)
        assert finding.suggestion == "- name: registry.example/api"

    def test_a_new_tag_for_an_entry_that_never_matched(self, reviewed):
        before, after = ({PROD: overlay(images=[{"name": "web", "newTag": tag}])} for tag in ("v1", "v2"))
        assert places(reviewed(BASE | before, after)) == [("effect/unmatched-image", "medium", PROD, 5)]

    def test_an_image_that_moves_in_the_base_strands_it(self, reviewed):
        text = deployment(image="mirror.example/api:1.0")
        review = reviewed(BASE | {PROD: overlay(**PINNED)}, {API: text})
        assert places(review) == [("effect/unmatched-image", "medium", API, line_of(text, "image"))]

    def test_an_entry_whose_image_an_overlay_renames(self, reviewed):
        base = BASE | dict.fromkeys([PROD, STAGING], overlay(images=[{"name": "registry.example/api", "newName": "m"}]))
        assert idle(reviewed(base, {"base/kustomization.yaml": kustomization("api.yaml", **PINNED)})) == []

    def test_kustomize_itself_refuses_replicas_for_no_workload(self, reviewed):
        review = reviewed(BASE, {PROD: overlay(replicas=[{"name": "apy", "count": 2}])})
        assert [each.rule for each in review.findings] == ["render/broken"]


class TestControllers:
    @pytest.mark.parametrize(
        ("options", "rule"),
        [(patch(name="apy"), "effect/unmatched-patch"), ({"images": ["apy:2.0"]}, "effect/unmatched-image")],
    )
    def test_argo_cd(self, reviewed, options, rule):
        before, after = (application("api", path="overlays/prod", **each) for each in ({}, {"kustomize": options}))
        review = reviewed(BASE | {"argo/api.yaml": before}, {"argo/api.yaml": after})
        assert places(review) == [(rule, "medium", "argo/api.yaml", line_of(after, "apy"))]

    @pytest.mark.parametrize(
        ("options", "rules"),
        [
            (patch(name="apy"), ["effect/unmatched-patch"]),
            ({"images": [{"name": "apy", "newTag": "2.0"}]}, ["effect/unmatched-image"]),
            (patch(name="api") | PINNED, []),
        ],
    )
    def test_flux(self, reviewed, options, rules):
        before, after = ({"clusters/prod/a.yaml": flux_kustomization("a", "./base", **each)} for each in ({}, options))
        assert [each.rule for each in idle(reviewed(BASE | before, after))] == rules

    @pytest.mark.parametrize(("name", "rules"), [("apy", ["effect/unmatched-patch"]), ("api", [])])
    def test_a_post_renderer(self, reviewed, name, rules):
        def release(**spec):
            source = {"chart": "./charts/api", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}
            body = manifest("HelmRelease", "api", "helm.toolkit.fluxcd.io/v2", spec={"chart": {"spec": source}, **spec})
            return {"apps/r.yaml": dump(body)}

        base = chart(template=deployment()) | release() | {"clusters/prod/a.yaml": flux_kustomization("a", "./apps")}
        review = reviewed(base, release(postRenderers=[{"kustomize": patch(name=name)}]))
        assert [each.rule for each in idle(review)] == rules


class TestOverridden:
    @pytest.mark.parametrize(
        ("fields", "edit", "winner"),
        [
            (PINNED, {"image": "registry.example/api:1.1"}, "newTag"),
            ({"replicas": [{"name": "api", "count": 4}]}, {"replicas": 2}, "count"),
        ],
    )
    def test_by_every_overlay(self, reviewed, fields, edit, winner):
        base = BASE | dict.fromkeys([PROD, STAGING], overlay(**fields))
        (finding,) = idle(reviewed(base, {API: deployment(**{"image": "registry.example/api:1.0", **edit})}))
        assert (finding.rule, finding.path) == ("effect/overridden", API)
        assert f"{PROD}:{line_of(base[PROD], winner)}" in " ".join([finding.message, *finding.also])

    @pytest.mark.parametrize(("in_staging", "targets"), [("3.0", 1), ("2.0", 0)])
    def test_an_overlay_that_has_the_new_value_already(self, reviewed, in_staging, targets):
        base = BASE | {PROD: overlay(**PINNED), STAGING: overlay(**PINNED).replace("2.0", in_staging)}
        findings = idle(reviewed(base, {API: deployment(image="registry.example/api:2.0")}))
        assert sum(len(each.targets) for each in findings) == targets

    def test_an_added_field(self, reviewed):
        patches = [{"patch": container_patch(name="api", imagePullPolicy="Never")}]
        base = BASE | dict.fromkeys([PROD, STAGING], overlay(patches=patches))
        change = {API: deployment(image="registry.example/api:1.0", imagePullPolicy="Always")}
        assert [each.rule for each in idle(reviewed(base, change))] == ["effect/overridden"]

    def test_by_one_overlay_of_two(self, reviewed):
        change = {API: deployment(image="registry.example/api:1.1")}
        assert idle(reviewed(BASE | {PROD: overlay(**PINNED)}, change)) == []

    def test_an_overlays_tag_by_its_application(self, reviewed):
        declared = application("api", path="overlays/prod", kustomize={"images": ["registry.example/api:3.0"]})
        base = BASE | {PROD: overlay(**PINNED), "argo/api.yaml": declared}
        (finding,) = idle(reviewed(base, {PROD: base[PROD].replace("2.0", "2.1")}))
        assert f"argo/api.yaml:{line_of(declared, ':3.0')}" in finding.message


class TestUnlistedManifests:
    def test_a_file_in_a_new_folder(self, reviewed):
        (finding,) = idle(reviewed(BASE, {"base/storage/claim.yaml": claim()}))
        assert finding.message.endswith("Add `storage/claim.yaml` to it.")

    @pytest.mark.parametrize(
        ("documents", "is_found"),
        [
            pytest.param([BASE[API], claim()], False, id="the saved output of the build"),
            pytest.param([deployment(image="registry.example/api:0.9"), claim()], False, id="stale output"),
            pytest.param([container_patch(name="api", image="registry.example/api:2.0")], True, id="a patch"),
            pytest.param([dump(manifest("ServiceAccount", "api")), claim()], True, id="a copy and a new object"),
        ],
    )
    def test_a_file_whose_objects_are_already_deployed(self, reviewed, documents, is_found):
        base = BASE | {"base/claim.yaml": claim(), "base/kustomization.yaml": kustomization("api.yaml", "claim.yaml")}
        assert bool(idle(reviewed(base, {"base/deploy.yaml": "---\n".join(documents)}))) == is_found

    def test_a_new_file(self, reviewed):
        assert places(reviewed(BASE, {"base/claim.yaml": claim()})) == [
            ("effect/unlisted-manifest", "medium", "base/claim.yaml", 1)
        ]

    @pytest.mark.parametrize(
        "other",
        [
            {"base/kustomization.yaml": kustomization("api.yaml", "claim.yaml")},
            {"base/kustomization.yaml": kustomization("api.yaml") + "# - claim.yaml\n"},
            {"base/README.md": "Apply claim.yaml by hand."},
        ],
    )
    def test_passes_over(self, reviewed, other):
        assert idle(reviewed(BASE, {"base/claim.yaml": claim()} | other)) == []
