"""Words a result as an answer: plain sentences that cite their lines and commits."""

from collections.abc import Iterator, Sequence

from mergeops.answers.cells import Cell, Table
from mergeops.answers.results import Commits, Differences, Result, Unread
from mergeops.answers.tables import tables_of
from mergeops.core.evidence import Answer, Citation, CommitCitation
from mergeops.core.resources import SourceLine
from mergeops.core.wording import counted, listed
from mergeops.repo.snapshot import Snapshot

MAX_SENTENCES = 40
MAX_REASONS = 2
MAX_LINE_CHARS = 300


def as_answer(result: Result, snapshot: Snapshot) -> Answer:
    rows = [(table, row) for table in tables_of(result) if not table.is_folded for row in table.rows]
    sentences = [f"- {sentence(table, row)}" for table, row in rows[:MAX_SENTENCES]]
    if rest := rows[MAX_SENTENCES:]:
        sentences.append(f"- And {len(rest)} more.")
    cells = [cell for _, row in rows[:MAX_SENTENCES] for cell in row]
    cited = {cell.commit for cell in cells}
    commits = [each for each in result.commits if each.commit in cited] if isinstance(result, Commits) else []
    return Answer(
        status="answered" if result.status == "answered" else "no_signal",
        answer="\n".join([result.summary, "", *sentences]).strip(),
        commit=snapshot.commit,
        citations=[_cite(snapshot, line) for line in dict.fromkeys(cell.line for cell in cells) if line],
        commits=[CommitCitation(commit=each.commit, subject=each.subject) for each in commits],
        notes=list(remarks(result)),
    )


def sentence(table: Table, row: Sequence[Cell]) -> str:
    parts = (form.format(_spelled(cell)) for form, cell in zip(table.columns.values(), row, strict=True) if cell.text)
    return "".join(parts).removesuffix(".") + "."


def remarks(result: Result) -> Iterator[str]:
    """All that stands below the tables."""
    if result.choices:
        lead = "Choices" if result.status == "ambiguous" else "Did you mean"
        yield f"{lead}: {', '.join(f'`{each}`' for each in result.choices)}"
    yield from result.notes
    if isinstance(result, Differences):
        for side, apps in ((result.first, result.only_in_first), (result.second, result.only_in_second)):
            yield from [f"Only in {side}: {listed(apps, 30)}."] if apps else []
    if isinstance(result, Commits) and result.stopped:
        yield result.stopped
    yield from _limits("Not read in full:", result.unread)
    yield from _limits("On an assumption:", result.assumed)


def _limits(lead: str, limits: Sequence[Unread]) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for each in limits:
        by_reason.setdefault(each.reason, []).append(each.target)
    for position, (reason, targets) in enumerate(list(by_reason.items())[:MAX_REASONS], 1):
        rest = len(by_reason) - position if position == MAX_REASONS else 0
        more = f" The JSON has {counted(rest, 'more reason')}." if rest else ""
        yield f"{lead} {listed(targets, 3)}. {reason}{more}"


def _spelled(cell: Cell) -> str:
    if cell.commit:
        return f"[commit {cell.commit[:7]}]"
    label = f"{cell.line.path}:{cell.line.line}" if cell.line else ""
    if cell.text == label:
        return f"[{label}]"
    text = f"`{cell.text}`" if cell.is_code and "`" not in cell.text else cell.text
    return f"{text} [{label}]" if label else text


def _cite(snapshot: Snapshot, line: SourceLine) -> Citation:
    path, number = line
    excerpt = snapshot.lines(path)[number - 1][:MAX_LINE_CHARS]
    return Citation(
        path=path, start_line=number, end_line=number, commit=snapshot.commit, excerpt=excerpt, excerpt_line=number
    )
