"""Publishes a plan's commit and branch through the API.

GitHub signs a commit that an App creates there, provided that the request names no author, committer or signature.
A pushed commit would be unsigned, and could not be merged where signatures are required.
"""

import base64
from contextlib import suppress
from typing import Any

from mergeops.core.commits import PLAN_BRANCHES, CommitDraft, FileChange
from mergeops.core.errors import MergeopsError
from mergeops.github.api import GitHubError
from mergeops.github.repository import GitHubRepo


def create_commit(repo: GitHubRepo, draft: CommitDraft) -> str:
    entries = [{"path": each.path, "mode": each.mode, "type": "blob", **_blob(repo, each)} for each in draft.changes]
    if _create(repo, "trees", {"base_tree": draft.parent_tree, "tree": entries}) != draft.tree:
        raise MergeopsError("GitHub did not store the plan's files as they were sent, so no branch was made of them.")
    return _create(repo, "commits", {"message": draft.message, "tree": draft.tree, "parents": [draft.parent]})


def set_plan_branch(repo: GitHubRepo, branch: str, commit: str) -> str:
    """Creates the branch, or forces it to the commit."""
    ref = _plan_ref(branch)
    try:
        repo.call("push", "POST", f"/repos/{repo.name}/git/refs", {"ref": ref, "sha": commit})
    except GitHubError as error:
        if "already exists" not in str(error):
            raise
        repo.call("push", "PATCH", f"/repos/{repo.name}/git/{ref}", {"sha": commit, "force": True})
    return commit


def delete_plan_branch(repo: GitHubRepo, branch: str) -> None:
    # It may be gone already, or a rule may keep it.
    with suppress(GitHubError):
        repo.call("push", "DELETE", f"/repos/{repo.name}/git/{_plan_ref(branch)}")


def _plan_ref(branch: str) -> str:
    """No other kind of branch is ever written."""
    assert branch.startswith(PLAN_BRANCHES)
    return f"refs/heads/{branch}"


def _blob(repo: GitHubRepo, change: FileChange) -> dict[str, str | None]:
    """Text goes with the tree, as GitHub allows only 80 writes a minute."""
    if change.content is None:
        return {"sha": None}
    with suppress(UnicodeDecodeError):
        if change.content and b"\0" not in change.content:
            return {"content": change.content.decode()}
    return {"sha": _create(repo, "blobs", {"content": base64.b64encode(change.content).decode(), "encoding": "base64"})}


def _create(repo: GitHubRepo, kind: str, body: dict[str, Any]) -> str:
    return str(repo.call("push", "POST", f"/repos/{repo.name}/git/{kind}", body)["sha"])
