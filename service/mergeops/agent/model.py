"""Calls the Messages API."""

import json
from collections.abc import Sequence
from typing import Any, Self, cast

import anthropic

from mergeops.agent.budget import Meter, ModelChoice, Tokens
from mergeops.core.errors import MergeopsError
from mergeops.core.settings import Settings
from mergeops.store.conversations import Turn

# Configuration files pack more tokens into a character than prose does.
CHARS_PER_TOKEN = 2.5


class ModelError(MergeopsError):
    pass


class Model:
    def __init__(
        self,
        settings: Settings,
        route: ModelChoice,
        system: list[dict[str, Any]],
        tools: list[dict[str, Any]],
        meter: Meter | None = None,
    ) -> None:
        assert settings.anthropic_api_key
        self.meter = meter or Meter(route.model, settings)
        self._client = anthropic.AsyncAnthropic(
            api_key=settings.anthropic_api_key.get_secret_value(), base_url=settings.anthropic_base_url
        )
        # Thinking blocks are bound to all of this, so it must not change between turns.
        self._request: dict[str, Any] = {
            "model": route.model,
            "system": system,
            "tools": tools,
            "output_config": {"effort": route.effort},
            "cache_control": {"type": "ephemeral"},
        }

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self._client.close()

    def estimate_input_tokens(self, turns: Sequence[Turn]) -> int:
        return int(len(json.dumps([self._request, _messages(turns)], ensure_ascii=False)) / CHARS_PER_TOKEN)

    async def reply(self, turns: Sequence[Turn], max_tokens: int) -> Turn:
        try:
            message = await self._client.messages.create(
                **self._request, messages=_messages(turns), max_tokens=max_tokens
            )
        except anthropic.AnthropicError as error:
            raise ModelError(f"the model could not be used ({error})") from error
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
        )


def _messages(turns: Sequence[Turn]) -> list[anthropic.types.MessageParam]:
    return [cast(anthropic.types.MessageParam, {"role": turn.role, "content": turn.content}) for turn in turns]
