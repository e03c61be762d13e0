from tests.samples import chart, packaged


def test_a_dependency_packed_by_helm_renders(reviewed, tmp_path):
    base = chart("charts/shop", "", dependencies=[{"name": "api", "version": "1.0.0"}])
    base["charts/shop/charts/api-1.0.0.tgz"] = packaged(chart("api"), tmp_path)
    review = reviewed(base, {"charts/shop/values.yaml": "api:\n  size: 3\n"})
    assert [(field.before, field.after) for each in review.changes for field in each.fields] == [(1, 3)]
    assert review.not_reviewed == []
