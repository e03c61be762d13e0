import base64
import hmac
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import jwt
import pytest
from github import Auth, Github, GithubException, GithubIntegration

from tests.fakes.git import GitRepo, Symlink
from tests.fakes.github import FakeGitHub, MergeConflictError
from tests.fakes.github.description import Description
from tests.fakes.server import FakeServer, Response

OPTIONS = {
    "api_version": "2022-11-28",
    "retry": None,
    "seconds_between_requests": 0,
    "seconds_between_writes": 0,
}
LINES = "".join(f"line {number}\n" for number in range(1, 41))
TWO_HUNKS = LINES.replace("line 5\n", "five\n").replace("line 30\n", "")  # Lines 2-8, and 27-33 or 27-32.
COMMENTS = "/repos/acme/infra/issues/1/comments"


@pytest.fixture
def github(tmp_path):
    with FakeGitHub(tmp_path) as github:
        yield github


@pytest.fixture
def repo(github):
    return github.add_repo("Acme/Infra", files={"app.yaml": LINES, "old.txt": "old\n"})


@pytest.fixture
def issue(repo):
    return repo.open_issue("maintainer", "A question", "")


@pytest.fixture
def pull(repo):
    return repo.open_pull("visitor", "A change", files={"app.yaml": TWO_HUNKS}, fork=True)


def integration(github):
    auth = Auth.AppAuth(github.app_id, github.private_key)
    return GithubIntegration(auth=auth, base_url=github.url, **OPTIONS)


def connect(github, auth, **options):
    return Github(auth=auth, base_url=github.url, **OPTIONS | options)


def app_jwt(github, lifetime=600, **claims):
    now = int(time.time())
    claims = {"iss": str(github.app_id), "iat": now - 60, "exp": now + lifetime, **claims}
    return Auth.AppAuthToken(jwt.encode(claims, github.private_key, "RS256"))


def token(repo, **narrowing):
    path = f"/app/installations/{repo.installation_id}/access_tokens"
    return integration(repo.github).requester.requestJsonAndCheck("POST", path, input=narrowing)[1]["token"]


def client(repo, **narrowing):
    return connect(repo.github, Auth.Token(token(repo, **narrowing))).get_repo("acme/infra")


def status_of(function, *args, **kwargs):
    with pytest.raises(GithubException) as caught:
        function(*args, **kwargs)
    return caught.value.status


def test_pygithub_signs_in_as_the_app(github, repo, issue):
    app = integration(github)
    installed = app.get_github_for_installation(app.get_repo_installation("acme", "infra").id)
    comment = installed.get_repo("ACME/infra").get_issue(issue.number).create_comment("Hello")
    comment.edit("Hello again")

    assert (comment.user.login, comment.user.type) == (f"{app.get_app().slug}[bot]", "Bot")
    assert issue.replies == ["Hello again"]
    assert github.tokens[0].startswith(f"ghs_{github.app_id}_eyJ")


@pytest.mark.parametrize("claims", [{"iss": "1"}, {"lifetime": 660}, {"lifetime": -1}])
def test_a_bad_jwt_is_refused(github, claims):
    requester = connect(github, app_jwt(github, **claims)).requester
    assert status_of(requester.requestJsonAndCheck, "GET", "/app") == 401


@pytest.mark.parametrize(
    ("narrowing", "status"),
    [
        ({"permissions": {"administration": "read"}}, 422),
        ({"repositories": ["missing"]}, 422),
        ({"repositories": ["other"]}, 404),
        ({"permissions": {"issues": "read"}}, 403),
        ({"permissions": {"pull_requests": "write"}}, 403),
    ],
)
def test_a_token_does_only_what_it_was_issued_for(github, repo, issue, narrowing, status):
    github.add_repo("Acme/other")
    assert status_of(lambda: client(repo, **narrowing).get_issue(1).create_comment("Hello")) == status


def test_tokens_expire(github, repo, issue):
    api = client(repo)
    github.expire_tokens()
    assert status_of(api.get_issue, 1) == 401


