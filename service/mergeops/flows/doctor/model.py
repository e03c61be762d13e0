"""Checks the login and each model by asking for one token. Looking a model up is free, but proves no credit."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import anyio

from mergeops.agent.budget import Meter, Tokens
from mergeops.core.settings import Settings
from mergeops.flows.doctor.diagnostics import Diagnostic, DiagnosticResult, failed, ok, skipped, unknown, warning

MAX_REASON_CHARS = 300


class Advice(NamedTuple):
    """How to set one provider up."""

    address: str
    login: str
    permission: str
    model_name: str


ADVICE = {
    "anthropic": Advice(
        "ANTHROPIC_BASE_URL",
        "Set ANTHROPIC_API_KEY to a key that is in force.",
        "Allow this key's workspace the model",
        "a model that exists",
    ),
    "bedrock": Advice(
        "AWS_REGION",
        "Install the `bedrock` extra, set AWS_REGION, and give this process AWS credentials.",
        "Check the AWS credentials, allow them bedrock:InvokeModel",
        "the id of a Bedrock inference profile, such as us.anthropic.claude-sonnet-5-5",
    ),
    "vertex": Advice(
        "CLOUD_ML_REGION",
        "Install the `vertex` extra, set CLOUD_ML_REGION and ANTHROPIC_VERTEX_PROJECT_ID, and give this process "
        "Google's application default credentials.",
        "Give this account roles/aiplatform.user",
        "a model that is enabled in the project's Model Garden",
    ),
}


def checks(settings: Settings, seconds: float) -> Iterator[Diagnostic]:
    if settings.has_model:
        for use, model in (("routine", settings.routine_model), ("deep", settings.deep_model)):
            yield Diagnostic(f"{use} model", partial(_check_model, settings, use, model, seconds))
    elif settings.role == "applier":
        yield Diagnostic("model", lambda: [skipped("model", "The applier never calls one.")])
    else:
        reason = "ANTHROPIC_API_KEY is not set. Questions get search results, and all fixed commands work."
        yield Diagnostic("model", lambda: [skipped("model", reason)])


def _check_model(settings: Settings, use: str, model: str, seconds: float) -> Iterator[DiagnosticResult]:
    yield anyio.run(_try_model, settings, use, model, seconds)


async def _try_model(settings: Settings, use: str, model: str, seconds: float) -> DiagnosticResult:
    import anthropic

    from mergeops.agent.providers import client_for, is_busy

    name, advice = f"{use} model", ADVICE[settings.model_provider]
    try:
        async with client_for(settings, max_retries=0) as client:
            # With an effort, as every real call has one and not every model takes it.
            reply = await client.messages.create(
                model=model,
                messages=[{"role": "user", "content": "Hi"}],
                max_tokens=1,
                output_config={"effort": "medium"},
                timeout=seconds,
            )
    except anthropic.APIStatusError as error:
        detail = f"{model}: {error.message[:MAX_REASON_CHARS]}"
        if is_busy(error):
            return unknown(name, detail, "The service is busy. Run doctor again.")
        return failed(name, detail, _fix(error.status_code, f"MERGEOPS_{use.upper()}_MODEL", advice))
    except anthropic.APIConnectionError as error:
        fix = f"Let this machine reach it, or correct {advice.address}."
        return failed(name, f"{client.base_url} did not answer. {error.message}", fix)
    # For a missing region or login, each cloud's library raises errors of its own.
    except Exception as error:
        return failed(name, " ".join(str(error).split())[:MAX_REASON_CHARS], advice.login)
    if isinstance(reply, anthropic.types.Message) and reply.usage:
        return _priced(name, model, settings)
    return failed(name, f"What answers at {client.base_url} is not the Messages API.", f"Correct {advice.address}.")


def _fix(status: int, variable: str, advice: Advice) -> str:
    return {
        401: advice.login,
        403: f"{advice.permission}, or change {variable}.",
        404: f"Set {variable} to {advice.model_name}. If it is one, check {advice.address}.",
        429: "Raise the spend limit of this key's workspace.",
    }.get(status, f"Check the account's credit, and that {variable} is {advice.model_name}, with an effort setting.")


def _priced(name: str, model: str, settings: Settings) -> DiagnosticResult:
    meter = Meter(model, settings)
    meter.cost(Tokens(input=1))
    if meter.is_guessing:
        detail = f"{model} answers, but its price is not known, so budgets count a high guess."
        return warning(name, detail, "Give its price in MERGEOPS_MODEL_PRICES.")
    return ok(name, f"{model} answers.")
