"""What a question is given: a model, a number of turns, a deadline and money. Also what a model call costs."""

import re
from dataclasses import dataclass
from typing import Literal

from mergeops.core.settings import ModelPrice, Settings
from mergeops.repo.config import Budgets

TROUBLE = re.compile(
    r"\b(fail(s|ed|ing)|crash\w*|broken?|is down|went down|outage|incident|stuck|hang(s|ing)|flak\w+|slow(er)?"
    r"|spik\w+|jump(ed)?|doubled|regress\w+|oom\w*|\w+backoff|evicted|unhealthy|degraded|errors|5xx|50[0234]s"
    # 500 is as often an amount.
    r"|50[0234](?= (error|response|status|bad|gateway|service|internal))"
    r"|(http|status|code|error|returns?|returning|gets?|getting|gives?|giving|throws?|throwing|seeing|an?) 50[0234]"
    r"(?!\W?([kmgt]i?b?|ms|seconds?|millicores?|replicas?|pods?|nodes?|requests?|connections?)\b)"
    r"|tim(ing|ed) out|keeps? \w+ing|stopped \w+ing|(not|\w+n't) (work|start|resolv|sync|deploy|reach|connect)\w*)\b",
    re.IGNORECASE,
)
DIAGNOSIS = re.compile(
    r"\b(debug|diagnose|troubleshoot|investigate|root cause|what('s| is| went) wrong|what caused"
    r"|what (would|will) (break|happen))\b",
    re.IGNORECASE,
)
LOOK_UP = re.compile(r"\W*(where|who|which|how (many|much|long|often)|what('s| is| are) the)\b", re.IGNORECASE)
PASTED_OUTPUT_LINES = 8
MAX_OUTPUT_TOKENS = 16_000
MIN_OUTPUT_TOKENS = 1000
PRICE_LISTS = {"anthropic": "anthropic", "bedrock": "aws", "vertex": "google"}
# Dearer than any known model, so that a cap also holds for one that has no listed price.
ASSUMED_PRICE = ModelPrice(input=10, output=50, cache_read=1, cache_write=12.5)


@dataclass(frozen=True)
class ModelChoice:
    model: str
    effort: Literal["medium", "high"]


def route(question: str, settings: Settings) -> ModelChoice:
    """Chooses the model from the question's wording, which costs no call and no time."""
    reports_trouble = TROUBLE.search(question) and (not LOOK_UP.match(question) or "why" in question.lower())
    if DIAGNOSIS.search(question) or reports_trouble or question.count("\n") >= PASTED_OUTPUT_LINES:
        return ModelChoice(settings.deep_model, "high")
    return ModelChoice(settings.routine_model, "medium")


@dataclass(frozen=True)
class Limits:
    thread_usd: float
    max_turns: int
    deadline_seconds: float

    @classmethod
    def tightest(cls, server: Settings, repository: Budgets) -> "Limits":
        wanted = repository.model_dump(exclude_none=True)
        ceilings = server.model_dump(include=set(Budgets.model_fields))
        return cls(**{name: min(ceiling, wanted.get(name, ceiling)) for name, ceiling in ceilings.items()})


@dataclass(frozen=True)
class Tokens:
    """As Anthropic counts them: `input` leaves out the cached ones."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


class Meter:
    def __init__(self, model: str, settings: Settings) -> None:
        self._model, self._seller = model, PRICE_LISTS[settings.model_provider]
        self._price = settings.model_prices.get(model)
        self.is_guessing = False

    def cost(self, tokens: Tokens) -> float:
        if not self._price:
            try:
                return self._listed_cost(tokens)
            except LookupError:
                self._price, self.is_guessing = ASSUMED_PRICE, True
        return float(sum(getattr(tokens, kind) * price for kind, price in self._price)) / 1e6

    def affordable_output(self, input_tokens: int, remaining_usd: float) -> int:
        """The `max_tokens` that keeps a call within what is left, even with a cold cache. 0 if too few to be of use."""
        for_output = remaining_usd - self.cost(Tokens(cache_write=input_tokens))
        at_most = self.cost(Tokens(output=MAX_OUTPUT_TOKENS))
        if for_output >= at_most:
            return MAX_OUTPUT_TOKENS
        affordable = int(MAX_OUTPUT_TOKENS * for_output / at_most) if for_output > 0 else 0
        return affordable if affordable >= MIN_OUTPUT_TOKENS else 0

    def _listed_cost(self, tokens: Tokens) -> float:
        from genai_prices import Usage, calc_price

        usage = Usage(
            input_tokens=tokens.input + tokens.cache_read + tokens.cache_write,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
        )
        return float(calc_price(usage, self._model, provider_id=self._seller).total_price)
