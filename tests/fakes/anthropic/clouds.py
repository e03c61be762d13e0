"""How Bedrock and Vertex AI wrap the Messages API: the model is in the path, and the version in the body."""

import re
from dataclasses import dataclass

from tests.fakes.anthropic.schema import API_VERSION
from tests.fakes.anthropic.steps import Failure


@dataclass(frozen=True)
class Cloud:
    path: str
    login: str

    def check(self, request, body):
        if not re.match(self.login, request.headers.get("Authorization", "")):
            return Failure(403, "permission_error", "the request is not signed in")
        if body.get("anthropic_version") != API_VERSION or {"model", "cache_control"} & body.keys():
            return Failure(400, "invalid_request_error", "the body is not in this cloud's form")
        return None

    def as_messages_request(self, request, body):
        rest = {name: value for name, value in body.items() if name != "anthropic_version"}
        return rest | {"model": re.fullmatch(self.path, request.path)["model"]}


CLOUDS = (
    Cloud(r"/model/\w+\.anthropic\.(?P<model>[\w-]+)/invoke", r"AWS4-HMAC-SHA256 .*/bedrock/"),
    Cloud(
        r"/v1/projects/[\w-]+/locations/[\w-]+/publishers/anthropic/models/(?P<model>[\w-]+):rawPredict",
        r"Bearer ya29\.",
    ),
)


def provider_of(request):
    return next((each for each in CLOUDS if re.fullmatch(each.path, request.path)), None)
