"""SOPS 3.11 wrote the files in `versions`, with a key that was thrown away.

`edited` is `first` after `sops set` and `sops unset`, and `shared` is `first` after `sops updatekeys`.
"""

import re
from pathlib import Path

import pytest

from tests.samples import application, chart, dump, manifest

PATH = "apps/prod/secret.yaml"


def version(name):
    return Path(__file__).with_name("versions").joinpath(name).read_text()


FIRST = version("first.yaml")
HAND_EDITS = {
    "a name": (FIRST.replace("name: shop", "name: other"), "MAC no longer matches"),
    "a removed key": (re.sub(r" +GONE:.*\n", "", FIRST), "MAC no longer matches"),
    "the time": (re.sub(r'lastmodified: "\d+', 'lastmodified: "2001', FIRST), "MAC no longer matches"),
    "a renamed key": (FIRST.replace("KEPT", "RENAMED"), "moved to `stringData.RENAMED`"),
    "no metadata": (FIRST.partition("sops:")[0], "lost its `sops` metadata"),
}
HARMLESS_EDITS = {
    "indentation": re.sub(r"(?m)^ +", lambda spaces: spaces[0] * 2, FIRST).replace("- ", "-   "),
    "quotes": FIRST.replace("name: shop", 'name: "shop"'),
    "line endings and a byte order mark": "\ufeff" + FIRST.replace("\n", "\r\n"),
}


def found(review):
    return [(each.rule, each.severity) for each in review.findings if each.rule.startswith("sops/")]


@pytest.mark.parametrize("suffix", ["yaml", "json", "env"])
def test_an_edit_names_the_keys(reviewed, suffix):
    path = f"apps/prod/secret.{suffix}"
    review = reviewed({path: version(f"first.{suffix}")}, {path: version(f"edited.{suffix}")})
    (gap,) = review.not_reviewed
    assert gap.reason.replace("stringData.", "").endswith("adds `NEW`; removes `GONE`; changes `EDITED`, `LONGER`.")
    assert (review.complete, review.reviewed, review.findings) == (False, [], [])


def test_after_a_rotation_only_a_new_length_proves_a_change(reviewed):
    (gap,) = reviewed({PATH: FIRST}, {PATH: version("edited-and-rotated.yaml")}).not_reviewed
    assert "changes `LONGER`. It encrypts `KEPT`, `EDITED` anew" in gap.reason.replace("stringData.", "")


def test_recipients(reviewed):
    added = reviewed({PATH: FIRST}, {PATH: version("shared.yaml")})
    assert (found(added), "No value's ciphertext" in added.not_reviewed[0].reason) == (
        [("sops/recipients", "medium")],
        True,
    )
    (removed,) = reviewed({"README.md": "a"}, {PATH: FIRST}).findings
    assert "Run `sops rotate`" in removed.message
    rotated = reviewed({PATH: version("shared.yaml")}, {PATH: version("edited-and-rotated.yaml")})
    assert found(rotated) == [("sops/recipients", "low")]


@pytest.mark.parametrize(("text", "message"), HAND_EDITS.values(), ids=HAND_EDITS)
def test_a_hand_edit_that_sops_refuses(reviewed, text, message):
    (finding,) = (each for each in reviewed({PATH: FIRST}, {PATH: text}).findings if each.rule.startswith("sops/"))
    assert (finding.severity, message in finding.message) == ("high", True)


@pytest.mark.parametrize("text", HARMLESS_EDITS.values(), ids=HARMLESS_EDITS)
def test_a_hand_edit_that_sops_accepts(reviewed, text):
    review = reviewed({PATH: FIRST}, {PATH: text})
    assert (review.findings, review.complete) == ([], False)


def test_flux_does_not_check_the_mac(reviewed):
    spec = {"path": "./apps/prod", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}
    owner = {"flux/apps.yaml": dump(manifest("Kustomization", "apps", "kustomize.toolkit.fluxcd.io/v1", spec=spec))}
    review = reviewed(owner | {PATH: FIRST}, {PATH: HAND_EDITS["a name"][0]})
    assert (found(review), len(review.not_reviewed)) == ([("sops/undecryptable", "low")], 1)


@pytest.mark.parametrize("is_decrypted", [False, True])
def test_a_value_in_the_clear_is_found_and_not_shown(reviewed, is_decrypted):
    path, first = "charts/api/values-prod.yaml", version("first.json")
    edited = '{"EDITED": "tulips"}' if is_decrypted else re.sub(r'"EDITED": ".*"', '"EDITED": "tulips"', first)
    template = dump(manifest("ConfigMap", "a", data={"a": "{{ .Values.EDITED }}"}))
    review = reviewed(chart(template=template) | {path: first}, {path: edited})
    assert ("sops/clear-text", "high") in found(review)
    assert (len(review.changes), "tulips" in review.model_dump_json()) == (1, False)


def test_a_format_whose_keys_cannot_be_read_is_still_not_reviewed(reviewed):
    generator = dump({"secretGenerator": [{"name": "a", "files": ["a.ini"]}]})
    old, new = (f"[main]\nkey = ENC[AES256_GCM,data:{each},type:str]\n" for each in ("AA==", "BB=="))
    assert not reviewed({"k/kustomization.yaml": generator, "k/a.ini": old}, {"k/a.ini": new}).complete


def test_a_file_for_helm_secrets_has_its_applications_environment(reviewed):
    helm = {"valueFiles": ["secrets+age-import:///keys/key.txt?../../hidden/a.json"]}
    base = chart() | {"argo/prod/api.yaml": application("api", path="charts/api", helm=helm)}
    (gap,) = reviewed(
        base | {"hidden/a.json": version("first.json")}, {"hidden/a.json": version("edited.json")}
    ).not_reviewed
    assert (gap.environments, "adds `NEW`" in gap.reason) == (["prod"], True)
