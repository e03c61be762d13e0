import pytest

from mergeops.core.settings import load_settings
from mergeops.flows.doctor.github_app import check_app, check_deliveries, check_installations, check_webhook
from mergeops.flows.doctor.repository import check_repository
from mergeops.github.app import GitHubApp
from tests.fakes.github import app
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response
from tests.flows.doctor.findings import assert_problems

PLAN = "mergeops/plan"
PULLS = {"type": "pull_request"}
REVIEW_SWITCHES = (
    "dismiss_stale_reviews_on_push",
    "require_code_owner_review",
    "require_last_push_approval",
    "required_review_thread_resolution",
)


def requiring(**check):
    parameters = {"required_status_checks": [check], "strict_required_status_checks_policy": False}
    return {"type": "required_status_checks", "parameters": parameters}


@pytest.fixture
def client(github):
    return GitHubApp(load_settings())


@pytest.fixture
def repo(github):
    repo = github.add_repo("acme/infra", {"README.md": "Hello\n"})
    repo.rules = [PULLS, requiring(context=PLAN, integration_id=app.ID)]
    return repo


def examined(client, name="acme/infra"):
    return list(check_repository(client, load_settings(), name, 60))


def test_missing_and_surplus_rights_of_the_app_are_named_with_its_page(client, monkeypatch):
    monkeypatch.setitem(app.PROFILE, "permissions", app.PERMISSIONS | {"checks": "read", "workflows": "write"})
    monkeypatch.setitem(app.PROFILE, "events", [*app.EVENTS[:-1], "fork"])

    assert_problems(
        check_app(client),
        ("failed", "Missing: checks (write).", "/organizations/acme/settings/apps/mergeops-test/permissions"),
        ("warning", "uses: workflows (write)."),
        ("failed", "Missing: push."),
        ("warning", "uses: fork."),
    )


def test_a_key_of_another_app_is_a_failure(github, monkeypatch):
    monkeypatch.setenv("MERGEOPS_GITHUB_APP_ID", "7")

    assert_problems(check_app(GitHubApp(load_settings())), ("failed", "401", "belong together"))


def test_an_address_that_is_not_the_api_is_a_failure(github, monkeypatch):
    with FakeMonitoring(Response(200, b"<html>Sign in</html>")) as website:
        for address in (website.url, website.url.removeprefix("http://")):
            monkeypatch.setenv("MERGEOPS_GITHUB_API_URL", address)

            assert_problems(check_app(GitHubApp(load_settings())), ("failed", address, "/api/v3"))


def test_each_installation_is_held_against_what_is_needed(client, github):
    assert_problems(check_installations(client, load_settings()), ("failed", "nowhere", "/installations/new"))

    github.add_repo("acme/infra"), github.add_repo("other/site")
    github.registration.installation = {
        "permissions": app.PERMISSIONS | {"contents": "read", "administration": "write"},
        "events": app.EVENTS[1:],
        "suspended_at": "2026-01-02T03:04:05Z",
        "repository_selection": "all",
    }

    assert_problems(
        check_installations(client, load_settings()),
        ("failed", "on acme", "suspended since 2026-01-02"),
        ("failed", "Not granted: contents (write), the event issue_comment.", "must accept"),
        ("warning", "administration (write)"),
        ("warning", "all of the account's repositories"),
        ("warning", "on other", "allow-list"),
    )


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"secret": ""}, ("failed", "does not sign")),
        ({"content_type": "form"}, ("failed", "not JSON")),
        ({"insecure_ssl": 1}, ("warning", "TLS")),
        ({"url": "http://ops.example.com/webhooks/github"}, ("warning", "TLS")),
        ({"url": "https://ops.example.com/"}, ("warning", "does not end in /webhooks/github")),
        (None, ("failed", "switched off")),
    ],
)
def test_the_webhooks_config(client, github, change, expected):
    github.registration.webhook = change and github.registration.webhook | change

    assert_problems(check_webhook(client, load_settings()), expected)


def test_the_webhooks_address_is_shown_without_its_credentials(client, github, monkeypatch):
    github.registration.webhook["url"] = "https://gate:open@ops.example.com/webhooks/github?t=sesame"
    monkeypatch.delenv("MERGEOPS_GITHUB_WEBHOOK_SECRET")

    missing, hook = check_webhook(client, load_settings())

    assert (missing.status, hook.detail) == ("failed", "Signed JSON goes to https://ops.example.com/webhooks/github")


def test_deliveries_are_judged_by_the_latest_and_by_what_never_arrived(client, github):
    assert_problems(check_deliveries(client), ("unknown", "sent nothing"))

    first, second = github.ping(), github.ping()
    github.hook.deliver(first)
    assert_problems(check_deliveries(client), ("failed", "failed to connect", "Start `mergeops serve`"))

    with FakeMonitoring(Response(401)) as server:
        github.hook.server_url = lambda: server.url
        github.hook.deliver(second)
        assert_problems(check_deliveries(client), ("failed", second.id, "MERGEOPS_GITHUB_WEBHOOK_SECRET"))

        server.answer = Response(202)
        github.hook.deliver(second, redelivery=True)
        assert_problems(check_deliveries(client), ("warning", "have not: 1."))

        github.hook.deliver(first, redelivery=True)
        assert_problems(check_deliveries(client))


