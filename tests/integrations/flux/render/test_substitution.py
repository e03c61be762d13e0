from dataclasses import replace

import pytest

from mergeops.apps.catalog.declarations import declarations_in
from mergeops.apps.documents import load
from mergeops.integrations.flux.render.kustomizations import KustomizationReader
from mergeops.integrations.flux.render.objects import FluxObjects
from tests.integrations.flux.render.repositories import (
    DECLARATION,
    config_map,
    findings,
    flux_kustomization,
    only,
    placed,
    reasons,
    replicas,
    shop,
    substitute_from,
)
from tests.samples import deployment, dump, kustomization, line_of, manifest

APP = "apps/shop/app.yaml"
SIZED = {APP: deployment(replicas="${SIZE}")}
SECRET = "clusters/prod/secret.yaml"


def script(text, **metadata):
    return {APP: dump(manifest("ConfigMap", "start", data={"run": text}) | {"metadata": {"name": "start", **metadata}})}


def sealed(**ciphertexts):
    data = {name: f"ENC[AES256_GCM,data:{text},type:str]" for name, text in ciphertexts.items()}
    return {SECRET: placed("Secret", "hidden", stringData=data)}


def test_a_nested_default_names_the_object(render):
    files = shop(postBuild=substitute_from(APP="wiki", CLAIM="pages")) | {APP: config_map("${CLAIM:-${APP}}")}
    assert only(render(files), "ConfigMap").name == "pages"


def test_the_result_is_read_as_yaml_again(render):
    files = shop(postBuild=substitute_from(N="7", Q='"', L="a\nb")) | {
        APP: config_map("c", a="${N}", b="${Q}${N}${Q}", c="${L}")
    }
    assert only(render(files), "ConfigMap").body["data"] == {"a": 7, "b": "7", "c": "ab"}


@pytest.mark.parametrize(
    ("post_build", "metadata", "expected"),
    [
        ({"substitute": {"other": "1"}}, {}, "x y"),
        ({"substituteStrategy": "Always"}, {}, "x y"),
        ({"substitute": {}}, {}, "x ${a:=y}"),
        ({"substitute": {"a": "1"}}, {"labels": {"kustomize.toolkit.fluxcd.io/substitute": "disabled"}}, "x ${a:=y}"),
        (
            {"substitute": {"a": "1"}},
            {"annotations": {"kustomize.toolkit.fluxcd.io/substitute": "disabled"}},
            "x ${a:=y}",
        ),
    ],
)
def test_when_substitution_runs(render, post_build, metadata, expected):
    rendered = render(shop(postBuild=post_build) | script("x ${a:=y}", **metadata))
    assert only(rendered, "ConfigMap").body["data"]["run"] == expected


def test_a_later_holder_wins_and_inline_wins_over_all(render):
    holders = config_map("one", a="1", b="1", c="1") + "---\n" + config_map("two", b="2", c="2")
    files = shop(postBuild=substitute_from("one", "two", c="3")) | {"clusters/prod/vars.yaml": holders}
    assert only(render(files | script("v${a}${b}${c}")), "ConfigMap").body["data"]["run"] == "v123"


def test_a_shell_variable_shows_as_blanked_on_its_line(reviewed):
    base = shop(postBuild=substitute_from(REGION="north")) | script("echo ${REGION} ${old}\n")
    text = dump(manifest("ConfigMap", "start")) + "data:\n  run: |\n    echo ${old}\n    rm -rf ${work}/x\n"
    review = reviewed(base, {APP: text})
    assert findings(review) == [("flux/undefined-variable", APP, line_of(text, "rm -rf"))]
    assert "rm -rf /x" in review.model_dump_json()


def test_removing_a_variable_that_is_in_use_is_found(reviewed):
    base = shop(postBuild=substitute_from(A="1", B="2")) | script("v${A}${B}")
    review = reviewed(base, shop(postBuild=substitute_from(A="1")))
    assert [(rule, path) for rule, path, _ in findings(review)] == [("flux/undefined-variable", DECLARATION)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [(script("echo ${list[0]}"), "ConfigMap/start"), (shop(postBuild={"substitute": {"a-b": "1"}}), "`a-b`")],
)
def test_what_flux_refuses_breaks_the_target(reviewed, change, cause):
    (finding,) = reviewed(shop(postBuild=substitute_from(A="1")) | script("x"), change).findings
    assert (finding.rule, cause in finding.message) == ("render/broken", True)


