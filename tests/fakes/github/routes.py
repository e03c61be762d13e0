"""The REST endpoints that the fake serves. Each path is spelt as in GitHub's description."""

from datetime import UTC, datetime

from tests.fakes.github import app, checks
from tests.fakes.github.errors import ContractError, not_found, unprocessable
from tests.fakes.github.objects import account, timestamp
from tests.fakes.github.rest import APP_JWT, FORBIDDEN, THREAD, Route
from tests.fakes.github.threads import checked_body, checked_title

REPO = "/repos/{owner}/{repo}"
ROUTES = []


def route(method, template, needs):
    def register(handler):
        ROUTES.append(Route(method, template, needs, handler))
        return handler

    return register


@route("GET", "/app", APP_JWT)
def get_app(call):
    return 200, app.PROFILE


@route("GET", REPO + "/installation", APP_JWT)
def get_installation(call):
    return 200, {
        "id": call.repo.installation_id,
        "account": account(call.repo.owner, "Organization"),
        "app_id": app.ID,
        "app_slug": app.SLUG,
        "permissions": app.PERMISSIONS,
        "events": app.EVENTS,
    }


@route("POST", "/app/installations/{installation_id}/access_tokens", APP_JWT)
def create_token(call):
    installation_id = int(call.params["installation_id"])
    installed = [repo for repo in call.github.repos.values() if repo.installation_id == installation_id]
    if not installed:
        raise not_found()
    known = {repo.name.lower(): repo for repo in installed} | {repo.id: repo for repo in installed}
    wanted = [name.lower() for name in call.body.get("repositories", [])] + call.body.get("repository_ids", [])
    if not known.keys() >= set(wanted):
        raise unprocessable("At least one repository does not exist or is not accessible to the installation.")
    repos = [known[key] for key in wanted] or None
    granted = call.github.registration.permissions
    token = call.github.grants.issue(installed[0].owner, repos, call.body.get("permissions", {}), granted)
    grant = call.github.grants[token]
    return 201, {
        "token": token,
        "expires_at": timestamp(datetime.fromtimestamp(grant.expires, UTC)),
        "permissions": grant.permissions,
        "repository_selection": "selected" if repos else "all",
    }


@route("GET", REPO, "metadata")
def get_repo(call):
    return 200, call.repo.as_json()


@route("GET", REPO + "/collaborators/{username}/permission", "metadata")
def get_permission(call):
    login = call.params["username"]
    role_name, permission = call.repo.access(login)
    return 200, {
        "permission": permission,
        "role_name": role_name,
        "user": account(login) | {"role_name": role_name},
    }


@route("POST", REPO + "/issues", "issues")
def create_issue(call):
    _refuse_unmodelled(call.body, "labels", "assignee", "assignees", "milestone", "type")
    title, body = checked_title(call.body["title"]), checked_body(call.body.get("body", ""), required=False)
    return 201, call.repo.open_issue(app.LOGIN, title, body).as_issue()


@route("GET", REPO + "/issues", "issues")
def list_issues(call):
    """Newest first, and pull requests among them."""
    _refuse_unmodelled(call.query, "labels", "assignee", "mentioned", "milestone", "sort", "direction", "since")
    state, creator = call.query.get("state", "open"), call.query.get("creator")
    threads = [each for each in call.repo.threads if state in ("all", each.state) and creator in (None, each.user)]
    return 200, call.page([each.as_issue() for each in reversed(threads) if not each.is_deleted])


@route("PATCH", REPO + "/issues/{issue_number}", THREAD)
def edit_issue(call):
    _refuse_unmodelled(call.body, "labels", "assignee", "assignees", "milestone", "type", "state_reason")
    call.thread.edit(**call.body)
    return 200, call.thread.as_issue()


@route("GET", REPO + "/issues/{issue_number}", THREAD)
def get_issue(call):
    return 200, call.thread.as_issue()


@route("GET", REPO + "/issues/{issue_number}/comments", THREAD)
def list_comments(call):
    return 200, call.page(_since(call, call.thread.comments))


@route("POST", REPO + "/issues/{issue_number}/comments", THREAD)
def create_comment(call):
    return 201, call.thread.add_comment(app.LOGIN, checked_body(call.body["body"]))


@route("PATCH", REPO + "/issues/comments/{comment_id}", THREAD)
def edit_comment(call):
    comment = call.find(call.thread.comments, "comment_id")
    comment.update(body=checked_body(call.body["body"]), updated_at=timestamp())
    return 200, comment


@route("POST", REPO + "/issues/{issue_number}/reactions", THREAD)
@route("POST", REPO + "/issues/comments/{comment_id}/reactions", THREAD)
def react(call):
    comment_id = int(call.params["comment_id"]) if "comment_id" in call.params else None
    is_new, reaction = call.thread.react(comment_id, call.body["content"])
    return 201 if is_new else 200, reaction


@route("POST", REPO + "/pulls", "pull_requests")
def create_pull(call):
    _refuse_unmodelled(call.body, "issue", "head_repo")
    owner, _, branch = call.body["head"].rpartition(":")
    if owner and owner.lower() != call.repo.owner.lower():
        raise unprocessable(f"The head is invalid: {owner} has no fork")
    title, body = checked_title(call.body.get("title", "")), checked_body(call.body.get("body", ""), required=False)
    pull = call.repo.open_pull_from(branch, app.LOGIN, title, body, call.body.get("draft", False), call.body["base"])
    return 201, pull.as_pull()


