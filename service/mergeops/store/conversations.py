"""A thread's questions, the model's turns on each, and the answers. Together they are its transcript."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel

from mergeops.core.evidence import Answer, EvidenceRef, Read
from mergeops.store.counters import DENIALS, SPEND, Counters
from mergeops.store.database import Store
from mergeops.store.schema import questions, turns

IN_THREAD = questions.c.thread == sa.bindparam("thread")
ASKED = questions.select().where(IN_THREAD).order_by(questions.c.id)
ONLY_ASKED = ASKED.with_only_columns(questions.c.question)
SAID = sa.select(turns).join(questions).where(IN_THREAD).order_by(turns.c.position)
ANSWERED = (
    questions.select()
    .where(questions.c.answer.is_not(None), questions.c.at >= sa.bindparam("since"))
    .order_by(questions.c.id)
)
ANSWER = questions.update().where(questions.c.key == sa.bindparam("of"))


# Pydantic would keep each short string that it parses, and no two questions share a key.
class Question(BaseModel, cache_strings=False):
    key: str
    thread: str
    asker: str
    text: str
    kind: Literal["question", "review", "cluster"] = "question"
    """For `cluster`, the text is the name of the cluster that the thread switched to."""
    query: str = ""
    """The text, completed from the question before it if it is a follow-up."""
    commits: dict[str, str] = {}
    """The commit of each source, fixed by the first attempt."""


class Handoff(BaseModel):
    to: str
    request: str
    findings: str = ""


class Turn(BaseModel):
    """One message to or from the model, with what it cost or showed."""

    role: Literal["user", "assistant"]
    content: list[dict[str, Any]]
    stop_reason: str | None = None
    cost_usd: float = 0
    reads: list[Read] = []
    lookups: list[str] = []
    flagged: list[str] = []
    playbook: str | None = None
    proposed: list[dict[str, Any]] = []
    withdraws: bool = False
    """It takes back all that was proposed before."""
    evidence: list[EvidenceRef] = []
    unavailable: list[str] = []
    refused: list[str] = []
    doubted: dict[str, bool] = {}
    """For each subject that a tool investigated, whether its cause is unconfirmed."""
    handoff: Handoff | None = None
    """If set, this turn opens the conversation of the operator that it names."""
    prompt_digest: str = ""
    """Of the model, system prompt and tools that a reply was signed with. Empty if it is stored with a redaction."""
    starts_over: bool = False
    """The turns before it were given up, and count only for their cost."""

    @property
    def text(self) -> str:
        return "\n\n".join(block["text"] for block in self.content if block["type"] == "text")


@dataclass(frozen=True)
class Exchange:
    question: Question
    turns: list[Turn]
    answer: Answer | None


class Conversations(Store):
    def thread(self, thread: str) -> list[Exchange]:
        """Oldest first."""
        said = defaultdict[str, list[Turn]](list)
        asked = self._database.rows(ASKED, {"thread": thread})
        for row in self._database.rows(SAID, {"thread": thread}):
            said[row.question_key].append(Turn.model_validate_json(row.turn))
        return [
            Exchange(
                Question.model_validate_json(row.question),
                said[row.key],
                Answer.model_validate_json(row.answer) if row.answer else None,
            )
            for row in asked
        ]

    def questions(self, thread: str) -> list[Question]:
        """Oldest first, and without their turns, which are most of a thread."""
        return [
            Question.model_validate_json(row.question) for row in self._database.rows(ONLY_ASKED, {"thread": thread})
        ]

    def answered_since(self, since: float) -> Iterator[tuple[Question, Answer]]:
        """Of all threads, oldest first."""
        for row in self._database.rows(ANSWERED, {"since": since}):
            yield Question.model_validate_json(row.question), Answer.model_validate_json(row.answer)

    def add_question(self, question: Question) -> None:
        row = {"key": question.key, "thread": question.thread, "question": question.model_dump_json()}
        self._database.write(questions.insert(), row)

    def add_turn(self, question: Question, position: int, turn: Turn) -> None:
        row = {"question_key": question.key, "position": position, "turn": turn.model_dump_json()}
        self._database.write(turns.insert(), row)
        if turn.cost_usd:
            Counters(self._database).add(SPEND, amount=turn.cost_usd)
        if turn.refused:
            Counters(self._database).add(DENIALS, "tool", len(turn.refused))

    def add_answer(self, question: Question, answer: Answer) -> None:
        self._database.write(ANSWER, {"of": question.key, "answer": answer.model_dump_json()})
