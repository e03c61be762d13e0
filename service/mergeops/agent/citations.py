"""Checks the model's citations, and builds the answer from what passes.

Each citation must exist at the commit, and must have been shown to the model in this thread.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import MergeopsError
from mergeops.core.evidence import NO_SIGNAL, Answer, Citation, CommitCitation, CommitRead, EvidenceRef, LinesRead, Read
from mergeops.repo import history
from mergeops.repo.search.findings import Findings
from mergeops.repo.search.passages import Passage
from mergeops.repo.snapshot import Snapshot
from mergeops.store.conversations import Turn

MAX_EXCERPT_LINES = 12
MAX_EXCERPT_LINE_CHARS = 300

_LINES = r"(?::L?|#L)(?P<start>\d{1,9})(?:[-\u2013]L?(?P<end>\d{1,9}))?"
LINES_REFERENCE = re.compile(rf"(?=.*[^\W\d])(?P<location>.+?){_LINES}")
COMMIT_REFERENCE = re.compile(r"commit `?(?P<sha>[0-9a-f]{7,40})`?")
EVIDENCE_REFERENCE = re.compile(r"ev-[0-9a-z]{4,16}")
# The asked-for form in brackets, perhaps made a link; or a bare `path:12`, as models also write.
CANDIDATE = re.compile(
    r"(?P<quoted>`?)\[(?P<listed>[^\[\]\n]{1,500})\](?:\([^()\s]*\))?(?P=quoted)"
    r"|(?<![\w./:@-])(?P<tick>`?)(?P<bare>[\w./:@-]{1,300}?(?::L?|#L)\d+(?:[-\u2013]L?\d+)?)(?![\w:/-]|\.\d)(?P=tick)"
)
# A bare `name:12` that is no file is more likely a port or an image tag, unless it is spelled like one.
FILE_NAME = re.compile(r"\.(ya?ml|json|tf|tfvars|hcl|md|toml|tpl|jsonnet)$")
FENCE = re.compile(r"\s*```+[^`]*")
MAX_FOUND = 8


@dataclass
class CheckedText:
    text: str = ""
    citations: list[Citation] = field(default_factory=list)
    commits: list[CommitCitation] = field(default_factory=list)
    evidence: list[EvidenceRef] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    """Each failed citation, with the reason."""


class _RejectedError(MergeopsError):
    pass


def check_citations(
    text: str, workspace: Workspace, reads: Sequence[Read], evidence: Mapping[str, EvidenceRef] | None = None
) -> CheckedText:
    """Rewrites good citations to their labels, and drops each line that rests on a failed one alone."""
    checker = _Checker(workspace, reads, evidence or {})
    kept, fenced = [], False
    for line in text.split("\n"):
        fenced ^= bool(FENCE.fullmatch(line))
        if (checked := line if fenced else checker.line(line)) is not None:
            kept.append(checked)
    checker.result.text = "\n".join(kept).strip()
    return checker.result


def cite(snapshot: Snapshot, path: str, start_line: int, end_line: int, excerpt: range | None = None) -> Citation:
    excerpt = excerpt or range(start_line, end_line + 1)[:MAX_EXCERPT_LINES]
    lines = snapshot.lines(path)
    return Citation(
        source=snapshot.source,
        path=path,
        start_line=start_line,
        end_line=end_line,
        commit=snapshot.commit,
        excerpt="\n".join(lines[number - 1][:MAX_EXCERPT_LINE_CHARS] for number in excerpt),
        excerpt_line=excerpt[0],
    )


def cite_passage(passage: Passage) -> Citation:
    around_best = range(
        max(passage.start_line, passage.best_line - 2), min(passage.end_line, passage.best_line + 4) + 1
    )
    return cite(passage.snapshot, passage.path, passage.start_line, passage.end_line, around_best)


class _Checker:
    def __init__(self, workspace: Workspace, reads: Sequence[Read], evidence: Mapping[str, EvidenceRef]) -> None:
        self.result = CheckedText()
        self._workspace = workspace
        self._reads, self._recorded = reads, evidence
        self._verdicts: list[bool] = []

    def line(self, line: str) -> str | None:
        self._verdicts = []
        rewritten = CANDIDATE.sub(self._candidate, line)
        return None if self._verdicts and not any(self._verdicts) else rewritten

    def _candidate(self, found: re.Match[str]) -> str:
        references = _references(found["listed"] or found["bare"])
        # In code, brackets are more likely a list, as in `targets: [localhost:9090]`.
        is_doubtful = found["bare"] or found.string.count("`", 0, found.start("listed")) % 2
        if not references or (is_doubtful and not self._is_evidence(references[0])):
            return found[0]
        return " ".join(map(self._checked, references))

    def _is_evidence(self, reference: re.Match[str]) -> bool:
        if reference.re is not LINES_REFERENCE:
            return True
        location = reference["location"]
        files = (snapshot.files for snapshot in self._workspace.sources.values())
        return bool(FILE_NAME.search(location)) or any(location.rpartition(":")[2] in each for each in files)

    def _checked(self, reference: re.Match[str]) -> str:
        check = {LINES_REFERENCE: self._lines, COMMIT_REFERENCE: self._commit, EVIDENCE_REFERENCE: self._live_read}
        try:
            label = check[reference.re](reference)
        except MergeopsError as error:
            self.result.rejected.append(f"{reference[0]} ({str(error).rstrip('.')})")
            self._verdicts.append(False)
            return "(unverified)"
        self._verdicts.append(True)
        return f"[{label}]"

    def _lines(self, reference: re.Match[str]) -> str:
        snapshot, path = self._workspace.locate(reference["location"])
        start, end = int(reference["start"]), int(reference["end"] or reference["start"])
        if path not in snapshot.files:
            raise _RejectedError("no such file")
        if not 1 <= start <= end <= len(snapshot.lines(path)):
            raise _RejectedError("no such lines")
        blob = snapshot.files[path].blob
        shown = [each for each in self._reads if isinstance(each, LinesRead) and (each.path, each.blob) == (path, blob)]
        if not all(any(each.start_line <= n <= each.end_line for each in shown) for n in range(start, end + 1)):
            raise _RejectedError("not read")
        citation = cite(snapshot, path, start, end)
        if citation not in self.result.citations:
            self.result.citations.append(citation)
        return citation.label

    def _live_read(self, reference: re.Match[str]) -> str:
        if not (evidence := self._recorded.get(reference[0])):
            raise _RejectedError("not read for this question")
        if evidence not in self.result.evidence:
            self.result.evidence.append(evidence)
        return evidence.id

    def _commit(self, reference: re.Match[str]) -> str:
        sha = reference["sha"]
        for read in self._reads:
            if isinstance(read, CommitRead) and read.commit.startswith(sha) and read.source in self._workspace.sources:
                commit = history.describe(self._workspace.sources[read.source], [read.commit])[read.commit]
                citation = CommitCitation(source=read.source, commit=commit.sha, subject=commit.subject)
                if citation not in self.result.commits:
                    self.result.commits.append(citation)
                return citation.label
        raise _RejectedError("not read")


def _references(text: str) -> list[re.Match[str]]:
    """Reads `a.yaml:1`, `a.yaml:1, b.yaml:2` or `a.yaml:1, 7`. Empty if the text is anything else."""
    references, location = [], ""
    for part in re.split(r"(?<=[\da-f`])[,;] *", text):
        part = part.strip("` ")
        spelled_out = f"{location}:{part}" if location and re.fullmatch(r"[\d-]+", part) else part
        if found := COMMIT_REFERENCE.fullmatch(part) or EVIDENCE_REFERENCE.fullmatch(part):
            references.append(found)
        elif found := LINES_REFERENCE.fullmatch(spelled_out):
            references.append(found)
            location = found["location"]
        else:
            return []
    return references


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


def checked_answer(checked: CheckedText, workspace: Workspace) -> Answer:
    """With no evidence, nothing that the model said is shown."""
    supported = bool(checked.citations or checked.commits or checked.evidence)
    read = "the repository and the live systems" if workspace.live.clusters else "the repository"
    failed = "; ".join(dict.fromkeys(checked.rejected))
    return Answer(
        status="answered" if supported and not checked.text.startswith(NO_SIGNAL) else "no_signal",
        answer=checked.text if supported else f"{NO_SIGNAL} to answer that from {read}.",
        commit=workspace.main.commit,
        citations=checked.citations,
        commits=checked.commits,
        evidence=checked.evidence,
        notes=[f"Claims were left out or marked because their citations failed the check: {failed}."] if failed else [],
    )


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
