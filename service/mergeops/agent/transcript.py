"""One question's turns. Each is stored before the next begins, so a retry goes on without paying again."""

from collections.abc import Sequence
from typing import Any

from mergeops.contracts.output import DENIED
from mergeops.core.evidence import EvidenceRef, Read
from mergeops.secrets.redactor import Redactor
from mergeops.store.audit import AuditLog
from mergeops.store.conversations import Conversations, Exchange, Handoff, Question, Turn


class Transcript:
    def __init__(
        self,
        exchange: Exchange,
        earlier: Sequence[Exchange],
        conversations: Conversations,
        audit: AuditLog,
        redactor: Redactor,
    ) -> None:
        self.question: Question = exchange.question
        self._stored = list(exchange.turns)
        self._earlier_turns = [turn for each in earlier for turn in each.turns]
        self._conversations, self._audit, self._redactor = conversations, audit, redactor

    @property
    def turns(self) -> list[Turn]:
        """Since it last started over."""
        return self._stored[max((n for n, turn in enumerate(self._stored) if turn.starts_over), default=0) :]

    @property
    def cost_usd(self) -> float:
        return sum(turn.cost_usd for turn in self._stored)

    @property
    def thread_cost_usd(self) -> float:
        return self.cost_usd + sum(turn.cost_usd for turn in self._earlier_turns)

    @property
    def thread_reads(self) -> list[Read]:
        return [read for turn in (*self._earlier_turns, *self.turns) for read in turn.reads]

    @property
    def replies(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.role == "assistant"]

    @property
    def evidence(self) -> dict[str, EvidenceRef]:
        """Of this question only: what a live system said earlier in the thread may be true no longer."""
        return {each.id: each for turn in self.turns for each in turn.evidence}

    @property
    def handoffs(self) -> list[Handoff]:
        return [turn.handoff for turn in self.turns if turn.handoff]

    @property
    def conversation(self) -> list[Turn]:
        """The turns of whoever has the request now."""
        return self.turns[max((position for position, turn in enumerate(self.turns) if turn.handoff), default=0) :]

    @property
    def proposed(self) -> list[dict[str, Any]]:
        return proposed_in(self.turns)

    @property
    def saw_preview(self) -> bool:
        """Whether the model's last proposal got a preview. A denial is not the model's to comment on."""
        last = next((turn for turn in reversed(self.turns) if turn.proposed), None)
        return bool(last and not any(each.get("content", "").startswith(DENIED) for each in last.content))

    @property
    def is_in_doubt(self) -> bool:
        """Whether the latest investigation of some subject left its cause unconfirmed."""
        return any({subject: doubt for turn in self.turns for subject, doubt in turn.doubted.items()}.values())

    def add(self, turn: Turn) -> None:
        self._conversations.add_turn(self.question, len(self._stored), self._as_stored(turn))
        if turn.handoff:
            self.audit("handoff", handoff=turn.handoff.model_dump(), evidence=[*self.evidence])
        self._stored.append(turn)

    def start_over(self, opening: Turn) -> None:
        self.add(opening.model_copy(update={"starts_over": True}))

    def _as_stored(self, turn: Turn) -> Turn:
        """What the model is sent is redacted already. A reply that had to be redacted can never be sent back."""
        content = [*map(self._redacted, turn.content)] if turn.role == "assistant" else turn.content
        return turn if content == turn.content else turn.model_copy(update={"content": content, "prompt_digest": ""})

    def _redacted(self, block: dict[str, Any]) -> dict[str, Any]:
        """A signature only looks like a secret."""
        sealed = {key: block[key] for key in ("signature", "data") if key in block}
        return dict(self._redactor.json(block)) | sealed

    def audit(self, kind: str, **data: object) -> None:
        self._audit.append(self.question.thread, self.question.key, kind, turn=len(self._stored), **data)


def proposed_in(turns: Sequence[Turn]) -> list[dict[str, Any]]:
    """The last proposal of each who had the request, in order."""
    settled: list[dict[str, Any]] = []
    latest: list[dict[str, Any]] = []
    for turn in turns:
        if turn.withdraws:
            settled, latest = [], []
        latest = [each for each in turn.proposed if each not in settled] if turn.proposed else latest
        if turn.handoff:
            settled, latest = [*settled, *latest], []
    return [*settled, *latest]
