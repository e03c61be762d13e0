"""A pull request on GitHub: its state, its diff, and reviews of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from mergeops.github.repository import GitHubRepo
from mergeops.github.webhooks import Comment, Pull, User

HUNK_HEADER = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


@dataclass(frozen=True)
class Anchor:
    path: str
    line: int
    side: Literal["LEFT", "RIGHT"]


class GitHubPull:
    def __init__(self, repo: GitHubRepo, number: int) -> None:
        self._repo, self._path = repo, f"/repos/{repo.name}/pulls/{number}"

    def read(self) -> Pull:
        return Pull.model_validate(self._repo.call("comment", "GET", self._path))

    def update(self, **fields: str) -> None:
        self._repo.call("comment", "PATCH", self._path, fields)

    def added_paths(self) -> list[str]:
        return [each["filename"] for each in self._list("files") if each["status"] in ("added", "renamed", "copied")]

    def approvers(self, commit: str) -> list[User]:
        """Those whose last word on the PR is an approval of this commit."""
        verdicts = (
            each for each in self._list("reviews") if each["user"] and each["state"] not in ("COMMENTED", "PENDING")
        )
        latest = {each["user"]["login"]: each for each in verdicts}.values()
        return [User(**each["user"]) for each in latest if (each["state"], each["commit_id"]) == ("APPROVED", commit)]

    def anchors(self) -> set[Anchor]:
        """The lines that may take a comment. One outside them would lose the whole review."""
        return {
            anchor for each in self._list("files") for anchor in _anchors_in(each["filename"], each.get("patch") or "")
        }

    def bot_comments(self) -> list[str]:
        """The bodies of the inline comments that Apps have left."""
        comments = map(Comment.model_validate, self._list("comments"))
        return [each.body or "" for each in comments if each.user and each.user.is_bot]

    def add_review(self, commit: str, body: str, comments: Sequence[tuple[Anchor, str]]) -> int:
        """Only ever a comment: mergeops neither approves nor blocks."""
        inline = [{**asdict(anchor), "body": text} for anchor, text in comments]
        review = {"commit_id": commit, "event": "COMMENT", "body": body, "comments": inline}
        return int(self._repo.call("comment", "POST", f"{self._path}/reviews", review)["id"])

    def _list(self, part: str) -> list[Any]:
        return list(self._repo.pages("comment", f"{self._path}/{part}"))


def open_pull(repo: GitHubRepo, branch: str, title: str, body: str) -> str:
    fields = {"head": branch, "base": repo.details.default_branch, "title": title, "body": body}
    return str(repo.call("comment", "POST", f"/repos/{repo.name}/pulls", fields)["number"])


def find_pull(repo: GitHubRepo, branch: str) -> str | None:
    found = repo.call(
        "comment", "GET", f"/repos/{repo.name}/pulls", head=f"{repo.name.partition('/')[0]}:{branch}", state="all"
    )
    return str(found[0]["number"]) if found else None


def open_pulls(repo: GitHubRepo) -> list[Pull]:
    return list(map(Pull.model_validate, repo.pages("comment", f"/repos/{repo.name}/pulls", state="open")))


def _anchors_in(path: str, patch: str) -> Iterator[Anchor]:
    for old, old_count, new, new_count in HUNK_HEADER.findall(patch):
        yield from (Anchor(path, int(old) + offset, "LEFT") for offset in range(int(old_count or 1)))
        yield from (Anchor(path, int(new) + offset, "RIGHT") for offset in range(int(new_count or 1)))