@pytest.mark.parametrize(
    ("method", "path", "options", "complaint"),
    [
        ("GET", "/repos/acme/infra/nonsense", {}, "no such route"),
        ("GET", COMMENTS, {"parameters": {"pages": 2}}, "Unknown query parameter"),
        ("GET", COMMENTS, {"parameters": {"page": "two"}}, "not of type 'integer'"),
        ("GET", COMMENTS, {"parameters": {"since": "yesterday"}}, "ISO 8601"),
        ("POST", COMMENTS, {"input": {"body": 1}}, "not of type 'string'"),
        ("POST", COMMENTS, {"input": {"body": "Hello", "bdy": "x"}}, "Unknown fields"),
        ("POST", "/repos/acme/infra/issues/1/reactions", {"input": {"content": "wave"}}, "not one of"),
    ],
)
def test_a_request_outside_the_description_is_a_violation(github, repo, issue, method, path, options, complaint):
    assert 400 <= status_of(client(repo).requester.requestJsonAndCheck, method, path, **options) < 500
    assert complaint in github.violations.pop()


def test_the_fakes_own_output_is_checked(github, repo):
    repo.private = "yes"
    status_of(client, repo)
    assert "$.private" in github.violations.pop()
    repo.push({})
    assert "webhook push" in github.violations.pop()


def test_a_violation_fails_the_test(tmp_path):
    with pytest.raises(AssertionError, match="X-GitHub-Api-Version"), FakeGitHub(tmp_path) as github:
        status_of(connect(github, None, api_version=None).get_repo, "acme/infra")


def test_a_missing_description_says_how_to_get_it():
    with pytest.raises(FileNotFoundError, match=r"python -m tests\.fakes\.github\.openapi"):
        Description("openapi", "0.0.0").component("issue")


@pytest.mark.parametrize(
    ("role", "private", "expected"),
    [
        ("maintain", True, ("write", "maintain")),
        ("triage", True, ("read", "triage")),
        (("deployer", "write"), True, ("write", "deployer")),
        (None, True, ("none", "")),
        (None, False, ("read", "read")),
    ],
)
def test_permissions(repo, role, private, expected):
    repo.private, repo.roles = private, {"someone": role} if role else {}
    _, data = client(repo).requester.requestJsonAndCheck("GET", f"{repo.url}/collaborators/Someone/permission")
    assert (data["permission"], data["role_name"]) == expected


def test_comments_are_paged_filtered_and_limited(github, repo, issue):
    for number in range(31):
        issue.add_comment("visitor", str(number))
    api = client(repo).get_issue(1)

    assert [comment.body for comment in api.get_comments()] == [str(number) for number in range(31)]
    assert github.requests.count(("GET", "/repos/Acme/Infra/issues/1/comments")) == 2
    assert not list(api.get_comments(since=datetime.now(UTC) + timedelta(minutes=1)))
    assert api.create_comment("x" * 65_536)
    assert status_of(api.create_comment, "x" * 65_537) == 422


def test_a_repeated_reaction_is_stored_once(repo, issue):
    comment_id = issue.comment("visitor", "Hello").comment_id
    post = client(repo).requester.requestJson
    paths = [f"{repo.url}/issues/{place}/reactions" for place in (1, 1, f"comments/{comment_id}")]

    assert [post("POST", path, input={"content": "eyes"})[0] for path in paths] == [201, 200, 201]
    assert issue.reactions == [(None, "eyes"), (comment_id, "eyes")]


def test_pull_files_are_the_three_dot_diff(repo, pull):
    repo.push({"later.txt": "only on main\n"})
    pull.push({"old.txt": None, "new name.txt": "old\n", "logo.png": b"\0", "link": Symlink("app.yaml")})
    files = client(repo).get_pull(pull.number).get_files()

    assert [(file.filename, file.status, file.changes, bool(file.patch)) for file in files] == [
        ("app.yaml", "modified", 3, True),
        ("link", "added", 1, True),
        ("logo.png", "added", 0, False),
        ("new name.txt", "renamed", 0, False),
    ]


@pytest.mark.parametrize(
    ("anchor", "accepted"),
    [
        ({"line": 8, "start_line": 2}, True),
        ({"line": 33, "side": "LEFT"}, True),
        ({"line": 33}, False),
        ({"line": 9}, False),
        ({"line": 28, "start_line": 5}, False),
        ({"line": 5, "start_line": 5}, False),
        ({"line": 1, "path": "old.txt"}, False),
    ],
)
def test_one_bad_anchor_loses_the_whole_review(repo, pull, anchor, accepted):
    api = client(repo).get_pull(pull.number)
    good = {"path": "app.yaml", "line": 5, "body": "Look"}
    review = {"body": "Summary", "event": "COMMENT", "comments": [good, good | anchor]}
    if accepted:
        api.create_review(**review)
    else:
        assert status_of(api.create_review, **review) == 422
    assert (len([*api.get_reviews()]), len([*api.get_review_comments()])) == ((1, 2) if accepted else (0, 0))


