"""Calls the Messages API."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, Self

from mergeops.agent.budget import Meter, ModelChoice, Tokens
from mergeops.agent.providers import Client, client_for, is_busy
from mergeops.core.errors import MergeopsError
from mergeops.core.settings import Settings
from mergeops.store.conversations import Turn

# Configuration files pack more tokens into a character than prose does.
CHARS_PER_TOKEN = 2.5


class ModelError(MergeopsError):
    def __init__(self, cause: Exception) -> None:
        super().__init__(f"the model could not be used ({' '.join(str(cause).split())})")
        self.is_busy = is_busy(cause)


class Model:
    def __init__(
        self,
        settings: Settings,
        route: ModelChoice,
        system: list[dict[str, Any]],
        tools: list[dict[str, Any]],
        meter: Meter | None = None,
    ) -> None:
        self.meter = meter or Meter(route.model, settings)
        self._settings = settings
        self._client: Client | None = None
        self._request: dict[str, Any] = {
            "model": route.model,
            "system": system,
            "tools": tools,
            "output_config": {"effort": route.effort},
        }
        self._prompt_digest = hashlib.sha256(json.dumps(self._request).encode()).hexdigest()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        if self._client:
            await self._client.close()

    def can_continue(self, turns: Sequence[Turn]) -> bool:
        """The API signs each reply together with all before it, and refuses it back if any of that has changed."""
        return all(turn.prompt_digest == self._prompt_digest for turn in turns if turn.role == "assistant")

    def estimate_input_tokens(self, turns: Sequence[Turn]) -> int:
        return int(len(json.dumps([self._request, _messages(turns)], ensure_ascii=False)) / CHARS_PER_TOKEN)

    async def reply(self, turns: Sequence[Turn], max_tokens: int) -> Turn:
        try:
            self._client = self._client or client_for(self._settings)
            message = await self._client.messages.create(
                **self._request, messages=_messages(turns), max_tokens=max_tokens
            )
        # For a missing region or login, each cloud's library raises errors of its own.
        except Exception as error:
            raise ModelError(error) from error
        usage = message.usage
        tokens = Tokens(
            input=usage.input_tokens,
            output=usage.output_tokens,
            cache_read=usage.cache_read_input_tokens or 0,
            cache_write=usage.cache_creation_input_tokens or 0,
        )
        return Turn(
            role="assistant",
            content=[block.to_dict(mode="json") for block in message.content],
            stop_reason=message.stop_reason,
            cost_usd=self.meter.cost(tokens),
            prompt_digest=self._prompt_digest,
        )


def _messages(turns: Sequence[Turn]) -> list[Any]:
    """The last block marks how far to cache. Unlike a mark on the whole request, every provider takes that."""
    messages = [{"role": turn.role, "content": turn.content} for turn in turns]
    *earlier, last = turns[-1].content
    messages[-1]["content"] = [*earlier, last | {"cache_control": {"type": "ephemeral"}}]
    return messages
