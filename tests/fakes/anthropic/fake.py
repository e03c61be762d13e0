"""The server, and the handle that a test holds."""

import json
import secrets
from collections import deque

from tests.fakes.anthropic import clouds, prompt, rules
from tests.fakes.anthropic.cache import PromptCache
from tests.fakes.anthropic.schema import API_VERSION, MODELS
from tests.fakes.anthropic.steps import Failure
from tests.fakes.server import FakeServer, Hold, Response


class FakeAnthropic(FakeServer):
    def __init__(self):
        super().__init__()
        self.api_key = "-".join(["sk", "ant", "api03", secrets.token_urlsafe(70)[:93] + "AA"])
        self.requests = []
        self._steps = deque()
        self._default = None
        self._cache = PromptCache()

    def script(self, *steps):
        """Queue one step for each request. A step may be a function from the request body to a step."""
        self._steps.extend(steps)

    def always(self, step):
        """The step to take whenever the queue is empty."""
        self._default = step

    def tool_results(self, request_index=-1):
        last = prompt.blocks(self.requests[request_index]["messages"][-1]["content"])
        return [prompt.text_of(block.get("content", "")) for block in last if block["type"] == "tool_result"]

    def first_message(self, request_index=0):
        return prompt.text_of(self.requests[request_index]["messages"][0]["content"])

    @property
    def everything_sent(self):
        """Every key and value, unescaped, so that `secret not in ...` cannot pass because of a newline."""
        return "\n".join(_leaves(self.requests))

    def respond(self, request):
        try:
            body = json.loads(request.body)
        except ValueError:
            return self._reject(_invalid(f"{request.method} {request.path}: the body is not valid JSON"))
        self.requests.append(body)
        provider = clouds.provider_of(request)
        if provider and (failure := provider.check(request, body)):
            return self._reject(failure)
        body = provider.as_messages_request(request, body) if provider else body
        if failure := (not provider and self._check_login(request)) or _check(body):
            return self._reject(failure)
        with self.lock:
            step = self._steps.popleft() if self._steps else self._default
        while isinstance(step, Hold) or callable(step):
            if isinstance(step, Hold):
                self.pause(request, step)
                step = step.step
            else:
                step = step(body)
        if step is None:
            return self._reject(_invalid(f"The script has no step for request {len(self.requests)}"))
        return _error(step) if isinstance(step, Failure) else self._message(body, step)

    def _check_login(self, request):
        headers = request.headers
        if (request.method, request.path) != ("POST", "/v1/messages"):
            return Failure(404, "not_found_error", f"Not found: {request.method} {request.path}")
        if headers["Authorization"] != f"Bearer {self.api_key}" and headers["X-Api-Key"] != self.api_key:
            return Failure(401, "authentication_error", "invalid API key")
        if headers["anthropic-version"] != API_VERSION:
            return _invalid(f"anthropic-version: the header must be {API_VERSION}")
        return None

    def _reject(self, failure):
        self.violations.append(failure.message)
        return _error(failure)

    def _message(self, body, reply):
        content = [
            block | {"id": _new_id("toolu"), "caller": {"type": "direct"}} if "input" in block else block
            for block in reply.blocks
        ]
        signature = prompt.signature(body, len(body["messages"]), content)
        with self.lock:
            usage = self._cache.usage(body)
        usage["output_tokens"] = prompt.tokens(content) if reply.output_tokens is None else reply.output_tokens
        refusal = {"type": "refusal", "category": "cyber", "explanation": None}
        message = {
            "id": _new_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [{"type": "thinking", "thinking": "", "signature": signature}, *content],
            "stop_reason": reply.stop_reason,
            "stop_sequence": None,
            "stop_details": refusal if reply.stop_reason == "refusal" else None,
            "usage": usage,
        }
        return Response.json(200, message, {"request-id": _new_id("req")})


def _check(body):
    if problem := rules.first_problem(body):
        return _invalid(problem)
    if body["model"] not in MODELS:
        return Failure(404, "not_found_error", f"model: {body['model']}")
    return None


def _invalid(message):
    return Failure(400, "invalid_request_error", message)


def _error(failure):
    request_id = _new_id("req")
    body = {
        "type": "error",
        "error": {"type": failure.type, "message": failure.message},
        "request_id": request_id,
    }
    return Response.json(failure.status, body, {"request-id": request_id, **(failure.headers or {})})


def _new_id(kind):
    return f"{kind}_01{secrets.token_hex(11)}"


def _leaves(value):
    if isinstance(value, dict):
        value = [*value.items()]
    if isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield str(value)
