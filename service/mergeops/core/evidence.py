"""What an answer may rest on, and the answer itself."""

import hashlib
from datetime import UTC, datetime
from typing import Any, Literal, Protocol, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict

NO_SIGNAL = "I don't have enough signal"
MAX_EXCERPT_CHARS = 6000

EvidenceType = Literal["file", "commit", "object", "event", "log", "metric", "trace", "alert", "output"]


class TextRedactor(Protocol):
    """The part of `secrets.redactor.Redactor` that this layer needs."""

    def text(self, text: str) -> str: ...


def located(source: str, path: str) -> str:
    """A path as the model and people see it: bare in the main repository, `SOURCE:path` elsewhere."""
    return f"{source}:{path}" if source else path


class LinesRead(BaseModel):
    """Lines that a tool showed to the model. The blob keeps them valid for as long as the file is unchanged."""

    model_config = ConfigDict(frozen=True)

    type: Literal["file"] = "file"
    source: str
    path: str
    blob: str
    start_line: int
    end_line: int


class CommitRead(BaseModel):
    model_config = ConfigDict(frozen=True)

    type: Literal["commit"] = "commit"
    source: str
    commit: str


Read = LinesRead | CommitRead


class EvidenceRef(BaseModel):
    """A recorded read. Only the code that did the read creates one; a model can name it, and nothing more."""

    model_config = ConfigDict(frozen=True)

    id: str
    type: EvidenceType
    source: str
    """What was read, such as `staging: Deployment/checkout in shop`."""
    read_at: AwareDatetime
    excerpt: str
    diagram: str | None = None
    """Mermaid, from `core.diagrams`."""

    @classmethod
    def record(cls, type: EvidenceType, source: str, text: str, redactor: TextRedactor) -> Self:
        """The same reading has the same id. Of a long log the end is kept, and of all else the start."""
        source, text = redactor.text(source), redactor.text(text)
        digest = hashlib.sha256("\0".join((type, source, text)).encode(errors="replace")).hexdigest()
        if len(text) > MAX_EXCERPT_CHARS:
            text = f"…{text[-MAX_EXCERPT_CHARS:]}" if type == "log" else f"{text[:MAX_EXCERPT_CHARS]}…"
        now = datetime.now(UTC).replace(microsecond=0)
        return cls(id=f"ev-{digest[:8]}", type=type, source=source, read_at=now, excerpt=text)


class Citation(BaseModel):
    """Lines of a file at a commit. `source` is empty for the repository that was asked."""

    source: str = ""
    path: str
    start_line: int
    end_line: int
    commit: str
    excerpt: str
    excerpt_line: int

    @property
    def label(self) -> str:
        last = f"-{self.end_line}" if self.end_line > self.start_line else ""
        return f"{located(self.source, self.path)}:{self.start_line}{last}"


class CommitCitation(BaseModel):
    source: str = ""
    commit: str
    subject: str

    @property
    def label(self) -> str:
        return f"commit {self.commit[:7]}"


class Answer(BaseModel):
    """`answer` names its citations by their labels, in square brackets."""

    status: Literal["answered", "search_results", "no_signal", "stopped"]
    answer: str
    commit: str
    exact: bool = False
    """It was computed from the files, with no model, for a question that was understood in full."""
    citations: list[Citation] = []
    commits: list[CommitCitation] = []
    evidence: list[EvidenceRef] = []
    """What it cites of the live systems."""
    operators: list[str] = []
    model: str | None = None
    playbook: str | None = None
    cost_usd: float = 0
    reached_spend_cap: bool = False
    searched: list[str] = []
    flagged: list[str] = []
    notes: list[str] = []
    proposed: list[dict[str, Any]] = []
    """The actions that the model asks for, if the request was for a change."""
    investigation: dict[str, Any] | None = None
    """For a question about a failure. With a model, `answer` is what it adds to this."""
