"""Builds the answer that a person gets, with an excerpt for each citation."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from mergeops.contracts.output import MAX_LINE_CHARS
from mergeops.contracts.workspace import Workspace
from mergeops.core.evidence import NO_SIGNAL, Answer, Citation, CommitCitation, EvidenceRef, LinesRead
from mergeops.repo.search.findings import Findings
from mergeops.repo.search.passages import Passage
from mergeops.repo.snapshot import Snapshot
from mergeops.store.conversations import Turn

MAX_EXCERPT_LINES = 12
LINES_ABOVE_DECIDING = 3
MAX_FOUND = 8


@dataclass
class CheckedText:
    text: str = ""
    citations: list[Citation] = field(default_factory=list)
    commits: list[CommitCitation] = field(default_factory=list)
    evidence: list[EvidenceRef] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    """Each failed citation, with the reason."""
    unsupported: list[str] = field(default_factory=list)
    """Each statement that was dropped, with the reason. They may be false, so they are for the model alone."""


def cite(snapshot: Snapshot, path: str, start_line: int, end_line: int, excerpt: range | None = None) -> Citation:
    excerpt = excerpt or range(start_line, end_line + 1)[:MAX_EXCERPT_LINES]
    lines = snapshot.lines(path)
    return Citation(
        source=snapshot.source,
        path=path,
        start_line=start_line,
        end_line=end_line,
        commit=snapshot.commit,
        excerpt="\n".join(lines[number - 1][:MAX_LINE_CHARS] for number in excerpt),
        excerpt_line=excerpt[0],
    )


def cite_passage(passage: Passage) -> Citation:
    around_best = range(
        max(passage.start_line, passage.best_line - 2), min(passage.end_line, passage.best_line + 4) + 1
    )
    return cite(passage.snapshot, passage.path, passage.start_line, passage.end_line, around_best)


def cite_deciding(snapshot: Snapshot, path: str, numbers: range, deciding: Collection[int]) -> list[Citation]:
    """A long range is cut down to its deciding lines, in several excerpts if they lie far apart."""
    windows: list[range] = []
    for line in sorted(each for each in deciding if each in numbers) or numbers[:1]:
        if not windows or line not in windows[-1]:
            start = max(numbers[0], min(line - LINES_ABOVE_DECIDING, numbers.stop - MAX_EXCERPT_LINES))
            windows.append(range(start, numbers.stop)[:MAX_EXCERPT_LINES])
    return [cite(snapshot, path, numbers[0], numbers[-1], each) for each in windows]


def with_deciding(evidence: EvidenceRef, deciding: Sequence[str]) -> EvidenceRef:
    """Adds the deciding lines that the excerpt of a long read has left out."""
    missing = [each for each in deciding if each not in evidence.excerpt]
    return evidence.model_copy(update={"excerpt": "\n".join([evidence.excerpt, *missing])})


def search_results(findings: Findings, workspace: Workspace) -> Answer:
    commit, notes, redacted = workspace.main.commit, findings.notes, workspace.main.redactor.text
    if not findings.passages and not findings.commits:
        text = f"{NO_SIGNAL}: a search found nothing that matches."
        return Answer(status="no_signal", answer=text, commit=commit, notes=notes)
    return Answer(
        status="search_results",
        answer="No model is configured, so these are search results, best first, and not an answer.",
        commit=commit,
        citations=list(map(cite_passage, findings.passages)),
        commits=[
            CommitCitation(commit=each.sha, subject=redacted(f"{each.date:%Y-%m-%d} {each.author}: {each.subject}"))
            for each in findings.commits
        ],
        notes=notes,
    )


def checked_answer(checked: CheckedText, workspace: Workspace, *, saw_preview: bool = False) -> Answer:
    """With no evidence, nothing that the model said is shown. A plan's preview is evidence for its words about that."""
    says_more_than_done = saw_preview and len(checked.text.split()) > 1
    supported = bool(checked.citations or checked.commits or checked.evidence or says_more_than_done)
    read = "the repository and the live systems" if workspace.live.clusters else "the repository"
    return Answer(
        status="answered" if supported and not checked.text.startswith(NO_SIGNAL) else "no_signal",
        answer=checked.text if supported else f"{NO_SIGNAL} to answer that from {read}.",
        commit=workspace.main.commit,
        citations=checked.citations,
        commits=checked.commits,
        evidence=checked.evidence,
        notes=what_was_dropped(checked),
    )


def what_was_dropped(checked: CheckedText) -> list[str]:
    notes = []
    if failed := "; ".join(dict.fromkeys(checked.rejected)):
        notes.append(f"Claims were left out or marked because their citations failed the check: {failed}.")
    if count := len(checked.unsupported):
        dropped = "1 statement was" if count == 1 else f"{count} statements were"
        notes.append(f"{dropped} left out of the model's answer, for lack of evidence that says the same.")
    return notes


def stopped_answer(reason: str, turns: Sequence[Turn], hits: Sequence[Passage], workspace: Workspace) -> Answer:
    """Gives the search hits, and whatever else the model had opened."""
    found: dict[tuple[str, str], Citation] = {}
    for read in (read for turn in turns[1:] for read in turn.reads if isinstance(read, LinesRead)):
        snapshot = workspace.sources.get(read.source)
        if snapshot and (file := snapshot.files.get(read.path)) and file.blob == read.blob:
            found.setdefault((read.source, read.path), cite(snapshot, read.path, read.start_line, read.end_line))
    passages = list(map(cite_passage, hits))
    citations = [*passages, *(each for each in found.values() if each not in passages)][:MAX_FOUND]
    evidence = list({each.id: each for turn in turns for each in turn.evidence}.values())[-MAX_FOUND:]
    findings = "Here is what I had found; it is not an answer." if citations or evidence else "I had found nothing."
    return Answer(
        status="stopped",
        answer=f"I stopped because {reason}. {findings}",
        commit=workspace.main.commit,
        citations=citations,
        evidence=evidence,
    )


def withhold_proposal(answer: Answer) -> None:
    if answer.proposed:
        answer.proposed = []
        answer.notes.append("I did not plan the change that the model proposed, because its cause is not confirmed.")
