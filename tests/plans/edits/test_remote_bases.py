"""Workloads in a remote base, which only an entry of a kustomization shows."""

import pytest

from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.plans.edits import Scale, SetImage
from tests.plans.edits.layouts import OLD_DIGEST, PROD_OVERLAY, STAGING_OVERLAY, changed, extended, overlays, workload

REMOTE = "- https://example.com/team/shop/config?ref=v1\n"
COUNT = "replicas:\n- name: web\n  count: 2\n"
SET_IMAGE = SetImage(app="api", environment="prod", image="v9")
SCALE = Scale(app="web", environment="prod", replicas=5)
SETTINGS = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n"


def image(name):
    return f"images:\n- name: r.io/{name}\n  newTag: v2\n"


def remote_overlays(entries, local=SETTINGS):
    return overlays(local, staging=REMOTE + entries, prod=REMOTE + entries)


def nested(entries, outer=""):
    """Production includes a folder of its own, which has the remote base."""
    files = overlays(SETTINGS, prod=f"- part\n{outer}")
    return files | {"api/overlays/prod/part/kustomization.yaml": f"resources:\n{REMOTE}{entries}"}


@pytest.mark.parametrize("name", ["api", "shop"], ids=["after the app", "after the base's repository"])
def test_the_entry_of_the_apps_image_is_edited(edit, name):
    files = remote_overlays(image(name) + "- {name: r.io/proxy, newTag: v7}\n")
    edits, (warning,) = edit(files, SET_IMAGE)
    assert edits == changed(files, PROD_OVERLAY, "v2", "v9")
    assert "the effect is unknown" in warning


def test_a_local_bystander_is_not_edited_instead(edit):
    files = remote_overlays(image("api"), local=workload("cache", cache="r.io/cache:1"))
    assert edit(files, SET_IMAGE)[0] == changed(files, PROD_OVERLAY, "v2", "v9")


def test_a_new_tag_drops_the_digest(edit):
    edits, warnings = edit(remote_overlays(f"{image('api')}  digest: {OLD_DIGEST}\n"), SET_IMAGE)
    assert OLD_DIGEST not in edits[PROD_OVERLAY]
    assert "api is no longer pinned to a digest." in warnings


def test_what_may_be_a_sidecar_is_asked_about(edit):
    files = remote_overlays(image("proxy"))
    with pytest.raises(ChoiceNeededError, match="was not fetched") as raised:
        edit(files, SET_IMAGE)
    (choice,) = raised.value.choices
    assert edit(files, SetImage(app=choice, environment="prod", image="v9"))[0] == changed(
        files, PROD_OVERLAY, "v2", "v9"
    )


def test_a_workload_is_found_by_its_replicas_entry(edit):
    files = nested("replicas:\n- count: 2\n  name: web")
    assert edit(files, SCALE)[0] == changed(files, "api/overlays/prod/part/kustomization.yaml", "2", "5")


def test_the_outermost_entry_is_edited(edit):
    files = nested(COUNT, outer=COUNT)
    assert edit(files, SCALE)[0] == changed(files, PROD_OVERLAY, "2", "5")


@pytest.mark.parametrize(
    ("action", "path", "value"), [(SCALE, "replicas", 3), (SET_IMAGE, "template/spec/containers/0/image", "x:1")]
)
def test_an_entry_that_a_later_patch_may_override_is_refused(edit, action, path, value):
    files = nested(COUNT + image("api"), outer="patches:\n- {path: later.yaml, target: {name: web}}\n")
    files["api/overlays/prod/later.yaml"] = f"- {{op: replace, path: /spec/{path}, value: '{value}'}}\n"
    with pytest.raises(InputError, match="A later patch or override may win"):
        edit(files, action)


def test_an_entry_that_another_environment_reads_is_refused(edit):
    files = overlays(SETTINGS)
    files["api/base/kustomization.yaml"] += REMOTE + COUNT
    with pytest.raises(InputError, match="Other targets read the entry for web"):
        edit(files, SCALE)


def test_a_workload_with_no_entry_is_refused_with_the_cause(edit):
    files = overlays(workload("agent"), prod=REMOTE + COUNT)
    files[PROD_OVERLAY] += "- {name: other, count: 1}\n"
    with pytest.raises(InputError, match=r"api in prod.* was not fetched"):
        edit(files, SetImage(app="web", environment="prod", image="v9"))


def test_a_workload_of_a_broken_target_is_refused_with_the_cause(edit):
    files = overlays(workload("agent"), prod="- absent.yaml\n")
    with pytest.raises(InputError, match=r"agent may be part of api in prod, which could not be rendered: .*absent"):
        edit(files, SetImage(app="agent", environment="prod", image="v9"))


def test_a_line_that_an_unrendered_environment_reads_is_left_alone(edit):
    """Production is built on staging, and shows nothing without its remote base."""
    files = overlays(workload(), staging=image("api"))
    files[PROD_OVERLAY] = f"resources:\n- ../staging\n{REMOTE}{COUNT}"
    files |= extended(files, STAGING_OVERLAY, "namespace: api\n")
    with pytest.raises(InputError, match="would also change api in prod"):
        edit(files, SetImage(app="api", environment="staging", image="v9"))
