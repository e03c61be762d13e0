"""Words a result as an answer: plain sentences that cite their lines and commits."""

from mergeops.answers.results import Result
from mergeops.core.evidence import Answer
from mergeops.repo.snapshot import Snapshot


def as_answer(result: Result, snapshot: Snapshot) -> Answer:
    status = "answered" if result.status == "answered" else "no_signal"
    return Answer(status=status, answer=result.summary, commit=snapshot.commit, notes=result.notes)
