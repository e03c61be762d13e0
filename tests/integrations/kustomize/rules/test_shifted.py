import json

import pytest

from tests.samples import deployment, kustomization

API = "base/api.yaml"
ARGS = "/spec/template/spec/containers/0/args"


@pytest.mark.parametrize(
    ("operation", "args", "is_found"),
    [
        ("replace", ["--verbose", "--url", "unset"], True),
        ("replace", ["--url", "unset", "--verbose"], False),
        ("replace", ["--address", "none"], False),
        ("add", ["--verbose", "--url", "unset"], False),
    ],
)
def test_an_item_that_moves_from_under_a_patch(reviewed, operation, args, is_found):
    operations = json.dumps([{"op": operation, "path": f"{ARGS}/1", "value": "https://shop.example"}])
    patch = {"target": {"kind": "Deployment", "name": "api"}, "patch": operations}
    base = {
        API: deployment(args=["--url", "unset"]),
        "base/kustomization.yaml": kustomization("api.yaml"),
        "overlays/prod/kustomization.yaml": kustomization("../../base", patches=[patch]),
    }
    review = reviewed(base, {API: deployment(args=args)})
    assert [(each.rule, each.path) for each in review.findings] == [("effect/shifted-index", API)] * is_found
