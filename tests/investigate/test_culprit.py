"""A failing field is traced to its line and commit, and the fix that is offered really plans."""

from datetime import UTC, datetime, timedelta

import pytest
import yaml

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.fields import Selector
from mergeops.apps.target_history import TargetHistory
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.settings import load_settings
from mergeops.flows.planning import draft_plan, local_scope
from mergeops.investigate.cause import Suspect
from mergeops.investigate.culprit import Timing, trace
from mergeops.investigate.fix import fix_in_git
from mergeops.plans.commands import action_for, parse_change
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor

NOW = datetime.now(UTC).replace(microsecond=0)
WEB, SETTINGS = "staging/web/deployment.yaml", "staging/web/settings.yaml"
CONTAINER = ("spec", "template", "spec", "containers", Selector("name", "app"))
LIMIT = (*CONTAINER, "resources", "limits", "memory")
CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: shop}\ndata:\n  A: a\n"


def web(memory="1Gi", replicas=1, **container):
    spec = {"containers": [{"name": "app", "image": "web:1", "resources": {"limits": {"memory": memory}}, **container}]}
    body = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web", "namespace": "shop"}}
    return yaml.safe_dump(body | {"spec": {"replicas": replicas, "template": {"spec": spec}}})


def limit(value, better=None):
    return Suspect("Deployment", "web", LIMIT, value, better)


class History:
    def __init__(self, checkout):
        self.checkout = checkout
        self.commit({WEB: web(), SETTINGS: CONFIG_MAP + "  URL: db\n"}, "Add web", days=30)

    def commit(self, files, message="Change", **ago):
        return self.checkout.commit(files, message, date=NOW - timedelta(**ago))

    def explain(self, *suspects, onset=NOW, deploys=()):
        snapshot = Snapshot.local(self.checkout.path, Redactor())
        self.catalog = Catalog(Tree(snapshot), load_config(snapshot))
        target = find_target(self.catalog, "web", "staging")
        traced = trace(TargetHistory(self.catalog, target), suspects, Timing(onset, deploys), Redactor())
        return traced and traced.culprit, fix_in_git(self.catalog, target, suspects, traced)

    def planned(self, fix):
        """What the suggested comment changes, field by field."""
        scope, _ = local_scope(None)
        action = action_for(parse_change(fix.request), self.catalog, scope)
        assert action == fix.action
        plan = draft_plan(load_settings(), "fix", fix.request, [action], self.catalog, scope).plan
        assert not plan.risk.denied
        return [(field.before, field.after) for each in plan.changes for field in each.fields] or [
            each.change for each in plan.changes
        ]


@pytest.fixture
def history(checkout):
    return History(checkout)


def test_the_commit_that_changed_the_field_is_the_cause_and_not_the_latest(history):
    bad = history.commit({WEB: web("0.5Gi")}, "Save memory (#12)", minutes=30)
    history.commit({WEB: web("0.5Gi", replicas=2)}, minutes=10)
    culprit, fix = history.explain(limit("512Mi"))
    assert (culprit.link, culprit.commit, culprit.pull_request) == ("caused_by", bad, 12)
    assert web("0.5Gi").splitlines()[culprit.line - 1].strip() == "memory: 0.5Gi"
    assert history.planned(fix) == [("0.5Gi", "1Gi")]


def test_a_removed_key_is_shown_in_the_commit_before(history):
    before = history.checkout.head
    history.commit({SETTINGS: CONFIG_MAP}, minutes=5)
    culprit, fix = history.explain(Suspect("ConfigMap", "settings", ("data", "URL")))
    assert (culprit.link, culprit.path, culprit.line, culprit.line_commit) == ("caused_by", SETTINGS, 6, before)
    assert history.planned(fix) == [(None, "db")]


