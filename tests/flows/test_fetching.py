"""Who can make the server read which source, and with which login."""

import json
from contextlib import suppress

import pytest

from mergeops.apps.render.remote_files import RemoteFiles
from mergeops.flows.fetching import RepoAccess
from mergeops.flows.sources import RepoSources
from mergeops.github.repository import GitHubRepo
from mergeops.remote.errors import FetchError, NotFetchedError
from mergeops.remote.fetcher import Fetcher
from mergeops.remote.sources import RemoteSource
from mergeops.remote.trust import Trust
from tests.fakes.anthropic import call, say
from tests.fakes.charts import FakeChartHost
from tests.fakes.git_host import GitHost
from tests.fakes.internet import PRIVATE
from tests.harness import stored_bytes
from tests.samples import application, chart, dump, manifest

PASSWORD = "correct-horse-battery"


def publishing(host):
    for version, name in (("1.0.0", "first-edition"), ("2.0.0", "second-edition")):
        host.publish(version, chart("db", dump(manifest("ConfigMap", name)), version=version), "db")
    return host


@pytest.fixture
def known(internet):
    with internet.place(FakeChartHost(), "known") as host:
        yield publishing(host)


@pytest.fixture
def unknown(internet):
    with internet.place(FakeChartHost(), "unknown") as host:
        yield publishing(host)


def app(host, version="1.0.0"):
    return {"apps/db.yaml": application("db", repoURL=host.url, chart="db", targetRevision=version)}


def add_repo(github, files, name="acme/infra", *, private=True):
    repo = github.add_repo(name, files, private=private)
    repo.roles["maintainer"] = "write"
    return repo


def reviewed(bot, repo, author, files, **details):
    pull = repo.open_pull(author, "Change", files, **details)
    bot.deliver(pull.opened)
    return pull


class TestPullRequests:
    def test_anyones_bump_of_a_known_chart_is_rendered_even_after_a_redirect(self, github, bot, known, unknown):
        known.redirects["/db-2.0.0.tgz"] = f"{unknown.url}/db-2.0.0.tgz"
        pull = reviewed(bot, add_repo(github, app(known)), "renovate[bot]", app(known, "2.0.0"), fork=True)
        assert "second-edition" in pull.replies[0] and unknown.requests == ["/db-2.0.0.tgz"]

    def test_a_new_source_waits_for_a_writer_at_each_push(self, github, bot, known, unknown, monkeypatch):
        monkeypatch.setenv("MERGEOPS_MIN_PERMISSION", "read")
        repo = add_repo(github, app(known) | {".github/mergeops.yaml": "access: {min_permission: read}"})
        repo.roles["visitor"] = "read"
        pull = reviewed(bot, repo, "visitor", app(unknown, "2.0.0"), fork=True)
        bot.deliver(pull.comment("visitor", "/mergeops review"))
        assert "Someone with write permission can have it read" in pull.replies[0] and unknown.requests == []
        assert repo.check_runs[-1]["conclusion"] == "failure"

        bot.deliver(pull.comment("maintainer", "/mergeops review"))
        assert "second-edition" in pull.replies[0]
        unknown.requests.clear()
        bot.deliver(pull.push(app(unknown), user="visitor"))
        assert unknown.requests == []

    def test_a_push_that_overtakes_the_comment_is_not_vouched_for(self, github, bot, known, unknown):
        repo = add_repo(github, app(known))
        pull = reviewed(bot, repo, "visitor", app(known, "2.0.0"), fork=True)
        comment, push = pull.comment("maintainer", "/mergeops review"), pull.push(app(unknown), user="visitor")
        bot.deliver(comment)
        bot.deliver(push)
        assert unknown.requests == []

    def test_a_writers_new_source_is_read(self, github, bot, known, unknown):
        pull = reviewed(bot, add_repo(github, app(known)), "maintainer", app(unknown, "2.0.0"))
        assert "second-edition" in pull.replies[0]

    def test_another_base_branch_gives_no_trust(self, github, bot, known, unknown):
        repo = add_repo(github, app(known))
        side = repo.open_pull("maintainer", "Side", app(unknown))
        reviewed(bot, repo, "visitor", app(unknown, "2.0.0"), fork=True, base=side.branch)
        assert unknown.requests == []

    def test_a_source_that_only_a_template_of_the_default_branch_names(self, github, bot, known):
        templated = application("db", repoURL="https://AT", chart="db", targetRevision="VERSION")
        root = chart("root", templated.replace("AT", "{{ .Values.at }}").replace("VERSION", "{{ .Values.version }}"))
        old, new = ({"root/values.yaml": dump({"at": known.host, "version": each})} for each in ("1.0.0", "2.0.0"))
        repo = add_repo(github, root | old | {"root.yaml": application("root", path="root")})
        assert "second-edition" in reviewed(bot, repo, "renovate[bot]", new).replies[0]
        behind = repo.open_pull("renovate[bot]", "Bump", new)
        repo.push({"README.md": "Newer"})
        bot.deliver(behind.opened)
        assert "second-edition" in behind.replies[0]