def test_a_review_must_name_a_commit_of_the_pull(repo, pull):
    review = {"commit_id": repo.git.head, "body": "Summary", "event": "COMMENT"}
    assert status_of(client(repo).requester.requestJsonAndCheck, "POST", f"{pull.url}/reviews", input=review) == 422


def test_check_runs(github, repo, pull):
    api = client(repo)
    note = {
        "path": "app.yaml",
        "start_line": 1,
        "end_line": 1,
        "annotation_level": "notice",
        "message": "Look",
    }
    output = {"title": "Review", "summary": "Fine", "annotations": [note] * 50}
    run = api.create_check_run("review", pull.head, output=output)
    run.edit(conclusion="success", output=output)
    _, listed = api.requester.requestJsonAndCheck("GET", f"{repo.url}/commits/{pull.head}/check-runs")

    assert listed["check_runs"] == repo.check_runs
    assert (run.status, run.output.annotations_count) == ("completed", 100)
    assert status_of(api.create_check_run, "review", "0" * 40) == 422
    assert status_of(api.create_check_run, "review", pull.head, status="completed") == 422
    for excess in ({"annotations": [note] * 51}, {"summary": "x" * 65_536}):
        assert status_of(run.edit, output=output | excess) == 422
        assert "too long" in github.violations.pop()


def test_deliveries_fit_the_description_and_are_signed(github, repo, issue, pull):
    deliveries = [github.ping(), issue.opened, pull.opened, pull.push({"a": "b"}), repo.push({"c": "d"})]
    deliveries += [repo.open_pull("maintainer", "Another", files={"e": "f"}).opened]
    deliveries += [pull.comment("visitor", "é", action=action) for action in ("created", "edited", "deleted")]
    deliveries += [issue.comment(github.app_slug, "Hello", bot=True)]

    for delivery in deliveries:
        digest = hmac.new(github.webhook_secret.encode(), delivery.body, "sha256").hexdigest()
        assert delivery.headers["X-Hub-Signature-256"] == f"sha256={digest}"
    assert "pull_request" in deliveries[-2].payload["issue"]
    assert "pull_request" not in deliveries[-1].payload["issue"]


def test_a_delivery_is_posted_as_built(issue):
    class Echo(FakeServer):
        def respond(self, request):
            return Response(202, request.body, {"Path": request.path, "Id": request.headers["X-GitHub-Delivery"]})

    with Echo() as server:
        response = issue.opened.send(server.url)

    assert response.content == issue.opened.body
    assert (response.headers["Path"], response.headers["Id"]) == ("/webhooks/github", issue.opened.id)


def fetch(clone, repo, credentials, *args):
    header = f"http.extraHeader=Authorization: Basic {base64.b64encode(credentials.encode()).decode()}"
    clone.git("-c", header, "fetch", repo.clone_url, *args)
    return clone.git("rev-parse", "FETCH_HEAD")


def test_git_serves_a_fork_by_its_pull_ref_alone(repo, pull, tmp_path):
    clone, credentials = GitRepo(tmp_path / "clone"), f"x-access-token:{token(repo)}"
    replaced = pull.push({"a": "b"}, force=True).payload["before"]

    assert fetch(clone, repo, credentials, "HEAD") == repo.git.head
    assert fetch(clone, repo, credentials, "refs/pull/1/head") == pull.head
    assert replaced not in clone.git("rev-list", pull.head)
    assert repo.git.git("branch", "--format=%(refname:short)") == "main"


@pytest.mark.parametrize(
    ("user", "permissions"), [("someone", {"contents": "read"}), ("x-access-token", {"issues": "write"})]
)
def test_git_demands_a_token_that_reads_contents(repo, user, permissions):
    requester = connect(repo.github, Auth.Login(user, token(repo, permissions=permissions))).requester
    assert requester.requestJson("GET", f"{repo.clone_url}/info/refs?service=git-upload-pack")[0] == 401


def test_faults_reach_git(github, repo, tmp_path):
    github.fail("POST", "git-upload-pack")
    with pytest.raises(RuntimeError, match="502"):
        fetch(GitRepo(tmp_path / "clone"), repo, f"x-access-token:{token(repo)}", "main")


