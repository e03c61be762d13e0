"""Turns what a search or the loop ended with into an answer."""

from collections.abc import Sequence

from mergeops.agent.citations import CheckedText, cite, cite_passage
from mergeops.contracts.workspace import Workspace
from mergeops.core.evidence import NO_SIGNAL, Answer, Citation, LinesRead
from mergeops.repo.search.passages import Passage
from mergeops.store.conversations import Turn

MAX_FOUND = 8


def search_results(hits: Sequence[Passage], workspace: Workspace) -> Answer:
    commit = workspace.main.commit
    if not hits:
        return Answer(status="no_signal", answer=f"{NO_SIGNAL}: a search found nothing that matches.", commit=commit)
    return Answer(
        status="search_results",
        answer="No model is configured, so these are search results, best first, and not an answer.",
        commit=commit,
        citations=list(map(cite_passage, hits)),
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
