import pytest

from tests.samples import deployment, dump, manifest

PATH = "k8s/prod/addon.yaml"


def reviewed_change(reviewed, before, after):
    base = {"k8s/prod/api.yaml": deployment()} | ({PATH: dump(before)} if before else {})
    return reviewed(base, {PATH: after and dump(after)})


def k3s_chart(version="1.0.0", **metadata):
    chart = manifest("HelmChart", "traefik", "helm.cattle.io/v1", spec={"chart": "traefik", "version": version})
    chart["metadata"] |= metadata
    return chart


@pytest.mark.parametrize(
    ("before", "after"),
    [(k3s_chart(), k3s_chart("2.0.0")), (None, k3s_chart()), (k3s_chart(), None)],
    ids=["changed", "added", "removed"],
)
def test_a_change_to_what_a_controller_installs_is_not_reviewed(reviewed, before, after):
    review = reviewed_change(reviewed, before, after)
    assert not review.complete
    assert [(each.path, "deploy a chart" in each.reason) for each in review.not_reviewed] == [(PATH, True)]


def test_a_new_label_installs_nothing(reviewed):
    assert reviewed_change(reviewed, k3s_chart(), k3s_chart(labels={"team": "edge"})).complete