@pytest.mark.parametrize(("after_effect", "stored"), [(False, []), (True, ["First"])])
def test_a_failure_comes_before_or_after_the_effect(github, repo, issue, after_effect, stored):
    api = client(repo).get_issue(1)
    github.fail("POST", "/comments$", after_effect=after_effect)

    assert status_of(api.create_comment, "First") == 502
    api.create_comment("Second")
    github.down = True
    assert status_of(api.create_comment, "Third") == 503
    assert issue.replies == [*stored, "Second"]


@pytest.mark.parametrize(("after_effect", "stored"), [(False, []), (True, ["Hello"])])
def test_a_hold_stops_a_request_before_or_after_the_effect(github, repo, issue, after_effect, stored):
    hold = github.hold("POST", "/comments$", after_effect=after_effect)
    with ThreadPoolExecutor() as pool:
        posting = pool.submit(client(repo).get_issue(1).create_comment, "Hello")
        hold.wait()
        seen = issue.replies, posting.done()
        hold.release()

    assert seen == (stored, False)
    assert issue.replies == [posting.result().body]


def test_a_held_request_dies_quietly_with_its_client(github, capfd):
    hold = github.hold("GET", "/nonsense")
    with socket.create_connection(("127.0.0.1", int(github.url.rpartition(":")[2]))) as connection:
        connection.sendall(b"GET /nonsense HTTP/1.1\r\n\r\n")
        hold.wait()
        connection.shutdown(socket.SHUT_WR)
        hold.release()
        assert connection.recv(1) == b""

    assert not capfd.readouterr().err


@pytest.fixture
def clone(repo, tmp_path):
    """A clone with one commit of its own."""
    clone = GitRepo(tmp_path / "clone")
    clone.git("pull", repo.git.path, "main")
    clone.commit({"plan.txt": "first\n"})
    return clone


@pytest.fixture
def plan(repo, clone):
    """A pull request that the App opened."""
    push(clone, repo, "HEAD:refs/heads/plan")
    client(repo).create_pull("main", "acme:plan", title="A plan", body="Why")
    return repo.pulls[-1]


def push(clone, repo, refspec, **narrowing):
    credentials = base64.b64encode(f"x-access-token:{token(repo, **narrowing)}".encode()).decode()
    clone.git("-c", f"http.extraHeader=Authorization: Basic {credentials}", "push", repo.clone_url, refspec)


def test_a_pull_follows_its_branch_until_that_is_deleted(repo, clone, plan):
    assert plan.opened.payload["sender"]["type"] == "Bot"
    clone.git("reset", "--hard", "HEAD~")
    clone.commit({"large": os.urandom(2_000_000)})  # Beyond 1 MiB, git sends chunks.
    push(clone, repo, "+HEAD:refs/heads/plan")
    assert clone.head == plan.head == repo.resolve("refs/pull/1/head") == plan.synchronized.payload["after"]

    assert plan.push({"a": "b"}, user="alice").payload["sender"]["login"] == "alice"
    assert repo.resolve("plan~") == clone.head
    push(clone, repo, ":refs/heads/plan")
    assert (repo.branches, plan.state) == (["main"], "closed")


def test_a_push_needs_a_token_that_writes_contents(repo, clone):
    with pytest.raises(RuntimeError, match="403"):
        push(clone, repo, "HEAD:refs/heads/plan", permissions={"contents": "read"})
    assert repo.branches == ["main"]


@pytest.mark.parametrize("refspec", ["HEAD:refs/heads/main", ":refs/heads/main", "HEAD:refs/pull/1/head"])
def test_a_push_to_main_or_a_pull_ref_is_a_violation(github, repo, clone, refspec):
    before = repo.git.git("show-ref")
    with pytest.raises(RuntimeError, match="403"):
        push(clone, repo, refspec)
    assert refspec.rpartition("/")[2] in github.violations.pop()
    assert repo.git.git("show-ref") == before


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"head": "missing"}, "head.*invalid"),
        ({"head": "stranger:other"}, "head.*invalid"),
        ({"base": "missing"}, "base.*invalid"),
        ({"head": "empty"}, "No commits between"),
        ({"head": "plan"}, "already exists"),
        ({"title": "x" * 257}, "Title is too long"),
        ({"body": "x" * 65_537}, "Body is too long"),
    ],
)
def test_a_pull_that_github_would_refuse(repo, plan, fields, complaint):
    repo.git.git("branch", "empty")
    repo.git.git("branch", "other", "plan")
    good = {"base": "main", "head": "other", "title": "x" * 256, "body": "x" * 65_536}
    with pytest.raises(GithubException, match=f"422.*{complaint}"):
        client(repo).create_pull(**good | fields)
    assert client(repo).create_pull(**good).number == 2


