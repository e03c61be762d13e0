"""The work that a webhook asks for. These are stored, so a change must still read the old versions."""

from abc import abstractmethod
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter


class RepoJob(BaseModel):
    version: Literal[1] = 1
    delivery: str
    repo: str
    installation_id: int | None

    @property
    @abstractmethod
    def key(self) -> str:
        """Two jobs with one key are the same job."""

    def repo_fields(self) -> dict[str, Any]:
        """For a job that this one starts."""
        return self.model_dump(include={"delivery", "repo", "installation_id"})


class ThreadJob(RepoJob):
    number: int
    author: str

    @property
    def thread(self) -> str:
        return f"{self.repo}#{self.number}"


class Message(ThreadJob):
    """A new comment, or a new issue, that may address the bot."""

    kind: Literal["message"] = "message"
    is_pull: bool
    title: str
    description: str
    comment_id: int | None
    """None when the message is the issue itself."""
    body: str
    inline_thread: int | None = None
    """For a comment on a line of the diff: the id of the first comment there."""

    @property
    def key(self) -> str:
        # Not the delivery id: a captured delivery could be sent again under a new one.
        return f"{self.thread}/{'inline/' if self.inline_thread else ''}{self.comment_id or 'opened'}"


class PullUpdate(ThreadJob):
    """A pull request was opened, or its head or its base changed."""

    kind: Literal["pull"] = "pull"
    head: str
    cause: Literal["change", "rerun", "installation"] = "change"
    """One that was open before the installation gets its checks, but no comment and no model."""
    pusher: str | None = None
    """The person who pushed `head`, if this job is for that push."""

    @property
    def key(self) -> str:
        return f"{self.thread}/update/{self.delivery}"


class PlanCheck(ThreadJob):
    """A commit of a pull request holds a plan."""

    kind: Literal["plan_check"] = "plan_check"
    head: str
    asked_in: str = ""
    """The delivery that asked for it again. Unasked, a commit is checked once."""

    @property
    def key(self) -> str:
        return f"{self.thread}/plan-check/{self.head}" + (f"/{self.asked_in}" if self.asked_in else "")


class PullDryRun(ThreadJob):
    """The applier is to have the clusters try the objects that a commit of a pull request changes."""

    kind: Literal["dry_run"] = "dry_run"
    head: str
    base_branch: str
    review: str
    """The key of the job that asked for it."""

    @property
    def key(self) -> str:
        return f"{self.review}/dry-run/{self.head}"


class DryRunResult(ThreadJob):
    """What the clusters said is to be added to the review."""

    kind: Literal["dry_run_result"] = "dry_run_result"
    head: str
    base_branch: str
    dry_run: str
    """The key of the job that asked them."""
    verdicts: list[dict[str, Any]]

    @property
    def key(self) -> str:
        return f"{self.dry_run}/result"


class PullClosed(ThreadJob):
    kind: Literal["closed"] = "closed"
    is_merged: bool

    @property
    def key(self) -> str:
        # A PR can be closed many times, but merged only once.
        return f"{self.thread}/closed/{'merged' if self.is_merged else self.delivery}"


class PullMerged(ThreadJob):
    """A merged pull request is to get a receipt, though mergeops applies nothing of it."""

    kind: Literal["merged"] = "merged"
    asked_in: str = ""
    """The delivery that asked for it again."""

    @property
    def key(self) -> str:
        return f"{self.thread}/watch" + (f"/{self.asked_in}" if self.asked_in else "")


class AlertPlaybook(ThreadJob):
    """The model is to follow a playbook in an alert's issue."""

    kind: Literal["alert_playbook"] = "alert_playbook"
    cluster: str
    playbook: str
    alerts: list[str]
    usd: float
    """Reserved under the name in `delivery`."""

    @property
    def key(self) -> str:
        return f"{self.thread}/playbook"


class ObservedFix(ThreadJob):
    """Continuous observation found a fix, and the config lets it be planned."""

    kind: Literal["observed_fix"] = "observed_fix"
    cluster: str
    namespace: str
    rule: str
    actions: list[dict[str, Any]]

    @property
    def key(self) -> str:
        return f"{self.thread}/fix/{self.rule}"


class MergeGroup(RepoJob):
    """A merge queue asks for the checks of what it is about to land."""

    kind: Literal["merge_group"] = "merge_group"
    branch: str
    base: str
    head: str

    @property
    def key(self) -> str:
        return f"{self.repo}/merge-group/{self.head}"


class Push(RepoJob):
    """The default branch moved."""

    kind: Literal["push"] = "push"

    @property
    def key(self) -> str:
        return f"{self.repo}/push/{self.delivery}"


class Rerun(RepoJob):
    """Someone pressed Re-run on a commit's checks. For a fork, GitHub does not say in which pull request."""

    kind: Literal["rerun"] = "rerun"
    head: str

    @property
    def key(self) -> str:
        return f"{self.repo}/rerun/{self.delivery}"


class Installed(RepoJob):
    """The App was given access to repositories, of which `repo` is the first."""

    kind: Literal["installed"] = "installed"
    repos: list[str]

    @property
    def key(self) -> str:
        return f"{self.repo}/installed/{self.delivery}"


class DriftCheck(RepoJob):
    """The config's schedule asks for git to be compared with the cluster."""

    kind: Literal["drift"] = "drift"
    next_at: int
    """When its period ends, in seconds since the epoch."""

    @property
    def key(self) -> str:
        return f"{self.repo}/drift/{self.next_at}"


Job = (
    Message
    | PullUpdate
    | PlanCheck
    | PullDryRun
    | DryRunResult
    | PullClosed
    | PullMerged
    | AlertPlaybook
    | ObservedFix
    | DriftCheck
    | MergeGroup
    | Push
    | Rerun
    | Installed
)
# By default pydantic keeps the short strings that it parses, and no two jobs share their ids.
JOB: TypeAdapter[Job] = TypeAdapter(Annotated[Job, Field(discriminator="kind")], config=ConfigDict(cache_strings=False))
