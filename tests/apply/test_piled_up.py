"""An apply deploys no change that its plan did not show."""

import json
from datetime import timedelta

import pytest
import yaml

from mergeops.apply.merged_plan import rederive
from mergeops.apply.piled_up import piled_up_before_merge
from mergeops.apps.comparison import Comparison
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError, UnreachableError
from mergeops.core.settings import Settings
from mergeops.flows.applying import execute_plan, run_at
from mergeops.flows.planning import reverting_actions, server_scope
from mergeops.integrations.argocd.actions.sync import Sync
from mergeops.integrations.argocd.client import REFRESH
from mergeops.integrations.kubernetes.actions.restore import Restore
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action
from mergeops.plans.plan import plan_file
from mergeops.plans.receipt import Receipt
from mergeops.plans.way_back import is_own_revert
from mergeops.report.plans import receipt_comment
from mergeops.store.database import Database
from mergeops.store.effects import Effects
from tests.fakes.kubernetes import FakeKubernetes, manifest
from tests.fakes.server import Response
from tests.integrations.argocd.objects import application, live, project
from tests.planning import NOW

SETTINGS = "web/settings.yaml"
RESIZE = {"op": "value.set", "path": SETTINGS, "key": "data.size", "value": "large"}


def config_map(name="settings", **data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": "shop"}, "data": data}


class ArgoCd(FakeKubernetes):
    """A refresh finds the revisions in `heads`. A sync is only recorded."""

    def __init__(self):
        super().__init__(paging_required=False)
        self.heads, self.syncs = [], []
        self.add(project(), manifest("Namespace", "kube-system", metadata={"uid": "cluster"}))

    def deploy(self, declared, revisions):
        status = {"sync": {"status": "Synced", "revisions": revisions}, "history": [{"id": 0, "revisions": revisions}]}
        self.app = live(declared, status=status, resourceVersion="1")
        self.add(self.app)

    def respond(self, request):
        if request.method != "PATCH":
            return super().respond(request)
        patch = json.loads(request.body)
        if patch["metadata"].get("annotations", {}).get(REFRESH):
            self.app["status"]["sync"] = {"status": "OutOfSync", "revisions": self.heads}
        self.syncs += [patch["operation"]] if "operation" in patch else []
        return Response.json(200, self.app)


class Shop:
    """A repository with one Application, which is synced by hand, and the server that plans for it."""

    def __init__(self, api, catalog_of, folder):
        self.api, self.is_private, self.other_heads = api, True, []
        self._catalog_of, self._cluster = catalog_of, api.cluster(folder, with_applier=True)
        self._effects = Effects(Database(Settings()))

    def set_up(self, other_source=None):
        app, settings = application(), config_map(size="small", colour="blue")
        app["spec"]["sources"] = [app["spec"].pop("source"), *filter(None, [other_source])]
        self.main = self._catalog_of({"argocd/web.yaml": yaml.safe_dump(app), SETTINGS: yaml.safe_dump(settings)})
        self.api.deploy(app, [self.main.tree.snapshot.commit, *self.other_heads])
        self.api.add(settings)
        return self

    def scope(self):
        binding = {"clusters": ["hub"], "namespaces": ["shop"], "argocd_projects": ["shop"]}
        settings = Settings(clusters={"hub": self._cluster}, bindings={"acme/infra": binding})
        return server_scope(settings, "acme/infra", is_private=self.is_private)

    def drift(self):
        self.api.add(config_map(size="small", colour="crimson"))

    def plan(self, *actions, name="resize"):
        typed = [parse_action(each) if isinstance(each, dict) else each for each in actions or [RESIZE]]
        return build_plan(name, "Do it", typed, self.main, self.scope()[0], NOW, timedelta(hours=1))

    def merge(self, draft, commit=None):
        before, self.main = self.main, self.main.at(self.main.tree.at(commit or draft.commit))
        self.api.heads = [self.main.tree.snapshot.commit, *self.other_heads]
        found = rederive(Comparison(before, self.main), draft.plan.path, self.scope()[0], NOW.date())
        assert found.derived.digest == draft.plan.digest
        return found

    def check(self, landed):
        run = Run(landed.derived.id, landed.comparison.head, lambda _: False)
        return piled_up_before_merge(landed.derived, landed.comparison, self.scope()[0], run)

    def apply(self, landed):
        plan, run = landed.derived, run_at(landed.derived, landed.comparison.head, lambda _: None)
        receipt = Receipt(plan_id=plan.id, status="ok")
        return execute_plan(receipt, plan, landed.comparison, *self.scope(), run, self._effects)


@pytest.fixture
def shop(catalog_of, tmp_path, monkeypatch):
    monkeypatch.setattr("mergeops.integrations.argocd.actions.base.ANSWER_SECONDS", 0)
    with ArgoCd() as api:
        yield Shop(api, catalog_of, tmp_path)


@pytest.mark.parametrize(("has_moved", "status"), [(False, "ok"), (True, "refused")])
def test_a_range_that_the_refresh_moves_is_not_synced(shop, git_host, fetching, has_moved, status):
    versions = {
        f"v1.{number}.0": {"lib/a.yaml": yaml.safe_dump(config_map("lib", n=f"n{number}"))} for number in (0, 1)
    }
    url = git_host.release("acme/other", **versions)
    shop.other_heads = ["v1.0.0"]
    shop.set_up({"repoURL": url, "path": "lib", "targetRevision": "1.*"}).api.add(config_map("lib", n="n0"))
    draft = shop.plan()
    assert (draft.plan.unasked_changes, draft.plan.live.unknown) == ([], [])

    shop.other_heads = ["v1.1.0" if has_moved else "v1.0.0"]
    receipt = shop.apply(shop.merge(draft))

    assert (receipt.status, len(shop.api.syncs)) == (status, not has_moved)
    assert not has_moved or "data.n of ConfigMap/lib in shop. It needs a replan" in receipt.cause.detail


@pytest.mark.parametrize(("error", "status"), [(UnreachableError, "pending"), (MergeopsError, "failed")])
def test_a_retry_that_cannot_read_the_earlier_attempt_writes_nothing(shop, monkeypatch, error, status):
    def find(*_):
        if errors:
            raise errors.pop()

    landed = shop.merge(shop.set_up().plan())
    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        dying.setattr(Sync, "apply", lambda *_: exit())
        shop.apply(landed)
    shop.drift()
    errors = [error("One read went wrong.")]
    monkeypatch.setattr(Sync, "find", find)

    assert shop.apply(landed).status == status
    assert "data.colour" in shop.apply(landed).cause.detail
    assert shop.api.syncs == []


@pytest.mark.parametrize("edit", ["none", "deleted", "reworded"])
def test_a_change_that_was_taken_out_of_the_file_was_not_shown(shop, edit):
    shop.set_up().drift()
    draft = shop.plan()
    edited = draft.plan.model_copy(deep=True)
    if edit == "deleted":
        edited.changes = edited.asked_changes
    elif edit == "reworded":
        edited.unasked_changes[0].fields[0].before = "light blue"
    assert (plan_file(edited) == plan_file(draft.plan)) == (edit == "none")

    landed = shop.merge(draft, draft.commit_with(edited))

    assert ("data.colour" in (shop.check(landed) or "")) == (edit != "none")
    assert shop.apply(landed).status == ("ok" if edit == "none" else "refused")


@pytest.mark.parametrize("has_drift", [False, True])
def test_a_public_repository_is_compared_and_shown_nothing(shop, has_drift):
    shop.set_up().is_private = False
    if has_drift:
        shop.drift()
    draft = shop.plan()
    assert shop.api.requests == []

    objection, receipt = shop.check(landed := shop.merge(draft)), shop.apply(landed)

    assert (bool(objection), receipt.status) == (has_drift, "refused" if has_drift else "ok")
    comment = receipt_comment(receipt, draft.plan, 1, None, "", shows_live_data=False)
    assert "colour" not in f"{plan_file(draft.plan)} {objection} {comment}"


def test_the_revert_of_a_plan_is_not_held_up(shop):
    first = shop.merge(shop.set_up().plan()).derived
    draft = shop.plan(*reverting_actions(first, shop.main.tree.snapshot.commit), name="revert-resize")
    shop.drift()

    receipt = shop.apply(shop.merge(draft))

    assert (receipt.status, len(shop.api.syncs)) == ("ok", 1)
    assert "A revert is not held up" in receipt.checks[0].detail


@pytest.mark.parametrize("instead", ["another commit", "a longer range", "a rollback"])
def test_a_plan_that_only_has_the_name_of_a_revert_is_none(shop, instead):
    start = shop.set_up().main.tree.snapshot.commit
    shop.merge(shop.plan())
    shop.merge(shop.plan(RESIZE | {"key": "data.colour", "value": "green"}, name="repaint"))
    revert = {"op": "git.revert", "commit": shop.main.tree.snapshot.commit, "paths": [SETTINGS]}
    rollback = {"op": "helm.rollback", "release": "db", "namespace": "shop"}
    action = {"another commit": revert, "a longer range": revert | {"since": start}, "a rollback": rollback}[instead]
    shop.is_private = False  # Then a rollback is planned with no release to read.

    landed = shop.merge(shop.plan(action, name="revert-resize"))

    assert not is_own_revert(landed.derived, landed.comparison)


@pytest.mark.parametrize(
    ("begins", "manual_sync", "status"),
    [("before planning", True, "ok"), ("before planning", False, "pending"), ("after planning", True, "pending")],
)
def test_a_restore_keeps_to_sync_windows_as_a_sync_does(shop, monkeypatch, begins, manual_sync, status):
    window = {"kind": "deny", "schedule": "* * * * *", "duration": "1h", "applications": ["*"]}
    frozen, restored = project(syncWindows=[window | {"manualSync": manual_sync}]), []
    monkeypatch.setattr(Restore, "apply", lambda *_: restored.append(True) or "Restored.")
    shop.set_up().drift()
    shop.api.add(frozen if begins == "before planning" else project())
    draft = shop.plan(Restore(app="web", objects=["ConfigMap/settings"]))
    shop.api.add(frozen)

    assert ("A sync window blocks web" in " ".join(draft.plan.warnings)) == (begins == "before planning")
    assert ("passes a freeze" in " ".join(draft.plan.risk.reasons)) == (status == "ok")
    assert (shop.apply(shop.merge(draft)).status, bool(restored)) == (status, status == "ok")
