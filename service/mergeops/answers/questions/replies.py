"""Turns an attempt's results into an exact answer, or into leads beside a search."""

from dataclasses import astuple
from itertools import zip_longest

from mergeops.answers.prose import as_answer
from mergeops.answers.queries import Query
from mergeops.answers.questions.attempt import Attempt
from mergeops.answers.results import Usages
from mergeops.core.evidence import Answer
from mergeops.core.resources import SourceLine
from mergeops.repo.snapshot import Snapshot

COMPUTED = "This is worked out from the files. It may answer only a part of the question, or another one:"


def computed_answer(tried: Attempt, snapshot: Snapshot) -> Answer:
    answers = [as_answer(each, snapshot) for each in tried.results.values()]
    return Answer(
        status="answered",
        exact=tried.is_exact,
        answer="\n\n".join(each.answer for each in answers),
        commit=snapshot.commit,
        citations=list({each.label: each for answer in answers for each in answer.citations}.values()),
        commits=list({each.commit: each for answer in answers for each in answer.commits}.values()),
        searched=list(map(_as_command, tried.results)),
        notes=list(dict.fromkeys(each for answer in answers for each in answer.notes)),
    )


def leading_lines(tried: Attempt, snapshot: Snapshot) -> list[SourceLine]:
    """The first line of each result comes before the second of any, so that each environment has one.

    A list of uses has no line that matters most.
    """
    cited = (as_answer(each, snapshot).citations for each in tried.results.values() if not isinstance(each, Usages))
    return [SourceLine(each.path, each.start_line) for row in zip_longest(*cited) for each in row if each]


def with_leads(searched: Answer, computed: Answer) -> Answer:
    """Search results, with what was computed above the passages."""
    if not computed.answer:
        return searched
    commits = {each.commit: each for each in (*computed.commits, *searched.commits)}
    update = {
        "answer": f"{searched.answer}\n\n{COMPUTED}\n\n{computed.answer}",
        "commits": list(commits.values()),
        "notes": [*computed.notes, *searched.notes],
    }
    return searched.model_copy(update=update)


def _as_command(query: Query) -> str:
    return " ".join(filter(None, (type(query).__name__.lower(), *astuple(query))))
