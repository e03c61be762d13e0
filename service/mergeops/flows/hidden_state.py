"""What one run of the GitHub Action leaves for the next, hidden in the comments and descriptions that it posts anyway.

The Action's database is new in every run, so `restore_state` reads this back before a flow starts.
Whoever may write to the repository can edit those. So hidden state never approves a change, and is never evidence.
"""

import base64
import re
from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BaseModel, Field

from mergeops.store.conversations import Exchange
from mergeops.store.plans import PlanRecord

# It must fit in the room that splitting a comment leaves.
MAX_QUERY_CHARS = 500
# Only at the very end: further up, a text may quote anyone.
AT_END = re.compile(r"\n<!-- mergeops:memo:([\w=-]+) -->(?:\s+<!-- mergeops:\w+ -->)?\s*\Z")


class HiddenState(BaseModel):
    def hidden(self) -> str:
        return f"\n\n<!-- mergeops:memo:{base64.urlsafe_b64encode(self.model_dump_json().encode()).decode()} -->"

    @classmethod
    def found_in(cls, text: str) -> Self | None:
        found = AT_END.search(text)
        try:
            return cls.model_validate_json(base64.urlsafe_b64decode(found[1])) if found else None
        except ValueError:
            return None


class ThreadState(HiddenState):
    usd: Annotated[float, Field(ge=0, allow_inf_nan=False)]
    """All that the thread had spent by then."""
    cluster: str | None = None
    """Only if this request switched to it."""
    asker: str = ""
    query: str = ""
    """Only if this request was a question."""

    @classmethod
    def of(cls, thread: Sequence[Exchange], request: str) -> Self:
        state = cls(usd=sum(turn.cost_usd for each in thread for turn in each.turns))
        for question in (each.question for each in thread):
            if question.key == request:
                state.asker, state.query = question.asker, question.query[:MAX_QUERY_CHARS]
            elif question.key == f"{request}/cluster":
                state.cluster = question.text
        return state


class PlanState(HiddenState, PlanRecord):
    digest: str
