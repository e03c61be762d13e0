"""Keeps the statements of an answer that their evidence bears out, and shows the lines that decide them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from mergeops.agent.citations import CheckedText, cite_deciding, with_deciding
from mergeops.agent.claims import keys, names
from mergeops.agent.claims.claim import Claim, UnsupportedError
from mergeops.agent.claims.entries import Entry, file_entries, output_entries
from mergeops.agent.claims.environments import Places
from mergeops.agent.claims.judge import judge
from mergeops.agent.claims.statements import FENCE, MARK, Statement, join_statements, split_statements
from mergeops.agent.claims.wording import ADVICE
from mergeops.agent.references import CitedCommit, CitedLines, Reference, References, Rejected
from mergeops.agent.shown import Shown
from mergeops.contracts.workspace import Workspace
from mergeops.core.evidence import CommitCitation, EvidenceRef

MAX_QUOTED_CHARS = 80
SHELL_FENCE = re.compile(r"\s*```+(?:sh|bash|shell|console)\b")


def check_answer(text: str, workspace: Workspace, shown: Shown) -> CheckedText:
    references = References(workspace, shown.reads, shown.evidence)
    lines, fenced = [], False
    for line in re.sub("[\ue000\ue001]", "", text).split("\n"):
        fenced ^= bool(FENCE.fullmatch(line))
        lines.append(line if fenced else references.marked(line))
    return _Check(workspace, shown, split_statements("\n".join(lines)), references.found).run()


class _Check:
    def __init__(
        self, workspace: Workspace, shown: Shown, statements: list[Statement], references: list[Reference]
    ) -> None:
        self._workspace, self._shown, self._statements, self._references = workspace, shown, statements, references
        files = {each.location: each for each in references if isinstance(each, CitedLines)}
        self._files = {name: file_entries(name, each.snapshot.lines(each.path)) for name, each in files.items()}
        self._places = Places(workspace.environments, {name: each.snapshot.files for name, each in files.items()})
        self._computed = [entry for call, text in shown.computed.items() for entry in output_entries(call, text)]
        self._cited = list(map(self._entries, references))
        self._deciding = defaultdict[str, set[int]](set)
        self._result = CheckedText(rejected=[each.reason for each in references if isinstance(each, Rejected)])

    def run(self) -> CheckedText:
        """A statement with no citation of its own, such as a lead sentence, may rest on those that stand."""
        numbered = list(enumerate(self._statements))
        standing = {n for n, each in numbered if each.citations and self._stands(n, each.citations)}
        used = [citation for n in sorted(standing) for citation in self._statements[n].citations]
        standing |= {n for n, each in numbered if not each.citations and self._stands(n, used)}
        labels = {each: self._show(self._references[each]) for each in used}
        text = join_statements([each for n, each in numbered if n in standing])
        self._result.text = MARK.sub(lambda found: labels[int(found[1])], text)
        return self._result

    def _stands(self, position: int, citations: Sequence[int]) -> bool:
        statement = self._statements[position]
        if statement.kind in ("layout", "header"):
            return True
        if statement.citations and all(isinstance(self._references[each], Rejected) for each in citations):
            return False
        claim = self._claim(position, citations)
        try:
            judge(claim)
        except UnsupportedError as error:
            self._result.unsupported.append(f'"{statement.text[:MAX_QUOTED_CHARS]}": {error}')
            return False
        said = keys.meanings(statement.text)
        closest = sorted(claim.cited, key=lambda each: -len(keys.meanings(each.text) & said))
        for entry in claim.deciding or (closest[:1] if statement.citations else []):
            self._deciding[entry.location].add(entry.line)
        return True

    def _is_advice(self, position: int) -> bool:
        statement = self._statements[position]
        if statement.kind != "code":
            return statement.kind == "sentence" and bool(ADVICE.search(statement.text))
        lead = next((each.text for each in reversed(self._statements[:position]) if each.kind != "layout"), "")
        return bool(SHELL_FENCE.match(statement.written) or ADVICE.search(lead))

    def _claim(self, position: int, citations: Sequence[int]) -> Claim:
        statement = self._statements[position]
        cited = dict.fromkeys(entry for each in citations for entry in self._cited[each])
        locations = {entry.location for entry in cited}
        following = (each for each in self._statements[position + 1 :] if each.kind not in ("layout", "header"))
        items = {each.line for each in takewhile(lambda each: each.bullet.strip() or each.kind == "row", following)}
        return Claim(
            text=statement.text,
            is_advice=self._is_advice(position),
            cited=list(cited),
            places=self._places,
            is_borrowed=not statement.citations,
            uncited=[entry for each in locations for entry in self._files.get(each, ()) if entry not in cited],
            computed=self._computed,
            question=self._shown.question,
            earlier="\n".join(each.text for each in self._statements[max(position - 20, 0) : position]),
            is_known_name=self._is_known_name,
            sizes=frozenset({len(citations), len(locations), len(items)} - {0, 1}),
        )

    def _is_known_name(self, name: str) -> bool:
        paths = (path for snapshot in self._workspace.sources.values() for path in snapshot.files)
        cited = (text for each in self._cited for entry in each for text in (entry.text, *entry.above))
        return any(names.has_name(text, name) for text in cited) or any(f"/{name}/" in f"/{each}/" for each in paths)

    def _entries(self, reference: Reference) -> list[Entry]:
        match reference:
            case CitedLines():
                return [each for each in self._files[reference.location] if each.line in reference.numbers]
            case EvidenceRef():
                return output_entries(reference.source, self._live_text(reference), reference.id)
            case CitedCommit(commit=commit):
                label = f"commit {commit.sha[:7]}"
                told = (f"{commit.sha} {commit.date:%Y-%m-%d %H:%M} {commit.author}", commit.subject, commit.body)
                diffs: Iterable[str] = (
                    text for call, text in self._shown.computed.items() if call.startswith(f'diff "{commit.sha[:7]}')
                )
                return output_entries(label, "\n".join([*told, *commit.paths, *diffs]), label)
        return []

    def _live_text(self, evidence: EvidenceRef) -> str:
        return self._shown.live_reads.get(evidence.id) or f"{evidence.source}\n{evidence.excerpt}"

    def _show(self, reference: Reference) -> str:
        """Adds it to what stands under the answer, and gives what stands for it in the text."""
        result = self._result
        match reference:
            case CitedLines(snapshot, path, numbers):
                excerpts = cite_deciding(snapshot, path, numbers, self._deciding[reference.location])
                result.citations += [each for each in excerpts if each not in result.citations]
                return f"[{excerpts[0].label}]"
            case CitedCommit(source, commit):
                citation = CommitCitation(source=source, commit=commit.sha, subject=commit.subject)
                result.commits += [] if citation in result.commits else [citation]
                return f"[{citation.label}]"
            case EvidenceRef():
                lines = self._live_text(reference).split("\n")
                evidence = with_deciding(reference, [lines[n - 1] for n in sorted(self._deciding[reference.id] - {1})])
                result.evidence += [] if evidence in result.evidence else [evidence]
                return f"[{reference.id}]"
        return "(unverified)"
