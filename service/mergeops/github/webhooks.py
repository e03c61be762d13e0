"""Reads a webhook's payload and decides what work, if any, it asks for. No I/O."""

import re
from datetime import datetime
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, Field

from mergeops.core.settings import RepoName
from mergeops.github.jobs import Installed, Job, MergeGroup, Message, PullClosed, PullUpdate, Push, Rerun
from mergeops.secrets.redactor import Redactor

# GitHub's own limit is 65,536 characters, which it counts generously.
PostText = Annotated[str, Field(max_length=300_000)]
FullSha = Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
BLANK = r"\s+_No response_[ \t\r]*$"
REQUEST_FIELD = re.compile(
    rf"^### (?P<label>/mergeops\b[^\r\n]*)(?:{BLANK}|\s+(?:/mergeops\b[ \t]*)?)", re.MULTILINE | re.IGNORECASE
)
BLANK_FIELD = re.compile(rf"^### [^\r\n]*\S{BLANK}", re.MULTILINE)


class User(BaseModel):
    # A length inside the pattern would take megabytes to compile.
    login: Annotated[str, Field(pattern=r"^[\w-][\w.\[\]-]*$", max_length=100)]
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class RepositoryPayload(BaseModel):
    full_name: RepoName
    default_branch: str | None = None


class InstallationPayload(BaseModel):
    id: int


class Issue(BaseModel):
    number: int
    title: PostText = ""
    body: PostText | None = None
    user: User | None = None
    pull_request: dict[str, Any] | None = None


class Comment(BaseModel):
    id: int
    body: PostText | None
    user: User | None


class InlineComment(Comment):
    path: str
    line: int | None = None
    in_reply_to_id: int | None = None

    @property
    def thread(self) -> int:
        return self.in_reply_to_id or self.id


class Branch(BaseModel):
    ref: str
    sha: FullSha
    repo: dict[str, Any] | None = None
    """None once a fork is deleted."""


class Pull(BaseModel):
    number: int
    state: str = "open"
    user: User | None = None
    body: PostText | None = None
    base: Branch
    head: Branch
    commits: int = 1
    merged: bool | None = False
    merged_by: User | None = None
    merged_at: datetime | None = None
    merge_commit_sha: str | None = None

    @property
    def author(self) -> str:
        return self.user.login if self.user else "ghost"

    @property
    def is_from_fork(self) -> bool:
        return (self.head.repo or {}).get("full_name") != (self.base.repo or {}).get("full_name")


class MergeGroupPayload(BaseModel):
    head_ref: str
    head_sha: FullSha
    base_sha: FullSha


class AnyEvent(BaseModel):
    pass


class RepoEvent(BaseModel):
    repository: RepositoryPayload
    installation: InstallationPayload | None = None

    def job_fields(self, delivery: str) -> dict[str, Any]:
        installation_id = self.installation.id if self.installation else None
        return {"delivery": delivery, "repo": self.repository.full_name, "installation_id": installation_id}


class IssueEvent(RepoEvent):
    action: str
    issue: Issue


class CommentEvent(IssueEvent):
    comment: Comment


class InlineCommentEvent(CommentEvent):
    issue: Issue = Field(alias="pull_request")
    comment: InlineComment


class CheckPayload(BaseModel):
    head_sha: FullSha


class CheckEvent(RepoEvent):
    action: str
    check: CheckPayload = Field(validation_alias=AliasChoices("check_run", "check_suite"))


class InstallationEvent(BaseModel):
    action: str
    installation: InstallationPayload
    added: list[RepositoryPayload] | None = Field(
        None, validation_alias=AliasChoices("repositories", "repositories_added")
    )


class PullEvent(RepoEvent):
    action: str
    pull_request: Pull
    sender: User | None = None
    changes: dict[str, Any] = {}


class GroupEvent(RepoEvent):
    action: str
    merge_group: MergeGroupPayload


class PushEvent(RepoEvent):
    ref: str