class TestUnknownValues:
    BASE = shop(postBuild=substitute_from("hidden", kind="Secret")) | {APP: deployment(image="${DOMAIN}/api:1.0")}

    @pytest.mark.parametrize("secret", [{}, sealed(DOMAIN="one")])
    def test_a_tag_bump_is_fully_reviewed(self, reviewed, secret):
        review = reviewed(self.BASE | secret, {APP: deployment(image="${DOMAIN}/api:1.1")})
        assert [field.after for each in review.changes for field in each.fields] == ["${DOMAIN}/api:1.1"]
        assert review.not_reviewed == []

    @pytest.mark.parametrize("use", [{"args": ["${DOMAIN}"]}, {"securityContext": {"privileged": "${ROOT:=false}"}}])
    def test_a_new_use_is_not(self, reviewed, use):
        review = reviewed(self.BASE, {APP: deployment(image="${DOMAIN}/api:1.0", **use)})
        assert "Secret hidden" in reasons(review)

    @pytest.mark.parametrize(("values", "is_listed"), [({"DOMAIN": "two"}, True), ({"DOMAIN": "one", "X": "y"}, False)])
    def test_a_changed_secret_is_listed_by_its_key(self, reviewed, values, is_listed):
        review = reviewed(self.BASE | sealed(DOMAIN="one"), sealed(**values))
        assert ("DOMAIN`" in reasons(review), review.complete) == (is_listed, False)

    def test_a_secret_in_git_tells_its_keys_and_never_its_values(self, render):
        secret = {SECRET: placed("Secret", "hidden", stringData={"DOMAIN": "inner.example"})}
        rendered = render(self.BASE | secret | script("${DOMAIN} ${other}."))
        assert only(rendered, "ConfigMap").body["data"]["run"] == "${DOMAIN} ."


class TestWhichConfigMap:
    SHOP = shop(postBuild=substitute_from("vars")) | SIZED

    def test_each_cluster_takes_what_its_own_kustomizations_deploy(self, render):
        files = self.SHOP | {
            "clusters/dev/shop.yaml": self.SHOP[DECLARATION],
            "clusters/dev/config.yaml": flux_kustomization("config", "./config/base"),
            "clusters/prod/config.yaml": flux_kustomization("config", "./config/large"),
            "config/base/kustomization.yaml": kustomization("vars.yaml"),
            "config/base/vars.yaml": config_map("vars", SIZE="1"),
            "config/large/kustomization.yaml": kustomization(
                "../base",
                configMapGenerator=[
                    {"name": "vars", "namespace": "flux-system", "behavior": "merge", "literals": ["SIZE=8"]}
                ],
            ),
        }
        assert (replicas(render(files)), replicas(render(files | {"README.md": ""}, "dev"))) == (8, 1)

    @pytest.mark.parametrize(
        "elsewhere",
        [
            {"clusters/dev/vars.yaml": config_map("vars", SIZE="1")},
            {"clusters/dev/c.yaml": flux_kustomization("c", "./small"), "small/v.yaml": config_map("vars", SIZE="1")},
            {"one/vars.yaml": config_map("vars", SIZE="1"), "two/vars.yaml": config_map("vars", SIZE="2")},
            {"clusters/prod/vars.yaml": config_map("vars", "another", SIZE="1")},
        ],
    )
    def test_it_never_guesses(self, render, elsewhere):
        rendered = render(self.SHOP | elsewhere)
        assert (replicas(rendered), "ConfigMap vars" in rendered.gaps[0].reason) == ("${SIZE}", True)

    def test_what_is_deployed_with_an_owner_beats_what_is_written(self, catalog_of):
        catalog = catalog_of(self.SHOP | {"clusters/prod/vars.yaml": config_map("vars", SIZE="1")})
        (written,) = declarations_in(catalog.tree, [DECLARATION])
        child = replace(written, owner=replace(written, beside=load(config_map("vars", SIZE="5"))))
        (source,) = KustomizationReader(catalog.tree, child, FluxObjects(catalog.layout)).sources().sources
        assert [each.value for each in source.variables.defined] == ["5"]
