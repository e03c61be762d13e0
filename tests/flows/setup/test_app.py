"""`mergeops setup` from end to end, with a browser that does what a person would."""

import errno
import json
import os
import stat
import sys
from html.parser import HTMLParser
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx2
import pytest

from mergeops.core.errors import InputError
from mergeops.core.settings import load_settings
from mergeops.flows.setup.choices import choose, webhook_address
from mergeops.github.app import GitHubApp
from mergeops.github.profile import apps_url
from tests.fakes.github import FakeGitHub, app
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response

HOOK = ("--webhook-url", "https://mergeops.example.com")


class Form(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.fields = {}
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.method, self.action = attributes["method"], attributes["action"]
        elif tag == "input":
            self.fields[attributes["name"]] = attributes["value"]

    def submit(self):
        """Gives the address to which GitHub sends the browser back."""
        return httpx2.request(self.method, self.action, data=self.fields).headers["Location"]


class Browser:
    def __init__(self):
        self.visits, self.meanwhile = [], lambda: None

    def open(self, url):
        self.visits.append(url)
        self.returned_to = Form(httpx2.get(url).text).submit()
        self.meanwhile()
        httpx2.get(self.returned_to).raise_for_status()

    @property
    def code(self):
        return dict(parse_qsl(urlsplit(self.returned_to).query))["code"]


@pytest.fixture
def github(tmp_path):
    """With no App in the environment."""
    with FakeGitHub(tmp_path / "github") as fake:
        yield fake


@pytest.fixture
def browser(monkeypatch):
    monkeypatch.setattr("webbrowser.open", (browser := Browser()).open)
    return browser


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "con fig"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "con fig" / "mergeops"


@pytest.fixture
def setup(cli, github, browser, folder):
    return lambda *arguments: cli("setup", "--github-api-url", github.url, *arguments)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_user_gets_an_app_that_doctor_finds_in_order(setup, cli, github, browser, folder, checkout, monkeypatch):
    checkout.commit({"tools/service.yaml": "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n"})
    checkout.git("remote", "add", "origin", "git@github.com:Acme/Infra.git")

    done = setup(*HOOK, "--org", "acme", "--repo", checkout.path)

    assert done.code == 0
    (manifest,) = github.registration.manifests
    assert (manifest["name"], manifest["public"]) == ("mergeops-acme", False)
    assert (manifest["default_permissions"], manifest["default_events"]) == (app.PERMISSIONS, app.EVENTS)
    assert manifest["hook_attributes"]["url"] == "https://mergeops.example.com/webhooks/github"
    assert {each.name: mode(each) for each in folder.iterdir()} == {"app.pem": 0o600, "settings.toml": 0o600}
    assert mode(folder) == 0o700
    for secret in (github.webhook_secret, github.private_key.splitlines()[1], browser.code):
        assert secret not in done.out + done.err
    assert f"export MERGEOPS_SETTINGS_FILE='{folder}/settings.toml'" in done.out
    assert f"on acme/infra: {app.PROFILE['html_url']}/installations/new" in done.out
    assert "DECIDE" in done.out
    assert checkout.git("status", "--porcelain") == ""

    monkeypatch.setenv("MERGEOPS_SETTINGS_FILE", str(folder / "settings.toml"))
    assert load_settings().github_webhook_secret.get_secret_value() == github.webhook_secret
    repo = github.add_repo("acme/infra", {"README.md": "Hello\n"})
    repo.rules = [{"type": "pull_request"}]
    repo.classic_checks = {"mergeops/plan": github.app_id}
    assert cli("doctor").code == 0


def test_only_whoever_has_the_state_sees_the_form_or_can_answer(setup, github, browser, folder):
    def meddle():
        origin = browser.visits[0].partition("/?")[0]
        paths = ("/", "/?state=é", "/created?code=theirs", "/created?code=theirs&state=guess", "/created?state=x")
        answers.extend(httpx2.get(origin + path) for path in paths)

    answers, browser.meanwhile = [], meddle

    assert setup(*HOOK).code == 0
    assert [each.status_code for each in answers] == [404, 404, 400, 400, 400]
    assert not any(browser.visits[0].partition("state=")[2] in each.text for each in answers)
    assert [path for method, path in github.requests if "conversions" in path] == [
        f"/app-manifests/{browser.code}/conversions"
    ]


def test_with_no_browser_the_page_travels_as_an_address_and_the_answer_is_pasted(
    setup, github, browser, folder, capsys, monkeypatch
):
    class Keyboard:
        def __iter__(self):
            (line,) = (each for each in capsys.readouterr().err.splitlines() if each.startswith("data:text/html,"))
            assert not set(line) & set(" #'")
            address = Form(unquote(line.partition(",")[2])).submit()
            yield from ("\n", "yes\n", address.replace("state=", "state=x"), f"  {address}\r\n")

    monkeypatch.setattr(sys, "stdin", Keyboard())

    done = setup(*HOOK, "--no-browser", "--name", 'Bob\'s <b>"App" & é #1', "--json")

    assert (done.code, done.json["app"]["owner"], browser.visits) == (0, "octocat", [])
    assert done.err.count("Try again") == 2
    assert github.registration.manifests[0]["name"] == 'Bob\'s <b>"App" & é #1'
    assert (folder / "app.pem").read_text() == github.private_key
    assert github.webhook_secret not in done.out


def test_an_outage_after_the_app_was_made_loses_nothing(setup, github, browser, folder, monkeypatch):
    github.fail("POST", "/conversions")
    broken = setup(*HOOK)
    assert (broken.code, list(folder.iterdir())) == (3, [])
    assert "--code" in broken.err
    assert browser.code not in broken.err

    assert setup(*HOOK, "--code", browser.code).code == 0
    monkeypatch.setenv("MERGEOPS_SETTINGS_FILE", str(folder / "settings.toml"))
    assert GitHubApp(load_settings()).slug == github.app_slug

    used = setup("--code", browser.code, "--dir", "elsewhere")
    assert used.code == 2
    assert "A code works once" in used.err


def test_no_error_repeats_the_code(setup):
    with FakeMonitoring(Response(200)) as gone:
        pass

    done = setup("--code", "c0ffee" * 5, "--github-api-url", gone.url)

    assert (done.code, "is unreachable" in done.err, "c0ffee" in done.err) == (3, True, False)


def test_a_setup_that_finishes_meanwhile_costs_neither_its_key(setup, github, browser, folder):
    browser.meanwhile = lambda: (folder / "app.pem").write_text("the other App's")

    done = setup(*HOOK, "--json")

    assert (folder / "app.pem").read_text() == "the other App's"
    (kept,) = folder.glob("*/app.pem")
    assert (str(kept), kept.read_text(), mode(kept.parent)) == (done.json["key_file"], github.private_key, 0o700)


def test_the_next_steps_name_what_would_defeat_the_new_app(setup, monkeypatch):
    monkeypatch.setenv("MERGEOPS_GITHUB_APP_ID", "1")

    steps = setup(*HOOK, "--allow", "acme/infra, octocat/home", "--json").json["next_steps"]

    assert "belongs to octocat, so it cannot be installed on acme/infra. Transfer" in steps[0]
    assert any("unset MERGEOPS_GITHUB_APP_ID " in each for each in steps)


def full_disk(folder, checkout, monkeypatch):
    def refuse(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", refuse)


def earlier_key(folder, checkout, monkeypatch):
    folder.mkdir(parents=True)
    (folder / "app.pem").symlink_to("nowhere")


def shared_folder(folder, checkout, monkeypatch):
    (folder / "theirs").mkdir(parents=True)
    folder.chmod(0o755)


def dotfiles(folder, checkout, monkeypatch):
    folder.parent.symlink_to(checkout.path)


def file_in_the_way(folder, checkout, monkeypatch):
    folder.parent.touch()


@pytest.mark.parametrize(
    ("obstacle", "reason"),
    [
        (full_disk, "No space left"),
        (earlier_key, "never overwritten"),
        (shared_folder, "chmod 700"),
        (dotfiles, "git work tree"),
        (file_in_the_way, "Not a directory"),
    ],
)
def test_no_app_is_made_if_its_key_could_not_be_kept(
    setup, github, browser, folder, checkout, monkeypatch, obstacle, reason
):
    obstacle(folder, checkout, monkeypatch)

    done = setup(*HOOK)

    assert (done.code, browser.visits, github.requests) == (2, [], [])
    assert reason in done.err


def test_a_folder_that_git_ignores_will_do(setup, checkout):
    checkout.commit({".gitignore": "private/\n"})

    assert setup(*HOOK, "--dir", checkout.path / "private").code == 0
    assert checkout.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ((), "Give --webhook-url"),
        (("--webhook-url", "ftp://example.com"), "takes a web address"),
        (("--webhook-url", "example.com:http"), "takes a web address"),
        ((*HOOK, "--org", "acme/../x"), "an organisation's login"),
        ((*HOOK, "--allow", "infra"), "OWNER/NAME"),
        ((*HOOK, "--allow", "other/infra", "--org", "acme"), "cannot be installed on other/infra"),
        ((*HOOK, "--name", "x" * 35), "34 characters"),
        ((*HOOK, "--write"), "as a git repository"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(setup, github, folder, arguments, reason):
    done = setup(*arguments)

    assert (done.code, github.requests, folder.exists()) == (2, [], False)
    assert reason in done.err


@pytest.mark.parametrize("answer", [Response(200, b"<html>Sign in</html>"), Response(404, json.dumps({}).encode())])
def test_an_address_that_is_not_the_api_is_found_out_first(cli, browser, folder, answer):
    with FakeMonitoring(answer) as website:
        done = cli("setup", *HOOK, "--github-api-url", website.url)

    assert (done.code, browser.visits) == (2, [])
    assert "/api/v3" in done.err


@pytest.mark.parametrize(
    ("typed", "page"),
    [
        ("https://api.github.com", "https://github.com/organizations/acme/settings/apps"),
        ("github.com", "https://github.com/organizations/acme/settings/apps"),
        ("https://api.corp.example/api/v3/", "https://api.corp.example/organizations/acme/settings/apps"),
        ("https://api.acme.ghe.com", "https://acme.ghe.com/organizations/acme/settings/apps"),
    ],
)
def test_the_page_follows_from_the_apis_address(typed, page):
    choices = choose(name=None, organization="@acme", api_url=typed, allowed=[], checkout=None)

    assert apps_url(choices.api_url, choices.organization) == page


def test_the_webhooks_address_is_taken_as_people_type_it():
    for typed in ("ops.example.com", " https://ops.example.com/ ", "https://ops.example.com/webhooks/github/"):
        assert webhook_address(typed, "https://api.github.com") == "https://ops.example.com/webhooks/github"
    assert webhook_address("https://relay.example/abc", "https://api.github.com") == "https://relay.example/abc"
    assert (
        webhook_address("http://mergeops:8000", "https://git.example/api/v3") == "http://mergeops:8000/webhooks/github"
    )
    for local in ("localhost:8000", "http://127.0.0.1:8000", "https://[::1]"):
        with pytest.raises(InputError, match="GitHub cannot reach"):
            webhook_address(local, "https://api.github.com")
