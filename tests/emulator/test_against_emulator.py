"""A real `mergeops serve` against a GitHub that others wrote: Vercel Labs' `emulate`, from `install.sh`.

The emulator checks the App's JWT, issues and enforces its tokens, signs and sends the webhooks straight to the server,
and holds the issues, comments, roles, git objects, pull requests, reviews, check runs and merges.

Two things that it lacks are bridged, in `bridge.py`:

- Git over HTTP. A bare mirror is filled from its Git Data API.
- A pull request's files, which it leaves empty. They are taken from its own comparison of the base and the head.

It has no reactions and no list of the App's deliveries. Those calls get its 404, which the server must bear. It does
not move a pull request's head on a push, so `replan` is out of its reach. There is no cluster, so a merged plan passes
approval and ends as "Not verified".
"""

import re

import httpx2
import pytest

from tests.emulator.bridge import Bridge
from tests.emulator.emulator import HOME, REPO, WEBHOOK_SECRET, Emulator
from tests.fakes.github import app
from tests.harness import Server, eventually
from tests.ports import reserve_port
from tests.samples import example

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (HOME / "installed").exists(), reason="run tests/emulator/install.sh to get the emulator"),
]

VALUES = "charts/checkout/values-staging.yaml"
# A 404 is also how it says that the bot has no role.
MAY_BE_MISSING = re.compile(r"/reactions$|^/app/hook/deliveries$|%5Bbot%5D/permission$")


def fill(github):
    """Commits the example repository, and lets two people in."""
    files = [{"path": path, "mode": "100644", "type": "blob", "content": text} for path, text in example().items()]
    commit = {"message": "Add the shop", "tree": github.call("POST", "/git/trees", {"tree": files})["sha"]}
    parent = github.call("GET", "/git/ref/heads/main")["object"]["sha"]
    main = github.call("POST", "/git/commits", commit | {"parents": [parent]})["sha"]
    github.call("PATCH", "/git/refs/heads/main", {"sha": main})
    for login, permission in (("maintainer", "push"), ("visitor", "pull")):
        github.call("PUT", f"/collaborators/{login}", {"permission": permission})


@pytest.fixture
def github(tmp_path, monkeypatch):
    with Bridge(tmp_path / "mirror") as bridge:
        (tmp_path / "app.pem").write_text(app.private_key())
        monkeypatch.setenv("MERGEOPS_GITHUB_APP_ID", str(app.ID))
        monkeypatch.setenv("MERGEOPS_GITHUB_PRIVATE_KEY_FILE", str(tmp_path / "app.pem"))
        monkeypatch.setenv("MERGEOPS_GITHUB_WEBHOOK_SECRET", WEBHOOK_SECRET)
        monkeypatch.setenv("MERGEOPS_GITHUB_API_URL", bridge.url)
        monkeypatch.setenv("MERGEOPS_REPOS", REPO)
        port = reserve_port()
        # The server looks for missed events as soon as it starts, so GitHub is up first and down last.
        with (
            Emulator(tmp_path, bridge.url, f"http://127.0.0.1:{port}/webhooks/github") as bridge.emulator,
            Server(tmp_path / "server.log", port=port) as server,
        ):
            fill(bridge.emulator)
            yield bridge.emulator
            server.finish_jobs()
            assert 'mergeops_events{state="failed"} 0.0' in httpx2.get(f"{server.url}/metrics").text, server.log
    assert [each for each in bridge.passed if each[2] >= 400 and not MAY_BE_MISSING.search(each[1])] == []


def reply(github, number, count):
    """Waits for the bot's nth comment in a thread."""
    return eventually(lambda: github.replies(number)[count - 1 :])[0]


def checks(github, pull):
    return eventually(lambda: len(found := github.checks(pull["head"]["sha"])) == 2 and found)


def answers_a_question(github):
    question = {"title": "Logs", "body": "/mergeops what is the log retention in staging?"}
    answer = reply(github, github.call("POST", "/issues", question, "maintainer")["number"], 1)
    main = github.call("GET", "/git/ref/heads/main")["object"]["sha"]
    assert "log_retention_days = 14" in answer
    assert f"/blob/{main}/terraform/environments/staging.tfvars#L" in answer


def takes_a_plan_through_its_checks_and_its_merge_to_the_receipt(github):
    request = {"body": "/mergeops scale checkout to 5 in staging"}
    issue = github.call("POST", "/issues", {"title": "The sale", **request}, "visitor")["number"]
    assert "needs write permission on this repository, and GitHub reports read" in reply(github, issue, 1)
    assert github.call("GET", "/pulls") == []

    github.call("POST", f"/issues/{issue}/comments", request, "maintainer")
    assert reply(github, issue, 2).startswith(f"**Planned in #{issue + 1}:**")
    (pull,) = github.call("GET", "/pulls")
    files = github.call("GET", f"/compare/main...{pull['head']['sha']}")["files"]
    edits = {each["filename"]: each["patch"] for each in files}
    assert pull["user"]["login"] == app.LOGIN
    assert "-replicaCount: 1\n+replicaCount: 5" in edits.pop(VALUES)
    assert list(edits) == [f".mergeops/plans/{pull['head']['ref'].removeprefix('mergeops/')}.yaml"]
    assert checks(github, pull) == {"mergeops/plan": "success", "mergeops/review": "success"}

    merge = github.call("PUT", f"/pulls/{pull['number']}/merge", {"merge_method": "merge"}, "maintainer")
    for receipt in (reply(github, pull["number"], 1), reply(github, issue, 3)):
        assert receipt.startswith("**Not verified:** Scale checkout to 5 in staging")
        assert f"Approved by `maintainer` and merged as `{merge['sha'][:7]}`" in receipt
        assert "What landed has the checked digest" in receipt


def cancels_a_plan(github):
    request = {"title": "After the sale", "body": "/mergeops scale checkout to 2 in staging"}
    issue = github.call("POST", "/issues", request, "maintainer")["number"]
    reply(github, issue, 1)
    (pull,) = github.call("GET", "/pulls")
    assert "`5` → `2`" in pull["body"]
    checks(github, pull)
    github.call("POST", f"/issues/{issue}/comments", {"body": "/mergeops cancel"}, "maintainer")
    assert "is cancelled" in reply(github, issue, 2)
    assert github.call("GET", "/pulls") == []
    assert pull["head"]["ref"] not in [each["name"] for each in github.call("GET", "/branches")]


def test_the_server(github):
    """One test, because starting the server takes longer than all that it is asked."""
    answers_a_question(github)
    takes_a_plan_through_its_checks_and_its_merge_to_the_receipt(github)
    cancels_a_plan(github)
