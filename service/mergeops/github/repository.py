"""What mergeops asks of, and writes to, one repository on GitHub."""

from collections.abc import Iterator
from contextlib import contextmanager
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
from mergeops.github.webhooks import Comment

Reaction = Literal["eyes", "confused", "+1"]
MAX_SEARCHED = 300


class RepoDetails(BaseModel):
    private: bool
    default_branch: str
    clone_url: str
    html_url: str


_details: dict[tuple[str, str], Latest[RepoDetails]] = {}


class GitHubRepo:
    """Make one per job."""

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

    def react(self, number: int, comment_id: int | None, reaction: Reaction) -> None:
        """GitHub keeps one reaction of a kind per user, so repeating this is harmless."""
        subject = f"comments/{comment_id}" if comment_id else number
        self.call("comment", "POST", f"/repos/{self.name}/issues/{subject}/reactions", {"content": reaction})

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