def job_for(event: str, delivery: str, body: bytes, redactor: Redactor) -> Job | None:
    """Raises pydantic's ValidationError for broken JSON or the wrong shape."""
    match event:
        case "issue_comment" | "pull_request_review_comment":
            commented = (CommentEvent if event == "issue_comment" else InlineCommentEvent).model_validate_json(body)
            is_new = commented.action == "created"
            return _message(commented, commented.comment, delivery, redactor) if is_new else None
        case "issues":
            opened = IssueEvent.model_validate_json(body)
            return _message(opened, opened.issue, delivery, redactor) if opened.action == "opened" else None
        case "pull_request":
            return _pull_job(PullEvent.model_validate_json(body), delivery)
        case "merge_group":
            return _group_job(GroupEvent.model_validate_json(body), delivery)
        case "check_run" | "check_suite":
            checked = CheckEvent.model_validate_json(body)
            is_rerun = checked.action == "rerequested"
            return Rerun(**checked.job_fields(delivery), head=checked.check.head_sha) if is_rerun else None
        case "installation" | "installation_repositories":
            return _installed_job(InstallationEvent.model_validate_json(body), delivery)
        case "push":
            pushed = PushEvent.model_validate_json(body)
            is_default = pushed.ref == f"refs/heads/{pushed.repository.default_branch}"
            return Push(**pushed.job_fields(delivery)) if is_default else None
    AnyEvent.model_validate_json(body)
    return None


def _pull_job(event: PullEvent, delivery: str) -> PullUpdate | PullClosed | None:
    pull = event.pull_request
    fields = {**event.job_fields(delivery), "number": pull.number, "author": pull.author}
    if event.action in ("opened", "synchronize", "reopened", "ready_for_review") or "base" in event.changes:
        pusher = event.sender if event.action == "synchronize" else None
        return PullUpdate(**fields, head=pull.head.sha, pusher=pusher.login if pusher and not pusher.is_bot else None)
    return PullClosed(**fields, is_merged=bool(pull.merged)) if event.action == "closed" else None


def _group_job(event: GroupEvent, delivery: str) -> MergeGroup | None:
    if event.action != "checks_requested":
        return None
    group = event.merge_group
    branch = group.head_ref.removeprefix("refs/heads/")
    return MergeGroup(**event.job_fields(delivery), branch=branch, base=group.base_sha, head=group.head_sha)


def _installed_job(event: InstallationEvent, delivery: str) -> Installed | None:
    repos = [each.full_name for each in event.added or ()]
    if event.action not in ("created", "added") or not repos:
        return None
    return Installed(delivery=delivery, repo=repos[0], repos=repos, installation_id=event.installation.id)


def _message(event: IssueEvent, post: Comment | Issue, delivery: str, redactor: Redactor) -> Message | None:
    text = as_typed(post.body or "") if post is event.issue else post.body or ""
    # Most comments cannot be requests, and are not worth keeping. The job decides about the rest.
    if not post.user or post.user.is_bot or not ("/mergeops" in text.lower() or "@" in text):
        return None
    return Message(
        **event.job_fields(delivery),
        number=event.issue.number,
        is_pull=event.issue.pull_request is not None or isinstance(post, InlineComment),
        title=redactor.text(event.issue.title),
        description=redactor.text(event.issue.body or "") if post is not event.issue else "",
        comment_id=post.id if isinstance(post, Comment) else None,
        author=post.user.login,
        body=redactor.text(text),
        inline_thread=post.thread if isinstance(post, InlineComment) else None,
    )


def as_typed(body: str) -> str:
    """Reads an issue that was opened from a form, which GitHub writes as a `### Label` section for each field.

    A field whose label starts with `/mergeops` becomes one line, the label and then the value. Blank fields go.
    """
    if not body.startswith("### "):
        return body
    return BLANK_FIELD.sub("", REQUEST_FIELD.sub(r"\g<label> ", body)).strip()