@route("GET", REPO + "/pulls", "pull_requests")
def list_pulls(call):
    if call.query.get("sort", "created") != "created":
        raise ContractError(422, "This fake sorts pull requests only by `created`")
    state, base = call.query.get("state", "open"), call.query.get("base")
    pulls = [p.as_listed() for p in call.repo.pulls if state in ("all", p.state) and base in (None, p.base_branch)]
    if "head" in call.query:
        owner, _, branch = call.query["head"].partition(":")
        if not (owner and branch):
            raise ContractError(422, "`head` must be owner:branch; GitHub would not filter by a bare branch")
        pulls = [p for p in pulls if (p["head"]["user"]["login"].lower(), p["head"]["ref"]) == (owner.lower(), branch)]
    return 200, call.page(pulls if call.query.get("direction") == "asc" else pulls[::-1])


@route("PATCH", REPO + "/pulls/{pull_number}", "pull_requests")
def edit_pull(call):
    _refuse_unmodelled(call.body, "base", "maintainer_can_modify")
    call.thread.edit(**call.body)
    return 200, call.thread.as_pull()


@route("PUT", REPO + "/pulls/{pull_number}/merge", FORBIDDEN)
@route("POST", REPO + "/merges", FORBIDDEN)
def merge(call):
    raise ContractError(403, "The App must never merge")


@route("GET", REPO + "/pulls/{pull_number}", "pull_requests")
def get_pull(call):
    return 200, call.thread.as_pull()


@route("GET", REPO + "/pulls/{pull_number}/files", "pull_requests")
def list_files(call):
    return 200, call.page(call.thread.files()[:3000])


@route("GET", REPO + "/pulls/{pull_number}/reviews", "pull_requests")
def list_reviews(call):
    return 200, call.page(call.thread.reviews)


@route("POST", REPO + "/pulls/{pull_number}/reviews", "pull_requests")
def create_review(call):
    if call.body.get("event") == "APPROVE":
        raise ContractError(422, "The App must never approve a pull request")
    if call.body.get("event") == "REQUEST_CHANGES" and call.thread.user == app.LOGIN:
        raise unprocessable("Can not request changes on your own pull request")
    return 200, call.thread.add_review(**call.body)


@route("GET", REPO + "/pulls/{pull_number}/comments", "pull_requests")
def list_review_comments(call):
    comments = _since(call, call.thread.review_comments)
    descending = "sort" in call.query and call.query.get("direction") == "desc"
    return 200, call.page(comments[::-1] if descending else comments)


@route("POST", REPO + "/pulls/{pull_number}/comments/{comment_id}/replies", "pull_requests")
def reply_to_review_comment(call):
    parent = call.find(call.thread.review_comments, "comment_id")
    if "in_reply_to_id" in parent:
        raise ContractError(422, "Replies to replies are not supported")
    return 201, call.thread.add_reply(parent, app.LOGIN, checked_body(call.body["body"]))


@route("POST", REPO + "/pulls/comments/{comment_id}/reactions", "pull_requests")
def react_to_review_comment(call):
    comment_id = int(call.params["comment_id"])
    for pull in (each for each in call.repo.pulls if any(one["id"] == comment_id for one in each.review_comments)):
        is_new, reaction = pull.react(comment_id, call.body["content"])
        return 201 if is_new else 200, reaction
    raise not_found()


@route("GET", REPO + "/issues/{issue_number}/events", THREAD)
def list_events(call):
    return 200, call.page(call.thread.events)


@route("POST", REPO + "/check-runs", "checks")
def create_check_run(call):
    return 201, checks.create(call.repo, call.body)


@route("PATCH", REPO + "/check-runs/{check_run_id}", "checks")
def update_check_run(call):
    return 200, checks.update(call.repo, call.find(call.repo.check_runs, "check_run_id"), call.body)


@route("GET", REPO + "/commits/{commit_sha}/pulls", "pull_requests")
def list_pulls_of_commit(call):
    """Of the commits that a rebase lands, it knows only the last."""
    pulls = (p for p in call.repo.pulls if call.params["commit_sha"] in (p.merge_commit, p.head))
    return 200, call.page([p.as_listed() for p in pulls])


@route("GET", REPO + "/commits/{ref}/check-runs", "checks")
def list_check_runs(call):
    runs = checks.search(call.repo, call.params["ref"], call.query)
    return 200, {"total_count": len(runs), "check_runs": call.page(runs)}


def _refuse_unmodelled(body, *names):
    if given := [name for name in names if name in body]:
        raise ContractError(422, f"This fake does not model {given}")


def _since(call, comments):
    try:
        since = datetime.fromisoformat(call.query.get("since", "1970-01-01T00:00:00Z"))
    except ValueError as error:
        raise ContractError(422, "The since parameter needs to be in ISO 8601 format") from error
    since = since.replace(tzinfo=since.tzinfo or UTC)
    return [comment for comment in comments if datetime.fromisoformat(comment["updated_at"]) >= since]