@pytest.mark.parametrize(
    ("classic", "rules", "expected"),
    [
        (None, [PULLS, requiring(context=PLAN, integration_id=app.ID)], []),
        (None, [], [("failed", "does not require mergeops/plan"), ("failed", "direct pushes")]),
        (None, None, [("failed", "does not require mergeops/plan"), ("failed", "direct pushes")]),
        (None, [requiring(context=PLAN)], [("warning", "any source"), ("failed", "direct pushes")]),
        ({PLAN: app.ID}, None, [("unknown", "classic protection", "/settings/branches")]),
        ({PLAN: -1}, [PULLS], [("warning", "any source")]),
        ({PLAN: 15368}, [PULLS, requiring(context=PLAN, integration_id=app.ID)], [("failed", "another App")]),
        ({"ci": None}, [PULLS, requiring(context="mergeops/review")], [("failed", "does not require")]),
    ],
)
def test_branch_protection(client, repo, classic, rules, expected):
    repo.classic_checks, repo.rules = classic, rules

    assert_problems(examined(client), *expected)


def test_rules_that_cannot_be_read_are_unknown_and_the_clone_is_still_checked(client, github, repo):
    github.fail("GET", "/rules/", status=403, times=2)

    results = examined(client)

    assert_problems(results, ("unknown", "branch protection", "403"), ("unknown", "rulesets", "403"))
    assert results[2].detail == f"main is at {repo.git.head[:7]}."


def test_a_repository_that_cannot_be_reached(client, github, repo):
    assert_problems(examined(client, "acme/typo"), ("failed", "not installed", "/installations/new"))

    github.fail("GET", "/info/refs", status=403)
    assert_problems(examined(client), ("failed", "clone", "403", "not checked"))


def test_a_linked_repository_is_only_cloned(client, github):
    github.add_repo("acme/modules", {".github/mergeops.yaml": "nonsense"})

    assert [(each.name, each.status) for each in examined(client, "acme/modules")] == [("acme/modules: clone", "ok")]


def test_a_broken_config_and_a_broken_playbook_are_both_named(client, repo):
    repo.push({".github/mergeops.yaml": "review:\n  fail_onn: high\n", "playbooks/dns.md": "Just steps.\n"})

    assert_problems(examined(client), ("failed", "mergeops.yaml:2", "unknown key"), ("failed", "playbooks/dns.md"))


def test_a_config_that_reaches_beyond_its_binding(client, repo, monkeypatch):
    monkeypatch.setenv("MERGEOPS_CLUSTERS", '{"eu": {"reader": {}}, "us": {"reader": {}}}')
    monkeypatch.setenv("MERGEOPS_BINDINGS", '{"acme/infra": {"clusters": ["eu"], "namespaces": ["shop-*"]}}')
    config = "environments: {prod: {cluster: us}, dev: {cluster: eu}}\nobserve: [{namespace: shop-1}, {namespace: hr}]"
    repo.push({".github/mergeops.yaml": config})

    assert_problems(examined(client), ("failed", "not bound to: us."), ("failed", "may not read: hr."))


def test_what_an_older_installation_lacks_costs_only_its_feature(client, github, repo):
    github.registration.installation = {
        "permissions": {name: level for name, level in app.PERMISSIONS.items() if name != "statuses"},
        "events": [*(each for each in app.EVENTS if each != "pull_request_review_comment"), "check_run"],
    }

    assert_problems(
        check_installations(client, load_settings()),
        ("warning", "Without statuses (write)", "source of a required check"),
        ("warning", "Without pull_request_review_comment", "no answer"),
    )


def pattern(kind, operator, text, **more):
    return {"type": f"{kind}_pattern", "parameters": {"operator": operator, "pattern": text, **more}}


def test_rulesets_that_would_block_a_plan(client, repo):
    conventional = pattern("commit_message", "regex", "^(feat|fix): ")
    methods = dict.fromkeys(REVIEW_SWITCHES, False) | {"required_approving_review_count": 1}
    rebase = PULLS | {"parameters": methods | {"allowed_merge_methods": ["rebase"]}}
    repo.rules += [{"type": "required_signatures"}, {"type": "deletion"}, conventional, rebase]
    repo.rules_elsewhere = [
        {"type": "required_signatures"},
        {"type": "creation", "ruleset_id": 1},
        {"type": "update", "ruleset_id": 2},
        {"type": "non_fast_forward"},
        pattern("branch_name", "starts_with", "feature/"),
        pattern("branch_name", "contains", "wip", negate=True),
        pattern("commit_author_email", "ends_with", "@acme.com"),
        {"type": "file_path_restriction", "parameters": {"restricted_file_paths": [".mergeops/**/*"]}},
    ]
    repo.bypassed_rulesets = {2}

    assert_problems(
        examined(client),
        ("failed", "creation", "Exclude `mergeops/*`"),
        ("warning", "non_fast_forward", "replan"),
        ("failed", "branch_name_pattern refuses `mergeops/"),
        ("failed", "users.noreply.github.com"),
        ("failed", ".mergeops/plans/"),
        ("warning", "On main", "commit_message_pattern"),
        ("failed", "cannot sign"),
    )
