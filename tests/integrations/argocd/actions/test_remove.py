import pytest

from mergeops.contracts.run import Run
from mergeops.core.errors import InputError
from mergeops.integrations.argocd.client import CASCADE
from mergeops.kube.cluster import Reader
from tests.integrations.argocd.objects import application, held, live
from tests.samples import deployment, dump, manifest

WEB = {"web/web.yaml": deployment(), "apps/web.yaml": dump(application())}
TRACKED = {"argocd.argoproj.io/tracking-id": "root:argoproj.io/Application:argocd/web"}


def remove(cascade):
    return {"op": "argocd.remove", "app": "web", "cascade": cascade}


def parent(path="apps", **automated):
    body = application("root", "shop-root", "argocd", path=path)
    body["spec"]["syncPolicy"] = {"automated": automated}
    return live(body, held("Application", "web", "argocd"))


def test_only_a_cascade_counts_as_deleting_what_it_deployed(api, planned):
    api.add(live(application(), held("Namespace", "shop", None), held("Deployment", "api")))
    files = WEB | {"web/namespace.yaml": dump(manifest("Namespace", "shop"))}
    assert "never delete a namespace" in " ".join(planned(files, remove(True)).plan.risk.reasons)
    plan = planned(files, remove(False)).plan
    assert not plan.risk.denied and [(each.kind, each.change) for each in plan.changes] == [("Application", "removed")]
    assert plan.edited_files == ["apps/.gitkeep", "apps/web.yaml"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()])
def test_only_its_own_lines_go(api, planned, saved):
    api.add(live(application()))
    other = f"# Stays\n{dump(application('other', path='other'))}"
    draft = planned(WEB | {"apps/web.yaml": saved(f"{dump(application())}---\n{other}")}, remove(False))
    assert draft.catalog.tree.content("apps/web.yaml").decode() == saved(f"---\n{other}")

    listing = saved("resources:\n  - web.yaml\n  - other.yaml  # Stays\n")
    draft = planned(WEB | {"apps/other.yaml": other, "apps/kustomization.yaml": listing}, remove(False))
    assert draft.catalog.tree.content("apps/kustomization.yaml").decode() == saved(
        "resources:\n  - other.yaml  # Stays\n"
    )


@pytest.mark.parametrize(
    ("objects", "cascade", "reason"),
    [
        ([], False, "has no Application web"),
        ([live(application(), ownerReferences=[{"kind": "ApplicationSet", "name": "all"}])], False, "its generator"),
        ([live(application(), held("Application", "child", "argocd"))], True, "deploys other Applications"),
        ([live(application(), annotations=TRACKED), parent("elsewhere")], False, "another repository"),
        ([live(application(), annotations=TRACKED, finalizers=[CASCADE]), parent(prune=True)], False, "would delete"),
        ([live(application(), annotations=TRACKED), parent(prune=True)], True, "would leave"),
    ],
)
def test_refusals(api, planned, objects, cascade, reason):
    api.add(*objects)
    with pytest.raises(InputError, match=reason):
        planned(WEB, remove(cascade))


@pytest.mark.parametrize(
    "app",
    [
        live(application(project="payments")),
        live(application(server="https://10.0.0.1")),
        live(application(), held("ConfigMap", "x", "kube-system")),
    ],
)
def test_a_cascade_stays_in_the_binding(api, planned, app):
    api.add(app)
    risk = planned({"README.md": ""}, remove(True)).plan.risk
    assert risk.denied and "outside this repository's scope" in risk.reasons[0]


def test_a_cascade_never_grows_after_it_was_approved(api, planned, tmp_path):
    api.add(live(application(), held("Deployment", "api")))
    draft = planned(WEB, remove(True))
    (action,), reader = draft.plan.actions, Reader("hub", api.cluster(tmp_path))
    run = Run("test", draft.catalog, lambda _: False)
    assert action.moved(reader, run) is None
    api.add(live(application(), held("Deployment", "api"), held("PersistentVolumeClaim", "data")))
    assert "PersistentVolumeClaim/data" in action.moved(reader, run)


def test_pruning_a_parent_shows_what_its_child_takes_along(api, planned):
    root = live(application("root", namespace="argocd"), held("Application", "web", "argocd", requiresPruning=True))
    api.add(root, live(application(), held("Namespace", "shop", None), finalizers=[CASCADE]))
    prune = {"op": "argocd.sync", "app": "root", "prune": True}
    risk = planned({"README.md": ""}, prune, namespaces=["shop", "argocd"]).plan.risk
    assert "never delete a namespace" in " ".join(risk.reasons)
