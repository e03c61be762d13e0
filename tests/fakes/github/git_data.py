"""Git's objects and refs through the REST API. GitHub signs the commits in which the App names nobody."""

import base64
import tempfile
from pathlib import Path

from tests.fakes.github import app
from tests.fakes.github.errors import ApiError, ContractError
from tests.fakes.github.routes import REPO, route
from tests.fakes.github.smart_http import checked_branch


def _store(repo, content):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "blob").write_bytes(content)
        return repo.git.git("hash-object", "-w", "--no-filters", f"{scratch}/blob")


@route("POST", REPO + "/git/blobs", "contents")
def create_blob(call):
    content, is_encoded = call.body["content"].encode(), call.body.get("encoding") == "base64"
    return 201, {"sha": _store(call.repo, base64.b64decode(content) if is_encoded else content)}


@route("POST", REPO + "/git/trees", "contents")
def create_tree(call):
    git, base = call.repo.git.git, call.body["base_tree"]
    with tempfile.TemporaryDirectory() as scratch:
        index, edits = {"GIT_INDEX_FILE": f"{scratch}/index"}, []
        git("read-tree", base, env=index)
        for each in call.body["tree"]:
            if ("sha" in each) == ("content" in each):
                raise ContractError(422, "Must supply either tree.sha or tree.content")
            if blob := each["sha"] if "sha" in each else _store(call.repo, each["content"].encode()):
                edits += ["--add", "--cacheinfo", f"{each['mode']},{blob},{each['path']}"]
            elif git("ls-tree", base, "--", each["path"]):
                edits += ["--force-remove", each["path"]]
            else:
                raise ContractError(422, "GitRPC::BadObjectState")
        git("update-index", *edits, env=index)
        return 201, {"sha": git("write-tree", env=index)}


@route("POST", REPO + "/git/commits", "contents")
def create_commit(call):
    parents = (word for each in call.body["parents"] for word in ("-p", each))
    author = f"{app.LOGIN} <1+{app.LOGIN}@users.noreply.github.com>"
    sha = call.repo.git.git("commit-tree", call.body["tree"], *parents, "-m", call.body["message"], author=author)
    if not call.body.keys() & {"author", "committer", "signature"}:
        call.repo.signed_commits.add(sha)
    return 201, {"sha": sha}


@route("POST", REPO + "/git/refs", "contents")
def create_ref(call):
    branch = checked_branch(call.body["ref"])
    if branch in call.repo.branches:
        raise ApiError(422, "Reference already exists")
    return 201, _moved(call, branch)


@route("PATCH", REPO + "/git/refs/{ref}", "contents")
def update_ref(call):
    branch = _existing_branch(call)
    if not call.body.get("force") and call.repo.count_commits(call.body["sha"], branch):
        raise ApiError(422, "Update is not a fast forward")
    return 200, _moved(call, branch)


@route("DELETE", REPO + "/git/refs/{ref}", "contents")
def delete_ref(call):
    branch = _existing_branch(call)
    call.repo.git.git("update-ref", "-d", f"refs/heads/{branch}")
    call.repo.branch_moved(branch, app.LOGIN)
    return 204, None


def _existing_branch(call):
    if (branch := checked_branch(f"refs/{call.params['ref']}")) not in call.repo.branches:
        raise ApiError(422, "Reference does not exist")
    return branch


def _moved(call, branch):
    call.repo.advance(branch, call.body["sha"], app.LOGIN)
    return {"ref": f"refs/heads/{branch}", "object": {"type": "commit", "sha": call.body["sha"]}}