@pytest.mark.parametrize("is_pinned", [False, True])
class TestWhatAForkPushed:
    """A host such as GitHub serves it under the original's name. It gives trust only if the default branch pins it."""

    def test_a_commit(self, internet, unknown, snapshot_of, tmp_path, is_pinned):
        with internet.place(GitHost(tmp_path / "remotes"), "git") as host:
            commit = host.add("base", app(unknown)).head
            main = snapshot_of({"kustomization.yaml": f"- {host.url}/base?ref={commit if is_pinned else 'v1'}"})
            fetcher = Fetcher(tmp_path / "cache", Trust(main))
            fetcher.repository(f"{host.url}/base", commit)
        assert is_permitted(fetcher, unknown) == is_pinned

    def test_a_file(self, internet, unknown, snapshot_of, tmp_path, is_pinned):
        with internet.place(GitHost(tmp_path / "remotes"), "git") as host:
            path = "/acme/base/refs/pull/7/head/a.yaml"
            (host.files[path],) = app(unknown).values()
            main = snapshot_of({"kustomization.yaml": f"- {host.url}{path if is_pinned else '/acme/base/v1/a.yaml'}"})
            fetcher = Fetcher(tmp_path / "cache", Trust(main))
            RemoteFiles(fetcher).file(host.url + path)
        assert is_permitted(fetcher, unknown) == is_pinned


def is_permitted(fetcher, chart_host):
    with suppress(NotFetchedError):
        fetcher.require_permitted(RemoteSource.of(chart_host.url, "db"))
    return not fetcher.untrusted


def test_what_a_trusted_source_names_is_trusted(internet, unknown, snapshot_of, tmp_path):
    with internet.place(GitHost(tmp_path / "remotes"), "git") as host:
        host.add("base", app(unknown))
        fetcher = Fetcher(tmp_path / "cache", Trust(snapshot_of({"kustomization.yaml": f"- {host.url}/base"})))
        with pytest.raises(NotFetchedError, match="the default branch does not name"):
            fetcher.require_permitted(RemoteSource.of(unknown.url, "db"))
        fetcher.repository(f"{host.url}/base", "main")
        fetcher.require_permitted(RemoteSource.of(unknown.url, "db"))


class TestTheModel:
    def test_its_tools_read_only_what_people_have_named(self, github, bot, model, known, unknown):
        issue = add_repo(github, app(known)).open_issue("maintainer", "Charts", f"Look at {unknown.url}")
        known.publish("1.0.0", name="sibling")
        looks = [call("get_chart", chart=name, repository=at.url) for name, at in (("sibling", known), ("db", unknown))]
        model.script(call("handoff", to="helm-operator", request="Look."), *looks, say("Done."))
        bot.ask(issue, "which charts are there?")
        assert "/sibling-1.0.0.tgz" in known.requests and unknown.requests == []

        model.script(call("handoff", to="helm-operator", request="Look."), looks[1], say("Done."))
        bot.ask(issue.repo.open_issue("maintainer", "More"), f"what is db in {unknown.url}?")
        assert "/db-2.0.0.tgz" in unknown.requests

    def test_a_proposal_that_it_replaced_does_not_count_against_the_next(self, github, bot, model, known, unknown):
        repo = add_repo(github, app(known))
        writes = (
            {"op": "file.write", "path": "apps/db.yaml", "content": app(host, "2.0.0")["apps/db.yaml"]}
            for host in (unknown, known)
        )
        model.script(*(call("propose", actions=[each]) for each in writes), say("Done."))
        bot.ask(repo.open_issue("maintainer", "Upgrade"), "upgrade the database")
        assert "second-edition" in repo.pulls[0].body
        assert unknown.requests == []

    def test_its_plan_reads_only_what_people_have_named(self, github, bot, model, known, unknown):
        repo = add_repo(github, app(known))
        write = {"op": "file.write", "path": "apps/db.yaml", "content": app(unknown, "2.0.0")["apps/db.yaml"]}
        model.script(call("propose", actions=[write]), say("Done."))
        assert "ask again with the address" in bot.ask(repo.open_issue("maintainer", "Move"), "move the database")
        assert (repo.pulls, unknown.requests) == ([], [])

        model.script(call("propose", actions=[write]), say("Done."))
        bot.ask(repo.open_issue("maintainer", "Move"), f"move the database to {unknown.url}")
        (pull,) = repo.pulls
        assert "second-edition" in pull.body
        assert [each["conclusion"] for each in repo.check_runs if each["name"] == "mergeops/plan"] == ["success"]

        unknown.publish("2.0.0", chart("db", dump(manifest("ConfigMap", "replaced")), version="2.0.0"), "db")
        repo.roles["second"] = "admin"
        bot.deliver(pull.merge("second"))
        assert "no longer what was planned" in pull.replies[-1]


