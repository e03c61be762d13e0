import pytest

from mergeops.contracts.context import Context
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.images import unreadable_image, unreadable_tags
from tests.integrations.kubernetes.rules.judging import manifest
from tests.samples import application, chart

DIGEST = "sha256:" + "a" * 64


def messages(image):
    pod = manifest("Pod", f"spec: {{containers: [{{name: app, image: '{image}'}}]}}")
    return [each.message for each in unreadable_image(pod, Context())]


@pytest.mark.parametrize(
    "image",
    [
        "shop",
        "localhost:5000/team/shop_api--v2:V1.2_rc-1",
        f"Registry.Example/shop:1@{DIGEST}",
        "[::1]:5000/shop",
        "${REGISTRY}/shop:${TAG}",
        "IMAGE_NAME:TAG",
        "ko://example.com/Shop/cmd",
        " ",
    ],
)
def test_readable_or_filled_in_later(image):
    assert messages(image) == []


@pytest.mark.parametrize(
    ("image", "said"),
    [
        ("shop:7.305918e+06", "read as a number"),
        ("shop:", "tag is empty"),
        ("shop:<nil>", "is not set"),
        ("shop:%!s(float64=1.2)", "is not text"),
        ("shop:1.2+build", "a tag is at most"),
        ("shop:1.2 ", "a tag is at most"),
        ("ghcr.io/Acme/shop:1", "lower case"),
        ("https://ghcr.io/acme/shop:1", "scheme"),
        ("shop:1:2", "two tags"),
        ("/shop:1", "empty part"),
        ("shop@sha256:abc", "64 hexadecimal"),
        (f"shop:{DIGEST}", "two tags"),
    ],
)
def test_unreadable(image, said):
    (message,) = messages(image)
    assert said in message


def test_a_login_in_the_reference_is_not_shown():
    (message,) = messages("robot:hunter2@registry.example/shop:1")
    assert "hunter2" not in message


def test_helm_turns_an_all_digit_tag_into_a_float(reviewed):
    path = "charts/api/values-prod.yaml"
    declared = {"app.yaml": application("api", path="charts/api", helm={"valueFiles": ["values-prod.yaml"]})}
    (finding,) = reviewed(chart() | declared | {path: "tag: 9c41e7b\n"}, {path: "tag: 7305918\n"}).findings
    assert (finding.rule, finding.path, finding.line) == ("image/invalid", path, 1)
    assert "`api:7.305918e+06`" in finding.message


@pytest.mark.parametrize(
    ("tag", "count"), [("1.0@" + "a" * 64, 1), ("1.0 ", 1), ("1.0@sha256:" + "a" * 64, 0), ("", 0)]
)
def test_the_tag_of_a_chart_that_was_not_rendered(tag, count):
    values = Resource("values", "HelmValues", "web", {"image": {"tag": tag}, "git": {"tag": "a b"}})
    assert len(list(unreadable_tags(values))) == count