def test_pulls_are_edited_and_listed(github, repo, clone, plan, pull):
    api = client(repo)
    assert status_of(api.get_pull(1).edit, title="x" * 257, state="closed") == 422
    assert [each.number for each in api.get_pulls()] == [2, 1]
    api.get_pull(1).edit(title="New", body="", state="closed")

    assert (plan.title, plan.body, plan.state) == ("New", "", "closed")
    assert not list(api.get_pulls(head="acme:plan"))
    assert [each.number for each in api.get_pulls(head="acme:plan", state="all")] == [1]
    assert status_of(list, api.get_pulls(head="plan")) == 422
    assert "owner:branch" in github.violations.pop()

    api.get_pull(1).edit(state="open")
    assert not plan.close("alice").payload["pull_request"]["merged"]
    clone.git("commit", "--amend", "--message", "Again")
    push(clone, repo, "+HEAD:refs/heads/plan")
    assert plan.head != clone.head
    assert status_of(api.get_pull(1).edit, state="open") == 422


def test_only_people_merge_and_approve(github, repo, plan):
    api = client(repo, permissions={"pull_requests": "write"}).get_pull(1)
    status_of(api.merge)
    assert "never merge" in github.violations.pop()
    status_of(api.create_review, event="APPROVE")
    assert "never approve" in github.violations.pop()
    plan.approve("alice")
    plan.request_changes("bob")

    assert [(review.user.login, review.state, review.commit_id) for review in api.get_reviews()] == [
        ("alice", "APPROVED", plan.head),
        ("bob", "CHANGES_REQUESTED", plan.head),
    ]


@pytest.mark.parametrize(("method", "landed"), [("merge", 4), ("squash", 1), ("rebase", 2)])
def test_a_merge_lands_on_main(repo, plan, method, landed):
    plan.push({"second.txt": "second\n"})
    repo.push({"later.txt": "later\n"})
    unmerged = plan.update_branch().payload["pull_request"]
    before = repo.push({"last.txt": "last\n"}).payload["after"]
    closed = plan.merge("queue", method, bot=True).payload
    api = client(repo).get_pull(1)

    assert unmerged["merge_commit_sha"] not in repo.git.git("rev-list", "main")
    assert (closed["action"], closed["pull_request"]["merged"]) == ("closed", True)
    assert (api.state, api.merged, api.merged_by.login, api.commits) == ("closed", True, "queue[bot]", 3)
    assert (api.base.sha, api.merge_commit_sha, api.changed_files) == (before, repo.git.head, 2)
    assert api.merged_at
    assert repo.count_commits(before, "main") == landed
    assert (repo.git.path / "plan.txt").exists() and not repo.git.git("status", "--porcelain")
    assert status_of(api.edit, state="open") == 422


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
def test_a_conflict_changes_nothing(repo, plan, method):
    before = repo.push({"plan.txt": "other\n"}).payload["after"]
    with pytest.raises(MergeConflictError):
        plan.merge("alice", method)
    assert (repo.git.head, plan.state) == (before, "open")
    plan.push({"plan.txt": "other\n"}, force=True)
    plan.merge("alice", method)


def test_the_merge_queue_lands_the_commit_that_it_checked(repo, plan):
    group = plan.enqueue("alice").payload["merge_group"]
    assert group["head_ref"] == f"refs/heads/gh-readonly-queue/main/pr-1-{repo.git.head}"
    assert repo.resolve(group["head_ref"]) == group["head_sha"]
    plan.merge("alice")
    assert (repo.git.head, repo.branches) == (group["head_sha"], ["main", "plan"])


def test_a_pull_may_have_another_base(repo, plan):
    main = repo.git.head
    stacked = repo.open_pull("alice", "On top", {"more.txt": "more\n"}, base="plan")
    assert [file["filename"] for file in stacked.files()] == ["more.txt"]
    merged = stacked.merge("alice", "squash").payload["pull_request"]
    assert (merged["base"]["ref"], merged["merge_commit_sha"], repo.git.head) == ("plan", plan.head, main)
    assert repo.open_pull_from(stacked.branch, "bob", "Again").head == stacked.head
