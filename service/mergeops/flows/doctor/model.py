"""Checks the key and each model by asking for one token. Looking a model up is free, but proves no credit."""

from collections.abc import Iterator
from functools import partial

from mergeops.agent.budget import Meter, Tokens
from mergeops.core.settings import Settings
from mergeops.flows.doctor.diagnostics import Diagnostic, DiagnosticResult, failed, ok, skipped, unknown, warning

MAX_REASON_CHARS = 300


def checks(settings: Settings, seconds: float) -> Iterator[Diagnostic]:
    if settings.anthropic_api_key:
        yield Diagnostic("routine model", partial(_check_model, settings, "routine", settings.routine_model, seconds))
        yield Diagnostic("deep model", partial(_check_model, settings, "deep", settings.deep_model, seconds))
    elif settings.role == "applier":
        yield Diagnostic("model", lambda: [skipped("model", "The applier never calls one.")])
    else:
        reason = "ANTHROPIC_API_KEY is not set. Questions get search results, and all fixed commands work."
        yield Diagnostic("model", lambda: [skipped("model", reason)])


def _check_model(settings: Settings, use: str, model: str, seconds: float) -> Iterator[DiagnosticResult]:
    import anthropic

    assert settings.anthropic_api_key
    name, key = f"{use} model", settings.anthropic_api_key.get_secret_value()
    try:
        with anthropic.Anthropic(api_key=key, base_url=settings.anthropic_base_url, max_retries=0) as client:
            # With an effort, as every real call has one and not every model takes it.
            reply = client.messages.create(
                model=model,
                messages=[{"role": "user", "content": "Hi"}],
                max_tokens=1,
                output_config={"effort": "medium"},
                timeout=seconds,
            )
    except anthropic.APIStatusError as error:
        detail = f"{model}: {error.message[:MAX_REASON_CHARS]}"
        is_passing = error.status_code >= 500 or type(error) is anthropic.RateLimitError
        fix = _fix(error.status_code, f"MERGEOPS_{use.upper()}_MODEL")
        yield (
            unknown(name, detail, "The service is busy. Run doctor again.") if is_passing else failed(name, detail, fix)
        )
        return
    except anthropic.APIConnectionError as error:
        fix = "Let this machine reach it, or correct ANTHROPIC_BASE_URL."
        yield failed(name, f"{client.base_url} did not answer. {error.message}", fix)
        return
    if isinstance(reply, anthropic.types.Message) and reply.usage:
        yield _priced(name, model, settings)
    else:
        yield failed(name, f"What answers at {client.base_url} is not the Messages API.", "Correct ANTHROPIC_BASE_URL.")


def _fix(status: int, variable: str) -> str:
    return {
        401: "Set ANTHROPIC_API_KEY to a key that is in force.",
        403: f"Allow this key's workspace the model, or change {variable}.",
        404: f"Set {variable} to a model that exists. If this one does, check ANTHROPIC_BASE_URL.",
        429: "Raise the spend limit of this key's workspace.",
    }.get(status, f"Check the account's credit, and that {variable} names a model with an effort setting.")


def _priced(name: str, model: str, settings: Settings) -> DiagnosticResult:
    meter = Meter(model, settings)
    meter.cost(Tokens(input=1))
    if meter.is_guessing:
        detail = f"{model} answers, but its price is not known, so budgets count a high guess."
        return warning(name, detail, "Give its price in MERGEOPS_MODEL_PRICES.")
    return ok(name, f"{model} answers.")
