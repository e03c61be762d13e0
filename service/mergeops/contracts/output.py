"""What a tool shows the model. It is bounded and redacted, and only what fits counts as read."""

from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from typing import Any

from pydantic import BaseModel

from mergeops.contracts.instructions import looks_like_instructions
from mergeops.core.evidence import CommitRead, EvidenceRef, EvidenceType, LinesRead, Read, located
from mergeops.repo.history import Commit
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from mergeops.store.conversations import Handoff

MAX_CHARS = 24_000
MAX_LINE_CHARS = 500
MAX_ROWS = 100
DENIED = "Policy denies this."
"""How the result of a proposal begins that will make no plan."""


class ToolResult(BaseModel):
    """`text` is for the model. The rest is what code may rely on."""

    text: str
    is_error: bool = False
    reads: list[Read] = []
    evidence: list[EvidenceRef] = []
    flagged: list[str] = []
    unavailable: list[str] = []
    refused: list[str] = []
    doubted: dict[str, bool] = {}
    playbook: str | None = None
    proposed: list[dict[str, Any]] = []
    withdraws: bool = False
    handoff: Handoff | None = None


class Output:
    def __init__(self, redactor: Redactor, narrow_hint: str = "") -> None:
        self.reads: list[Read] = []
        self.recorded: list[EvidenceRef] = []
        self.flagged: list[str] = []
        self.unavailable: list[str] = []
        self.refused: list[str] = []
        self.doubted: dict[str, bool] = {}
        self.playbook: str | None = None
        self.proposed: list[dict[str, Any]] = []
        self.withdraws = False
        self.handoff: Handoff | None = None
        self.is_error = False
        self.is_full = False
        self._redactor = redactor
        self._narrow_hint = narrow_hint
        self._rows: list[str] = []
        self._room = MAX_CHARS

    @property
    def text(self) -> str:
        note = [f"[Cut off at the size limit. {self._narrow_hint}]"] if self.is_full else []
        return "\n".join([*self._rows, *note]) or "Nothing found."

    def result(self) -> ToolResult:
        return ToolResult(
            text=self.text,
            is_error=self.is_error,
            reads=self.reads,
            evidence=self.recorded,
            flagged=self.flagged,
            unavailable=self.unavailable,
            refused=self.refused,
            doubted=self.doubted,
            playbook=self.playbook,
            proposed=self.proposed,
            withdraws=self.withdraws,
            handoff=self.handoff,
        )

    def say(self, text: str, origin: str | None = None) -> bool:
        """Adds text; False if it did not all fit. With an origin, the text is checked for instructions."""
        # Redact more than can be shown, so that no secret is cut in half and missed.
        text = self._redactor.text(text[: 2 * MAX_CHARS])
        if origin and looks_like_instructions(text):
            self.flagged.append(origin)
        if len(text) > self._room and not self.is_full:
            self._rows.append(text[: self._room])
        return self._add(text)

    def error(self, message: str) -> None:
        self.is_error = True
        self.say(message)

    def refusal(self, message: str) -> None:
        """An error that the reader is told too, if the question then goes unanswered."""
        self.refused.append(self._redactor.text(message))
        self.error(message)

    def unreachable(self, message: str) -> None:
        """Names a system that is down, to the model now and to the reader of the answer."""
        self.unavailable.append(self._redactor.text(message))
        self.say(message)

    def evidence(self, type: EvidenceType, source: str, text: str, diagram: str | None = None) -> None:
        """Adds what was read from a live system, under an id that the model may then cite."""
        room = self._room - len(source) - MAX_LINE_CHARS
        if self.is_full or room <= 0:
            self.is_full = True
            return
        keep = slice(-2 * MAX_CHARS, None) if type == "log" else slice(2 * MAX_CHARS)
        text = self._redactor.text(text[keep]).rstrip()
        shown = text[-room:] if type == "log" else text[:room]
        recorded = EvidenceRef.record(type, source, shown, self._redactor)
        if diagram and self._redactor.text(diagram) == diagram:
            recorded = recorded.model_copy(update={"diagram": diagram})
        self.cited(recorded, shown)
        self.is_full = len(shown) < len(text)

    def cited(self, evidence: EvidenceRef, text: str | None = None) -> None:
        """Adds evidence that is recorded already."""
        if self.say(f"[{evidence.id}] {evidence.source}\n{text or evidence.excerpt}", evidence.source):
            self.recorded.append(evidence)

    def procedure(self, body: str) -> None:
        """A playbook or a skill has its own size limit, and is of no use cut short."""
        self._rows.append(body)

    def file_lines(self, snapshot: Snapshot, path: str, numbers: Iterable[int], mark: str = "") -> None:
        """Adds numbered lines, which the model may then cite."""
        lines, file = snapshot.lines(path), snapshot.file(path)
        shown = [n for n in numbers if self.row(f"{mark}{n}| ", lines[n - 1], f"{located(snapshot.source, path)}:{n}")]
        for _, run in groupby(enumerate(shown), key=lambda each: each[1] - each[0]):
            first, *rest = (number for _, number in run)
            last = rest[-1] if rest else first
            self.reads.append(
                LinesRead(source=snapshot.source, path=file.path, blob=file.blob, start_line=first, end_line=last)
            )

    def row(self, prefix: str, redacted_line: str, origin: str) -> bool:
        if self.is_full:
            return False
        cut = redacted_line[:MAX_LINE_CHARS] + ("…" if len(redacted_line) > MAX_LINE_CHARS else "")
        if looks_like_instructions(cut):
            self.flagged.append(origin)
        return self._add(prefix + cut)

    def commit(self, snapshot: Snapshot, commit: Commit) -> None:
        """Adds a commit's summary, which the model may then cite."""
        label = f"commit {commit.sha[:7]}"
        if self.say(f"{label} {commit.date:%Y-%m-%d %H:%M} {commit.author}: {commit.subject[:200]}", label):
            self.reads.append(CommitRead(source=snapshot.source, commit=commit.sha))

    def _add(self, row: str) -> bool:
        self.is_full = self.is_full or len(row) > self._room
        if not self.is_full:
            self._rows.append(row)
            self._room -= len(row) + 1
        return not self.is_full


def whole_words(text: str, limit: int) -> str:
    """For text that is redacted only later: half of a secret would not be recognised."""
    return text if len(text) <= limit else f"{text[: max(text.rfind(each, 0, limit) for each in ' ,') + 1]}…"


def table(header: Sequence[str], rows: Iterable[Sequence[object]], limit: int = MAX_ROWS) -> str:
    """Rows past the limit are counted, and not kept."""
    remaining = iter(rows)
    kept = [
        [whole_words(" ".join(str(cell).split()), MAX_LINE_CHARS) if cell not in (None, "") else "-" for cell in row]
        for row in islice(remaining, limit)
    ]
    left_out = sum(1 for _ in remaining)
    more = [f"… and {left_out:,} more, {len(kept) + left_out:,} in all"] if left_out else []
    return "\n".join([*(" | ".join(row) for row in (header, *kept)), *more]) if kept else "None."
