"""Finds the model's citations in its text, and checks that each exists and was shown to it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mergeops.agent.claims.statements import mark
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.evidence import CommitRead, EvidenceRef, LinesRead, Read, located
from mergeops.repo import history
from mergeops.repo.snapshot import Snapshot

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


@dataclass(frozen=True)
class CitedLines:
    snapshot: Snapshot
    path: str
    numbers: range

    @property
    def location(self) -> str:
        return located(self.snapshot.source, self.path)


@dataclass(frozen=True)
class CitedCommit:
    source: str
    commit: history.Commit


@dataclass(frozen=True)
class Rejected:
    reason: str


Reference = CitedLines | CitedCommit | EvidenceRef | Rejected


class References:
    """Collects the citations of one text. `found[n]` is the one that `mark(n)` stands for."""

    def __init__(self, workspace: Workspace, reads: Sequence[Read], evidence: Mapping[str, EvidenceRef]) -> None:
        self.found: list[Reference] = []
        self._workspace, self._reads, self._evidence = workspace, reads, evidence

    def marked(self, line: str) -> str:
        return CANDIDATE.sub(self._candidate, line)

    def _candidate(self, found: re.Match[str]) -> str:
        references = _parse(found["listed"] or found["bare"])
        # In code, brackets are more likely a list, as in `targets: [localhost:9090]`.
        is_doubtful = found["bare"] or found.string.count("`", 0, found.start("listed")) % 2
        if not references or (is_doubtful and not self._is_evidence(references[0])):
            return found[0]
        first = len(self.found)
        self.found += map(self._resolve, references)
        return " ".join(map(mark, range(first, len(self.found))))

    def _is_evidence(self, reference: re.Match[str]) -> bool:
        if reference.re is not LINES_REFERENCE:
            return True
        location = reference["location"]
        files = (snapshot.files for snapshot in self._workspace.sources.values())
        return bool(FILE_NAME.search(location)) or any(location.rpartition(":")[2] in each for each in files)

    def _resolve(self, reference: re.Match[str]) -> Reference:
        try:
            if reference.re is LINES_REFERENCE:
                return self._lines(reference)
            if reference.re is COMMIT_REFERENCE:
                return self._commit(reference["sha"])
            return self._evidence.get(reference[0]) or Rejected(f"{reference[0]} (not read for this question)")
        except MergeopsError as error:
            return Rejected(f"{reference[0]} ({str(error).rstrip('.')})")

    def _lines(self, reference: re.Match[str]) -> CitedLines:
        snapshot, path = self._workspace.locate(reference["location"])
        start, end = int(reference["start"]), int(reference["end"] or reference["start"])
        if path not in snapshot.files:
            raise InputError("no such file")
        lines, blob = snapshot.lines(path), snapshot.files[path].blob
        if not 1 <= start <= end <= len(lines):
            raise InputError("no such lines")
        shown = [each for each in self._reads if isinstance(each, LinesRead) and (each.path, each.blob) == (path, blob)]
        written = [number for number in range(start, end + 1) if lines[number - 1].strip()]
        if not all(any(each.start_line <= n <= each.end_line for each in shown) for n in written or [start]):
            raise InputError("not read")
        return CitedLines(snapshot, path, range(start, end + 1))

    def _commit(self, sha: str) -> CitedCommit:
        for read in self._reads:
            if isinstance(read, CommitRead) and read.commit.startswith(sha) and read.source in self._workspace.sources:
                described = history.describe(self._workspace.sources[read.source], [read.commit])
                return CitedCommit(read.source, described[read.commit])
        raise InputError("not read")


def _parse(text: str) -> list[re.Match[str]]:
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