def test_a_deleted_file_is_brought_back(history):
    history.commit({SETTINGS: None}, minutes=5)
    culprit, fix = history.explain(Suspect("ConfigMap", "settings", ()))
    assert (culprit.link, culprit.path) == ("caused_by", SETTINGS)
    assert history.planned(fix) == ["added"]


def test_a_revert_that_would_conflict_gives_way_to_setting_the_old_value(history):
    history.commit({WEB: web("8Mi", replicas=2)}, minutes=30)
    history.commit({WEB: web("8Mi", replicas=3)}, minutes=10)
    _, fix = history.explain(limit("8Mi", better="16Mi"))
    assert (fix.action.op, history.planned(fix)) == ("value.set", [("8Mi", "1Gi")])


@pytest.mark.parametrize(
    ("ago", "live", "onset", "link", "caveat"),
    [
        ({"minutes": 5}, "4Mi", NOW, "changed_shortly_before", "not what is live"),
        ({"minutes": 5}, "8Mi", NOW - timedelta(hours=1), "last_changed_by", "began before"),
        ({"days": 9}, "8Mi", NOW, "last_changed_by", "within a day"),
    ],
)
def test_without_the_whole_link_it_is_no_cause_and_is_not_reverted(history, ago, live, onset, link, caveat):
    history.commit({WEB: web("8Mi")}, **ago)
    culprit, fix = history.explain(limit(live), onset=onset)
    assert (culprit.link, fix) == (link, None)
    assert caveat in culprit.caveat


def test_an_old_commit_counts_from_the_sync_that_delivered_it(history):
    history.commit({WEB: web("8Mi")}, days=9)
    culprit, _ = history.explain(limit("8Mi"), deploys=[NOW - timedelta(days=20), NOW - timedelta(minutes=1)])
    assert culprit.link == "caused_by"


def test_a_change_to_another_field_only_came_shortly_before(history):
    history.commit({WEB: web(replicas=2)}, "Grow", minutes=20)
    history.commit({WEB: "# A comment\n" + web(replicas=2)}, minutes=10)
    culprit, fix = history.explain(limit("1Gi", better="2Gi"))
    assert (culprit.link, culprit.subject, culprit.field) == ("changed_shortly_before", "Grow", None)
    assert history.planned(fix) == [("1Gi", "2Gi")]


def test_a_new_workload_is_not_fixed_by_deleting_it(history):
    history.commit({WEB: None}, days=2)
    history.commit({WEB: web("8Mi")}, minutes=5)
    culprit, fix = history.explain(limit("8Mi"))
    assert (culprit.link, fix) == ("caused_by", None)


def test_a_secret_that_changed_is_never_shown(history):
    def with_password(value):
        return {WEB: web(env=[{"name": "DB_PASSWORD", "value": value}])}

    history.commit(with_password("first-Secret-1"), days=3)
    history.commit(with_password("second-Secret-2"), minutes=5)
    steps = (*CONTAINER, "env", Selector("name", "DB_PASSWORD"), "value")
    culprit, fix = history.explain(Suspect("Deployment", "web", steps, "second-Secret-2"))
    assert culprit.link == "caused_by"
    assert "-Secret-" not in f"{culprit.model_dump_json()} {fix}"


def test_revert_takes_back_a_whole_commit_or_one_apps_share(history):
    other = "production/api/deployment.yaml"
    commit = history.commit({WEB: web("8Mi"), other: web().replace("web", "api"), "README.md": "x\n"}, minutes=5)
    last = history.commit({"README.md": "y\n"}, minutes=1)
    history.explain()

    def paths(request):
        return action_for(parse_change(request), history.catalog, local_scope(None)[0]).paths

    assert paths(f"revert {commit[:7].upper()}") == ["README.md", other, WEB]
    assert paths(f"revert `{commit}` for web in staging.") == [WEB]
    for request, problem in ((f"revert {last} for web", "changed no file"), ("revert abcdef0", "not a commit")):
        with pytest.raises(InputError, match=problem):
            paths(request)
