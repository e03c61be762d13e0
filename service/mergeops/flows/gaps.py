"""Groups the questions that got no answer by their subject, to show which playbook is most needed."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from mergeops.core.environments import Environments
from mergeops.repo.search.vocabulary import STOP_WORDS
from mergeops.repo.search.words import stem, words
from mergeops.store.conversations import Conversations

MAX_SUBJECT_WORDS = 4
# Questions on any subject have these.
GENERAL_WORDS = frozenset({"happen", "work", "run", "make", "find", "new", "best", "steps", "procedure", "process"})


class Unanswered(BaseModel):
    question: str
    thread: str
    status: str
    playbook: str | None
    """The one that the model followed, to no avail."""


class Gap(BaseModel):
    subject: str
    questions: list[Unanswered]


def find_gaps(conversations: Conversations, since: float) -> list[Gap]:
    """The largest group first. Each forms around the word that most of the remaining questions have."""
    left = [
        (
            Unanswered(question=question.text, thread=question.thread, status=answer.status, playbook=answer.playbook),
            _subject_words(question.query or question.text),
        )
        for question, answer in conversations.answered_since(since)
        if answer.status != "answered" and not answer.proposed and not answer.investigation
    ]
    gaps = []
    while left:
        commonest = Counter(each for _, said in left for each in said).most_common(1)
        group = [each for each in left if not commonest or commonest[0][0] in each[1]]
        gaps.append(Gap(subject=_subject([said for _, said in group]), questions=[each for each, _ in group]))
        left = [each for each in left if commonest and commonest[0][0] not in each[1]]
    return gaps


def _subject_words(question: str) -> dict[str, str]:
    """Each word by its stem. An environment is where a question applies, and not what it is about."""
    is_environment = Environments().named
    telling = (each for each in words(question) if each not in STOP_WORDS and not is_environment(each))
    return {stem(each): each for each in telling if not each.isdigit() and not {each, stem(each)} & GENERAL_WORDS}


def _subject(group: Sequence[dict[str, str]]) -> str:
    """The words that more than half of the questions have."""
    counts = Counter(each for said in group for each in said)
    spelled = {key: word for said in reversed(group) for key, word in said.items()}
    shared = [spelled[each] for each, count in counts.items() if count * 2 > len(group)]
    return " ".join(shared[:MAX_SUBJECT_WORDS]) or "other"
