"""Plans changes as the release does, each on its own branch, and exports them with the commits that they sit on."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml
from mergeops.core.redaction import Redactor
from mergeops.flows.scopes import local_scope, server_scope
from repositories import export_history, shop, with_source_override
from tests.plans.rollouts.progressive import GATE, paused, weight

from mergeops.core.settings import Settings
from mergeops.flows.planning import catalog_at
from mergeops.plans.build import build_plan
from mergeops.plans.ops import ACTION
from mergeops.repo.commits import create_branch
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from tests.fakes.alertmanager import FakeAlertmanager
from tests.fakes.git import GitRepo
from tests.fakes.kubernetes import FakeKubernetes, node
from tests.samples import deployment, example

PLANNED_AT = datetime(2026, 1, 1, tzinfo=UTC)
LIFETIME = timedelta(hours=72)
BINDING = {"clusters": ["*"], "namespaces": ["*"], "cluster_kinds": ["*"], "argocd_projects": ["*"]}


def write_ordinary(folder, scratch):
    """Writes the plans whose rendering no fix should change."""
    git = GitRepo(scratch / "checkout")
    git.commit(shop(), "Describe the shop", date=PLANNED_AT)
    git.commit(example("charts/checkout/values-staging.yaml", "2.15.0", "2.16.0"), "Try 2.16.0", date=PLANNED_AT)
    requests = yaml.safe_load(Path(__file__).with_name("plans.yaml").read_text())
    objects = live_objects()

    with FakeKubernetes(paging_required=False) as staging, FakeAlertmanager() as alertmanager:
        staging.add(*objects)
        scope = scope_of_server(staging.cluster(scratch).model_dump(exclude_unset=True), alertmanager, scratch)
        for plan_id, actions in requests.items():
            add_plan(git, plan_id, actions, scope)

    add_plan(git, "made-locally", requests["scale-argocd"], local_scope(None)[0])
    add_plan(git, "made-with-no-clusters", requests["scale-argocd"], scope_with_no_clusters())
    export_history(git, folder / "history.fast-import")
    (folder / "cluster.json").write_text(json.dumps(objects, indent=2) + "\n")


def write_outdated(folder, scratch):
    """Writes plans that rest on a rendering which the release gets wrong."""
    git = GitRepo(scratch / "checkout")
    git.commit(with_source_override(), "Describe the API", date=PLANNED_AT)
    actions = [{"op": "image.set", "app": "api", "image": "1.2"}]
    with FakeAlertmanager() as alertmanager:
        out_of_reach = {"reader": {"kubeconfig": scratch / "absent"}}
        add_plan(git, "made-by-the-server", actions, scope_of_server(out_of_reach, alertmanager, scratch))
    add_plan(git, "made-locally", actions, local_scope(None)[0])
    add_plan(git, "made-with-no-clusters", actions, scope_with_no_clusters())
    export_history(git, folder / "history.fast-import")


def add_plan(git, plan_id, actions, scope):
    base = Snapshot.local(git.path, Redactor())
    catalog = catalog_at(Settings(), base, load_config(base))
    actions = [each | {"commit": git.head} if each["op"] == "git.revert" else each for each in actions]
    typed = [ACTION.validate_python(each) for each in actions]
    draft = build_plan(plan_id, "Please make this change", typed, catalog, scope, PLANNED_AT, LIFETIME)
    assert draft.commit, f"{plan_id} is denied: {draft.plan.risk.reasons}"
    create_branch(draft.commit, draft.branch)


def scope_of_server(staging, alertmanager, scratch):
    """Staging can be read, and production is out of reach."""
    monitoring = {
        "alertmanager": {"url": alertmanager.url},
        "alertmanager_applier": {"url": alertmanager.url},
        "prometheus": {"url": alertmanager.url},
    }
    settings = Settings(
        clusters={"staging": staging | monitoring, "production": {"reader": {"kubeconfig": scratch / "absent"}}},
        bindings={"acme/infra": BINDING},
        plugins={"cdn": {"directory": scratch}},
    )
    return server_scope(settings, "acme/infra", is_private=True)[0]


def scope_with_no_clusters():
    return server_scope(Settings(), "acme/infra", is_private=True)[0]


def live_objects():
    worker = yaml.safe_load(deployment("worker", "worker:1.0", replicas=2))
    worker["metadata"] |= {"namespace": "shop-staging", "uid": "uid-of-worker"}
    rollout = paused(weight(20), GATE)
    rollout["metadata"] |= {"name": "storefront", "namespace": "shop-staging"}
    first_node = node("node-1")
    first_node["metadata"]["uid"] = "uid-of-node-1"
    return [worker, rollout, first_node]
