"""Where Claude is reached: Anthropic's API, Amazon Bedrock or Google Vertex AI, each through the SDK's own client."""

import anthropic

from mergeops.core.settings import Settings

Client = anthropic.AsyncAnthropic | anthropic.AsyncAnthropicBedrock | anthropic.AsyncAnthropicVertex


def client_for(settings: Settings, max_retries: int = anthropic.DEFAULT_MAX_RETRIES) -> Client:
    """The clouds' clients take their region and their credentials from the environment, as those clouds' tools do."""
    match settings.model_provider:
        case "bedrock":
            return anthropic.AsyncAnthropicBedrock(max_retries=max_retries)
        case "vertex":
            return anthropic.AsyncAnthropicVertex(max_retries=max_retries)
    assert settings.anthropic_api_key
    key = settings.anthropic_api_key.get_secret_value()
    return anthropic.AsyncAnthropic(api_key=key, base_url=settings.anthropic_base_url, max_retries=max_retries)


def is_busy(error: Exception) -> bool:
    """Whether the service is overloaded, so that the same request may succeed later."""
    if isinstance(error, anthropic.RateLimitError):
        return error.error_code != "enforced_spend_limit_reached"
    return isinstance(error, anthropic.InternalServerError) and error.status_code != 501
