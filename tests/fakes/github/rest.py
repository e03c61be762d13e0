"""The path of a REST request: route it, check it against the description, authorise it, check the answer."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlencode

from mergeops.core.caching import cached_property
from tests.fakes.github import app
from tests.fakes.github.description import REST
from tests.fakes.github.errors import ApiError, ContractError, not_found
from tests.fakes.server import Response

API_VERSION = "2022-11-28"

# What a route needs, where that is not simply a permission's name.
ANYONE = "no credentials"
APP_JWT = "a JWT signed by the App"
FORBIDDEN = "nothing: the attempt is a violation, whatever the token may do"
THREAD = "`issues` for an issue, `pull_requests` for a pull request"


@dataclass
class Route:
    method: str
    template: str
    needs: str
    handler: Callable  # Takes a Call; returns the status and the body.

    @cached_property
    def operation(self):
        return REST.document["paths"][self.template][self.method.lower()]

    @cached_property
    def pattern(self):
        def group(match):
            name = match[1]
            shape = r"\d+" if name.endswith(("_id", "_number")) else ".+" if name == "ref" else "[^/]+"
            return f"(?P<{name}>{shape})"

        return re.compile(re.sub(r"\{(\w+)\}", group, self.template))


class Call:
    """A request that fits the description, and the things that its path names."""

    def __init__(self, github, request, route):
        self.github = github
        self.url = github.url + request.path
        named = route.pattern.fullmatch(request.path).groupdict()
        self.params = {name: unquote(value) for name, value in named.items()}
        self.query = _checked_query(route.operation, request)
        self.body = _checked_body(route.operation, request)
        self.response_headers = {}

    @property
    def repo(self):
        return self.github.find_repo(self.params["owner"], self.params["repo"])

    @property
    def thread(self):
        for thread in self.repo.threads:
            if thread.is_named_by(self.params):
                if thread.is_deleted:
                    raise ApiError(410, "This issue was deleted")
                return thread
        raise not_found()

    def find(self, records, param):
        for record in records:
            if record["id"] == int(self.params[param]):
                return record
        raise not_found()

    def page(self, items):
        size, page = min(max(self.query.get("per_page", 30), 1), 100), max(self.query.get("page", 1), 1)
        last = math.ceil(len(items) / size)
        links = {"prev": page - 1, "first": 1} if page > 1 else {}
        links |= {"next": page + 1, "last": last} if page < last else {}
        if links:
            self.response_headers["Link"] = ", ".join(
                f'<{self.url}?{urlencode(self.query | {"page": number})}>; rel="{rel}"' for rel, number in links.items()
            )
        return items[(page - 1) * size : page * size]


def serve(github, routes, request):
    route = next((r for r in routes if r.method == request.method and r.pattern.fullmatch(request.path)), None)
    if not route:
        raise ContractError(404, "Not Found", "This fake has no such route.")
    if request.headers.get("X-GitHub-Api-Version") != API_VERSION:
        raise ContractError(400, f"X-GitHub-Api-Version must be {API_VERSION}")
    call = Call(github, request, route)
    _authorize(call, route, request)
    status, data = route.handler(call)
    if status == 204:
        return Response(status)
    schema = REST.json_schema(route.operation["responses"][str(status)])
    data = REST.fill(schema, data)
    if problem := REST.mismatch(schema, data):
        raise ContractError(400, "The fake's own response does not fit the description", problem)
    return Response.json(status, data, call.response_headers)


def _authorize(call, route, request):
    if route.needs == FORBIDDEN:
        return
    if route.needs == ANYONE:
        if "Authorization" in request.headers:
            raise ApiError(401, "Bad credentials")
        return
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if route.needs == APP_JWT:
        app.verify_jwt(token if scheme.lower() == "bearer" else "")
        return
    grant = call.github.grants.verify(token if scheme.lower() in ("bearer", "token") else "")
    permission = call.thread.permission if route.needs == THREAD else route.needs
    grant.require(call.repo, permission, "read" if request.method == "GET" else "write")


def _checked_query(operation, request):
    parameters = map(REST.resolve, operation.get("parameters", []))
    schemas = {parameter["name"]: parameter["schema"] for parameter in parameters if parameter["in"] == "query"}
    query = {}
    for name, text in parse_qsl(request.query, keep_blank_values=True):
        if name not in schemas:
            raise ContractError(422, "Invalid request.", f"Unknown query parameter {name!r}.")
        query[name] = int(text) if schemas[name].get("type") == "integer" and text.isdecimal() else text
        if problem := REST.mismatch(schemas[name], query[name]):
            raise ContractError(422, "Invalid request.", f"Query parameter {name!r}: {problem}")
    return query


def _checked_body(operation, request):
    if "requestBody" not in operation:
        return None
    try:
        body = json.loads(request.body or "{}")
    except ValueError as error:
        raise ContractError(400, "Problems parsing JSON") from error
    schema = REST.json_schema(operation["requestBody"])
    if problem := REST.mismatch(schema, body):
        raise ContractError(422, "Invalid request.", problem)
    if unknown := list(REST.unknown_fields(schema, body)):
        raise ContractError(422, "Invalid request.", f"Unknown fields {unknown}.")
    return body
