"""What a query gives. Everything here is redacted, and is the JSON that the commands print."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field, computed_field

from mergeops.core.resources import SourceLine
from mergeops.review.result import Change, ChangedField


class Unread(BaseModel):
    """A target that could not be rendered in full, so the answer may lack something of it."""

    target: str
    reason: str


class Result(BaseModel):
    commit: str
    summary: str = ""
    """The result in one sentence. If there is no answer, it says why."""
    status: Literal["answered", "not_found", "not_rendered", "ambiguous"] = "answered"
    """Only `answered` is an answer. `ambiguous` is for a name or an environment that is unknown, or means several."""
    choices: list[str] = []
    """What may have been meant instead."""
    unread: list[Unread] = []
    assumed: list[Unread] = []
    """Targets that were rendered in full, but on an assumption that git cannot confirm."""
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        return not self.unread


class Located(BaseModel):
    """Something in one target, with the line that sets it. There is no line if no file of the repository does."""

    app: str
    environment: str
    cluster: str | None = None
    resource: str
    field: str
    value: Any
    path: str | None = None
    line: int | None = None

    @property
    def place(self) -> str:
        return place_name(self.environment, self.cluster)

    @property
    def source(self) -> SourceLine | None:
        return SourceLine(self.path, self.line) if self.path and self.line else None


class Value(Located):
    label: str
    """A short name for the field, such as `memory limit`. It is the same in each environment."""
    is_known: bool = True
    """False if git does not hold all of it. `value` then shows what it depends on."""
    note: str | None = None
    """What a reader must know beside the value, such as that an autoscaler overrides it."""
    live: Any = None
    live_cluster: str | None = None
    """The cluster that was read. If it is set and `live` is not, that cluster lacks the field or the object."""


class Values(Result):
    values: list[Value] = []
    unset_in: list[str] = []
    """The places that have the app, were rendered in full, and do not set the field."""


class Version(BaseModel):
    """An image or a chart of which two environments have different versions."""

    app: str
    of: str
    first: Value
    second: Value
    behind: str | None = None
    """The side with the older version. None if the two cannot be ordered."""


class DifferentField(ChangedField):
    """`before` is the first side's value, and `after` and `source` are the second side's."""

    before_source: str | None = None


class Difference(Change):
    """`added` is only in the second side, and `removed` only in the first."""

    fields: list[DifferentField] = Field(default_factory=list)  # type: ignore[assignment]
    between: str
    """The two targets' places, for a side that has several clusters."""


class Differences(Result):
    first: str = ""
    second: str = ""
    changes: list[Difference] = []
    """From the first side to the second, as in a review."""
    versions: list[Version] = []
    only_in_first: list[str] = []
    only_in_second: list[str] = []
    """Apps that the other side lacks."""
    undecided: list[Difference] = []
    """Fields that may or may not differ, because git does not hold the value of one side."""
    folded: list[Difference] = []
    """What differs only by the name of the environment, the cluster or the namespace."""


class ValueChange(BaseModel):
    environment: str
    cluster: str | None = None
    resource: str
    field: str
    label: str
    before: Any
    after: Any


class ChangingCommit(BaseModel):
    commit: str
    author: str
    date: datetime
    subject: str
    pull: int | None = None
    merge: str | None = None
    """The merge commit that brought it onto the branch. `date` is then the merge's."""
    changes: list[ValueChange] = []


class Commits(Result):
    commits: list[ChangingCommit] = []
    """Newest first."""
    stopped: str | None = None
    """Where and why the search ended, if older commits may have changed the value too."""


class Use(Located):
    namespace: str | None = None
    owners: list[str] = []
    """Of its file, by CODEOWNERS."""


class Usages(Result):
    uses: list[Use] = []
    definitions: list[Use] = []


def place_name(environment: str, cluster: str | None) -> str:
    return f"{cluster}/{environment}" if cluster and cluster != environment else environment
