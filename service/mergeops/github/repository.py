"""What mergeops asks of, and writes to, one repository on GitHub and its issues and pull requests."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import islice
from typing import Any, Literal
from urllib.parse import quote

from github import Auth
from pydantic import BaseModel

from mergeops.core.caching import cached_property
from mergeops.core.errors import TransientError
from mergeops.core.latest import Latest
from mergeops.core.roles import ROLES, Role
from mergeops.github.api import Api, GitHubError, NotFoundError
from mergeops.github.app import GitHubApp, Purpose
from mergeops.github.webhooks import Comment, InlineComment, Pull, User

Reaction = Literal["eyes", "confused", "+1"]
MAX_SEARCHED = 300
MERGE_QUEUE = "github-merge-queue[bot]"
HUNK_HEADER = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


class RepoDetails(BaseModel):
    private: bool
    default_branch: str
    clone_url: str
    html_url: str


_details: dict[tuple[str, str], Latest[RepoDetails]] = {}


class GitHubRepo:
    """One repository through the REST API, as the App. It caches its details, so make one for each job."""

    def __init__(
        self, app: GitHubApp, name: str, installation_id: int | None = None, as_of: float | None = None
    ) -> None:
        """`as_of` is when the request arrived. What happened before then is seen."""
        self.name, self.as_of = name, as_of
        self._app = app
        self._installation_id = installation_id

    @cached_property
    def details(self) -> RepoDetails:
        def read() -> RepoDetails:
            return RepoDetails.model_validate(self.call("read", "GET", f"/repos/{self.name}"))

        if self.as_of is None:
            return read()
        return _details.setdefault((self._app.api_url, self.name), Latest()).since(self.as_of, read)

    def token(self, purpose: Purpose) -> str:
        return self._app.token(self.name, purpose, self._installation_id)

    def role(self, login: str) -> Role | None:
        """A custom role counts as the role that it extends."""
        try:
            found = self.call("read", "GET", f"/repos/{self.name}/collaborators/{quote(login, safe='')}/permission")
        except NotFoundError:
            return None
        roles = (role for name in (found.get("role_name"), found["permission"]) for role in ROLES if role == name)
        return next(roles, None)

    def pull_of(self, commit: str) -> int | None:
        """The merged PR that brought a commit. A rebase merge leaves no other trace of it."""
        pulls = self.call("comment", "GET", f"/repos/{self.name}/commits/{commit}/pulls")
        return next((int(each["number"]) for each in pulls if each["merged_at"]), None)

    def comments(self, number: int) -> list[Comment]:
        return [
            Comment.model_validate(each)
            for each in self.pages("comment", f"/repos/{self.name}/issues/{number}/comments")
        ]

    def add_comment(self, number: int, body: str) -> int:
        return int(self.call("comment", "POST", f"/repos/{self.name}/issues/{number}/comments", {"body": body})["id"])

    def edit_comment(self, comment_id: int, body: str) -> bool:
        """False if someone deleted it."""
        try:
            self.call("comment", "PATCH", f"/repos/{self.name}/issues/comments/{comment_id}", {"body": body})
        except NotFoundError:
            return False
        return True

    def react(self, number: int, comment_id: int | None, reaction: Reaction, *, is_inline: bool = False) -> None:
        """GitHub keeps one reaction of a kind per user, so repeating this is harmless."""
        subject = f"{'pulls' if is_inline else 'issues'}/{f'comments/{comment_id}' if comment_id else number}"
        self.call("comment", "POST", f"/repos/{self.name}/{subject}/reactions", {"content": reaction})

    def call(self, purpose: Purpose, verb: str, path: str, body: object = None, **parameters: object) -> Any:
        """Makes one request, with a token that is good only for this repository and this purpose."""
        with self._api(purpose) as api:
            return api.call(verb, path, body, **parameters)

    def pages(self, purpose: Purpose, path: str, **parameters: str) -> Iterator[Any]:
        with self._api(purpose) as api:
            yield from api.pages(path, **parameters)

    @contextmanager
    def _api(self, purpose: Purpose) -> Iterator[Api]:
        token = self.token(purpose)
        try:
            yield Api(self._app.api_url, Auth.Token(token))
        except GitHubError as error:
            if error.status != 401:
                raise
            self._app.forget_token(self.name, purpose)
            raise TransientError(f"The installation token was revoked. {error}") from error


def open_issue(repo: GitHubRepo, title: str, body: str) -> int:
    return int(repo.call("comment", "POST", f"/repos/{repo.name}/issues", {"title": title, "body": body})["number"])


def update_issue(repo: GitHubRepo, number: int, **fields: str) -> None:
    repo.call("comment", "PATCH", f"/repos/{repo.name}/issues/{number}", fields)


def find_issue(repo: GitHubRepo, author: str, marker: str) -> int | None:
    """Among the author's latest. Unlike the search API, this sees an issue as soon as it exists."""
    latest = islice(repo.pages("comment", f"/repos/{repo.name}/issues", creator=author, state="all"), MAX_SEARCHED)
    return next((int(each["number"]) for each in latest if marker in (each["body"] or "")), None)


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

    def approvers(self, pull: Pull) -> list[User]:
        """Those whose last word before the merge was an approval of the last commit. Reviews go on after a merge."""
        verdicts = (
            each
            for each in self._list("reviews")
            if each["user"] and each["state"] not in ("COMMENTED", "PENDING")
            if pull.merged_at and datetime.fromisoformat(each["submitted_at"]) <= pull.merged_at
        )
        latest = {each["user"]["login"]: each for each in verdicts}.values()
        return [
            User(**each["user"]) for each in latest if (each["state"], each["commit_id"]) == ("APPROVED", pull.head.sha)
        ]

    def merger(self, pull: Pull) -> User | None:
        """Where the merge queue itself is named, whoever queued it last. Any push takes a pull request out again."""
        if not pull.merged_by or pull.merged_by.login != MERGE_QUEUE:
            return pull.merged_by
        events = self._repo.pages("comment", f"/repos/{self._repo.name}/issues/{pull.number}/events")
        actors = [each["actor"] for each in events if each["event"] == "added_to_merge_queue"]
        return User(**actors[-1]) if actors and actors[-1] else pull.merged_by

    def anchors(self) -> set[Anchor]:
        """The lines that may take a comment. One outside them would lose the whole review."""
        return {
            anchor for each in self._list("files") for anchor in _anchors_in(each["filename"], each.get("patch") or "")
        }

    def bot_comments(self) -> list[str]:
        """The bodies of the inline comments that Apps have left."""
        return [each.body or "" for each in self.inline_comments() if each.user and each.user.is_bot]

    def inline_comments(self) -> list[InlineComment]:
        return list(map(InlineComment.model_validate, self._list("comments")))

    def reply_inline(self, thread: int, body: str) -> int:
        return int(self._repo.call("comment", "POST", f"{self._path}/comments/{thread}/replies", {"body": body})["id"])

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