def test_an_outage_does_not_refuse_a_merged_plan(known, checkout, cli, tmp_path):
    checkout.commit(app(known))
    write = {"op": "file.write", "path": "apps/db.yaml", "content": app(known, "2.0.0")["apps/db.yaml"]}
    (actions := tmp_path / "actions.yaml").write_text(dump([write]))
    plan = cli("plan", "Upgrade", "--actions", actions, "--repo", checkout.path, "--json").json
    checkout.git("merge", "--ff-only", plan["branch"])
    known.is_down = True
    done = cli("apply", plan["id"], "--repo", checkout.path)
    assert done.code == 3 and f"{known.host} answered 503" in done.err


class TestPrivateSources:
    @pytest.fixture
    def locked(self, known, monkeypatch):
        known.login = f"robot:{PASSWORD}"
        login = {"host": known.host, "username": "robot", "password": {"variable": "CHARTS_PASSWORD"}}
        monkeypatch.setenv("CHARTS_PASSWORD", PASSWORD)
        monkeypatch.setenv("MERGEOPS_CREDENTIALS", json.dumps([login | {"repos": ["acme/infra", "acme/open"]}]))
        monkeypatch.setenv("MERGEOPS_REPOS", "acme/infra,acme/open,acme/other")
        return known

    def test_a_login_serves_only_the_private_repositories_that_it_is_bound_to(self, github, bot, locked):
        for name, private, is_shown in (("infra", True, True), ("open", False, False), ("other", True, False)):
            locked.authorizations.clear()
            repo = add_repo(github, app(locked), f"acme/{name}", private=private)
            (summary,) = reviewed(bot, repo, "maintainer", app(locked, "2.0.0")).replies
            assert ("second-edition" in summary, any(locked.authorizations)) == (is_shown, is_shown)
        assert PASSWORD.encode() not in stored_bytes()

    def test_a_private_host_is_not_read_for_a_public_repository(self, github, bot, internet, monkeypatch):
        with internet.place(FakeChartHost(), "inside", PRIVATE) as inside:
            monkeypatch.setenv("MERGEOPS_PRIVATE_HOSTS", publishing(inside).host)
            monkeypatch.setenv("MERGEOPS_REPOS", "acme/infra,acme/open")
            for name, private in (("infra", True), ("open", False)):
                repo = add_repo(github, app(inside), f"acme/{name}", private=private)
                (summary,) = reviewed(bot, repo, "maintainer", app(inside, "2.0.0")).replies
                assert ("second-edition" in summary) == private

    @pytest.mark.parametrize(
        ("private", "links", "person", "is_insider", "is_read"),
        [
            (True, ["acme/modules"], None, True, True),
            (True, ["acme/modules"], "maintainer", False, True),
            (True, ["acme/modules"], "visitor", False, False),
            (True, [], "maintainer", True, False),
            (False, ["acme/modules"], "maintainer", True, False),
        ],
    )
    def test_the_apps_token(self, github, bot, internet, monkeypatch, private, links, person, is_insider, is_read):
        monkeypatch.setenv("MERGEOPS_LINKS", json.dumps({"acme/infra": links}))
        modules, address = add_repo(github, {"a": "a"}, "acme/modules"), f"{github.url}/acme/modules.git"
        add_repo(github, {"main.tf": f'source = "git::{address}"'}, private=private)
        repo = GitHubRepo((services := bot.services).github, "acme/infra")
        main = RepoSources(services, repo).default_branch()
        fetcher = RepoAccess(services, repo, main, person, is_insider).fetcher(Trust.in_everything())
        assert fetcher.repository(repo.details.clone_url, "main").commit == main.commit
        if is_read:
            assert fetcher.repository(address, "main").commit == modules.tip("main")
        else:
            with pytest.raises(FetchError, match="it may need a login"):
                fetcher.repository(address, "main")
