import pytest

from tests.samples import application, dump, manifest


def settings(name, mode):
    return dump(manifest("ConfigMap", name, data={"mode": mode}))


@pytest.mark.parametrize("owner", [{}, {"argo/shop.yaml": application("shop", path="prod")}], ids=["plain", "argocd"])
@pytest.mark.parametrize("copy", ["prod/a.yaml", "prod/z.yaml"])
def test_a_copy_that_keeps_its_name(reviewed, owner, copy):
    review = reviewed(owner | {"prod/m.yaml": settings("web", "web")}, {copy: settings("web", "worker")})
    assert [(each.rule, each.path) for each in review.findings] == [("effect/duplicate-object", copy)]


def test_an_old_pair_and_an_exact_copy_are_left_alone(reviewed):
    base = {"prod/a.yaml": settings("web", "a"), "prod/b.yaml": settings("web", "b"), "prod/c.yaml": settings("c", "c")}
    assert reviewed(base, {"prod/b.yaml": settings("web", "new"), "prod/d.yaml": settings("c", "c")}).findings == []
