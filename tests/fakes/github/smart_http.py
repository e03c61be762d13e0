"""Fetching and pushing over git's smart HTTP protocol, served by the real `git http-backend`."""

import base64
import re
import subprocess

from tests.fakes.git import isolated_environment
from tests.fakes.github import app
from tests.fakes.github.errors import ApiError, ContractError
from tests.fakes.github.pulls import QUEUE_BRANCHES
from tests.fakes.server import Response

PATH = re.compile(r"/([^/]+)/([^/]+?)(?:\.git)?/(info/refs|git-upload-pack|git-receive-pack)")


def serve(github, request):
    owner, name, endpoint = PATH.fullmatch(request.path).groups()
    repo, grant = _authorize(github, request, owner, name)
    if "git-receive-pack" in endpoint + request.query:
        grant.require(repo, "contents", "write")
    if endpoint != "git-receive-pack":
        return _backend(repo, endpoint, request)
    branches = [checked_branch(ref) for ref in _pushed_refs(request.body)]
    with github.lock:
        response = _backend(repo, endpoint, request)
        for branch in branches:
            repo.branch_moved(branch, app.LOGIN)
        return response


def _pushed_refs(body):
    """A push begins with a pkt-line of `old new ref` for each ref, up to a flush packet."""
    start = 0
    while length := int(body[start : start + 4], 16):
        line = body[start + 4 : start + length].partition(b"\0")[0].decode()
        if not line.startswith("shallow "):
            yield line.removesuffix("\n").split(" ")[2]
        start += length


def checked_branch(ref):
    branch = ref.removeprefix("refs/heads/")
    if branch == "main":
        raise ContractError(403, "The App must never push to main")
    if branch == ref or branch.startswith(QUEUE_BRANCHES):
        raise ContractError(403, f"The App may push only ordinary branches, not {ref}")
    return branch


def _backend(repo, endpoint, request):
    cgi = {
        "GIT_PROJECT_ROOT": str(repo.git.path),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
        "REQUEST_METHOD": request.method,
        "PATH_INFO": f"/.git/{endpoint}",
        "QUERY_STRING": request.query,
        "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        "CONTENT_LENGTH": str(len(request.body)),
        "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
    }
    # Like GitHub, allow partial clones and fetching a commit by its id.
    options = ["-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true"]
    options += ["-c", "http.receivepack=true", "-c", "receive.autogc=false"]
    done = subprocess.run(
        ["git", *options, "http-backend"],
        input=request.body,
        env=isolated_environment() | cgi,
        capture_output=True,
    )
    head, _, body = done.stdout.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return Response(int(headers.pop("Status", "200")[:3]), body, headers)


def _authorize(github, request, owner, name):
    scheme, _, encoded = request.headers.get("Authorization", "").partition(" ")
    try:
        user, _, token = base64.b64decode(encoded).decode().partition(":")
        if scheme.lower() == "basic" and user == "x-access-token":
            repo, grant = github.find_repo(owner, name), github.grants.verify(token)
            grant.require(repo, "contents", "read")
            return repo, grant
    except (ApiError, ValueError):
        pass
    raise ApiError(401, "Invalid username or token", headers={"WWW-Authenticate": 'Basic realm="GitHub"'})
